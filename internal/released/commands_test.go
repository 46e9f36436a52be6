//go:build released

package released

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"petgen/internal/testkit"
)

var lifeCycle = []string{
	"status", "status --check", "undo", "undo --list", "generate", "generate --version 1.0.0 --check", "generate --version 1.0.0 --dry-run",
	"generate --version 1.0.0 --pet fixer --exclude-reaction idle", "generate", "status --check", "status --version 2.0.0 --check",
	"generate --plugin-version 4.0.0 --no-pet", "generate command-gate", "generate command-gate --name push --command push --message No.",
	"generate chat-agent --model acme/small --color accent --allow graph_*", "generate tool --name count --description Counts",
	"status command-gate", "status chat-agent", "status tool", "undo --list", "remove --dry-run", "remove", "undo --dry-run", "undo",
	"remove", "remove command-gate", "remove command-gate --name push", "remove chat-agent", "remove tool --name count", "remove",
}

// withFlag adds a flag to each of petgen's lines, ahead of a server's own command.
func withFlag(flag string, lines []string) []string {
	var flagged []string
	for _, line := range lines {
		switch {
		case isPreparation(line):
			flagged = append(flagged, line)
		case strings.Contains(line, " -- "):
			flagged = append(flagged, strings.Replace(line, " -- ", " "+flag+" -- ", 1))
		default:
			flagged = append(flagged, line+" "+flag)
		}
	}
	return flagged
}

// scenario is command lines to run in order, on a machine that starts with the given files.
type scenario struct {
	files testkit.Tree
	lines []string
}

var openCodeScenarios = map[string]scenario{
	"no config":  {nil, lifeCycle},
	"project":    {testkit.Tree{"project/opencode.json": userConfig}, lifeCycle},
	"OpenCode 2": {testkit.Tree{"project/opencode.jsonc": v2Config}, lifeCycle},
	"global":     {nil, withFlag("--global", lifeCycle)},
	"custom entry": {
		testkit.Tree{"project/opencode.json": `{"mcp": {"openpets": {"type": "local", "command": ["mine"]}}}`},
		[]string{"status", "status --check", "generate --version 1.0.0", "remove", "generate --version 1.0.0 --force", "undo", "remove --force"},
	},
	"broken config": {
		testkit.Tree{"project/opencode.json": "{\n  \"a\": 1\n  \"b\": 2\n}\n"},
		[]string{"status", "generate --version 1.0.0", "generate --version 1.0.0 --force", "remove"},
	},
	"many projects": {
		testkit.Tree{"project/a/": "", "project/b/": "", "project/c/": ""},
		[]string{
			"generate -C a --version 1.0.0", "generate --dir b --version 1.0.0 --pet fixer", "status --cwd c", "status --recursive",
			"generate --recursive --version 2.0.0 --check", "generate --recursive --version 2.0.0", "remove --recursive --follow-symlinks",
		},
	},
	"local build": {
		testkit.Tree{"project/packages/cli/package.json": `{"version": "1.0.0"}`, "project/packages/cli/dist/index.js": ""},
		[]string{"generate --mode local-dev", "status", "generate --mode local-dev --workspace .", "generate --mode published"},
	},
	"own generator": {nil, []string{"new rules", "new rules", "preview ./rules", "generate ./rules", "status ./rules", "remove ./rules"}},
	"doctor":        {nil, []string{"doctor", "generate command-gate", "doctor command-gate"}},
	"reading only": {nil, []string{
		"list", "version", "preview", "preview --version 1.0.0 --pet fixer", "preview command-gate", "preview chat-agent", "preview tool",
		"speech check Done", "speech check tokenizer", "speech check www.example.com", "speech pick success",
		"completion bash", "completion zsh", "completion fish",
	}},
	"wrong usage": {nil, []string{
		"nonsense", "generate nonsense", "generate --nonsense", "generate --version 1.x", "generate --version 1.0.0 --pet ../a", "generate tool",
		"generate chat-agent --allow bash", "status --dir missing", "speech pick nonsense", "completion nonsense",
	}},
}

func TestCommandLinesGiveWhatTheyGave(t *testing.T) {
	for i, r := range releases {
		for _, earlier := range releases[:i+1] {
			for name, s := range earlier.scenarios {
				t.Run(r.commit+"/"+name, func(t *testing.T) { compareRuns(t, r.version(), s.files, s.lines) })
				t.Run(r.commit+"/"+name+" as JSON", func(t *testing.T) { compareRuns(t, r.version(), s.files, withFlag("--json", s.lines)) })
			}
		}
	}
}

func compareRuns(t *testing.T, old version, files testkit.Tree, lines []string) {
	t.Parallel()
	then := newMachine(t, files)
	now := newMachine(t, files)
	for _, line := range lines {
		if isPreparation(line) {
			then.prepare(line)
			now.prepare(line)
			continue
		}
		want := then.run(old, line)
		got := now.run(today, line)
		if got.exit != want.exit {
			t.Fatalf("petgen %s: exit %d, and the release gave %d\n%s%s", line, got.exit, want.exit, got.stdout, got.stderr)
		}
		if !slices.Equal(withoutAdapter(now.fileNames(), then.fileNames()), then.fileNames()) {
			t.Fatalf("petgen %s left %q, and the release left %q", line, now.fileNames(), then.fileNames())
		}
		if strings.Contains(line, "--json") {
			for _, loss := range losses("", decodeAlike(t, want.stdout, files), decodeAlike(t, got.stdout, files)) {
				t.Errorf("petgen %s: %s", line, loss)
			}
		}
	}
}

func (m machine) fileNames() []string { return slices.Sorted(maps.Keys(m.files())) }
