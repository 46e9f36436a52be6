package install

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"petgen/generate"
	"petgen/internal/text"
	"petgen/plan"
	"petgen/plan/host"
)

// task is one instance of one unit, in one run.
type task struct {
	Outcome
	generator *generate.Generator // nil for a server
	hosts     []chosen
	flags     plan.Values
	unit      *plan.Unit

	installed, values plan.Values
}

// tasks returns one for each instance that the request is about.
func (r *run) tasks(hosts [][]chosen) ([]*task, error) {
	var tasks []*task
	for i, unit := range r.units {
		if unit.Server != nil {
			t, err := r.serverTask(unit.Server, hosts[i])
			if err != nil {
				return nil, err
			}
			tasks = append(tasks, t)
			continue
		}
		if slices.ContainsFunc(hosts[i], func(h chosen) bool { return h.named && h.Name != host.OpenCode }) ||
			!slices.ContainsFunc(hosts[i], func(h chosen) bool { return h.Name == host.OpenCode }) {
			return nil, usageError("%s is for OpenCode only", unit.Generator.Name)
		}
		names, err := r.instances(unit)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			t := &task{generator: unit.Generator, flags: maps.Clone(unit.Flags), unit: r.view(unit.Generator, name)}
			t.Generator = unit.Generator.Name
			t.Instance = name
			if identity := unit.Generator.Identity(); identity != nil {
				t.flags[identity.Name] = []string{name}
			}
			if !r.Recursive || t.unit.Present() || t.unit.Err() != nil {
				tasks = append(tasks, t)
			}
		}
	}
	return tasks, nil
}

func (r *run) view(g *generate.Generator, instance string) *plan.Unit {
	return r.snapshot.Unit(g.Name, instance, g.Pieces(r.scope, instance))
}

// instances returns the names that a unit stands for. A generator without an identity has one, which is "".
func (r *run) instances(unit Unit) ([]string, error) {
	identity := unit.Generator.Identity()
	switch {
	case identity == nil:
		return []string{""}, nil
	case unit.Flags[identity.Name] != nil:
		return unit.Flags[identity.Name], nil
	case r.Recursive || r.action == looking:
		names, err := r.installedInstances(unit.Generator)
		if len(names) == 0 {
			names = identity.Default
		}
		if len(names) > 0 && r.view(unit.Generator, names[0]).Err() != nil {
			err = nil // the findings will tell of it
		}
		return names, err
	case identity.Default == nil:
		return nil, identity.Missing()
	}
	return identity.Default, nil
}

func (r *run) installedInstances(g *generate.Generator) ([]string, error) {
	identity := g.Identity()
	all := r.view(g, plan.Instance)
	err := all.Err()
	names := all.Candidates(identity.Name, func(dir string) []string {
		names, listErr := r.guard.List(dir)
		if listErr != nil && err == nil {
			err = text.InFile(dir, listErr)
		}
		return names
	})
	return slices.DeleteFunc(names, func(name string) bool { return identity.Check(name) != nil || !r.view(g, name).Present() }), err
}

// prepare renders and classifies a task, and says what would stop it. It edits nothing.
func (r *run) prepare(ctx context.Context, t *task) error {
	if err := context.Cause(ctx); err != nil {
		return err
	}
	if t.generator == nil {
		t.Findings = t.unit.Classify()
		return t.unit.Refusal(r.Force || r.action != installing)
	}
	t.installed = t.unit.Installed()
	pieces, err := r.render(ctx, t)
	switch {
	case err == nil:
		t.unit.Want(pieces)
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case r.action == removing: // what is on disk says all that it needs
	case t.values == nil || r.lacking(ctx, t) == nil:
		return err
	case r.action == installing:
		return r.lacking(ctx, t)
	}
	t.Findings = t.unit.Classify()
	if err := t.unit.Err(); err != nil || r.action != installing {
		return err
	}
	if err := t.generator.Refusal(ctx, r.scope, t.values, t.installed, pieces); err != nil {
		return err
	}
	if name := t.unit.Lacks(); name != "" {
		return parameterOf(t.generator, name).Missing()
	}
	return t.unit.Refusal(r.Force)
}

func (r *run) render(ctx context.Context, t *task) ([]plan.Piece, error) {
	values, notes, err := t.generator.Resolve(t.flags, t.installed, r.outside)
	if err != nil {
		return nil, err
	}
	t.values = values
	if r.action != removing {
		t.Notes = notes
	}
	return t.generator.RenderPieces(ctx, r.scope, values)
}

// lacking names a parameter whose value is unknown, as the likely reason why a template fails.
func (r *run) lacking(ctx context.Context, t *task) error {
	var withheld error
	for _, p := range t.generator.Parameters {
		if t.values.One(p.Name) == plan.WithheldValue {
			withheld = p.Missing()
		}
	}
	return cmp.Or(t.generator.Missing(ctx, t.values), withheld)
}
