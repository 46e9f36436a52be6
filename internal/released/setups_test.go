//go:build released

package released

import (
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"petgen/internal/testkit"
)

// setup is a project or a global config that a release makes, with its petgen.jsonc, lock and backups.
type setup struct {
	files    testkit.Tree
	scope    string   // the flag that today's commands need to work on it
	lines    []string // for the release; each of petgen's must make one run
	declared []string // the generators in petgen.jsonc
	updates  []update
	removals []string // these take out all that the release installed
}

// update is a command line for today's petgen, after which a file must hold both an installed value and a new one.
type update struct {
	line  string
	file  string
	holds []string
}

// eachSetup runs a test on a machine for each setup of each release. history holds the files before each of the release's runs.
func eachSetup(t *testing.T, test func(t *testing.T, m machine, s setup, history []testkit.Tree)) {
	eachRelease(t, func(t *testing.T, r release) {
		for name, s := range r.setups {
			t.Run(name, func(t *testing.T) {
				m := newMachine(t, s.files)
				var history []testkit.Tree
				for _, line := range s.lines {
					if isPreparation(line) {
						m.prepare(line)
						continue
					}
					history = append(history, m.files())
					m.succeed(r.version(), line)
				}
				test(t, m, s, history)
			})
		}
	})
}

func TestASetupNeedsNoSync(t *testing.T) {
	eachSetup(t, func(t *testing.T, m machine, s setup, _ []testkit.Tree) {
		everything := testkit.Snapshot(t, m.root)
		before := m.files()
		for _, name := range s.declared {
			if status := m.status(name + s.scope); status != "installed" {
				t.Errorf("%s is %s", name, status)
			}
		}
		if status := m.status("--all" + s.scope); status != "installed" && status != "needs_update" {
			t.Errorf("all together are %s", status)
		}
		m.succeed(today, "sync --check"+s.scope)
		testkit.Snapshot(t, m.root).Expect(t, everything, "after only looking")
		m.succeed(today, "sync"+s.scope)
		m.files().Expect(t, before, "after sync")
	})
}

func TestACloneOfASetupNeedsNoSync(t *testing.T) {
	eachSetup(t, func(t *testing.T, m machine, s setup, _ []testkit.Tree) {
		if s.scope != "" {
			return // only a project is cloned
		}
		// A clone has neither backups nor a cache. Its lock still names the first machine's repository.
		clone := newMachine(t, m.files())
		clone.succeed(today, "sync --check")
	})
}

func TestTodayUpdatesASetupAndUndoesEveryRun(t *testing.T) {
	eachSetup(t, func(t *testing.T, m machine, s setup, history []testkit.Tree) {
		for _, u := range s.updates {
			history = append(history, m.files())
			m.succeed(today, u.line+s.scope)
			for _, value := range u.holds {
				if !strings.Contains(m.files()[u.file], value) {
					t.Errorf("after petgen %s, %s lacks %q", u.line, u.file, value)
				}
			}
			m.succeed(today, "sync --check"+s.scope)
		}
		for _, before := range slices.Backward(history) {
			m.succeed(today, "undo"+s.scope)
			m.files().Expect(t, before, "after an undo")
		}
	})
}

func TestTodayRemovesASetup(t *testing.T) {
	eachSetup(t, func(t *testing.T, m machine, s setup, history []testkit.Tree) {
		for _, line := range s.removals {
			m.succeed(today, line+s.scope)
			m.succeed(today, "sync --check"+s.scope)
		}
		withoutTeamFile(m.files()).Expect(t, withoutTeamFile(history[0]), "after removing all")
	})
}

// withoutTeamFile leaves out petgen.jsonc, which outlasts its units, and the folder of the global one.
func withoutTeamFile(files testkit.Tree) testkit.Tree {
	maps.DeleteFunc(files, func(name, _ string) bool {
		return path.Base(name) == "petgen.jsonc" || name == "home/.config/petgen/"
	})
	return files
}
