//go:build hosts

package realhosts

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"petgen/internal/kind"
)

// installKit installs the kit as a generator.
func (s *sandbox) installKit(sc scope, hosts string) coverage {
	s.t.Helper()
	entries := []string{
		`{"name": "birds", "kind": "instructions", "from": "rules/birds.md"}`,
		`{"name": "typed", "kind": "instructions", "key": "typed", "from": "rules/typed.md"}`,
		`{"name": "reviewer", "kind": "subagent", "from": "agents/reviewer.md"}`,
	}
	for _, hook := range kitHooks {
		matcher := ""
		if hook.matcher != "" {
			matcher = `, "matcher": ` + quote(hook.matcher)
		}
		entries = append(entries, fmt.Sprintf(`{"name": %q, "kind": "hook", "event": %q, "from": "hooks/%[1]s.sh", "timeout": 60%[3]s}`,
			hook.name, kind.EventOf(hook.event), matcher))
	}
	dir := filepath.Join(s.root, "the kit")
	s.writeKit(dir)
	s.write(filepath.Join(dir, "manifest.jsonc"), `{"format": 2, "name": "kit", "entries": [`+strings.Join(entries, ",\n")+`]}`)
	return s.coverageOf(s.generate(sc, hosts, dir, "--json"))
}

func TestEachKindDoesWhatTheInstallSaid(t *testing.T) {
	t.Parallel()
	for _, sc := range []scope{inProject, inHome} {
		t.Run(sc.name, func(t *testing.T) {
			t.Parallel()
			eachDriver(t, allDrivers, func(t *testing.T, s *sandbox) {
				said := s.installKit(sc, allHosts)
				s.trust()
				day := s.work(said, kitSubagent)
				day.expectRule()
				day.expectScopedRule()
				day.expectSubagent()
				day.expectHooks()
				if !sc.global {
					s.expectBlockedPrompt(said)
				}
			})
		})
	}
}

// TestACommandIsASkillThatOnlyTheUserStarts covers the programs that have no commands. Beside Claude Code, Copilot CLI reads that one's file.
func TestACommandIsASkillThatOnlyTheUserStarts(t *testing.T) {
	t.Parallel()
	eachDriver(t, []driver{codex, copilotCLI}, func(t *testing.T, s *sandbox) {
		s.generate(inProject, "codex,copilot-cli", s.newGenerator(`{"name": "audit", "kind": "command", "key": "audit", "from": "audit.md"}`,
			"audit.md", kitFiles["commands/audit.md"]))
		s.trust()
		if tr := s.run(script{}); tr.sent(kitCommandAbout) || tr.sent(kitCommand) {
			t.Error("the model was offered the command")
		}
		s.expectUserSkill("audit")
	})
}

func TestAServerStartsInItsFolderAndOffersOnlyItsTools(t *testing.T) {
	t.Parallel()
	eachDriver(t, []driver{openCode1, openCode2, codex, geminiCLI, copilotCLI}, func(t *testing.T, s *sandbox) {
		s.writeProject("pet house/.keep", "")
		s.generate(inProject, "opencode,codex,gemini-cli,copilot-cli", s.newGenerator(`{"name": "pet", "kind": "mcp", "template": "pet.tmpl"}`,
			"pet.tmpl", `{"command": "npx", "args": ["pet"], "cwd": "pet house", "timeout": 60, "tools": ["openpets_say"]}`))
		s.trust("house")
		tr := s.run(s.warmUp(true))

		s.expectStarts([]string{"npx", "pet"}, nil)
		for _, start := range s.npxStarts() {
			if want := filepath.Join(s.project, "pet house"); start.Cwd != want {
				t.Errorf("the server started in %s, want %s", start.Cwd, want)
			}
		}
		if last := tr.last(); !strings.Contains(last.text, "openpets_say") || tr.sent("openpets_status") || tr.sent("openpets_react") {
			t.Errorf("want only openpets_say; the model has %q", last.tools)
		}
	})
}

// Claude Code drops in silence a server with some of the members that Copilot CLI takes.
func TestAServerWithOptionsLoadsFromTheSharedFile(t *testing.T) {
	t.Parallel()
	eachDriver(t, []driver{claudeCode, copilotCLI}, func(t *testing.T, s *sandbox) {
		web := newRemote(t, "http")
		s.generate(inProject, "claude-code,copilot-cli", s.newGenerator(`{"name": "web", "kind": "mcp", "template": "web.tmpl"}`,
			"web.tmpl", `{"url": "`+web.url+`", "timeout": 60, "oauth": {"clientId": "our-app", "scopes": ["read", "write"]}}`))
		shared := s.contents(filepath.Join(s.project, ".mcp.json"))
		for _, member := range []string{`"timeout": 60000`, `"clientId": "our-app"`, `"oauthClientId": "our-app"`} {
			if !strings.Contains(shared, member) {
				t.Errorf(".mcp.json lacks %s:\n%s", member, shared)
			}
		}
		s.trust("house")
		if tr := s.run(script{calls: []toolCall{s.shell("true")}, await: web.wasListed}); !tr.sent("look_it_up") {
			t.Errorf("the model was not told of the server's tool; it has %q", tr.last().tools)
		}
	})
}
