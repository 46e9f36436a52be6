//go:build hosts

package realhosts

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"petgen/internal/e2e/testkit"
)

// commonJSGuard has no matcher, and knows its server's tool by the name that it has inside the plugin.
const commonJSGuard = `const fs = require("fs")
const { tool_name, tool_input } = JSON.parse(fs.readFileSync(0, "utf8"))
function deny(reason, code) {
  fs.writeSync(1, JSON.stringify({ hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: reason } }))
  process.exit(code)
}
if (tool_name === "mcp__plugin_kit_pet-house__openpets_say") deny("Refused the server's tool.", 0)
if (tool_name === "Bash" && tool_input.command === "touch json-0") deny("Refused json-0.", 0)
if (tool_name === "Bash" && tool_input.command === "touch json-1") deny("Refused json-1.", 1)
if (tool_name === "Bash" && tool_input.command === "touch exit-2") {
  fs.writeSync(2, "Refused exit-2.")
  process.exit(2)
}
`

func hookSettings(event, matcher, command string) string {
	return `{"hooks": {` + quote(event) + `: [{"matcher": ` + quote(matcher) + `, "hooks": [{"type": "command", "command": ` + quote(command) + `}]}]}}`
}

// writeBelow writes files below a folder beside the project, and returns that folder.
func (s *sandbox) writeBelow(name string, files map[string]string) string {
	s.t.Helper()
	for rel, content := range files {
		s.write(filepath.Join(s.root, name, rel), content)
	}
	return filepath.Join(s.root, name)
}

// petHouse returns the call of a tool of the stand-in npx as the server "pet-house", and the flags that approve it.
func (s *sandbox) petHouse(tool string) (toolCall, []string) {
	inCall := "pet-house"
	if s.host == codex.host {
		inCall = "pet_house"
	}
	respelled := strings.NewReplacer("tools.house", "tools['pet-house']", "house", inCall, "openpets_say", tool)
	say := s.toolbox().say.on("hello")
	var flags []string
	for _, flag := range s.toolbox().maySay {
		flags = append(flags, strings.ReplaceAll(flag, "house", "pet-house"))
	}
	return toolCall{respelled.Replace(say.name), respelled.Replace(say.args)}, flags
}

// The two promises share a conversation, since starting the programs takes most of the time.
func TestAPluginsGuardDeniesAndItsManualSkillStaysHidden(t *testing.T) {
	t.Parallel()
	eachDriver(t, allDrivers, func(t *testing.T, s *sandbox) {
		const manual, manualAbout, innerAbout = "ship-it-now", "Deploys to production", "Lies inside a skill"
		s.writeProject("package.json", `{"type": "module"}`)
		s.petgen("add", "--host", allHosts, s.writeBelow("the plugin", map[string]string{
			".claude-plugin/plugin.json":     `{"name": "kit"}`,
			".mcp.json":                      `{"mcpServers": {"pet-house": {"command": "npx", "args": ["pet"]}}}`,
			"hooks/hooks.json":               hookSettings("PreToolUse", "", "node ${CLAUDE_PLUGIN_ROOT}/guard.js"),
			"guard.js":                       commonJSGuard,
			"skills/tidy/SKILL.md":           kitFiles["skills/tidy/SKILL.md"],
			"skills/" + manual + "/SKILL.md": "---\nname: " + manual + "\ndescription: " + manualAbout + "\ndisable-model-invocation: true\n---\nRead steps.md.\n",
			"skills/" + manual + "/steps.md": "Push the button.\n",

			"skills/" + manual + "/part/SKILL.md": "---\nname: part\ndescription: " + innerAbout + "\n---\nA step.\n",
			"skills/outer/SKILL.md":               "---\nname: outer\ndescription: Holds another\n---\nText.\n",
			"skills/outer/inner/SKILL.md":         "---\nname: inner\ndescription: " + innerAbout + "\ndisable-model-invocation: true\n---\nText.\n",
		}))
		s.trust("pet-house")
		denied := []string{"exit-2", "json-0", "json-1"}
		sc := script{awaitMCP: true}
		for _, file := range append(denied, "allowed") {
			sc.calls = append(sc.calls, s.shell("touch "+file))
		}
		say, flags := s.petHouse("openpets_say")
		react, _ := s.petHouse("openpets_react")
		sc.calls, sc.args = append(sc.calls, say, react), flags
		tr := s.runWithHooks(sc)

		results := tr.last().results
		for i, file := range denied {
			if s.ran(file) || !strings.Contains(results[i], "Refused "+file) {
				t.Errorf("%s ran: %v; the model was told %s", file, s.ran(file), results[i])
			}
		}
		if tr.sent("stand-in ran openpets_say") || !tr.sent("Refused the server's tool.") {
			t.Errorf("the server's tool was not denied; the model was told %s", results[4])
		}
		if !s.ran("allowed") || !tr.sent("stand-in ran openpets_react") {
			t.Errorf("an allowed call did not run; the model was told %s and %s", results[3], results[5])
		}

		first := tr.requests[0].text
		// Gemini CLI lists the project's files, and so the name of its command's.
		if strings.Contains(first, manual) && s.host != geminiCLI.host || strings.Contains(first, manualAbout) {
			t.Error("the model was offered the skill that only its user may start")
		}
		if strings.Contains(first, innerAbout) || strings.Contains(first, "inner/SKILL.md") || strings.Contains(first, "part/SKILL.md") {
			t.Error("the model was offered a SKILL.md inside a skill, though only its user may start one of the two")
		}
		if !strings.Contains(first, s.listing(kitSkill, kitSkillAbout)) {
			t.Error("the model was not offered the other skill")
		}
	})
}

// Copilot CLI gives neither call to an original with these matchers.
func TestATeamsGuardsDenyAPatchAndAServersToolOnCopilot(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).using(t, patchingCopilot)
	s.writeProject(".mcp.json", `{"mcpServers": {"pet-house": {"command": "npx", "args": ["pet"]}}}`)
	s.writeProject(".claude/settings.json", hookSettings("PreToolUse", "Write|mcp__pet-house__.*say", "echo Refused. >&2; exit 2"))
	s.petgen("init", "--from", "claude", "--host", s.host)
	s.petgen("sync")
	s.trust("pet-house")
	say, _ := s.petHouse("openpets_say")
	react, _ := s.petHouse("openpets_react")
	results := s.run(script{awaitMCP: true, calls: []toolCall{s.toolbox().create.on("new.txt"), say, react}}).last().results
	if s.ran("new.txt") || !strings.Contains(results[0], "Refused.") || !strings.Contains(results[1], "Refused.") || !strings.Contains(results[2], "stand-in ran") {
		t.Errorf("want the first two calls denied; the model was told %s", results)
	}
}

// OpenCode runs the adapter in its own process, which is not Node.js.
func TestAScriptEndsWithOpenCode(t *testing.T) {
	t.Parallel()
	// The script waits before the kill, since OpenCode may give it its input before telling the adapter's watchdog of it.
	const killsItsParent = `read -r _; sleep 2; sleep 600 & echo $! > "$HOME/child"; kill -KILL $PPID; wait`
	eachDriver(t, []driver{openCode1, openCode2}, func(t *testing.T, s *sandbox) {
		s.petgen("add", "--host", s.host, s.writeBelow("the plugin", map[string]string{
			".claude-plugin/plugin.json": `{"name": "kit"}`,
			"hooks/hooks.json":           hookSettings("PreToolUse", "", killsItsParent),
		}))
		// The harness takes a program that a signal ended for a failure.
		s.program = "outlived"
		testkit.Must(t, os.WriteFile(filepath.Join(s.bin, s.program), []byte("#!/bin/sh\nopencode \"$@\"\nexit 0\n"), 0o700))
		s.tryRun(script{calls: []toolCall{s.shell("true")}})
		child := strings.TrimSpace(s.contents(filepath.Join(s.home, "child")))
		if child == "" {
			t.Fatal("the script never ran")
		}
		s.waitFor("the end of the script's child", func() bool {
			line, _ := os.ReadFile(filepath.Join("/proc", child, "cmdline")) // a process that has ended has none
			return len(line) == 0
		})
	})
}
