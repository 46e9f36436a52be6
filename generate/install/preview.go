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
	req := request{action: installing, Options: options, units: []Unit{unit}}
	scope, orders, err := in.accept(req)
	if err != nil {
		return nil, nil, err
	}
	if unit.Generator == nil {
		return nil, nil, usageError("a preview needs a generator")
	}
	r := in.newRun(req, scope, false)
	out := rendering{spec: spec{generator: unit.Generator, policy: orders[0].policy}}
	out.hosts, err = r.choose(unit.Hosts, required)
	if err != nil {
		return nil, nil, err
	}
	if out.hosts == nil {
		out.hosts = []chosen{r.firstHostOf(unit.Generator)}
	}
	outside, err := in.outside(ctx, req, orders)
	if err != nil {
		return nil, nil, err
	}
	out.values, out.notes, err = unit.Generator.Resolve(orders[0].flags, nil, outside)
	if err == nil {
		err = r.preview(ctx, &out)
	}
	return slices.DeleteFunc(out.pieces, func(p plan.Piece) bool { return p.Retired }), append(out.notes, summarize(out.coverage)...), err
}

func (r *run) preview(ctx context.Context, out *rendering) error {
	bound := r.bound(out.spec, out.hosts)
	// A placeholder does for anything else, but a workspace was looked for and not found.
	if err := bound.Missing(ctx, out.values, generate.Workspace); err != nil {
		return err
	}
	for _, p := range out.generator.Parameters {
		if p.IsLiteralSecret(out.values) {
			out.values[p.Name] = []string{"<" + p.Name + ">"}
		}
	}
	all, err := bound.Place(ctx, out.values)
	if err != nil {
		return cmp.Or(bound.Missing(ctx, out.values), err)
	}
	for _, placed := range all {
		if err := bound.Mistake(placed.Pieces); err != nil && out.policy.previewFindsMistakes && bound.Missing(ctx, out.values) == nil {
			return err
		}
	}
	return out.take(all, out.hosts)
}
