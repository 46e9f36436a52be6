package formats

import (
	"cmp"
	"errors"
	"path"
	"strings"

	"petgen/internal/frontmatter"
	"petgen/internal/item"
	"petgen/internal/source/tree"
)

// RootSkills returns the skill that a source is, or else those in its folder "skills". It is what `generate` takes of a source with no manifest.
func RootSkills(t *tree.Tree) (*Package, error) {
	r := newReader(t, ".")
	own, _ := readManifest(t, pluginFile) // the skills can do without
	r.Name, r.hasManifest = own.text("name"), own != nil
	var err error
	if holdsSkill(r.tree, ".") {
		r.addSkill(".")
	} else if t.Has("skills") {
		err = r.addSkills(part{path: "skills"})
	}
	return r.Package, cmp.Or(t.Err(), err)
}

func holdsSkill(t *tree.Tree, dir string) bool {
	return t.IsDir(dir) && t.Has(path.Join(dir, item.SkillFile))
}

// addSkills takes a skill's folder, or a folder of such folders.
func (r *reader) addSkills(at part) error {
	if ok, err := r.isReadable(item.OfSkill, at); !ok {
		return err
	}
	if path.Base(at.path) == item.SkillFile {
		at.path = path.Dir(at.path)
	}
	if holdsSkill(r.tree, at.path) {
		r.addSkill(at.path)
		return nil
	}
	for _, dir := range r.tree.List(at.path) {
		if holdsSkill(r.tree, dir) {
			r.addSkill(dir)
		} else if err := r.tree.ProblemWith(dir); err != nil && path.Ext(dir) == "" {
			r.add(Entry{Label: item.Label{Kind: item.OfSkill, Name: path.Base(dir)}, Path: dir, Broken: unreadable(err, !r.isOwn)})
		}
	}
	return nil
}

// skillsBelow looks in every folder. Those whose names start with a dot come last, since they often hold an agent's own copies.
func skillsBelow(t *tree.Tree, root string) (folders []string) {
	pending := []string{root}
	var dotted []string
	for len(pending)+len(dotted) > 0 {
		if len(pending) == 0 {
			pending, dotted = dotted, nil
		}
		dir := pending[0]
		pending = pending[1:]
		if holdsSkill(t, dir) {
			folders = append(folders, dir) // a SKILL.md below this one is a part of it
			continue
		}
		for _, name := range t.List(dir) {
			switch base := path.Base(name); {
			case item.IsClutter(base) || !t.IsDir(name) || t.IsIgnored(name):
			case t.IsLink(name) && !holdsSkill(t, name): // where it leads is searched anyway
			case strings.HasPrefix(base, "."):
				dotted = append(dotted, name)
			default:
				pending = append(pending, name)
			}
		}
	}
	return folders
}

func (r *reader) addSkill(dir string) {
	if r.skills[dir] {
		return
	}
	r.skills[dir] = true
	content, err := r.readMarkdown(path.Join(dir, item.SkillFile))
	err = unreadable(err, !r.isOwn) // a package's skill has its name inside that file
	if err == nil && strings.TrimSpace(content) == "" {
		err = errors.New("its " + item.SkillFile + " is empty")
	}
	doc := frontmatter.Parse(content)
	folder := path.Base(path.Join(r.tree.Name, dir))
	name := item.NameFor(cmp.Or(strings.TrimSpace(doc.Text("name")), folder))
	if r.isOwn && item.NameFor(folder) == folder {
		name = folder // which is how Claude Code knows it
	}
	e := Entry{Label: item.Label{Kind: item.OfSkill, Name: name}, Path: dir, Description: doc.Text("description"), Broken: err, text: content}
	e.limits = strayLimits(doc)
	if dir != "." {
		e.folderName = item.NameFor(folder)
		e.isInternal = !r.isOwn && doc.Inner("metadata").IsTrue("internal") // a source that is the skill names it
	}
	r.add(e)
}
