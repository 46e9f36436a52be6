package formats

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"petgen/internal/frontmatter"
	"petgen/internal/item"
	"petgen/internal/source/tree"
	"petgen/internal/text"
)

// In a file of instructions, @PATH sends that file. This file makes a copy send it too.

// maxImportDepth is that of Claude Code.
const maxImportDepth = 5

// anImport is one @PATH outside code, with its offsets in the text.
type anImport struct {
	written    string
	start, end int
}

var importOrCode = text.LazyRegexp("(?ms)^ {0,3}```.*?(?:^ {0,3}```|\\z)|`[^`\n]+`|(?:^|\\s)@([\\pL\\pN_./~-]*[\\pL\\pN_-])")

func importsIn(content string) []anImport {
	if !strings.Contains(content, "@") {
		return nil
	}
	var all []anImport
	for _, at := range importOrCode().FindAllStringSubmatchIndex(content, -1) {
		if at[2] >= 0 {
			all = append(all, anImport{content[at[2]:at[3]], at[2] - len("@"), at[3]})
		}
	}
	return all
}

// importable returns the file that an import names, or "" if there is none that a whole team may have.
func importable(t *tree.Tree, from, written string) string {
	file := path.Join(path.Dir(from), written)
	if written == "" || path.IsAbs(written) || strings.HasPrefix(written, "~") || strings.Contains(path.Base(file), ".local.") || item.IsClutter(path.Base(file)) {
		return ""
	}
	if _, mode, err := t.Resolve(file); err != nil || mode.IsDir() {
		return ""
	}
	return file
}

// importer expands the imports of one package.
type importer struct {
	tree    *tree.Tree
	isOwn   bool
	ignored tree.Paths
	isItem  map[string]bool // by a root file's path

	// These are for the entry at hand.
	isInlined map[string]bool
	unsent    []string
}

// mayImport holds for the instructions of which some agent expands the imports.
func (e Entry) mayImport() bool {
	if e.Kind != item.OfInstructions || e.Broken != nil {
		return false
	}
	return e.Home.IsRoot || e.IsNested() || !e.isOneFile
}

// expandImports inlines into some entries what they import. Those of a team also keep a form for the agents that expand imports.
func expandImports(t *tree.Tree, entries []Entry, isOwn bool) {
	im := importer{tree: t, isOwn: isOwn, isItem: map[string]bool{}}
	var files []string
	// The depth counts, since a file that one entry reaches last may be another's first import.
	depths := map[string]int{}
	var gather func(from, content string, depth int)
	gather = func(from, content string, depth int) {
		for _, each := range importsIn(content) {
			file := importable(t, from, each.written)
			if least, isSeen := depths[file]; file != "" && depth <= maxImportDepth && (!isSeen || depth < least) {
				depths[file], files = depth, append(files, file)
				gather(file, importedText(t, file), depth+1)
			}
		}
	}
	for _, e := range entries {
		im.isItem[e.Path] = e.Home.IsRoot
		if e.mayImport() {
			gather(e.Path, e.text, 0)
		}
	}
	im.ignored = t.FindIgnored("", files...)
	for i := range entries {
		if entries[i].mayImport() {
			im.expand(&entries[i])
		}
	}
}

// importedText is what an import of a file sends. Git must be asked about the imports of this very text.
func importedText(t *tree.Tree, file string) string {
	content, _ := t.ReadText(file) // inlining names one that cannot be read
	return frontmatter.Parse(WithoutOwnBlocks(content)).Body
}

func (im *importer) expand(e *Entry) {
	im.isInlined, im.unsent = map[string]bool{e.Path: true}, nil
	inlined := im.inlined(e.Path, e.text, e.Path, 0)
	if len(im.isInlined) > 1 && im.isOwn {
		e.importing = im.replaced(e.Path, e.text, e.Path, func(file string, _ bool) string { return "@" + item.ProjectFolder + "/" + file })
	}
	e.rawText, e.text = e.text, inlined
	if im.unsent != nil {
		e.limits = append(e.limits, fmt.Sprintf("its import of %s stays as it is written: only a text file inside the project that git takes is sent", text.Some(text.Distinct(im.unsent))))
	}
}

// inlined puts each imported file in the place of a line that is just its import, and otherwise after the text.
func (im *importer) inlined(from, content, top string, depth int) string {
	var after []string
	content = im.replaced(from, content, top, func(file string, isAlone bool) string {
		if im.isInlined[file] || depth >= maxImportDepth {
			return "`" + file + "`"
		}
		im.isInlined[file] = true
		inner := strings.TrimSpace(im.inlined(file, importedText(im.tree, file), top, depth+1))
		if isAlone {
			return inner
		}
		after = append(after, fmt.Sprintf("The text of `%s`:\n\n%s\n", file, inner))
		return "`" + file + "`"
	})
	if after == nil {
		return content
	}
	return strings.TrimRight(content, "\n") + "\n\n" + strings.Join(after, "\n")
}

// replaced returns a text with another in the place of each import that can be sent. top is the file of the entry.
func (im *importer) replaced(from, content, top string, with func(file string, isAlone bool) string) string {
	var result strings.Builder
	done := 0
	for _, each := range importsIn(content) {
		result.WriteString(content[done:each.start])
		done = each.end
		file := importable(im.tree, from, each.written)
		restOfLine, _, _ := strings.Cut(content[each.end:], "\n")
		isAlone := (each.start == 0 || content[each.start-1] == '\n') && strings.TrimSpace(restOfLine) == ""
		switch physical, _, _ := im.tree.Resolve(file); {
		case file != "" && im.isItem[physical]:
			result.WriteString(file) // it comes as an item of its own
		case file != "" && im.canSend(file, top):
			result.WriteString(with(file, isAlone))
		default:
			result.WriteString("@" + each.written)
			if file != "" || im.isMeantAsFile(from, each.written) {
				im.unsent = append(im.unsent, each.written)
			}
		}
	}
	return result.String() + content[done:]
}

// canSend keeps a copy from holding a private file. Outside a project, only what lies beside the importing file is known to be meant for agents.
func (im *importer) canSend(file, top string) bool {
	physical, _, _ := im.tree.Resolve(file) // it is there
	_, err := im.tree.ReadText(file)
	isWholeDisk := strings.HasSuffix(im.tree.Folder, "/")
	isInside := !isWholeDisk || strings.HasPrefix(file, strings.TrimSuffix(path.Dir(top), "/rules")+"/")
	return err == nil && isInside && !im.ignored[physical] && !im.tree.IsIgnored(file)
}

// isMeantAsFile tells an import that cannot be sent from a mention of a person or of a package.
func (im *importer) isMeantAsFile(from, written string) bool {
	isPath := slices.ContainsFunc([]string{"~/", "/", "../", "./"}, func(start string) bool { return strings.HasPrefix(written, start) })
	return isPath || !im.tree.IsDir(path.Join(path.Dir(from), written)) && im.tree.Has(path.Join(path.Dir(from), written))
}
