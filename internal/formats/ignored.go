package formats

import (
	"path"

	"petgen/internal/item"
	"petgen/internal/source/tree"
)

// definingFile returns the file whose privacy is the entry's.
func (e Entry) definingFile() string {
	if e.Kind == item.OfSkill && e.Broken == nil && !e.isOneFile {
		return path.Join(e.Path, item.SkillFile)
	}
	return e.Path
}

// markPrivate finds the user's own items that git ignores, and the ignored files inside each skill.
func markPrivate(t *tree.Tree, entries []Entry) {
	var roots []string
	for _, e := range entries {
		roots = append(roots, e.definingFile(), e.Path)
	}
	t.Private = t.FindIgnored("", roots...)
	for i, e := range entries {
		entries[i].IsPrivate = t.IsIgnored(e.definingFile())
		if entries[i].IsPrivate && e.Kind == item.OfSkill && !e.isOneFile {
			folder, _, _ := t.Resolve(e.Path) // it was just resolved
			top, _, _ := t.Resolve(e.definingFile())
			entries[i].ignored = t.FindIgnored(folder, folder)
			delete(entries[i].ignored, top)
			delete(entries[i].ignored, folder)
		}
	}
}
