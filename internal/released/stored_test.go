//go:build released

package released

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"petgen/internal/testkit"
)

// installs has, for each built-in generator, flags for the release to install with, and flags for today's petgen to update with.
// After the update, the files must hold a value of each.
var installs = []struct {
	generator, flags, update string
	kept, updated            string
}{
	{"openpets", "--version 1.0.0 --pet fixer --exclude-reaction idle", "--version 2.0.0", "fixer", "@open-pets/cli@2.0.0"},
	{"command-gate --name push", "--command shutdown --variable ROLE", "--value intern", "shutdown", "intern"},
	{"chat-agent --name ask", "--model acme/small --allow graph_*", "--color accent", "graph_*", "accent"},
	{"tool --name word_sum", "--description Counts", "--description Tallies", "word_sum", "Tallies"},
}

// eachInstall runs a test on machines where a release has installed every generator.
// scope is the flag that selects where, and history holds the files before each of the release's runs.
func eachInstall(t *testing.T, test func(t *testing.T, m machine, scope string, history []testkit.Tree)) {
	eachRelease(t, func(t *testing.T, r release) {
		for _, place := range []struct{ name, scope, file, config string }{
			{"project", "", "project/opencode.json", userConfig},
			{"project of OpenCode 2", "", "project/opencode.json", v2Config},
			{"global", " --global", "home/.config/opencode/opencode.json", userConfig},
			{"global of OpenCode 2", " --global", "home/.config/opencode/opencode.json", v2Config},
		} {
			t.Run(place.name, func(t *testing.T) {
				m := newMachine(t, testkit.Tree{place.file: place.config})
				var history []testkit.Tree
				for _, install := range installs {
					history = append(history, m.files())
					m.succeed(r.version(), "generate "+install.generator+" "+install.flags+place.scope)
				}
				test(t, m, place.scope, history)
			})
		}
	})
}

func TestTodayReadsAndUpdatesWhatTheReleaseInstalled(t *testing.T) {
	eachInstall(t, func(t *testing.T, m machine, scope string, _ []testkit.Tree) {
		for _, install := range installs {
			if status := m.status(install.generator + scope); status != "installed" && status != "needs_update" {
				t.Errorf("%s is %s", install.generator, status)
			}
			m.succeed(today, "generate "+install.generator+" "+install.update+scope)
			if status := m.status(install.generator + scope); status != "installed" {
				t.Errorf("after the update, %s is %s", install.generator, status)
			}
			all := strings.Join(slices.Collect(maps.Values(m.files())), "")
			if !strings.Contains(all, install.kept) || !strings.Contains(all, install.updated) {
				t.Errorf("after the update of %s, the files lack %q or %q", install.generator, install.kept, install.updated)
			}
		}
	})
}

func TestTodayRemovesWhatTheReleaseInstalled(t *testing.T) {
	eachInstall(t, func(t *testing.T, m machine, scope string, history []testkit.Tree) {
		for _, install := range installs {
			m.succeed(today, "remove "+install.generator+scope)
		}
		m.files().Expect(t, history[0], "after removing all")
	})
}

func TestTodayUndoesItsOwnRunsAndThenTheReleases(t *testing.T) {
	eachInstall(t, func(t *testing.T, m machine, scope string, history []testkit.Tree) {
		for _, install := range installs {
			history = append(history, m.files())
			m.succeed(today, "generate "+install.generator+" "+install.update+scope)
		}
		for _, before := range slices.Backward(history) {
			m.succeed(today, "undo"+scope)
			m.files().Expect(t, before, "after an undo")
		}
	})
}

func TestTodayLoadsAGeneratorThatTheReleaseScaffolded(t *testing.T) {
	eachRelease(t, func(t *testing.T, r release) {
		m := newMachine(t, testkit.Tree{"project/opencode.json": userConfig})
		m.succeed(r.version(), "new ../rules")
		before := m.files()
		m.succeed(r.version(), "generate ../rules --name team --rule Hush.")
		if status := m.status("../rules --name team"); status != "installed" {
			t.Errorf("it is %s", status)
		}
		m.succeed(today, "remove ../rules --name team")
		m.files().Expect(t, before, "after remove")
	})
}
