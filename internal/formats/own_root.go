package formats

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"petgen/internal/item"
	"petgen/internal/source/tree"
	"petgen/internal/text"
	"petgen/plan/block"
	"petgen/plan/host"
)

// This file reads the instructions for a whole scope, such as AGENTS.md. petgen and other tools may keep blocks in such a file.

var (
	// ownBlock is a block that petgen wrote, even where no lock tells of it.
	ownBlock = text.LazyRegexp(`(?ms)^<!-- petgen:[^\n]* -->\n.*?^<!-- /petgen:[^\n]* -->$\n?`)
	// copyOfRoot starts petgen's copy of another such file, which is all that is left once that one is gone.
	copyOfRoot = text.LazyRegexp(`(?m)^<!-- petgen:([a-z-]+-md) -->`)
	// importOfRoot is such a block that has none of the text, and so is worth nothing once its file is gone.
	importOfRoot = text.LazyRegexp(`(?m)^<!-- petgen:[a-z-]+-md -->\s+@\./\S+\s+<!-- /petgen:[a-z-]+-md -->`)
)

// OnlyImportsRoot reports whether the block that starts with a marker in a file is just an import of a root file.
func OnlyImportsRoot(content, start string) bool {
	if !copyOfRoot().MatchString(start) { // a file may have a thousand blocks of rules, and each would search all of it
		return false
	}
	return slices.ContainsFunc(importOfRoot().FindAllString(text.Normalize(content), -1), func(found string) bool { return strings.HasPrefix(found, start) })
}

// WithoutOwnBlocks returns the text of a file of instructions that is its user's.
func WithoutOwnBlocks(content string) string {
	if content = text.Normalize(content); strings.Contains(content, "<!-- petgen:") {
		content = ownBlock().ReplaceAllString(content, "")
	}
	return strings.TrimSpace(content)
}

// HoldsCopyOfRoot reports whether a file has petgen's block with the text of another root file.
func HoldsCopyOfRoot(content string) bool {
	return strings.Contains(content, "<!-- petgen:") && copyOfRoot().MatchString(content)
}

// RootLabel returns that of a root file's entry.
func RootLabel(file string, isGlobal bool) item.Label {
	if isGlobal {
		file = path.Base(file)
	}
	return item.Label{Kind: item.OfInstructions, Name: strings.TrimSuffix(cmp.Or(item.PlainName(file), "instructions"), "-md") + "-md"}
}

// NamesRoot goes by a recorded name, which for a file such as CLAUDE.md is claude-md.
func NamesRoot(label item.Label) bool {
	return label.Kind == item.OfInstructions && strings.HasSuffix(label.Name, "-md")
}

// withoutMarkersOfRoot returns a file as it will be once petgen has handed such copies over to the user.
func withoutMarkersOfRoot(content string) string {
	for _, name := range copyOfRoot().FindAllStringSubmatch(content, -1) {
		markers := host.MarkersOf(name[1])
		if found, _ := markers.Find(content); len(found) > 0 { // the run reports a marker without its pair
			content = block.Unwrap(content, found[0])
		}
	}
	return content
}

// Root returns the entries of some root files, and of those that they only lead to.
// lastCopy, unless it is "", is one of them whose copy of a file that is gone counts as its own text.
func (o Own) Root(files []string, lastCopy string, isGlobal bool) []Entry {
	return o.entries(func(r *reader) error {
		seen := map[string]bool{}
		for ; len(files) > 0; files = files[1:] {
			file := files[0]
			if physical, _, err := r.tree.Resolve(file); err == nil && !isGlobal {
				file = physical // a link to another file is that other
			}
			if !seen[file] {
				seen[file] = true
				files = append(slices.Clip(files), addRoot(r, file, file == lastCopy, isGlobal)...)
			}
		}
		return nil
	})
}

// addRoot returns the files that stand for a part of this one.
func addRoot(r *reader, file string, isLastCopy, isGlobal bool) []string {
	content, err := r.tree.ReadText(file)
	if isLastCopy {
		content = importOfRoot().ReplaceAllString(text.Normalize(content), "")
	}
	if isLastCopy && HoldsCopyOfRoot(content) {
		content, r.LastCopy = withoutMarkersOfRoot(content), file
	}
	rest, imported := splitImports(r.tree, file, WithoutOwnBlocks(content))
	if rest == "" && imported == nil && HoldsCopyOfRoot(content) {
		err = fmt.Errorf("%s holds only what petgen copied there; delete petgen's two marker lines to make that text the source", file)
	}
	if rest == "" && err == nil {
		return imported
	}
	r.add(Entry{Label: RootLabel(file, isGlobal), Path: file, Broken: unreadable(err, true), text: rest + "\n", Home: item.Home{IsRoot: true}})
	return imported
}

// Leads returns the files that a file of instructions imports, and whether it says anything else.
func (o Own) Leads(file string) (imported []string, saysMore bool) {
	content, _ := o.r.tree.ReadText(file) // one that cannot be read leads nowhere
	content = WithoutOwnBlocks(content)
	for _, each := range importsIn(content) {
		imported = append(imported, importable(o.r.tree, file, each.written))
	}
	rest, _ := splitImports(o.r.tree, file, content)
	return imported, rest != ""
}

// splitImports takes out each line that only imports AGENTS.md or, if the text has nothing else, any Markdown file.
// A few words around one import, as in "See @AGENTS.md", are nothing else.
func splitImports(t *tree.Tree, file, content string) (rest string, imported []string) {
	const fewWords = 8
	target := func(written string) string {
		if name := importable(t, file, written); isMarkdown(name) {
			return name
		}
		return ""
	}
	all := importsIn(content)
	if len(all) == 1 && path.Base(target(all[0].written)) == host.SharedInstructions && !strings.Contains(content, "\n") && len(strings.Fields(content)) <= fewWords {
		return "", []string{target(all[0].written)}
	}
	targetOfLine := func(line string) string {
		if name, isImport := strings.CutPrefix(strings.TrimSpace(line), "@"); isImport {
			return target(name)
		}
		return ""
	}
	lines := strings.Split(content, "\n")
	onlyImports := !slices.ContainsFunc(lines, func(line string) bool { return strings.TrimSpace(line) != "" && targetOfLine(line) == "" })
	lines = slices.DeleteFunc(lines, func(line string) bool {
		isTaken := targetOfLine(line) != "" && (onlyImports || path.Base(targetOfLine(line)) == host.SharedInstructions)
		if isTaken {
			imported = append(imported, targetOfLine(line))
		}
		return isTaken
	})
	for _, each := range all {
		if name := target(each.written); name == host.SharedInstructions {
			imported = append(imported, name)
		}
	}
	return strings.TrimSpace(strings.Join(lines, "\n")), imported
}
