package templatetest

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"petgen/internal/testkit"
)

// harness loads a plugin as plain Node does, and starts it as each version of OpenCode does.
const harness = `
import { readFileSync } from "node:fs"
const loaded = await import("./plugin.mjs")
if (Object.keys(loaded).join() !== "default" || typeof loaded.default.id !== "string") throw new Error("wrong exports")
const v1 = await loaded.default.server({}), v2 = {}
await loaded.default.setup({})
await loaded.default.setup({ tool: { hook: (_, hook) => (v2.hook = hook), transform: (add) => add({ add: (tool) => (v2.tool = tool) }) } })
const input = JSON.parse(readFileSync(0, "utf8"))
`

const awkward = "`a` ${process.exit(9)} \"b\" 'c' \\ \n */ </script> {env:HOME} \u2028 é"

// runPlugin generates a plugin with the given arguments, and runs script after the harness. It returns the JSON that script prints.
func runPlugin[T any](t *testing.T, generate []string, script string, input []string) (output T) {
	node := testkit.Need(t, "node")
	project := t.TempDir()
	petgen(t, project, append([]string{"generate"}, generate...)...)
	var source string
	for name, content := range testkit.Snapshot(t, project).Project() {
		if strings.HasSuffix(name, ".js") {
			source = content
		}
	}
	if strings.Contains(source, "import ") || strings.Contains(source, "require(") {
		t.Error("the plugin has a dependency")
	}
	encoded, err := json.Marshal(input)
	testkit.Must(t, err)
	cmd := command(t, testkit.Tree{"plugin.mjs": source, "main.mjs": harness + script}.OnDisk(t), node, "main.mjs")
	cmd.Stdin = strings.NewReader(string(encoded))
	testkit.Must(t, json.Unmarshal([]byte(succeed(t, cmd)), &output))
	return output
}

// tryCommands prints, for each command, what v1 and v2 answer in a worker, and what v1 answers elsewhere.
const tryCommands = `
const attempt = async (call) => { try { await call(); return "" } catch (error) { return error.message } }
const results = []
for (const command of input.slice(1)) {
  const onV1 = () => v1["tool.execute.before"]({ tool: "bash" }, { args: { command } })
  process.env.CLAUDE_CONTEXT = input[0]
  const answers = [await attempt(onV1), await attempt(() => v2.hook({ tool: "shell", input: { command } }))]
  process.env.CLAUDE_CONTEXT = "orchestrator"
  results.push([...answers, await attempt(onV1)])
}
console.log(JSON.stringify(results))`

func TestGateBlocksTheCommandAndNothingElse(t *testing.T) {
	blocked := map[string]bool{}
	for _, command := range []string{
		"bd close", "  bd   close 1", "cd x && bd close 1", "X=1 bd close 1", `X="a b" Y=2 bd close`, "a; bd close", "a || bd close", "a | bd close",
		"a\nbd close", "(bd close)", "echo $(bd close)", `echo "$(bd close)"`, "echo `bd close`", "/usr/bin/bd close", `"bd" 'close'`, `\bd close`,
		"bd \\\n close", "bd close>log", "env -i X=1 bd close", "timeout 5 bd close", "if true; then bd close; fi", `bash -lc "bd close 1"`,
		"eval 'bd close'", "cat <<EOF\ntext\nEOF\nbd close", "echo it\\'s; bd close", "echo a#b; bd close", "cat <<<x\nbd close",
	} {
		blocked[command] = true
	}
	for _, command := range []string{
		"bd closed", "bd list", `echo "bd close"`, "echo bd close", "bd", "abd close", "bd close-all", "bd list close", `echo 'a; bd close'`,
		`echo '$(bd close)'`, "ls # && bd close", `git commit -m "x && bd close"`, "echo $(date) bd close", "cat <<'EOF'\nbd close\nEOF",
		"git commit -m \"$(cat <<'EOF'\nDon't\nbd close\nEOF\n)\"", "", `echo "unclosed`,
	} {
		blocked[command] = false
	}
	commands := slices.Sorted(maps.Keys(blocked))
	results := runPlugin[[][3]string](t, []string{"command-gate"}, tryCommands, append([]string{"worker"}, commands...))
	for i, command := range commands {
		if r := results[i]; (r[0] != "") != blocked[command] || r[1] != r[0] || r[2] != "" || r[0] != "" && !strings.Contains(r[0], "Report what you finished") {
			t.Errorf("%q: want blocked = %v, got %q", command, blocked[command], r)
		}
	}
}

func TestGateParametersStayText(t *testing.T) {
	generate := []string{"command-gate", "--command", "a.b ${x}", "--command", "rm", "--value", awkward, "--message", awkward}
	results := runPlugin[[][3]string](t, generate, tryCommands, []string{awkward, "a.b ${x}", "axb ${x}", "sudo rm -r x"})
	if want := `"a.b ${x}" is blocked while CLAUDE_CONTEXT=` + awkward + ". " + awkward; results[0][0] != want || results[1][0] != "" || results[2][0] == "" {
		t.Errorf("got %q, want first %q", results, want)
	}
}

func TestToolKeepsTextApartFromMetadata(t *testing.T) {
	generate := []string{"tool", "--name", "word_count", "--description", awkward}
	got := runPlugin[[]string](t, generate, `const args = { text: input[0] }, one = await v1.tool.word_count.execute(args), two = await v2.tool.execute(args)
	console.log(JSON.stringify([v1.tool.word_count.description, one.output, two.content, JSON.stringify([one.metadata, two.metadata])]))`, []string{"a b\nc"})
	want := []string{awkward, "3 words on 2 lines", "3 words on 2 lines", `[{"count":3,"characterCount":5},{"count":3,"characterCount":5}]`}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
