package install

import (
	"maps"
	"slices"

	"petgen/generate"
	"petgen/internal/reconcile"
	"petgen/internal/secret"
	"petgen/plan"
)

// This file says where a unit's parameters come from when no flag gives them, and which of them are recorded.

// installedValues adds to what the pieces on disk say the parameters that only a record or a declaration has.
func (s spec) installedValues(onDisk plan.Values) plan.Values {
	values := maps.Clone(onDisk)
	fill := func(from plan.Values) {
		for name, stored := range from {
			switch {
			case values[name] != nil && values.One(name) != plan.WithheldValue:
			case len(stored) == 0:
				values[name] = []string{plan.WithheldValue}
			case stored[0] == generate.Latest && parameterOf(s.generator, name) != nil && parameterOf(s.generator, name).Type == generate.Version:
			case s.generator.CheckFlags(plan.Values{name: stored}) == nil: // a newer generator may no longer take it
				values[name] = stored
			}
		}
	}
	fill(s.record.Parameters)
	if s.declaration != nil {
		fill(s.declaration.with)
	}
	if !s.policy.keepsInstalledValues {
		// The team's file beats what is installed. Only a secret cannot stand there.
		maps.DeleteFunc(values, func(name string, _ []string) bool {
			p := parameterOf(s.generator, name)
			return p == nil || !p.IsLiteralSecret(values)
		})
	}
	return values
}

// mayBeSecret holds for a parameter that says that it is one, and for free text that looks like one.
func mayBeSecret(p *generate.Parameter, values plan.Values) bool {
	looksSecret := slices.ContainsFunc(values[p.Name], func(value string) bool { return secret.InParameter(p.Name, value) })
	return p.IsLiteralSecret(values) || p.Type == generate.Text && (looksSecret || secret.InArguments(values[p.Name]))
}

// parametersToRecord leaves out a default, a path of this machine, and what a piece on disk gives back.
func (r *run) parametersToRecord(s step) plan.Values {
	if s.values == nil || !s.policy.storesParameters {
		return s.record.Parameters
	}
	onDisk := s.View.Installed()
	if s.policy.Goal == reconcile.Remove {
		// A piece that is gone may have been the only one to give a parameter back.
		others := slices.DeleteFunc(slices.Clone(s.record.Hosts), func(name string) bool { return s.covers == nil || slices.Contains(s.covers, name) })
		remaining, _ := r.choose(others, required) // the recorded hosts were checked when their pieces were recalled
		pieces, _ := r.bound(s.spec, remaining).Pieces(s.instance)
		onDisk = r.view(s.generator.Name, s.instance, pieces).Installed()
	}
	stored := plan.Values{}
	for _, p := range s.generator.Parameters {
		value := s.values[p.Name]
		isInLockAlready := p.Type != generate.Secret && slices.Equal(value, s.record.Parameters[p.Name])
		switch {
		case value == nil || p.IsImplied(s.values) || slices.Equal(value, onDisk[p.Name]):
		case p.Type == generate.Identity || p.Type == generate.Workspace || p.Type == generate.Kept:
		case mayBeSecret(p, s.values) && !isInLockAlready || s.values.One(p.Name) == plan.WithheldValue:
			stored[p.Name] = []string{}
		default:
			stored[p.Name] = value
		}
	}
	return stored
}
