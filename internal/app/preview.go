package app

import (
	"context"

	"petgen/generate"
	"petgen/plan"
)

// Piece is one rendered entry. Its File is as placed in the scope.
type Piece struct {
	plan.Entry
	plan.Content
}

// Preview renders a generator from its flags and defaults alone. It reads no config.
func (a *App) Preview(ctx context.Context, req Request) (pieces []Piece, notes []string, err error) {
	scope, err := a.scope(req.Target)
	if err != nil {
		return nil, nil, err
	}
	outside, err := a.outside(ctx, req)
	if err != nil {
		return nil, nil, err
	}
	g := req.Generator
	values, notes, err := g.Resolve(req.Flags, nil, outside)
	if err == nil {
		// A placeholder does for anything else, but a workspace was looked for and not found.
		err = g.Missing(ctx, values, generate.Workspace)
	}
	if err != nil {
		return nil, nil, err
	}
	contents, err := g.Render(ctx, scope, values)
	if err != nil {
		return nil, nil, err
	}
	for i, e := range g.Entries(g.Instance(values)) {
		e.File = scope.Place(e.File)
		pieces = append(pieces, Piece{e, contents[i]})
	}
	return pieces, notes, nil
}
