package host

import (
	"maps"
	"regexp"
	"slices"
	"testing"

	"petgen/internal/testkit"
	"petgen/plan/jsonc"
)

// TestHostFilesUseOnlyKnownWords catches the slips that decoding lets through, since each would switch something off in silence.
func TestHostFilesUseOnlyKnownWords(t *testing.T) {
	parts := []string{partCommand, partArgs, partAlwaysArgs, partArgv, partEnv, partURL, partHeaders, partForwarded, partHeaderVariables, partBearer}
	for _, h := range All() {
		t.Run(h.Name, func(t *testing.T) {
			d := h.data
			for _, f := range d.MCP.Forms {
				expectAmong(t, []Transport{f.Transport}, Stdio, HTTP, SSE)
				expectAmong(t, partsOf(f.Fields), parts...)
			}
			expectAmong(t, d.MCP.ReferencesIn, "command", "args", "env", "url", "headers")
			for _, files := range []*configFiles{d.MCP.Project, d.MCP.Global, d.Hooks.Project, d.Hooks.Global} {
				if files != nil {
					expectAmong(t, slices.Concat(files.Rejects, files.Unsure), jsonc.Comments, jsonc.TrailingCommas, jsonc.ByteOrderMark, jsonc.NoValue)
				}
			}
			expectAmong(t, slices.Collect(maps.Keys(d.Hooks.Events)), "before-shell")
			expectAmong(t, partsOf(d.Hooks.Handler), "<command>", "<matcher>")
			expectAmong(t, []string{d.Hooks.AlsoRuns}, append(Names(), "")...)
			for _, a := range d.Approvals {
				expectAmong(t, a.For, "mcp", "hook")
				for _, at := range slices.Concat(a.GivenBy, a.RefusedBy) {
					expectAmong(t, []string{at.Above}, "", "any", "repository")
				}
			}
			src, err := files.ReadFile("hosts/" + h.Name + ".jsonc")
			testkit.Must(t, err)
			for _, root := range regexp.MustCompile(`"\{(\w+)\}`).FindAllStringSubmatch(string(src), -1) {
				expectAmong(t, root[1:], slices.Collect(maps.Keys(d.Roots))...)
			}
		})
	}
}

func partsOf(all fields) (parts []string) {
	for _, field := range all {
		if isPart(field) {
			parts = append(parts, field.Text)
		}
	}
	return parts
}

func expectAmong[T ~string](t *testing.T, words []T, known ...T) {
	t.Helper()
	for _, word := range words {
		if !slices.Contains(known, word) {
			t.Errorf("%q is none of %q", word, known)
		}
	}
}
