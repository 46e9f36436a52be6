//go:build released

package released

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"petgen/internal/testkit"
)

// breaks returns what a program that uses a release would miss in some code.
func breaks(t *testing.T, r release, source string) string {
	t.Helper()
	apidiff := testkit.Need(t, "apidiff")
	releasedNames := filepath.Join(t.TempDir(), "released.api")
	mustOutput(t, r.version().source, apidiff, "-m", "-w", releasedNames, "petgen")
	// apidiff exits 0 whatever it finds, so its output is the verdict.
	return mustOutput(t, source, apidiff, "-m", "-incompatible", releasedNames, "petgen")
}

func TestExportedNamesStayCompatible(t *testing.T) {
	eachRelease(t, func(t *testing.T, r release) {
		if found := breaks(t, r, today.source); found != "" {
			t.Errorf("these changes break programs that use the release:\n%s", found)
		}
	})
}

func TestTheCheckOfNamesFindsABreakAndOnlyThat(t *testing.T) {
	first := releases[0]
	source := t.TempDir()
	testkit.Must(t, first.export(source))
	rewrite(t, filepath.Join(source, "plan/stamp/stamp.go"), "func Supports(name string)", "func Supports(name string, _ ...int)")
	rewrite(t, filepath.Join(source, "internal/npm/npm.go"), "pkg string) (latest", "pkg string, _ ...int) (latest")
	found := breaks(t, first, source)
	if !strings.Contains(found, "stamp.Supports") || strings.Count(found, "\n") != 1 {
		t.Errorf("want one line, about stamp.Supports; got:\n%s", found)
	}
}

func rewrite(t *testing.T, file, old, replacement string) {
	t.Helper()
	content, err := os.ReadFile(file)
	testkit.Must(t, err)
	if !strings.Contains(string(content), old) {
		t.Fatalf("%s lacks %q", file, old)
	}
	testkit.Must(t, os.WriteFile(file, []byte(strings.Replace(string(content), old, replacement, 1)), 0o600))
}

// program is a module in testdata/released that uses petgen as a library. It leaves its project as it found it.
type program struct {
	folder string
	output string
}

const outsideOutput = `at first: not_installed, pet ""
backup: .petgen/backups/0001
install: installed, pet "fixer"
package: @open-pets/cli@1.2.3
backup: .petgen/backups/0002
remove: not_installed, pet ""
undo remove: installed, pet "fixer"
undo install: not_installed, pet ""
jsonc: ["a" /* mine */, "b"]
speech: <nil> <nil> true
rules: 7
`

const installerOutput = `preview: 2 mcp codex
dry run: written false [.codex/config.toml AGENTS.md petgen.lock], openpets [codex] not_installed
install: written true [.codex/config.toml AGENTS.md petgen.lock], openpets [codex] installed
status: written false [], openpets [codex] installed
recursive: written false [], openpets [codex] installed
remove: written true [.codex/config.toml AGENTS.md petgen.lock], openpets [codex] not_installed
add: written true [.mcp.json], mcp docs [claude-code] installed
approval: claude-code
copy: written true [.codex/config.toml], mcp docs [codex] installed
listed: claude-code docs docs-server .mcp.json 3 <nil>
listed: codex docs docs-server .codex/config.toml 1 <nil>
detected: claude-code
detected: codex
detected: opencode
init: [petgen.jsonc]
sync: written true [petgen.lock], mcp docs [claude-code codex] installed
check: written false [], mcp docs [claude-code codex] installed
scaffold: true
own: notes installed
by name: notes not_installed
skill: written true [.claude/skills/ship/SKILL.md petgen.lock], ship [claude-code] installed
no generator: true
unsuited: true true
fault: opencode.json 2
unconfirmed: false
undone: 9
`

func TestOutsideModule(t *testing.T) {
	eachRelease(t, func(t *testing.T, r release) {
		t.Run("then", func(t *testing.T) { r.program.check(t, r.version()) })
		t.Run("today", func(t *testing.T) { r.program.check(t, today) })
	})
}

func (p program) check(t *testing.T, v version) {
	module := testkit.Snapshot(t, filepath.Join(today.source, "testdata/released", p.folder))
	module["go.work"] = fmt.Sprintf("use .\nuse %q\n", v.source)
	dir := module.OnDisk(t)
	mustOutput(t, dir, "go", "work", "use") // gives go.work the Go version that the modules need
	before := testkit.Tree{"opencode.json": userConfig}
	project := before.OnDisk(t)
	if got := mustOutput(t, dir, "env", "CGO_ENABLED=0", "go", "run", "-trimpath", ".", project); got != p.output {
		t.Errorf("got:\n%s\nwant:\n%s", got, p.output)
	}
	testkit.Snapshot(t, project).Project().Expect(t, before, "after the undos")
}
