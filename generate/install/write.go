package install

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"petgen/fsguard"
	"petgen/plan"
	"petgen/plan/host"
)

// write carries the changes out as one run or, in a dry run, checks that it could.
func (r *run) write(ctx context.Context, work fsguard.Work, changes []plan.Change, result *Result) error {
	inTheWay, waiting, others := splitSwaps(changes)
	if !r.writes() {
		result.Changes = changes
		if err := r.guard.Check(toWrite(slices.Concat(inTheWay, others))); err != nil {
			result.Changes = nil
			return err
		}
		return nil
	}
	if len(changes) == 0 && work.Memory != "" && r.action == syncing {
		return r.guard.Remember(work.Memory)
	}
	if slices.ContainsFunc(changes, isDeletion) {
		work.Stay = r.linkedFolders()
	}
	first, err := r.guard.Do(ctx, fsguard.Work{Command: work.Command, Keep: work.Keep, Stay: work.Stay, Changes: toWrite(inTheWay)})
	if err != nil {
		return err
	}
	work.Changes = toWrite(slices.Concat(waiting, others))
	for _, c := range changes {
		if c.After.Executable && !c.Before.Executable {
			work.Executable = append(work.Executable, c.Path)
		}
	}
	receipt, err := r.guard.Do(ctx, work)
	if err != nil && inTheWay != nil {
		return errors.Join(err, r.takeBack(context.WithoutCancel(ctx)))
	}
	if err != nil {
		return err
	}
	result.Changes = changes
	result.record(receipt, r.store)
	if inTheWay != nil {
		result.Notes = append(result.Notes, fmt.Sprintf("%s had to go first, to make room for %s. That was a run of its own, in %s, so going back takes two undos",
			inTheWay[0].Path, waiting[0].Path, first.Backup))
	}
	return nil
}

func isDeletion(c plan.Change) bool { return !c.After.Exists }

// splitSwaps finds the files that must go before a folder can take their name, or a file that of their folder.
// A temp file stands beside its target, so the waiting ones cannot even be staged until then.
func splitSwaps(changes []plan.Change) (inTheWay, waiting, others []plan.Change) {
	// blocked has the new files that could not be read, and so have no real path.
	blocked, all := newPathSet(), newPathSet()
	for _, c := range changes {
		if !c.Before.Exists && c.Before.Real == "" {
			blocked.add(c.Path)
		}
	}
	if len(blocked.files) == 0 {
		return nil, nil, changes
	}
	for _, c := range changes {
		all.add(c.Path)
	}
	for _, c := range changes {
		switch {
		case isDeletion(c) && blocked.nests(c.Path):
			inTheWay = append(inTheWay, c)
		case blocked.files[c.Path] && all.nests(c.Path):
			waiting = append(waiting, c)
		default:
			others = append(others, c)
		}
	}
	return inTheWay, waiting, others
}

type pathSet struct{ files, folders map[string]bool }

func newPathSet() pathSet { return pathSet{map[string]bool{}, map[string]bool{}} }

func (s pathSet) add(file string) {
	s.files[file] = true
	for dir := path.Dir(file); !s.folders[dir]; dir = path.Dir(dir) {
		s.folders[dir] = true
	}
}

// nests reports whether a file is above or below one of the set's.
func (s pathSet) nests(file string) bool {
	for dir := path.Dir(file); dir != path.Dir(dir); dir = path.Dir(dir) {
		if s.files[dir] {
			return true
		}
	}
	return s.folders[file]
}

func (r *run) takeBack(ctx context.Context) error {
	undo, err := r.guard.PlanUndo()
	if err == nil {
		_, err = r.guard.ApplyUndo(ctx, undo)
	}
	return err
}

// linkedFolders returns the real paths of the folders that some host reaches through a link, which would dangle without them.
func (w *workspace) linkedFolders() []string {
	var folders []string
	seen := map[string]bool{}
	root := w.machine.Real(w.root())
	for _, h := range host.All() {
		for _, place := range h.Folders(w.env) {
			for ; !seen[place] && place != path.Dir(place); place = path.Dir(place) {
				seen[place] = true
				dir := resolve(w.scope.Root, place)
				inside, err := filepath.Rel(w.root(), dir)
				if physical := w.machine.Real(dir); err == nil && !strings.HasPrefix(inside, "..") && physical != dir && physical != filepath.Join(root, inside) {
					folders = append(folders, physical)
				}
			}
		}
	}
	return folders
}

// publicFiles returns those that an agent must be able to read when it runs as another user. None of them can hold a secret.
func (r *run) publicFiles(steps []step) []string {
	var files []string
	for _, s := range steps {
		for _, p := range s.View.Pieces() {
			if p.Kind == plan.WholeFile && p.Site.Role != "" {
				files = append(files, r.shown(p.Path()))
			}
		}
	}
	return files
}
