package install

import (
	"cmp"
	"context"
	"slices"

	"petgen/generate"
	"petgen/internal/reconcile"
	"petgen/internal/source"
	"petgen/internal/teamfile"
	"petgen/plan"
)

// generatorSection is "generators" in petgen.jsonc. One of its lines may declare many skills, which then share their hosts.
type generatorSection struct{}

// useOf returns the line that declares a unit. That of the source which the unit is recorded from counts too, since it is being replaced.
func (r *run) useOf(g *generate.Generator, instance string, from source.Source) (use teamfile.Use, found bool) {
	sources := []source.Source{from}
	if record := r.ledger.Unit(spec{generator: g, instance: instance}.key()); record.Declared {
		sources = append(sources, r.sourceOf(record))
	}
	for _, wanted := range sources {
		for _, candidate := range r.team.Generators {
			if !r.sourceOfUse(candidate).Is(wanted) || candidate.Skills != nil && !slices.Contains(candidate.Skills, g.Name) {
				continue
			}
			// With no generator to ask, a line that names no instance may be for this one.
			switch named := cmp.Or(g.Instance(candidate.With), candidate.With.One("name")); {
			case named == instance || instance == "":
				return candidate, true
			case named == "" && !found:
				use, found = candidate, true
			}
		}
	}
	return use, found
}

func (r *run) sourceOfUse(use teamfile.Use) source.Source {
	from, _ := r.names.Parse(use.Source, r.names.TeamFolder) // a bad one is no unit's source
	return from
}

func (generatorSection) find(r *run, o order, instance string) *declaration {
	if use, found := r.useOf(o.generator, instance, o.source); found {
		return &declaration{line: use.Line, hosts: use.Hosts, skills: use.Skills, with: use.With}
	}
	return nil
}

func (part generatorSection) declare(ctx context.Context, r *run, units []rendering, hosts []string) error {
	first := units[0]
	use, isDeclared := r.useOf(first.generator, first.instance, first.source)
	from := first.source
	if isDeclared && first.policy.Goal == reconcile.Remove {
		from = r.sourceOfUse(use) // the hosts that remain keep their source, whichever one the removal named
	}
	if isDeclared {
		isSameSource := r.sourceOfUse(use).Is(from)
		if isSameSource && (isSameHosts(use.Hosts, hosts) || r.otherSkills(ctx, use, units) == nil) {
			return r.setUse(use, first, hosts, false)
		}
		// The line goes on saying what it said of the other skills, and these get one of their own.
		if err := cmp.Or(part.undeclare(ctx, r, units), r.team.reparse()); err != nil {
			return err
		}
	}
	if !isDeclared || !r.sourceOfUse(use).Is(from) {
		use = teamfile.Use{Source: from.Declared}
	}
	if use.Source == "" {
		return usageError("%s is part of a program, and so %s cannot name it", first.generator.Name, teamfile.Name)
	}
	use = teamfile.Use{Source: use.Source, With: plan.Values{}}
	if !first.generator.Source.Skill && first.policy.Goal != reconcile.Remove {
		return r.setUse(use, first, hosts, true)
	}
	for _, other := range r.team.Generators {
		if other.Skills != nil && r.sourceOfUse(other).Is(from) && isSameHosts(other.Hosts, hosts) {
			use = other
		}
	}
	for _, unit := range units {
		use.Skills = append(use.Skills, unit.generator.Name)
	}
	return r.setUse(use, first, hosts, true)
}

func isSameHosts(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

func (r *run) setUse(use teamfile.Use, unit rendering, hosts []string, isNew bool) error {
	for _, p := range unit.generator.Parameters {
		if unit.policy.Goal == reconcile.Remove || !isNew && unit.flags[p.Name] == nil {
			continue
		}
		if err := declareParameter(unit, p, use.With, isNew); err != nil {
			return err
		}
	}
	use.Hosts = hosts
	return r.team.SetUse(use)
}

// declareParameter brings one parameter of a declaration up to date.
func declareParameter(unit rendering, p *generate.Parameter, with plan.Values, isNew bool) error {
	value := unit.values[p.Name]
	name := unit.generator.Name
	switch {
	case p.Type == generate.Kept || p.Type == generate.Workspace || slices.Equal(value, with[p.Name]):
	case value == nil || p.IsImplied(unit.values):
		delete(with, p.Name)
	case p.IsLiteralSecret(unit.values) && !isNew:
		delete(with, p.Name) // it stays in the config, and a sync keeps it there
	case p.IsLiteralSecret(unit.values):
		return usageError("--%s of %s is a secret, and so does not go into %s; write a reference such as ${TOKEN} in its place", p.Name, name, teamfile.Name)
	case mayBeSecret(p, unit.values) || unit.values.One(p.Name) == plan.WithheldValue:
		return usageError("--%s of %s may be a secret, and so does not go into %s; %s", p.Name, name, teamfile.Name, useReference)
	case !unit.policy.marksSecrets && p.Type != generate.Identity:
		return usageError("format 1 does not say which parameters are secret, so --%s of %s does not go into %s; add it there yourself, "+
			"or move to format 2, where a secret takes a reference such as ${TOKEN}", p.Name, name, teamfile.Name)
	default:
		with[p.Name] = value
	}
	return nil
}

func (generatorSection) undeclare(ctx context.Context, r *run, units []rendering) error {
	first := units[0]
	use, isDeclared := r.useOf(first.generator, first.instance, first.source)
	if !isDeclared {
		return nil
	}
	use.Skills = r.otherSkills(ctx, use, units)
	if use.Skills == nil {
		return r.team.RemoveUse(use)
	}
	return r.team.SetUse(use)
}

// otherSkills returns the skills that a line declares beside some units.
func (r *run) otherSkills(ctx context.Context, use teamfile.Use, units []rendering) []string {
	names := use.Skills
	if names == nil {
		names = r.skillsOf(ctx, r.sourceOfUse(use))
	}
	isOwn := map[string]bool{}
	for _, unit := range units {
		isOwn[unit.generator.Name] = true
	}
	var others []string
	for _, name := range names {
		if !isOwn[name] {
			others = append(others, name)
		}
	}
	return others
}

// skillsOf returns the skills that a source has or, if it is not at hand, those that are recorded as declared from it.
func (r *run) skillsOf(ctx context.Context, from source.Source) []string {
	var names []string
	all, err := r.readPinned(ctx, from, false)
	for _, g := range all {
		if g != nil && g.Source.Skill {
			names = append(names, g.Name)
		}
	}
	for _, key := range r.ledger.Keys() {
		if unit := r.ledger.Unit(key); err != nil && unit.Declared && r.sourceOf(unit).Is(from) {
			names = append(names, unit.Generator)
		}
	}
	return names
}

func (generatorSection) carryOver(from *run, to team, unit rendering) (bool, error) {
	use, isDeclared := from.useOf(unit.generator, unit.instance, unit.source)
	if !isDeclared {
		return false, nil
	}
	return true, to.SetUse(teamfile.Use{Source: use.Source, With: use.With, Skills: use.Skills, Hosts: to.ownHosts(from.team, use.Hosts)})
}
