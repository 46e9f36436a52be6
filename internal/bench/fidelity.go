package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"petgen/internal/testkit"
)

// stringOrComment matches strings too, so that a // inside one is not taken for a comment.
var stringOrComment = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|//[^\r\n]*|(?s:/\*.*?\*/)`)

func comments(config string) (found []string) {
	for _, match := range stringOrComment.FindAllString(config, -1) {
		if match[0] == '/' {
			found = append(found, match)
		}
	}
	return found
}

// fidelity installs into each config and removes again, and counts what survives.
func (b *bench) fidelity(folder string) {
	files := must(filepath.Glob(filepath.Join(folder, "*.json*")))
	fmt.Printf("\n| %d configs | Edited | Every comment kept | Every byte kept | Bytes restored by removal |\n|---|---|---|---|---|\n", len(files))
	for _, tool := range []struct{ install, remove []string }{
		{b.petgenInstall(), []string{b.petgen, "remove"}},
		{b.addMCPInstall(), []string{b.addMCP, "remove", "openpets", "-a", "opencode", "-y"}},
	} {
		var edited, commented, commentsKept, bytesKept, restored int
		for _, file := range files {
			name, original := "opencode"+filepath.Ext(file), string(must(os.ReadFile(file)))
			root := b.project(testkit.Tree{name: original})
			after := func(argv []string) string {
				_ = b.command(root, argv...).Run() // a refusal shows as no edit
				return string(must(os.ReadFile(filepath.Join(root, name))))
			}
			installed := after(tool.install)
			if installed == original {
				continue
			}
			edited++
			if had := comments(original); had != nil {
				commented++
				commentsKept += count(strings.Join(had, "\n") == strings.Join(comments(installed), "\n"))
			}
			bytesKept += count(testkit.OnlyInserts(original, installed))
			restored += count(after(tool.remove) == original)
		}
		fmt.Printf("| %s | %d | %d of %d | %d | %d |\n", filepath.Base(tool.install[0]), edited, commentsKept, commented, bytesKept, restored)
	}
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
