//go:build opencode

package realopencode

import (
	"slices"
	"strings"
	"testing"
)

func TestOpenCodeLoadsTheThreeEntries(t *testing.T) {
	const instruction = "Tell the pet when the tests pass."
	eachVersion(t, func(t *testing.T, s *sandbox) {
		s.writeProject(".opencode/opencode.jsonc", `{
  "$schema": "https://opencode.ai/config.json",
  "mcp": {
    "openpets": {
      "type": "local",
      "command": ["npx", "-y", "@open-pets/cli@0.0.0", "mcp", "--pet", "fixer"],
      "enabled": true
    }
  },
  "instructions": [".opencode/openpets.md"],
  "plugin": [["@open-pets/opencode@0.0.0", {"pet": "fixer"}]]
}
`)
		s.writeProject(".opencode/openpets.md", instruction+"\n")
		s.plantPlugin("@open-pets/opencode", "0.0.0")
		s.chdir("src/deep")
		s.writeGlobal("opencode.json", "{}\n")

		tr := s.run(script{awaitMCP: true, calls: []toolCall{s.shell("true"), s.read(s.project + "/.opencode/opencode.jsonc")}})

		want := []string{"npx", "-y", "@open-pets/cli@0.0.0", "mcp", "--pet", "fixer"}
		starts := s.npxStarts()
		if len(starts) == 0 || slices.ContainsFunc(starts, func(argv []string) bool { return !slices.Equal(argv, want) }) {
			t.Errorf("started %q, want only %q", starts, want)
		}
		if !strings.Contains(tr.last().body, "openpets_say") {
			t.Errorf("the model was not told of the MCP tools; it has %q", tr.last().tools)
		}
		if !strings.Contains(tr.last().body, instruction) {
			t.Error("the instruction did not reach the model")
		}
		loads := s.pluginLoads()
		if len(loads) == 0 {
			t.Error("the plugin was not loaded")
		}
		for _, load := range loads {
			if load.Version != "0.0.0" || string(load.Options) != `{"pet":"fixer"}` {
				t.Errorf("%s of %s@%s got %s, want the pet", load.Entry, load.Name, load.Version, load.Options)
			}
		}
	})
}
