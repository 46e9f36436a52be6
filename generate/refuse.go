package generate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"petgen/internal/text"
	"petgen/plan"
	"petgen/plan/host"
	"petgen/plan/opencode"
)

// Refusal says why the pieces that were rendered from values must not be written.
// It is for installing only: whatever an earlier petgen wrote can still be looked at and removed.
func (b Bound) Refusal(ctx context.Context, values, installed plan.Values, pieces []plan.Piece) error {
	if err := b.Missing(ctx, values); err != nil {
		return err
	}
	if err := b.needsWithheld(ctx, pieces, installed); err != nil {
		return err
	}
	for _, p := range b.generator.Parameters {
		if err := p.refusal(values[p.Name], installed[p.Name]); err != nil {
			return err
		}
	}
	return b.Mistake(pieces)
}

// Mistake is the part of Refusal that is the generator's own fault.
func (b Bound) Mistake(pieces []plan.Piece) error {
	for _, p := range pieces {
		if p.Want == nil {
			continue
		}
		file := cmp.Or(p.Site.File, p.Site.Lists)
		if first, _, _ := strings.Cut(file, "/"); looksExpandable(first, file) {
			return &text.Error{File: b.generator.manifest, Cause: fmt.Sprintf(
				"%q would make a folder named %s, since a path is relative to the project and is not expanded; use --global for the user's own config",
				file, first)}
		}
		if err := checkServer(p); err != nil {
			return &text.Error{File: p.Source, Line: 1, Cause: err.Error()}
		}
	}
	return nil
}

func checkServer(p plan.Piece) error {
	switch {
	case p.Site.Among == host.AmongServers:
		// Only a server with a withheld part fails to parse here, and it was checked when that part was given.
		server, _, parseErr := host.ParseServer(p.Want.Value)
		if err := server.Check(); err != nil && parseErr == nil {
			return fmt.Errorf("this server is not valid: %w", err)
		}
	case p.Kind == plan.Member && p.Site.File == "" && opencode.MCP.Is(p.In):
		if err := opencode.CheckServer(p.Want.Value); err != nil {
			return fmt.Errorf("OpenCode would not take this server: %w", err)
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
