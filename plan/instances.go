package plan

import (
	"path"
	"strings"

	"petgen/internal/text"
	"petgen/plan/jsonc"
)

// Candidates returns the names under which instances may be installed, for a unit whose pieces still hold Instance.
// identity is the parameter that names one; list returns what a folder holds.
func (u *Unit) Candidates(identity string, list func(dir string) []string) []string {
	var names []string
	for _, p := range u.pieces {
		names = append(names, u.namedInConfigs(p, identity)...)
		if p.File != "" {
			names = append(names, u.namedInFiles(p, list)...)
		}
	}
	return text.Union(names)
}

func (u *Unit) namedInConfigs(p Piece, identity string) []string {
	var names []string
	for o := range p.neighbours(u.configsOf(p)) {
		if p.File != "" && o.node.Kind == jsonc.String {
			names = append(names, nameInPath(p.File, o.node.Text)...)
		}
		if o.isOurs() {
			names = append(names, nameIn(p.Key, o.node.Key)...)
			names = append(names, o.values[identity]...)
		}
	}
	return names
}

func (u *Unit) namedInFiles(p Piece, list func(dir string) []string) []string {
	var names []string
	for _, file := range p.quirks().paths(p.File) {
		if p.Kind == Block {
			for _, line := range text.Lines(text.Normalize(u.snapshot.file(file).now.Text)) {
				names = append(names, nameIn(p.Markers.Start, strings.TrimSpace(line))...)
			}
		}
		for strings.Contains(path.Dir(file), Instance) {
			file = path.Dir(file)
		}
		if strings.Contains(file, Instance) {
			for _, found := range list(path.Dir(file)) {
				names = append(names, nameIn(path.Base(file), found)...)
			}
		}
	}
	return names
}

// nameIn returns what stands for Instance where found has the given form, or nothing.
func nameIn(form, found string) []string {
	prefix, suffix, hasInstance := strings.Cut(form, Instance)
	rest, starts := strings.CutPrefix(found, prefix)
	name, ends := strings.CutSuffix(rest, suffix)
	if !hasInstance || !starts || !ends {
		return nil
	}
	return []string{name}
}

// nameInPath is nameIn for the parts of two paths, counted from their ends.
func nameInPath(form, found string) []string {
	found = strings.ReplaceAll(found, `\`, "/")
	for strings.Contains(path.Dir(form), Instance) {
		form = path.Dir(form)
		found = path.Dir(found)
	}
	return nameIn(path.Base(form), path.Base(found))
}
