package install

import (
	"cmp"
	"context"

	"petgen/generate"
	"petgen/plan"
)

// Preview renders a unit from its flags and defaults alone, and reads no config. Each piece's File is as placed in the scope.
func (in *Installer) Preview(ctx context.Context, options Options, unit Unit) (pieces []plan.Piece, notes []string, err error) {
	req := request{looking, options, []Unit{unit}}
	scope, err := in.accept(&req)
	if err != nil {
		return nil, nil, err
	}
	outside, err := in.outside(ctx, req)
	if err != nil {
		return nil, nil, err
	}
	g := unit.Generator
	values, notes, err := g.Resolve(req.units[0].Flags, nil, outside)
	if err != nil {
		return nil, nil, err
	}
	// A placeholder does for anything else, but a workspace was looked for and not found.
	if err := g.Missing(ctx, values, generate.Workspace); err != nil {
		return nil, nil, err
	}
	pieces, err = g.RenderPieces(ctx, scope, values)
	if err != nil {
		return nil, nil, cmp.Or(g.Missing(ctx, values), err)
	}
	for i := range pieces {
		pieces[i].File = scope.Place(pieces[i].File)
	}
	return pieces, notes, nil
}
