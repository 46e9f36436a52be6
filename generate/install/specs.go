package install

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"

	"petgen/generate"
	"petgen/internal/lockfile"
	"petgen/internal/reconcile"
	"petgen/internal/source"
	"petgen/internal/text"
	"petgen/plan"
)

// spec is one instance of one unit, with all that the command means for it settled. Nothing changes it afterwards.
type spec struct {
	generator *generate.Generator
	selection *selection // see order
	source    source.Source
	instance  string
	flags     plan.Values
	hosts     []chosen
	// covers lists the hosts that the run is about. With nil it is about the whole unit.
	covers []string
	// byDefault means that nothing named or showed a host.
	byDefault bool
	policy    policy

	record      lockfile.OwnUnit // zero unless the unit is recorded
	declaration *declaration     // nil unless petgen.jsonc has the unit, and the run may edit that file
	declaredAt  *Error
}

func (s spec) key() string { return lockfile.Key(s.generator.Name, s.instance) }

// specs resolves a command, and is the last step that knows how its units were asked for.
func (r *run) specs(ctx context.Context, asked []order) ([]spec, error) {
	orders, err := r.allOrders(ctx, asked)
	if err != nil {
		return nil, err
	}
	orders = r.withoutUnpicked(orders)
	if r.action != removing {
		if err := fetchFor(orders); err != nil {
			return nil, err
		}
	}
	var specs []spec
	for _, o := range orders {
		own, err := r.specsOf(ctx, o)
		if err != nil {
			return nil, atDeclaration(o.declaredAt, err)
		}
		specs = append(specs, own...)
	}
	return specs, nil
}

func (r *run) allOrders(ctx context.Context, asked []order) ([]order, error) {
	switch {
	case r.action == syncing:
		return r.declaredOrders(ctx)
	case r.action == looking && len(asked) == 0:
		return r.everything(ctx)
	}
	var orders []order
	for _, o := range asked {
		if o.generator != nil && r.action != installing && len(o.flags) == 0 && r.hasNamesake(o) {
			o = order{name: o.generator.Name, hosts: o.hosts} // what is installed under the name is what the user means
		}
		if o.generator != nil && r.action != installing && r.ledger.Unit(o.generator.Name).Source != o.source.Locked && r.hasPackageFrom(o.source) {
			if slices.ContainsFunc(orders, func(other order) bool { return other.source.Is(o.source) }) {
				continue
			}
			o = order{name: cmp.Or(o.source.Folder, o.source.Locked), hosts: o.hosts}
		}
		if o.generator != nil {
			orders = append(orders, o)
			continue
		}
		found, err := r.lookUp(ctx, o)
		if err != nil {
			return nil, err
		}
		orders = append(orders, found...)
	}
	return orders, nil
}

// withoutUnpicked keeps an update to the skills that are here, if any of its source's are.
func (r *run) withoutUnpicked(orders []order) []order {
	isAbsent := func(o order) bool {
		return o.unpicked && r.Update && r.ledger.Unit(o.generator.Name).Generator == "" && r.declarationOf(o, "") == nil
	}
	if present := slices.DeleteFunc(slices.Clone(orders), isAbsent); len(present) > 0 {
		return present
	}
	return orders
}

func (r *run) specsOf(ctx context.Context, o order) ([]spec, error) {
	instances, err := r.instances(o)
	if err != nil {
		return nil, err
	}
	var specs []spec
	for _, instance := range instances {
		s := spec{generator: o.generator, selection: o.selection, source: o.source, instance: instance, flags: plan.Values{}, declaredAt: o.declaredAt}
		maps.Copy(s.flags, o.flags)
		if identity := o.generator.Identity(); identity != nil {
			s.flags[identity.Name] = []string{instance}
		}
		s.record = r.ledger.Unit(s.key())
		if view := r.inOpenCode(o, instance); o.onlyIfThere && s.record.Generator == "" && !view.Present() && view.Err() == nil {
			continue
		}
		if r.team.err != nil && (r.Save || s.record.Declared) {
			return nil, r.team.err // a file that cannot be read stops only a run that needs it
		}
		s.declaration = r.declarationOf(o, instance)
		s.policy = o.policy.inProject(r.request, s.record, r.Save || s.declaration != nil)
		if t := r.declared(); s.policy.Goal == reconcile.Install && t.File != nil && t.From != nil {
			s.policy = s.policy.besideSource()
		}
		s, err = r.withHosts(s, o)
		if err != nil {
			return nil, err
		}
		specs = append(specs, r.withMovedPlaces(ctx, s))
	}
	return specs, nil
}

// withMovedPlaces turns the removal of some hosts into an install for the others, if those were served by the files that go.
func (r *run) withMovedPlaces(ctx context.Context, s spec) spec {
	others := slices.DeleteFunc(slices.Clone(s.record.Hosts), func(name string) bool { return s.covers == nil || slices.Contains(s.covers, name) })
	if s.policy.Goal != reconcile.Remove || s.policy.KeepsRecorded || len(others) == 0 || len(others) == len(s.record.Hosts) {
		return s
	}
	moved := s
	moved.hosts, _ = r.choose(others, optional) // the recorded hosts are checked when their pieces are recalled
	moved.covers = nil
	moved.policy = s.policy.forRemainingHosts()
	before := moved
	before.covers = others
	now, err := r.render(ctx, moved)
	then, _ := r.render(ctx, before)
	isSamePlace := func(a, b plan.Piece) bool { return a.Retired == b.Retired && reflect.DeepEqual(a.Site, b.Site) }
	if err != nil || slices.EqualFunc(now.pieces, then.pieces, isSamePlace) {
		return s
	}
	return moved
}

// inOpenCode is the view in which a unit is found without a record. It is empty for one that cannot be.
func (r *run) inOpenCode(o order, instance string) *plan.Unit {
	var pieces []plan.Piece
	if o.policy.searchesOpenCode {
		pieces, _ = o.generator.For(r.target([]chosen{r.openCode()})).Pieces(instance)
	}
	return r.view(o.generator.Name, instance, pieces)
}

// instances returns the names that an order stands for.
func (r *run) instances(o order) ([]string, error) {
	identity := o.generator.Identity()
	switch {
	case identity == nil:
		return []string{o.instance}, nil
	case o.flags[identity.Name] != nil:
		return o.flags[identity.Name], nil
	case o.onlyIfThere || r.action == looking:
		names, err := r.installedInstances(o)
		if len(names) == 0 {
			names = identity.Default
		}
		if len(names) > 0 && r.inOpenCode(o, names[0]).Err() != nil {
			err = nil // the findings will tell of it
		}
		return names, err
	case identity.Default == nil:
		return nil, identity.Missing()
	}
	return identity.Default, nil
}

func (r *run) installedInstances(o order) ([]string, error) {
	identity := o.generator.Identity()
	all := r.inOpenCode(o, plan.Instance)
	err := all.Err()
	names := all.Candidates(identity.Name, func(dir string) []string {
		names, listErr := r.guard.List(r.shown(dir))
		if listErr != nil && err == nil {
			err = text.InFile(dir, listErr)
		}
		return names
	})
	names = slices.DeleteFunc(names, func(name string) bool { return identity.Check(name) != nil || !r.inOpenCode(o, name).Present() })
	for _, key := range r.ledger.Keys() {
		if unit := r.ledger.Unit(key); unit.Generator == o.generator.Name && identity.Check(unit.Instance) == nil {
			names = append(names, unit.Instance)
		}
	}
	slices.Sort(names)
	return slices.Compact(names), err
}
