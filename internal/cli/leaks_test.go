package cli

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/afero"

	"petgen/internal/e2e/testkit"
)

// secretMark stands for the secret in the files and commands below.
const secretMark = "SECRET"

const ignoredOfOthers = "/docs/mine/\n/.cursor/mcp.json\n/.codex/config.toml\n"

// trackedWithSecrets are files that the user gives to git with a secret in them. No other file may get it.
var trackedWithSecrets = regexp.MustCompile(`(?m)^.*\t(\.gemini/settings\.json|opencode\.json|\.claude/\w+/hooked.*)\n`)

const frontMatterHook = "hooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: notify --token SECRET\n"

// importsOfSecrets reach an ignored file directly, through links and through other imports. root is the way to the project's.
func importsOfSecrets(root string) string {
	return strings.ReplaceAll("@key.private\n@link.md\nSee @linked/key.md too.\n@more.md\n@hidden.md\n@../.git/config\n", "@", "@"+root+"docs/")
}

var filesWithSecrets = map[string]string{
	".gitignore":                            "*.private\n/.claude/skills/mine/\n/.claude/settings.json\n/.mcp.json\n/.claude/rules/mine.md\n" + ignoredOfOthers,
	"CLAUDE.md":                             "Use tabs.\n" + importsOfSecrets(""),
	".claude/rules/shared.md":               "A rule.\n" + importsOfSecrets("../../"),
	"app/CLAUDE.md":                         "An app.\n" + importsOfSecrets("../"),
	"web/AGENTS.md":                         "-> ../docs/key.private",
	"lib/CLAUDE.md":                         "@../docs/key.private\n",
	"GEMINI.md":                             "@docs/mine/key.md\n",
	"docs/key.private":                      "SECRET\n",
	"docs/mine/key.md":                      "SECRET\n",
	"docs/link.md":                          "-> key.private",
	"docs/linked":                           "-> mine",
	"docs/more.md":                          "More.\n@key.private\n@link.md\n",
	"docs/hidden.md":                        "---\nnote: |\n  ```\n---\n@mine/other.md\n",
	"docs/mine/other.md":                    "SECRET\n",
	".cursor/mcp.json":                      `{"mcpServers": {"cursors": {"command": "plain", "args": ["SECRET"]}}}`,
	".codex/config.toml":                    "[mcp_servers.codexs]\ncommand = \"plain\"\nargs = [\"SECRET\"]\n",
	".gemini/settings.json":                 `{"mcpServers": {"geminis": {"httpUrl": "https://g.example", "headers": {"Authorization": "Bearer SECRET"}}}}`,
	"opencode.json":                         `{"mcp": {"opencodes": {"type": "local", "command": ["own"], "environment": {"API_KEY": "SECRET"}}}}`,
	".mcp.json":                             `{"mcpServers": {"own": {"command": "own", "env": {"API_KEY": "SECRET"}}, "plain": {"command": "plain", "args": ["SECRET"]}}}`,
	".claude/settings.json":                 `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "notify --token SECRET"}]}]}}`,
	".claude/skills/hooked/SKILL.md":        "---\nname: hooked\ndescription: Hooked\n" + frontMatterHook + "---\nText.\n",
	".claude/commands/hooked-too.md":        "---\n" + frontMatterHook + "---\nText.\n",
	".claude/agents/hooked.md":              "---\nname: hooked\ndescription: Hooked\n" + frontMatterHook + "---\nText.\n",
	".claude/rules/mine.md":                 "My key is SECRET.\n",
	".claude/skills/mine/SKILL.md":          "---\nname: mine\ndescription: Mine\n---\nSECRET\n",
	".claude/skills/shared/SKILL.md":        "---\nname: shared\ndescription: Shared\n---\nText.\n",
	".claude/skills/shared/notes.private":   "SECRET\n",
	"tools/kit/.claude-plugin/plugin.json":  `{"name": "kit"}`,
	"tools/kit/hooks/hooks.json":            `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "sh ${CLAUDE_PLUGIN_ROOT}/run.sh"}]}]}}`,
	"tools/kit/run.sh":                      "true\n",
	"tools/kit/key.private":                 "SECRET\n",
	"tools/kit/skills/tea/SKILL.md":         "---\nname: tea\ndescription: Tea\n---\nText.\n",
	"tools/kit/skills/tea/settings.private": "SECRET\n",
	"tools/keyed/server.tmpl":               `{"command": "keyed", "env": {"KEY": {{ json .key }}}}`,
	"tools/keyed/manifest.jsonc": `{"format": 2, "name": "keyed", "description": "A server with a key.",
		"parameters": [{"name": "key", "help": "the key"}],
		"entries": [{"name": "server", "kind": "mcp", "template": "server.tmpl"}]}`,
}

// commandsWithSecrets has HOSTS where some agents are picked at random.
var commandsWithSecrets = [][]string{
	{"mcp", "add", "HOSTS", "a", "-e", "API_KEY=SECRET", "--", "a"},
	{"mcp", "add", "HOSTS", "--save", "b", "--", "b", "--token", "SECRET"},
	{"mcp", "add", "HOSTS", "-t", "http", "c", "https://c.example", "-H", "Authorization: Bearer SECRET"},
	{"mcp", "add", "HOSTS", "own", "--from", "claude"},
	{"mcp", "add-json", "HOSTS", "d", `{"url": "https://d.example/mcp?api_key=SECRET"}`},
	{"generate", "./tools/keyed", "HOSTS", "--key", "SECRET"},
	{"generate", "./tools/keyed", "HOSTS", "--key", "SECRET", "--save"},
	{"generate", "./tools/kit/skills/tea", "HOSTS"},
	{"add", "./tools/kit", "HOSTS"},
	{"init", "--from", "claude", "HOSTS"},
	{"init", "--from", "all", "HOSTS"},
	{"sync"}, {"sync"}, {"update"}, {"undo"}, {"remove", "kit"}, {"remove", "keyed"},
}

// A file that holds a secret, or any hash of one, differs between two projects that differ only in that secret.
func TestGitTakesNothingThatDependsOnASecret(t *testing.T) {
	testkit.Need(t, "git")
	for seed := range uint64(12) {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			t.Parallel()
			one, other := liveWithSecret(t, seed, "w4Kq7ZpLx2Vd9Rt5"), liveWithSecret(t, seed, "n8Hc3JmYb6Fs1Ue0")
			for i := range one {
				if one[i] != other[i] {
					t.Fatalf("git would take something that depends on the secret:\n%s", udiff.Unified("one", "other", one[i], other[i]))
				}
			}
			if !strings.Contains(strings.Join(one, ""), "petgen.lock") {
				t.Error("no command installed anything, so this seed proves nothing")
			}
		})
	}
}

// liveWithSecret runs random commands in a new project, and returns after each the hashes of all that `git add -A` takes.
func liveWithSecret(t *testing.T, seed uint64, secret string) []string {
	project, home := t.TempDir(), t.TempDir()
	run := func(program string, args ...string) (string, error) {
		command := exec.Command(program, args...)
		command.Dir, command.Env = project, []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GORACE=atexit_sleep_ms=0"}
		out, err := command.Output()
		return string(out), err
	}
	git := func(args ...string) string {
		out, err := run("git", args...)
		testkit.Must(t, err)
		return out
	}
	git("init")
	git("config", "remote.origin.url", "https://me:"+secret+"@git.example/p")
	files := testkit.Tree{}
	for name, content := range filesWithSecrets {
		files[name] = strings.ReplaceAll(content, secretMark, secret)
	}
	files.Write(t, afero.NewOsFs(), project)

	random := rand.New(rand.NewPCG(seed, 0))
	hosts := []string{"claude", "codex", "gemini,opencode", "claude,copilot,cursor"}
	// Each life starts with something installed, so that the commands after it have records to leak into.
	opening := [][][]string{{{"add", "./tools/kit", "HOSTS"}}, {{"init", "--from", "claude", "--host=codex"}, {"sync"}},
		{{"init", "--from", "all", "--host=claude,codex,gemini,opencode,copilot,cursor"}, {"sync"}},
		{{"init", "--from", "claude,cursor,opencode", "HOSTS"}, {"sync"}}}[seed%4]
	var taken []string
	for step := range 14 {
		fill := strings.NewReplacer(secretMark, secret, "HOSTS", "--host="+hosts[random.IntN(len(hosts))])
		command := commandsWithSecrets[random.IntN(len(commandsWithSecrets))]
		if step < len(opening) {
			command = opening[step]
		}
		var args []string
		for _, word := range command {
			args = append(args, fill.Replace(word))
		}
		if _, err := run("petgen", args...); step < len(opening) { // later, a refusal is one way not to leak
			testkit.Must(t, err)
		}
		if data := filepath.Join(project, ".agents/package-data/kit"); isFolder(data) {
			testkit.Must(t, os.WriteFile(filepath.Join(data, "stored"), []byte(secret), 0o600))
		}
		git("add", "-A")
		taken = append(taken, strings.Join(command, " ")+"\n"+trackedWithSecrets.ReplaceAllString(git("ls-files", "--stage"), ""))
	}
	return taken
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
