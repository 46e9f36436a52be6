package install

import (
	"cmp"
	"context"
	"slices"

	"petgen/generate"
	"petgen/plan"
)

// Preview renders a unit from its flags and defaults alone, and reads no config. A literal secret shows as its parameter's name.
// Without Hosts it renders for OpenCode or, if the generator has nothing for that, for the first host that it has something for.
func (in *Installer) Preview(ctx context.Context, options Options, unit Unit) (pieces []plan.Piece, notes []string, err error) {
	req := request{action: looking, Options: options, units: []Unit{unit}}
	scope, err := in.accept(&req)
	if err != nil {
		return nil, nil, err
	}
	g := unit.Generator
	if g == nil {
		return nil, nil, usageError("a preview needs a generator")
	}
	r := in.newRun(req, scope, false)
	t := &task{generator: g}
	t.Generator = g.Name
	t.hosts, err = r.choose(unit.Hosts)
	if err != nil {
		return nil, nil, err
	}
	if t.hosts == nil {
		t.hosts = []chosen{r.firstHostOf(g)}
	}
	outside, err := in.outside(ctx, req)
	if err != nil {
		return nil, nil, err
	}
	t.values, t.Notes, err = g.Resolve(req.units[0].Flags, nil, outside)
	if err != nil {
		return nil, nil, err
	}
	pieces, err = r.preview(ctx, t)
	return pieces, t.Notes, err
}

func (r *run) preview(ctx context.Context, t *task) ([]plan.Piece, error) {
	bound := r.bound(t)
	// A placeholder does for anything else, but a workspace was looked for and not found.
	if err := bound.Missing(ctx, t.values, generate.Workspace); err != nil {
		return nil, err
	}
	for _, p := range t.generator.Parameters {
		if p.IsLiteralSecret(t.values) {
			t.values[p.Name] = []string{"<" + p.Name + ">"}
		}
	}
	pieces, skips, err := bound.Render(ctx, t.values)
	if err != nil {
		return nil, cmp.Or(bound.Missing(ctx, t.values), err)
	}
	if t.generator.Format() > 1 && bound.Missing(ctx, t.values) == nil {
		if err := bound.Mistake(pieces); err != nil {
			return nil, err
		}
	}
	pieces, err = t.skip(pieces, skips)
	return slices.DeleteFunc(pieces, func(p plan.Piece) bool { return p.Retired }), err
}
