package formats

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"petgen/internal/frontmatter"
	"petgen/internal/item"
	"petgen/internal/source/tree"
	"petgen/internal/text"
	"petgen/plan/jsonc"
)

// This file reads the kinds that are one Markdown file each: commands, subagents and rules.

const (
	maxMarkdownSize = 32 << 20
	maxFrontMatter  = 64 << 10
)

var errTooWordy = errors.New("the Markdown of its skills, commands and subagents is larger than the limit of 32 MiB; name a folder inside it")

// notItems are the files that people keep beside their items.
var notItems = []string{"readme.md", "agents.md", "claude.md", "gemini.md", "license.md", "changelog.md"}

func isMarkdown(name string) bool { return hasSuffix(name, ".md") }

func hasSuffix(name, suffix string) bool { return strings.HasSuffix(strings.ToLower(name), suffix) }

// filesAt returns the files with a suffix at or below a path. It enters no folder twice, or links could multiply without end.
func filesAt(t *tree.Tree, name, suffix string, entered map[string]bool) []string {
	physical, mode, err := t.Resolve(name)
	if err != nil || !mode.IsDir() {
		if hasSuffix(name, suffix) || path.Ext(name) == "" && t.ProblemWith(name) != nil { // that may be a link to a folder
			return []string{name}
		}
		return nil
	}
	if entered[physical] {
		return nil
	}
	entered[physical] = true
	var files []string
	for _, inner := range t.List(name) {
		if !strings.HasPrefix(path.Base(inner), ".") {
			files = append(files, filesAt(t, inner, suffix, entered)...)
		}
	}
	return files
}

// readMarkdown returns an item's text. All are read to learn their names, chosen or not, so together they have a limit of their own.
func (r *reader) readMarkdown(name string) (string, error) {
	r.markdownSize += r.tree.SizeOf(name)
	if r.markdownSize > maxMarkdownSize {
		r.tree.Fail(text.InFile(r.tree.Shown(r.root), errTooWordy))
		return "", errTooWordy
	}
	content, err := r.tree.ReadText(name)
	rest, hasFence := strings.CutPrefix(strings.TrimPrefix(content, text.BOM), "---")
	if hasFence && strings.Index(rest, "\n---") > maxFrontMatter {
		return "", errors.New("its front matter is larger than the limit of 64 KiB")
	}
	return content, err
}

// addMarkdown takes each file at or below a part. One in a subfolder is named by both, as a-b for a/b.md.
func (r *reader) addMarkdown(of string, at part, adjust func(e *Entry, doc frontmatter.Document)) error {
	if ok, err := r.isReadable(of, at); !ok {
		return err
	}
	files := filesAt(r.tree, at.path, ".md", map[string]bool{})
	r.tree.Want(files...)
	for _, file := range files {
		if file != at.path && r.isNamed[file] {
			continue // it is read as a part of its own
		}
		if skill := r.skillAround(file, at.path); of == item.OfCommand && skill != "" {
			r.addSkill(skill) // Claude Code takes that folder as one item
			continue
		}
		content, err := r.readMarkdown(file)
		err = unreadable(err, of == item.OfSubagent || !isMarkdown(file)) // a subagent's name is inside its file
		doc := frontmatter.Parse(content)
		// Claude Code does load a README among the user's own commands and rules.
		if isAside := !r.isOwn || of == item.OfSubagent; isAside && slices.Contains(notItems, strings.ToLower(path.Base(file))) && doc.Keys() == nil {
			continue
		}
		if err == nil && strings.TrimSpace(content) == "" {
			err = errors.New("its file is empty")
		}
		name := strings.TrimPrefix(file, at.path+"/")
		if file == at.path {
			name = path.Base(file)
		}
		name = strings.ReplaceAll(strings.TrimSuffix(name, path.Ext(name)), "/", "-")
		e := Entry{Label: item.Label{Kind: of, Name: item.NameFor(name)}, Path: file, Description: doc.Text("description"), Broken: err, text: content}
		e.limits = strayLimits(doc)
		if adjust != nil && err == nil {
			adjust(&e, doc)
		}
		r.add(e)
	}
	return nil
}

// skillAround returns the outermost skill's folder that holds a file and lies at or below top, or "".
func (r *reader) skillAround(file, top string) (skill string) {
	for dir := file; dir != top && dir != "."; {
		if dir = path.Dir(dir); dir != r.root && holdsSkill(r.tree, dir) {
			skill = dir
		}
	}
	return skill
}

// strayLimits names the first line of the front matter that is no field, since it is often a mistyped one.
func strayLimits(doc frontmatter.Document) []string {
	if len(doc.Stray) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("the line %.60q of its front matter is not of the form `key: value`, and is ignored", doc.Stray[0])}
}

func (r *reader) addCommands(at part) error {
	if at.path != "" {
		return r.addMarkdown(item.OfCommand, at, nil)
	}
	// A manifest may also give each command a name, with its file or its text.
	for _, member := range at.Children {
		r.addUnreadable(item.OfCommand, part{manifest: at.at(member)}, r.addNamedCommand(at.at(member)))
	}
	return nil
}

func (r *reader) addNamedCommand(m *manifest) error {
	describe := func(e *Entry, doc frontmatter.Document) {
		e.Name = item.NameFor(m.Key)
		for _, field := range [][2]string{{"description", "description"}, {"argumentHint", "argument-hint"}, {"model", "model"}} {
			if value := m.text(field[0]); value != "" {
				doc = doc.WithText(field[1], value)
				e.text = doc.String()
			}
		}
		if tools := m.get("allowedTools"); tools.Is(jsonc.Array) && len(tools.Children) > 0 {
			e.text = doc.WithList("allowed-tools", textsOf(tools)).String()
		}
		e.Description = doc.Text("description")
	}
	if content := m.text("content"); content != "" {
		e := Entry{Label: item.Label{Kind: item.OfCommand}, Path: path.Join(r.root, pluginFile), text: content}
		describe(&e, frontmatter.Parse(content))
		r.add(e)
		return nil
	}
	file, err := inside(r.root, cmp.Or(m.text("source"), "/"))
	if err != nil {
		return m.errorAt(m.Node, `a command must have its "content", or a "source" inside the plugin`)
	}
	return r.addMarkdown(item.OfCommand, part{m, file}, describe)
}

// ownOnlyFields are those that Claude Code ignores in a plugin's subagent. In .claude/agents they would give it more rights.
var ownOnlyFields = []string{"permissionMode", "hooks", "mcpServers"}

func (r *reader) addSubagents(at part) error {
	return r.addMarkdown(item.OfSubagent, at, func(e *Entry, doc frontmatter.Document) {
		e.Name = item.NameFor(cmp.Or(strings.TrimSpace(doc.Text("name")), e.Name))
		switch {
		case r.isOwn && (!doc.Has("name") || !doc.Has("description")):
			e.Broken = errors.New("Claude Code does not load it either, since its front matter lacks a name or a description") //nolint:staticcheck // It is a name.
		case !r.hasManifest && !r.isOwn && doc.Keys() == nil:
			e.Broken = errors.New("it has no front matter, and so is no subagent")
		case r.isOwn && slices.ContainsFunc(ownOnlyFields, doc.Has):
			e.limits = append(e.limits, "its hooks, servers and permission mode are for Claude Code alone")
		}
	})
}
