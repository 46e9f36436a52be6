package install

import (
	"context"
	"maps"
	"slices"

	"petgen/generate"
	"petgen/internal/lockfile"
	"petgen/internal/text"
	"petgen/plan"
)

// This file works out which instances a request is about.

// tasks returns one for each instance that the request is about.
func (r *run) tasks(ctx context.Context) ([]*task, error) {
	units, err := r.allUnits()
	if err != nil {
		return nil, err
	}
	var tasks []*task
	for _, unit := range units {
		own, err := r.tasksOf(ctx, unit)
		if err != nil && unit.declared != nil {
			return nil, placed(*unit.declared, err)
		}
		if err != nil {
			return nil, err
		}
		tasks = append(tasks, own...)
	}
	if r.syncs {
		tasks = append(tasks, r.undeclaredTasks(tasks)...)
	}
	return tasks, nil
}

// allUnits returns the request's units or, for a status without any, all that may be installed.
func (r *run) allUnits() ([]Unit, error) {
	if r.action != looking || len(r.units) > 0 {
		return r.units, nil
	}
	var units []Unit
	for _, name := range generate.Builtins() {
		g, err := generate.Builtin(name)
		if err != nil {
			return nil, err
		}
		units = append(units, Unit{Generator: g, Flags: plan.Values{}, onlyIfThere: true})
	}
	for _, key := range slices.Sorted(maps.Keys(r.lock)) {
		if stored := r.lock[key]; stored.Source != builtinSource {
			units = append(units, Unit{Name: stored.Generator, Flags: plan.Values{"name": {stored.Instance}}})
		}
	}
	return units, nil
}

func (r *run) tasksOf(ctx context.Context, unit Unit) ([]*task, error) {
	switch {
	case unit.Server != nil:
		t, err := r.serverTask(unit)
		return []*task{t}, err
	case unit.Generator == nil:
		return r.lockedTasks(ctx, unit)
	}
	onlyIfThere := r.Recursive && unit.declared == nil || unit.onlyIfThere
	names, err := r.instances(unit, onlyIfThere)
	if err != nil {
		return nil, err
	}
	var tasks []*task
	for _, name := range names {
		t := r.newTask(unit, unit.Generator.Name, name)
		if identity := unit.Generator.Identity(); identity != nil {
			t.flags[identity.Name] = []string{name}
		}
		if view := r.inOpenCode(unit.Generator, name); onlyIfThere && t.record.Generator == "" && !view.Present() && view.Err() == nil {
			continue
		}
		if err := r.chooseHosts(t, unit); err != nil {
			return nil, err
		}
		tasks = append(tasks, t)
	}
	return tasks, nil
}

func (r *run) newTask(unit Unit, generator, instance string) *task {
	t := &task{generator: unit.Generator, flags: plan.Values{}, record: r.lock[lockfile.Key(generator, instance)], declared: unit.declared != nil}
	maps.Copy(t.flags, unit.Flags)
	t.Generator, t.Instance = generator, instance
	t.unit = r.snapshot.Unit(generator, instance, nil)
	t.inherits, t.line, t.server = unit.inherits, unit.declared, unit.Server
	t.locks = unit.startsLock()
	t.allHosts = unit.Hosts == nil || r.action == installing
	return t
}

// startsLock is false for all that the first release could be asked.
func (unit Unit) startsLock() bool {
	g := unit.Generator
	return unit.declared != nil || g != nil && (unit.Hosts != nil || g.Format() > 1 && !g.IsBuiltin() || g.Source.Repository != "")
}

// inOpenCode is the view in which a generator is found without a lock. Only a built-in one, or one of format 1, can be.
func (r *run) inOpenCode(g *generate.Generator, instance string) *plan.Unit {
	var pieces []plan.Piece
	if g.IsBuiltin() || g.Format() == 1 {
		pieces, _ = g.For(r.target([]chosen{r.openCode()})).Pieces(instance)
	}
	return r.snapshot.Unit(g.Name, instance, pieces)
}

// instances returns the names that a unit stands for. A generator without an identity has one, which is "".
func (r *run) instances(unit Unit, onlyIfThere bool) ([]string, error) {
	identity := unit.Generator.Identity()
	switch {
	case identity == nil:
		return []string{""}, nil
	case unit.Flags[identity.Name] != nil:
		return unit.Flags[identity.Name], nil
	case onlyIfThere || r.action == looking:
		names, err := r.installedInstances(unit.Generator)
		if len(names) == 0 {
			names = identity.Default
		}
		if len(names) > 0 && r.inOpenCode(unit.Generator, names[0]).Err() != nil {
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
	all := r.inOpenCode(g, plan.Instance)
	err := all.Err()
	names := all.Candidates(identity.Name, func(dir string) []string {
		names, listErr := r.guard.List(r.shown(dir))
		if listErr != nil && err == nil {
			err = text.InFile(dir, listErr)
		}
		return names
	})
	names = slices.DeleteFunc(names, func(name string) bool { return identity.Check(name) != nil || !r.inOpenCode(g, name).Present() })
	for _, stored := range r.lock {
		if stored.Generator == g.Name && identity.Check(stored.Instance) == nil {
			names = append(names, stored.Instance)
		}
	}
	slices.Sort(names)
	return slices.Compact(names), err
}
