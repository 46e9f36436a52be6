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

func TestExportedNames(t *testing.T) {
	apidiff := testkit.Need(t, "apidiff")
	releasedNames := filepath.Join(t.TempDir(), "released.api")
	mustOutput(t, release.source, apidiff, "-m", "-w", releasedNames, "petgen")
	// apidiff exits 0 whatever it finds, so its output is the verdict.
	breaks := func(t *testing.T, source string) string {
		return mustOutput(t, source, apidiff, "-m", "-incompatible", releasedNames, "petgen")
	}

	t.Run("stay compatible", func(t *testing.T) {
		if found := breaks(t, today.source); found != "" {
			t.Errorf("these changes break programs that use the release:\n%s", found)
		}
	})

	t.Run("the check finds a break, and only that", func(t *testing.T) {
		source := t.TempDir()
		testkit.Must(t, exportRelease(source))
		rewrite(t, filepath.Join(source, "plan/stamp/stamp.go"), "func Supports(name string)", "func Supports(name string, _ ...int)")
		rewrite(t, filepath.Join(source, "internal/npm/npm.go"), "pkg string) (latest", "pkg string, _ ...int) (latest")
		found := breaks(t, source)
		if !strings.Contains(found, "stamp.Supports") || strings.Count(found, "\n") != 1 {
			t.Errorf("want one line, about stamp.Supports; got:\n%s", found)
		}
	})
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

func TestOutsideModule(t *testing.T) {
	for _, v := range []version{release, today} {
		t.Run(v.name, func(t *testing.T) {
			module := testkit.Snapshot(t, filepath.Join(today.source, "testdata/released/outside"))
			module["go.work"] = fmt.Sprintf("use .\nuse %q\n", v.source)
			dir := module.OnDisk(t)
			mustOutput(t, dir, "go", "work", "use") // gives go.work the Go version that the modules need
			before := testkit.Tree{"opencode.json": userConfig}
			project := before.OnDisk(t)
			if got := mustOutput(t, dir, "env", "CGO_ENABLED=0", "go", "run", "-trimpath", ".", project); got != outsideOutput {
				t.Errorf("got:\n%s\nwant:\n%s", got, outsideOutput)
			}
			testkit.Snapshot(t, project).Project().Expect(t, before, "after both undos")
		})
	}
}
