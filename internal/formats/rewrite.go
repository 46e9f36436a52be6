package formats

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"petgen/internal/item"
	"petgen/internal/safepath"
	"petgen/internal/source/tree"
	"petgen/internal/text"
)

// A plugin's Markdown counts on being run as a plugin. This file makes it say where things are once they are installed.

const rootVariable = "CLAUDE_PLUGIN_ROOT"

var errNoSkillFile = errors.New("its " + item.SkillFile + " cannot be copied")

// rewriter makes the items of one package, and notes what they need of it.
type rewriter struct {
	Selection
	budget tree.Budget
	// folders has each chosen skill's files, by its path.
	folders map[string]*tree.Copy
	// userSkills has the names of the chosen skills that only their user may start.
	userSkills map[string]bool
	// mentionable has the items that a text can name as PLUGIN:NAME, by each name that they go by.
	mentionable map[string]item.Label

	// codeFiles remembers what codeFilesIn found.
	codeFiles map[string]map[string][]string

	needsRoot, needsData bool
	mentioned            []string // the paths outside a skill that its text leads to
	linked               []string // the files that skills take through links
}

func newRewriter(s Selection) *rewriter {
	w := &rewriter{Selection: s, folders: map[string]*tree.Copy{}, userSkills: map[string]bool{}, mentionable: map[string]item.Label{}}
	w.codeFiles = map[string]map[string][]string{}
	for _, e := range s.Chosen {
		w.userSkills[e.Name] = w.userSkills[e.Name] || e.isUserSkill()
	}
	for _, e := range slices.Backward(s.Entries) { // so that the first of a name counts
		if e.Kind == item.OfSkill {
			w.mentionable[path.Base(e.Path)] = e.Label
		}
		if e.Kind != item.OfHook && e.Kind != item.OfServer && e.Kind != item.OfDeny {
			w.mentionable[e.Name] = e.Label
		}
	}
	return w
}

var (
	folderVariable = text.LazyRegexp(`\$\{CLAUDE_(PLUGIN_ROOT|PLUGIN_DATA|PROJECT_DIR)\}|\$CLAUDE_PLUGIN_(ROOT|DATA)\b`)
	pathUpwards    = text.LazyRegexp(`(?m)(^|[^\w./}-])((?:\.\./)+[\w@./-]*[\w/])`)
)

// markdown is for a text in which no host fills anything in. Its paths start from the project's root.
func (w *rewriter) markdown(content string) string { return w.rewritten(content, w.Shared, ".") }

// prompt is for the text of a skill or a command. Its paths start with the placeholder for the project, and so hold after a cd.
func (w *rewriter) prompt(content string) string {
	if path.IsAbs(w.Shared) || strings.Contains(w.Shared, ":") {
		return w.rewritten(content, w.Shared, item.ProjectFolder)
	}
	rewritten := w.rewritten(content, item.ProjectFolder+"/"+w.Shared, item.ProjectFolder)
	if rewritten == content || item.ShellLines(rewritten) == nil {
		return rewritten
	}
	return item.ShellLine().ReplaceAllStringFunc(rewritten, withQuotedProject)
}

// withQuotedProject quotes the project's folder in a shell line. Its author could count on a plugin's own folder having no space.
func withQuotedProject(line string) string {
	parts := strings.Split(line, item.ProjectFolder+"/")
	quoted := parts[0]
	for _, part := range parts[1:] {
		if strings.Count(quoted, `"`)%2 == 0 && strings.Count(quoted, "'")%2 == 0 {
			quoted += `"` + item.ProjectFolder + `"/` + part
		} else {
			quoted += item.ProjectFolder + "/" + part
		}
	}
	return quoted
}

func (w *rewriter) rewritten(content, shared, project string) string {
	if w.isOwn {
		return content
	}
	if strings.Contains(content, "CLAUDE_P") {
		content = folderVariable().ReplaceAllStringFunc(content, func(variable string) string {
			switch {
			case strings.Contains(variable, "ROOT"):
				w.needsRoot = true
				return shared + "/" + item.RootOf(w.Unit)
			case strings.Contains(variable, "DATA"):
				w.needsData = true
				return shared + "/" + item.DataOf(w.Unit)
			}
			return project
		})
	}
	return w.itemNames(w.toolNames(w.userConfig.fill(content)))
}

// scopedItemNames returns PLUGIN:NAME for each chosen subagent, skill and command, by the name that it is installed under.
func (w *rewriter) scopedItemNames() map[string]string {
	names := map[string]string{}
	for _, e := range w.Chosen {
		if e.Broken == nil && (e.Kind == item.OfSubagent || e.Kind == item.OfSkill || e.Kind == item.OfCommand) {
			names[w.NameOf(e.Label)] = w.Name + ":" + e.Name
		}
	}
	return names
}

// scopedName returns the name that Claude Code gives a plugin's server in the names of its tools.
func (p *Package) scopedName(server Entry) string {
	return text.Regexp(`[^\w-]`).ReplaceAllString("plugin_"+p.Name+"_"+cmp.Or(server.serverKey, server.Name), "_")
}

// scopedServerNames returns the scopedName of each chosen server, by the name that it is installed under.
func (w *rewriter) scopedServerNames() map[string]string {
	names := map[string]string{}
	for _, e := range w.Chosen {
		if e.Kind == item.OfServer && e.Broken == nil {
			names[w.NameOf(e.Label)] = w.scopedName(e)
		}
	}
	return names
}

// toolNames respells the tools of the plugin's servers as they are called once installed.
func (w *rewriter) toolNames(content string) string {
	if !strings.Contains(content, "mcp__plugin_") {
		return content
	}
	for _, e := range w.Entries {
		if e.Kind == item.OfServer {
			content = strings.ReplaceAll(content, "mcp__"+w.scopedName(e)+"__", "mcp__"+w.NameOf(e.Label)+"__")
		}
	}
	return content
}

func isNameByte(b byte) bool {
	return b == '-' || b == '_' || b >= '0' && b <= '9' || b >= 'a' && b <= 'z' || b >= 'A' && b <= 'Z'
}

// itemNames turns each PLUGIN:NAME into the name that the item is installed under.
func (w *rewriter) itemNames(content string) string {
	prefix := w.Name + ":"
	if w.Name == "" || !strings.Contains(content, prefix) {
		return content
	}
	var rewritten strings.Builder
	for {
		before, after, found := strings.Cut(content, prefix)
		rewritten.WriteString(before)
		if !found {
			return rewritten.String()
		}
		length := 0
		for length < len(after) && (isNameByte(after[length]) || after[length] == ':') {
			length++
		}
		written := strings.TrimRight(after[:length], ":")
		label, isItem := w.mentionable[strings.ReplaceAll(written, ":", "-")]
		if !isItem || before != "" && isNameByte(before[len(before)-1]) {
			rewritten.WriteString(prefix)
			content = after
			continue
		}
		rewritten.WriteString(w.NameOf(label))
		content = after[len(written):]
	}
}

// linksOut returns one of a skill's files with each path that leaves the skill led to where that file is installed.
func (w *rewriter) linksOut(skill Entry, f item.File) string {
	if !strings.Contains(f.Content, "../") {
		return f.Content
	}
	up := strings.Repeat("../", strings.Count(f.Path, "/")+1)
	return pathUpwards().ReplaceAllStringFunc(f.Content, func(found string) string {
		parts := pathUpwards().FindStringSubmatch(found)
		target := path.Join(skill.Path, path.Dir(f.Path), parts[2])
		_, _, err := w.tree.Resolve(target)
		isUp := safepath.IsWithin(skill.Path, target) || strings.Trim(parts[2], "./") == ""
		if err != nil || isUp || safepath.IsWithin(target, skill.Path) || !safepath.IsWithin(target, w.root) {
			return found
		}
		slash := parts[2][len(strings.TrimSuffix(parts[2], "/")):]
		for _, other := range w.Chosen {
			areNeighbours := !w.userSkills[skill.Name] && !w.userSkills[other.Name]
			if other.Kind == item.OfSkill && other.Broken == nil && areNeighbours && safepath.IsWithin(target, other.Path) {
				return parts[1] + up + w.NameOf(other.Label) + strings.TrimPrefix(target, other.Path) + slash
			}
		}
		if w.isInPartForAuthors(target) {
			return found
		}
		w.mentioned = append(w.mentioned, target)
		shared := w.Shared
		if !path.IsAbs(shared) && !strings.Contains(shared, ":") {
			shared = up + "../../" + shared // every agent keeps a project's skills two folders down
		}
		return parts[1] + path.Join(shared, item.RootOf(w.Unit), strings.TrimPrefix(target, w.root+"/")) + slash
	})
}
