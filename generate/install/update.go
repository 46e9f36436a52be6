package install

import (
	"context"
	"slices"
	"strings"

	"petgen/internal/teamfile"
)

// Update moves the pins of some declared packages and generators or, given no names, of all. Each keeps its choice of items.
func (in *Installer) Update(ctx context.Context, options Options, names ...string) (Result, error) {
	options.Update = true
	narrow := func(_ context.Context, r *run) (part, error) { return r.linesToUpdate(names) }
	return in.call(ctx, request{action: syncing, Options: options, narrow: narrow, name: strings.Join(append([]string{"update"}, names...), " ")})
}

func (r *run) linesToUpdate(names []string) (part, error) {
	if r.team.File == nil {
		return part{}, r.noTeam()
	}
	var lines part
	isFound := map[string]bool{}
	isNamed := func(name string) bool {
		isFound[name] = true
		return names == nil || slices.Contains(names, name)
	}
	for _, line := range r.team.Packages {
		if isNamed(r.recordOf(line).Generator) {
			lines.packages = append(lines.packages, line)
		}
	}
	for _, use := range r.team.Generators {
		from := r.sourceOfUse(use)
		isPicked := names == nil && from.IsRepository()
		for _, key := range r.ledger.Keys() {
			unit := r.ledger.Unit(key)
			isOfLine := unit.Declared && unit.Package == nil && r.sourceOf(unit).Is(from) && (use.Skills == nil || slices.Contains(use.Skills, unit.Generator))
			isPicked = isOfLine && isNamed(unit.Generator) && names != nil || isPicked
		}
		if isPicked {
			lines.generators = append(lines.generators, use)
		}
	}
	for _, name := range names {
		switch {
		case isFound[name]:
		case r.ledger.Unit(name).Generator != "":
			return lines, usageError("%s is not in %s; `petgen generate %[1]s --update` moves its pin", name, teamfile.Name)
		default:
			return lines, usageError("nothing named %s is installed here; `petgen list` shows what is", name)
		}
	}
	return lines, nil
}
