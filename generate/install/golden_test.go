package install

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/txtar"

	"petgen/internal/testkit"
)

var update = flag.Bool("update", false, "rewrite the golden fixtures")

// TestGolden runs each fixture's "> " lines on its before/ files, in memory. The log and the after/ files are what came of it.
// In a file's text, ␍ is a CR, ␄ at the end means no final newline, and ␛ with two hex digits is that byte.
func TestGolden(t *testing.T) {
	fixtures, err := filepath.Glob("../../testdata/golden/*.txtar")
	testkit.Must(t, err)
	if len(fixtures) == 0 {
		t.Fatal("no fixtures")
	}
	for _, fixture := range fixtures {
		t.Run(strings.TrimSuffix(filepath.Base(fixture), ".txtar"), func(t *testing.T) {
			stored, err := os.ReadFile(fixture)
			testkit.Must(t, err)
			fresh := txtar.Format(replay(t, txtar.Parse(stored)))
			if *update {
				testkit.Must(t, os.WriteFile(fixture, fresh, 0o600))
			} else if string(fresh) != string(stored) {
				t.Errorf("stale; if this is right, run go test ./generate/install -run Golden -update\n%s", fresh)
			}
		})
	}
}

func replay(t *testing.T, fixture *txtar.Archive) *txtar.Archive {
	before, result := testkit.Tree{}, &txtar.Archive{Comment: fixture.Comment}
	for _, file := range fixture.Files {
		if name, ok := strings.CutPrefix(file.Name, "before/"); ok {
			before[name], result.Files = unescape(t, string(file.Data)), append(result.Files, file)
		}
	}
	w := inMemory(t, before)
	var log strings.Builder
	for line := range strings.Lines(string(fixture.Comment)) {
		if command, ok := strings.CutPrefix(line, "> "); ok {
			log.WriteString(line)
			result, err := w.try(command)
			describe(&log, result, err)
		}
	}
	result.Files = append(result.Files, txtar.File{Name: "log", Data: []byte(log.String())})

	after := w.tree().Project()
	for _, name := range slices.Sorted(maps.Keys(after)) {
		content := escape(after[name])
		switch old, existed := before[name]; {
		case strings.HasSuffix(name, "/"):
			continue
		case existed && old == after[name]:
			content = "(unchanged)\n"
		case !strings.Contains(string(fixture.Comment), "in full") && !existed && strings.HasSuffix(name, "openpets.md"):
			content = "(created)\n"
		}
		result.Files = append(result.Files, txtar.File{Name: "after/" + name, Data: []byte(content)})
	}
	return result
}

func describe(log *strings.Builder, r Result, err error) {
	notes := r.Notes
	for _, unit := range r.Units {
		notes = append(notes, unit.Notes...)
		for _, f := range unit.Findings {
			if err == nil && (!r.Written || f.Reason != "") {
				fmt.Fprintln(log, strings.TrimSpace(fmt.Sprintf("%s %s %s:%d %s", f.Name, f.Status, f.File, f.Line, f.Reason)))
			}
		}
	}
	for _, c := range r.Changes {
		fmt.Fprintln(log, "wrote", c.Path)
	}
	for _, note := range notes {
		fmt.Fprintln(log, "note:", note)
	}
	if err != nil {
		fmt.Fprintln(log, "error:", err)
	}
}

func escape(content string) string {
	var escaped strings.Builder
	for i, r := range content {
		switch r {
		case '\r':
			escaped.WriteString("␍")
		case '\ufeff':
			escaped.WriteString("␛ef␛bb␛bf")
		case utf8.RuneError, 0:
			fmt.Fprintf(&escaped, "␛%02x", content[i])
		default:
			escaped.WriteRune(r)
		}
	}
	if !strings.HasSuffix(content, "\n") {
		escaped.WriteString("␄\n")
	}
	return escaped.String()
}

func unescape(t *testing.T, escaped string) string {
	parts := strings.Split(strings.ReplaceAll(strings.TrimSuffix(escaped, "␄\n"), "␍", "\r"), "␛")
	for i, part := range parts[1:] {
		b, err := strconv.ParseUint(part[:2], 16, 8)
		testkit.Must(t, err)
		parts[i+1] = string([]byte{byte(b)}) + part[2:]
	}
	return strings.Join(parts, "")
}
