package generate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"petgen/internal/text"
	"petgen/plan"
	"petgen/plan/opencode"
)

// Refusal says why the pieces that were rendered from values must not be written.
// It is for installing only: whatever an earlier petgen wrote can still be looked at and removed.
func (g *Generator) Refusal(ctx context.Context, scope opencode.Scope, values, installed plan.Values, pieces []plan.Piece) error {
	if err := g.Missing(ctx, values); err != nil {
		return err
	}
	if err := g.needsWithheld(ctx, scope, pieces, installed); err != nil {
		return err
	}
	for _, p := range g.Parameters {
		if err := p.refusal(values[p.Name], installed[p.Name]); err != nil {
			return err
		}
	}
	for i, p := range pieces {
		if first, _, _ := strings.Cut(p.File, "/"); looksExpandable(first, p.File) {
			return &text.Error{File: g.manifest, Cause: fmt.Sprintf(
				"%q would make a folder named %s, since a path is relative to the project and is not expanded; use --global for the user's own config",
				p.File, first)}
		}
		if p.Kind != plan.Member || !opencode.MCP.Is(p.In) {
			continue
		}
		if err := opencode.CheckServer(p.Want.Value); err != nil {
			return &text.Error{File: g.entries[i].template, Cause: "OpenCode would not take this server: " + err.Error()}
		}
	}
	return nil
}

// looksExpandable holds for the first folder of a path if a shell would replace it, as it does ~, $HOME and %APPDATA%.
func looksExpandable(first, file string) bool {
	return first == "~" || first != file && strings.ContainsAny(first[:1], "~$%")
}

func (p *Parameter) refusal(values, installed []string) error {
	for _, value := range values {
		switch {
		case p.refuses == nil || !p.refuses.MatchString(value):
		case slices.Contains(installed, value):
			return &UsageError{Message: fmt.Sprintf("the installed --%s %q is not valid; give another. It accepts %s", p.Name, value, p.Accepts())}
		default:
			return p.refuse(value, "is not valid")
		}
	}
	return nil
}
