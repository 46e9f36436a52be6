package reconcile

import (
	"fmt"
	"path/filepath"
	"slices"

	"petgen/internal/kind"
	"petgen/internal/ledger"
	"petgen/internal/lines"
	"petgen/internal/place"
	"petgen/internal/text"
	"petgen/plan"
	"petgen/plan/host"
)

// A source is never a piece. This file keeps a run from changing, adopting or taking what some unit is made from.

type sources struct {
	scope ledger.Scope
	// areas has the files and folders that are sources, each with a unit that is made from it.
	areas areas
	// outputs has the files that petgen is known to have written, though they may lie in such a folder.
	outputs map[string]bool
	// takesBlocks has the sources of "from", which reads a file without the blocks of other units.
	takesBlocks map[string]bool
}

// areas holds a name for each of some real paths.
type areas map[string]string

// around returns the name of the area that a path is at or below.
func (a areas) around(path string) (name string, found bool) {
	for last := ""; len(a) > 0 && path != last && !found; path, last = filepath.Dir(path), path {
		name, found = a[path]
	}
	return name, found
}

func isWithin(path, folder string) bool {
	_, within := areas{folder: ""}.around(path)
	return within
}

// findSources takes the inputs of the run's units, and the whole source of any other, since an earlier petgen recorded
// such files as pieces. A folder that holds the project itself tells nothing.
func (j *joining) findSources(specs []unitSpec) sources {
	s := sources{j.Scope, areas{}, map[string]bool{}, map[string]bool{}}
	add := func(path, unit string) {
		if path != "" && !isWithin(j.Root, path) {
			s.areas[path] = unit
		}
	}
	isRead := map[string]bool{}
	for _, spec := range specs {
		// A removal may name a namesake, whose inputs say nothing of the source that the unit is installed from.
		isNamesake := spec.Goal == lines.Remove && spec.Unit.Source != j.Accounts[spec.key()].Unit.Source
		isRead[spec.key()] = spec.Inputs != nil && !isNamesake
		for _, input := range spec.Inputs {
			add(input, spec.key())
			s.takesBlocks[input] = spec.isOfOwnFiles()
		}
	}
	folders := map[string]string{}
	for _, key := range j.Keys() {
		folders[key] = j.SourceFolder(j.Accounts[key].Unit)
		if !isRead[key] {
			add(folders[key], key)
		}
	}
	if len(s.areas) == 0 {
		return s
	}
	for key, pieces := range j.recorded {
		for i, p := range pieces {
			if p.InConfig() || p.Recorded().Found {
				continue
			}
			isOwnWork := j.Accounts[key].Entries[i].Own != nil && !s.mayHaveBecomeSource(p)
			if isOwnWork || !s.isIn(p, folders[key]) {
				s.outputs[s.fileOf(p).Real] = true
			}
		}
	}
	return s
}

func (s sources) fileOf(p plan.Piece) plan.File { return s.scope.Snapshot.Before(p.Path()) }

// mayHaveBecomeSource holds for a file that this checkout's memory cannot vouch for. A skill's copy can take over as its source,
// and a link can be put in the place of any copy.
func (s sources) mayHaveBecomeSource(p plan.Piece) bool {
	place := filepath.FromSlash(p.Path())
	if !filepath.IsAbs(place) {
		place = filepath.Join(s.scope.Root, place)
	}
	return p.Site.Role == "skill" || s.fileOf(p).Real != place
}

func (s sources) isIn(p plan.Piece, folder string) bool {
	return folder != "" && !isWithin(s.scope.Root, folder) && isWithin(s.fileOf(p).Real, folder)
}

// split takes the sources out of a unit's pieces, and returns those of them that are wanted.
func (s sources) split(spec unitSpec, pieces []plan.Piece) (rest, wanted []plan.Piece, err error) {
	own := areas{}
	for _, input := range spec.Inputs {
		own[input] = input
	}
	if len(own) == 0 && len(s.areas) == 0 && spec.Configs == nil {
		return pieces, nil, nil
	}
	rest = make([]plan.Piece, 0, len(pieces))
	for _, p := range pieces {
		isSource, err := s.isSource(spec, own, p)
		switch {
		case err != nil:
			return nil, nil, err
		case !isSource:
			rest = append(rest, p)
		case spec.wants(p):
			wanted = append(wanted, p)
		}
	}
	return rest, wanted, nil
}

// isSource fails for a piece that could be installed only by changing a source. own has the inputs of the piece's unit.
func (s sources) isSource(spec unitSpec, own areas, p plan.Piece) (bool, error) {
	if p.Site.Lists != "" && spec.isOfOwnFiles() && !spec.wants(p) && own[s.scope.Snapshot.Before(p.Site.Lists).Real] != "" {
		return true, nil // only this listing makes its file a source
	}
	if p.InConfig() {
		return p.Host != host.ClaudeCode && slices.Contains(spec.Configs, s.fileOf(p).Real), nil
	}
	if s.hasBecomeSource(spec, p) || p.Name == kind.Pointers {
		return false, nil // only its markers go, or it is the one block that a source may have
	}
	if p.Kind == plan.Block && spec.isOfOwnFiles() && !spec.wants(p) && !s.mayHaveBecomeSource(p) {
		return false, nil // a copy is no part of the source that its file has become
	}
	file := s.fileOf(p)
	installs := spec.Goal == lines.Install && spec.wants(p)
	input, isOwn := own.around(file.Real)
	holdsProject := isOwn && isWithin(s.scope.Root, input)
	switch {
	case isOwn && installs && (holdsProject || !file.Exists):
		return false, &text.Error{File: p.Path(), Cause: fmt.Sprintf("this is inside the folder that %s is copied from, so it would copy itself; "+
			"move the source into a folder of its own, such as skills/NAME, or install it elsewhere with --dir or --global", spec.key())}
	case isOwn && !holdsProject:
		return true, nil
	}
	unit, isInArea := s.areas.around(file.Real)
	if !isInArea || !file.Exists || s.outputs[file.Real] {
		return false, nil
	}
	if p.Kind == plan.Block && s.takesBlocks[file.Real] {
		return false, nil
	}
	if installs && (p.Kind == plan.Block || text.Normalize(file.Text) != text.Normalize(p.Want.Text)) {
		return false, &text.Error{File: p.Path(), Cause: fmt.Sprintf("%s wants this file, but it is a source of %s, which petgen never changes; "+
			"rename one of the two", spec.key(), unit)}
	}
	return true, nil
}

// hasBecomeSource holds for a block whose own source is gone, and whose file has taken over.
func (s sources) hasBecomeSource(spec unitSpec, p plan.Piece) bool {
	return p.Kind == plan.Block && spec.Fates[p.Name] == place.HandedOverAsSource && slices.Contains(spec.Inputs, s.fileOf(p).Real)
}
