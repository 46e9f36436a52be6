package plan

import (
	"path"
	"slices"
	"strings"

	"petgen/internal/text"
	"petgen/plan/jsonc"
)

// Candidates returns the names under which instances may be installed, for a project opened with
// entries that still hold Instance. identity is the parameter that names one; list returns what a folder holds.
func (p *Project) Candidates(identity string, list func(dir string) []string) []string {
	var names []string
	add := func(form, found string) {
		prefix, suffix, ok := strings.Cut(form, Instance)
		rest, starts := strings.CutPrefix(found, prefix)
		if name, ends := strings.CutSuffix(rest, suffix); ok && starts && ends {
			names = append(names, name)
		}
	}
	for _, e := range p.entries {
		for _, c := range p.configs {
			for slot, n := range e.siblings(c.doc) {
				if n.Kind == jsonc.String {
					add(p.scope.Reference(e.File), n.Text)
				}
				if m := e.recognise(slot.Decode(n)); m != nil {
					add(e.Key, n.Key)
					names = append(names, m.addTo(Values{})[identity]...)
				}
			}
		}
		for _, file := range p.scope.Spellings(e.File) {
			for _, line := range text.Lines(text.Normalize(p.files[file].Text)) {
				add(e.Markers.Start, strings.TrimSpace(line))
			}
			for strings.Contains(path.Dir(file), Instance) {
				file = path.Dir(file)
			}
			if strings.Contains(file, Instance) {
				for _, found := range list(path.Dir(file)) {
					add(path.Base(file), found)
				}
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
