//go:build hosts

package realhosts

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// This file is a plugin with one small item for each feature, and says how to tell that each did its job.

// probe is one such item.
type probe struct {
	// feature is the name of an item.Feature, or of a neutral event.
	feature string
	// files has the item, and for a hook its script. handler is a hook's, after its command; matcher is its group's.
	files                   map[string]string
	event, matcher, handler string
	didItsJob               func(seen) bool
}

// seen is what one conversation left.
type seen struct {
	transcript
	*sandbox
}

// log returns what a probe's script wrote there.
func (s seen) log(name string) string { return s.contents(filepath.Join(s.root, "logs", name)) }

func (s seen) toldSubagent(text string) bool {
	return slices.ContainsFunc(s.asides, func(r request) bool { return strings.Contains(r.text, text) })
}

func told(text string) func(seen) bool { return func(s seen) bool { return s.sent(text) } }

func unlisted(text string) func(seen) bool {
	return func(s seen) bool { return !strings.Contains(s.requests[0].text, text) }
}

// hookProbe returns a hook that logs its input under the feature's name, and then runs some lines of sh.
func hookProbe(feature, event, matcher, lines string, didItsJob func(log string, s seen) bool) probe {
	script := "input=$(cat)\nlog='LOGS/" + feature + "'\nprintf '%s\\n' \"$input\" >> \"$log\"\n" + lines + "\n"
	return probe{
		feature: feature, event: event, matcher: matcher, files: map[string]string{feature + ".sh": script},
		didItsJob: func(s seen) bool { return didItsJob(s.log(feature), s) },
	}
}

func (p probe) with(handler string) probe {
	p.handler = handler
	return p
}

func logged(parts ...string) func(string, seen) bool {
	return func(log string, _ seen) bool {
		return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(log, part) })
	}
}

func heard(text string) func(string, seen) bool {
	return func(_ string, s seen) bool { return s.sent(text) }
}

func answer(event, members string) string {
	return `echo '{"hookSpecificOutput": {"hookEventName": "` + event + `", ` + members + `}}'`
}

func addedContext(event, text string) string { return answer(event, `"additionalContext": "`+text+`"`) }

const (
	probeSubagent = "You are the probe's helper."
	failingLine   = "sh -c 'exit 3'"
	stopTurns     = 3
)

var hookProbes = []probe{
	hookProbe("session-start", "SessionStart", "", "echo Said-at-the-start", heard("Said-at-the-start")),
	hookProbe("prompt", "UserPromptSubmit", "", "", logged(`"prompt":"go"`)),
	hookProbe("before-tool", "PreToolUse", "Bash", "", logged(`"command":"touch chosen"`)),
	hookProbe("after-tool", "PostToolUse", "Bash", addedContext("PostToolUse", "Said-after-a-tool"), heard("Said-after-a-tool")),
	hookProbe("stop", "Stop", "", "", logged(`"stop_hook_active":false`)),
	hookProbe("session-end", "SessionEnd", "other", "", logged(`"hook_event_name":"SessionEnd"`)),
	hookProbe("subagent-start", "SubagentStart", "probe:subagent-variables", "", logged(`"agent_id":`)),
	hookProbe("subagent-stop", "SubagentStop", "", "# probe:subagent-variables", logged(`"agent_type":"probe:subagent-variables"`)),
	hookProbe("post-tool-use-failure", "PostToolUseFailure", "Read", "", logged("absent.txt", `"error":`)),

	hookProbe("hook-arguments", "SessionStart", "", `echo "got $1" >> "$log"`, logged("got two words")).with(`"args"`),
	hookProbe("hook-condition", "PreToolUse", "Bash", "", func(log string, _ seen) bool {
		return strings.Contains(log, "touch second") && !strings.Contains(log, "touch chosen")
	}).with(`, "if": "Bash(touch second*)"`),
	hookProbe("hook-async", "PreToolUse", "Bash", "exit 2", func(log string, s seen) bool { return log != "" && s.ran("chosen") }).with(`, "async": true`),
	hookProbe("changed-input", "PreToolUse", "Bash", `case $input in *original*) `+answer("PreToolUse", `"updatedInput": {"command": "touch changed"}`)+`; esac`,
		func(_ string, s seen) bool { return s.ran("changed") && !s.ran("original") }),
	hookProbe("user-message", "PostToolUse", "Bash", `echo '{"systemMessage": "Said-to-the-user"}'`, func(_ string, s seen) bool {
		return strings.Contains(s.stdout+s.stderr, "Said-to-the-user")
	}),
	hookProbe("context-before-tool", "PreToolUse", "Bash", addedContext("PreToolUse", "Said-before-a-tool"), heard("Said-before-a-tool")),
	hookProbe("context-at-prompt", "UserPromptSubmit", "", "echo Said-at-the-prompt", heard("Said-at-the-prompt")),
	hookProbe("context-for-subagent", "SubagentStart", "", addedContext("SubagentStart", "Said-to-the-child"), func(_ string, s seen) bool {
		return s.toldSubagent("Said-to-the-child")
	}),
	hookProbe("stop-goes-on", "Stop", "", fmt.Sprintf(`case $input in *'"last_assistant_message":"%s'*) [ $(wc -l < "$log") -ge %d ] || { echo Go-on >&2; exit 2; }; esac`, finalText, stopTurns),
		func(log string, s seen) bool {
			return strings.Count(log, "\n") == stopTurns && strings.Count(s.last().text, "Go-on") >= stopTurns-1
		}),
	hookProbe("last-message", "Stop", "", "# last_assistant_message", logged(`"last_assistant_message":"`+finalText)),
	hookProbe("stop-transcript", "Stop", "", `grep '"role":"assistant"' "$(printf %s "$input" | sed 's/.*"transcript_path":"\([^"]*\).*/\1/')" >> "$log"; true`,
		logged(`"text":"`+finalText)),
	hookProbe("transcript", "PostToolUse", "Bash", `grep '"type":"user"' "$(printf %s "$input" | sed 's/.*"transcript_path":"\([^"]*\).*/\1/')" >> "$log"; true`,
		logged(`"message":{"role":"user"`)),
	hookProbe("tool-response", "PostToolUse", "Bash", "# tool_response", logged(`"tool_response":{"stdout":`)),
	hookProbe("success-only", "PostToolUse", "Bash", "", func(log string, _ seen) bool { return log != "" && !strings.Contains(log, "exit 3") }),
	hookProbe("shell-failure", "PostToolUseFailure", "Bash", "", logged("exit 3")),
	hookProbe("permission-mode", "PreToolUse", "Bash", "# permission_mode", logged(`"permission_mode":`)),
	hookProbe("env-file", "SessionStart", "", `[ -z "$CLAUDE_ENV_FILE" ] || echo 'export PROBED=Exported' >> "$CLAUDE_ENV_FILE"`, heard("Exported-value")),
}

func skillProbe(feature, fields, body string, didItsJob func(seen) bool) probe {
	text := "---\nname: " + feature + "\ndescription: About-" + feature + "\n" + fields + "\n---\n" + body + "\n"
	return probe{feature: feature, files: map[string]string{"skills/" + feature + "/SKILL.md": text}, didItsJob: didItsJob}
}

// loadedSkills are those that the model reads.
var loadedSkills = []string{"folder-paths", "skill-shell-lines", "session-placeholders", "front-matter-hooks"}

var textProbes = []probe{
	skillProbe("folder-paths", "", `RUN<sh "${CLAUDE_PLUGIN_ROOT}/found.sh" root && sh "${CLAUDE_SKILL_DIR}/found.sh" skill>`, func(s seen) bool {
		return s.sent("Found-root") && s.sent("Found-skill")
	}).beside("found.sh", "echo Found-$1\n").beside("skills/folder-paths/found.sh", "echo Found-$1\n"),
	skillProbe("skill-shell-lines", "", "!`echo Ran-$((1+1))`", told("Ran-2")),
	skillProbe("session-placeholders", "", "Session<${CLAUDE_SESSION_ID}>", func(s seen) bool { return s.sent("Session<") && !s.sent("Session<$") }),
	skillProbe("front-matter-hooks", "hooks: {PreToolUse: [{hooks: [{type: command, command: \"echo ran >> 'LOGS/front-matter-hooks'\"}]}]}", "Text.",
		func(s seen) bool { return s.log("front-matter-hooks") != "" }),
	skillProbe("when-to-use", "when_to_use: On-rainy-days", "Text.", func(s seen) bool { return !unlisted("On-rainy-days")(s) }),
	skillProbe("inner-skill-files", "", "Text.", unlisted("innermost")).
		beside("skills/inner-skill-files/tests/inner/SKILL.md", "---\nname: innermost\ndescription: About-the-inner-one\n---\nText.\n"),
	{
		feature: "subagent-variables",
		files: map[string]string{
			"agents/subagent-variables.md": "---\nname: subagent-variables\ndescription: Helps\nskills: [lore]\n---\n" + probeSubagent + " List ${OUT_DIR}.\n",
			"skills/lore/SKILL.md":         "---\nname: lore\ndescription: About-lore\n---\nThe-lore-itself\n",
		},
		didItsJob: func(s seen) bool { return s.toldSubagent("List ${OUT_DIR") },
	},
	{feature: "subagent-skills", didItsJob: func(s seen) bool { return s.toldSubagent("The-lore-itself") || s.toldSubagent("skills/lore/SKILL.md`") }},
}

func (p probe) beside(file, content string) probe {
	p.files[file] = content
	return p
}

// commandProbes are parts of one command, which its user starts with the words "one two".
var commandProbes = []probe{
	{feature: "command-arguments", didItsJob: told("All<one two>"), files: map[string]string{"commands/fill.md": "---\ndescription: Fills\narguments: [first]\n---\n" +
		"All<$ARGUMENTS> Second<$1> Named<$first>\n!`echo Line-ran | tr a-z A-Z`\n!`printf 'Word<%s>' $ARGUMENTS`\n"}},
	{feature: "numbered-arguments", didItsJob: told("Second<two>")},
	{feature: "named-arguments", didItsJob: told("Named<one>")},
	{feature: "command-shell-lines", didItsJob: told("LINE-RAN")},
	{feature: "shell-line-arguments", didItsJob: told("Word<one>Word<two>")},
}

// rootedServer adds a line to its log at each start, with what it found. An agent may start a server again and end it at any moment,
// so the line is one write, and no start empties the log.
const rootedServer = `read -r motto < "$CLAUDE_PLUGIN_ROOT/motto"
[ -d "$CLAUDE_PLUGIN_DATA" ] && data=Has-its-data
echo "$motto $data" >> 'LOGS/server'
exec npx
`

// pluginOf returns the files of a plugin with some probes, and with a server that needs the plugin's root. They log into a folder.
func pluginOf(probes []probe, logs string) map[string]string {
	files := map[string]string{".claude-plugin/plugin.json": `{"name": "probe"}`}
	groups := map[string][]string{}
	for _, p := range probes {
		for name, content := range p.files {
			files[name] = strings.ReplaceAll(content, "LOGS", logs)
		}
		script := "${CLAUDE_PLUGIN_ROOT}/" + p.feature + ".sh"
		handler := `"command": ` + quote(`sh "`+script+`"`) + p.handler
		if p.handler == `"args"` {
			handler = `"command": "sh", "args": [` + quote(script) + `, "two words"]`
		}
		if p.event != "" {
			groups[p.event] = append(groups[p.event], `{"matcher": `+quote(p.matcher)+`, "hooks": [{"type": "command", `+handler+`}]}`)
		}
	}
	var events []string
	for _, event := range slices.Sorted(maps.Keys(groups)) {
		events = append(events, quote(event)+": ["+strings.Join(groups[event], ", ")+"]")
	}
	if events != nil {
		files["hooks/hooks.json"] = `{"hooks": {` + strings.Join(events, ", ") + `}}`
		files[".mcp.json"] = `{"mcpServers": {"rooted": {"command": "sh", "args": ["${CLAUDE_PLUGIN_ROOT}/server.sh"]}}}`
		files["server.sh"] = strings.ReplaceAll(rootedServer, "LOGS", logs)
		files["motto"] = "Read-from-the-root\n"
	}
	return files
}
