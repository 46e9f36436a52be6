package formats

import (
	"errors"
	"path"
	"slices"
	"strings"

	"petgen/internal/frontmatter"
	"petgen/internal/item"
	"petgen/internal/safepath"
	"petgen/internal/source/tree"
)

// measure holds an entry against the limits, and finds a skill's files.
func (w *rewriter) measure(e Entry) error {
	if e.Kind != item.OfSkill || e.Broken != nil || e.isOneFile {
		return w.tree.Spend(&w.budget, int64(len(e.text)))
	}
	c := &tree.Copy{Tree: w.tree, Base: e.Path, Refuses: refusesName, Budget: &w.budget, Private: w.tree.Private}
	if e.IsPrivate {
		c.Private = e.ignored
	}
	if e.Path == w.root {
		c.Excludes = func(name string) bool { return isForAuthors(name) || path.Base(name) == item.PluginFolder }
	}
	w.folders[e.Path] = c
	return c.Find(e.Path)
}

func (w *rewriter) item(e Entry) item.Item {
	if e.Broken != nil {
		return item.Broken{Of: e.Label, Reason: e.Broken}
	}
	if e.Kind == item.OfCommand && w.userSkills[e.Name] {
		return item.Broken{Of: e.Label, Reason: errors.New("a skill has its name, and Claude Code takes that in its place")}
	}
	name := w.NameOf(e.Label)
	switch e.Kind {
	case item.OfSkill:
		return w.skill(e)
	case item.OfCommand:
		return item.Command{Name: name, Text: w.prompt(e.text)}
	case item.OfSubagent:
		return item.Subagent{Name: name, Text: w.subagentText(e)}
	case item.OfInstructions:
		if e.IsNested() {
			return item.Nested{File: e.Path, Text: e.text}
		}
		return item.Instructions{Name: name, Text: e.text, Importing: e.importing}
	case item.OfServer:
		return w.server(e)
	case item.OfDeny:
		return e.deny
	}
	hook := e.hook
	hook.Name, hook.ScriptText = name, w.scriptText(hook.Command)
	if !w.isOwn {
		hook.Package, hook.Command = w.Unit, w.userConfig.fill(hook.Command)
		if strings.Contains(hook.Command+hook.ScriptText, "CLAUDE_PLUGIN_OPTION_") {
			hook.Env = w.userConfig
		}
		hook.Matcher = w.itemNames(w.toolNames(hook.Matcher))
		if w.Name != "" && strings.Contains(hook.Command+hook.ScriptText, w.Name+":") {
			hook.Names = w.scopedItemNames()
		}
		hook.Servers = w.scopedServerNames()
		switch {
		case !strings.Contains(hook.Command, rootVariable):
		case w.isSetup:
			w.mentioned = append(w.mentioned, path.Join(w.root, hooksFolder))
		default:
			w.needsRoot = true
		}
		w.needsData = true
	}
	return hook
}

// isUserSkill holds for a skill that only its user may start, which most agents get where they keep commands.
func (e Entry) isUserSkill() bool {
	return e.Kind == item.OfSkill && e.Broken == nil && e.OffBy == "" && e.IsForUserOnly()
}

// subagentText drops the fields last, since rewriting a key could make one of them.
func (w *rewriter) subagentText(e Entry) string {
	content := w.markdown(e.text)
	if doc := frontmatter.Parse(content); !w.isOwn && slices.ContainsFunc(ownOnlyFields, doc.Has) {
		return doc.Without(ownOnlyFields...).String()
	}
	return content
}

func (w *rewriter) server(e Entry) item.Server {
	server := e.server
	server.Name = w.NameOf(e.Label)
	server.Package = w.Unit
	w.needsRoot = w.needsRoot || server.NeedsPackage()
	w.needsData = w.needsData || server.NeedsPackage()
	return server
}

func (w *rewriter) skill(e Entry) item.Item {
	if e.isOneFile {
		return item.Skill{Name: w.NameOf(e.Label), Files: []item.File{{Path: item.SkillFile, Content: withName(e.text, w.NameOf(e.Label))}}}
	}
	c := w.folders[e.Path]
	files := c.Files()
	for _, f := range files {
		if physical, _, _ := w.tree.Resolve(path.Join(e.Path, f.Path)); physical != path.Join(e.Path, f.Path) { // it was just read
			w.linked = append(w.linked, physical)
		}
		// A copy of a link that git checked out as a file would hold just a path.
		if err := w.tree.LinkAsText(path.Join(e.Path, f.Path), f.Content); err != nil && w.tree.Folder != "" {
			return item.Broken{Of: e.Label, Reason: unreadable(err, false)}
		}
	}
	skill := item.Skill{Name: w.NameOf(e.Label), Files: files, LeftOut: c.Notes()}
	if w.tree.Folder != "" {
		skill.Folder = path.Join(w.tree.Folder, e.Path)
	}
	if w.IsVerbatim && strings.Contains(e.text, rootVariable) {
		skill.LeftOut = append(skill.LeftOut, "its plugin's files (`petgen add` installs those)")
	}
	for i, f := range skill.Files {
		if e.isRewritten && f.Path == item.SkillFile {
			f.Content = e.text
			skill.Files[i] = f
		}
		if w.IsVerbatim && f.Path == item.SkillFile && w.Renamed[e.Label] {
			skill.Files[i].Content = withName(f.Content, skill.Name)
		}
		if w.isOwn || w.IsVerbatim || !isMarkdown(f.Path) {
			continue
		}
		rewrite := w.markdown
		if f.Path == item.SkillFile {
			rewrite = w.prompt
		}
		f.Content = rewrite(w.linksOut(e, f))
		if f.Path == item.SkillFile && !e.keepsText {
			f.Content = withName(f.Content, skill.Name)
		}
		skill.Files[i] = f
	}
	if !slices.ContainsFunc(skill.Files, func(f item.File) bool { return f.Path == item.SkillFile }) {
		return item.Broken{Of: e.Label, Reason: errNoSkillFile}
	}
	return skill
}

// refusesName says why no package's copy has a file or folder of some name.
func refusesName(base string) error {
	if item.IsClutter(base) {
		return tree.ErrClutter
	}
	return safepath.CheckPortable(base)
}

func withName(skill, name string) string {
	if doc := frontmatter.Parse(skill); doc.Has("name") && doc.Text("name") != name {
		return doc.WithText("name", name).String()
	}
	return skill
}

// isForAuthors holds for what lies in a plugin's folder for those who work on it. Some of it would speak to an agent that came by.
func isForAuthors(name string) bool {
	base := path.Base(name)
	isInstructions := slices.Contains([]string{"CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "AGENTS.override.md", "GEMINI.md"}, base)
	isForAgents := slices.Contains([]string{".claude", ".agents", ".cursor", ".github", "petgen.jsonc", "petgen.lock"}, base)
	return isInstructions || isForAgents || strings.HasPrefix(base, ".git") || item.IsClutter(base)
}

// isInPartForAuthors asks the same of each part of a path, from the root on.
func (p *Package) isInPartForAuthors(name string) bool {
	return name != p.root && (!p.isSetup || !safepath.IsWithin(name, path.Join(p.root, hooksFolder))) && slices.ContainsFunc(strings.Split(strings.TrimPrefix(name, p.root+"/"), "/"), isForAuthors)
}

// ownFiles returns the plugin's files that its items need, or nil.
func (w *rewriter) ownFiles() (*item.PackageFiles, error) {
	needed := w.mentioned
	if w.needsRoot || w.hasManifest && needed != nil {
		needed = []string{w.root}
	}
	if w.isOwn || needed == nil && !w.needsData {
		return nil, nil
	}
	slices.Sort(needed)
	w.tree.Want(needed...)
	c := &tree.Copy{Tree: w.tree, Base: w.root, Refuses: refusesName, Budget: &w.budget, Excludes: w.isInPartForAuthors, Private: w.tree.Private}
	if slices.Contains(needed, w.root) {
		w.budget = tree.Budget{} // the skills are among these files
	}
	for i, name := range needed {
		if slices.ContainsFunc(needed[:i], func(earlier string) bool { return safepath.IsWithin(name, earlier) }) {
			continue
		}
		if err := c.Find(name); err != nil {
			return nil, err
		}
	}
	files := c.Files()
	for i, f := range files {
		if isMarkdown(f.Path) {
			files[i].Content = w.markdown(f.Content)
		}
	}
	return &item.PackageFiles{Name: w.Unit, Files: files, LeftOut: c.Notes(), HasData: w.needsData}, nil
}
