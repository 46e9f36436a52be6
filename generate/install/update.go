package install

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"petgen/internal/contents"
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

// trimsPackages reports whether a removal takes only some items or hosts of packages, and so leaves them declared.
func (in *Installer) trimsPackages(ctx context.Context, options Options, units []Unit) bool {
	if slices.ContainsFunc(units, func(unit Unit) bool { return unit.Only != nil }) {
		return true
	}
	if len(units) == 0 || options.Recursive || units[0].Name == "" || units[0].Hosts == nil && units[0].Skills == nil {
		return false
	}
	r, err := in.look(ctx, options) // the run itself reports an error
	return err == nil && !slices.ContainsFunc(units, func(unit Unit) bool { return r.ledger.Unit(unit.Name).Package == nil })
}

// trim takes items or hosts out of the lines of some packages. A line with none left goes.
func (r *run) trim(ctx context.Context, units []Unit) (part, error) {
	var lines part
	for _, unit := range units {
		line, isDeclared := r.lineOf(unit.Name)
		if !isDeclared {
			return lines, cmp.Or(r.team.err, usageError("%s is no package of %s; --only takes items out of one, and `petgen list` shows them",
				cmp.Or(unit.Name, "that"), teamfile.Name))
		}
		line, isEmpty, err := r.trimmed(ctx, line, unit)
		switch {
		case err != nil:
		case isEmpty:
			lines.dropped = append(lines.dropped, unit.Name)
			err = r.team.RemovePackage(line)
		default:
			err = r.team.SetPackage(line)
		}
		if err := cmp.Or(err, r.team.reparse()); err != nil {
			return lines, err
		}
	}
	for _, unit := range units {
		if line, stays := r.lineOf(unit.Name); stays {
			lines.packages = append(lines.packages, line)
		}
	}
	return lines, nil
}

func (r *run) trimmed(ctx context.Context, line teamfile.Package, unit Unit) (_ teamfile.Package, isEmpty bool, err error) {
	words := slices.Clone(unit.Only)
	for _, skill := range unit.Skills {
		words = append(words, "skills:"+skill)
	}
	if words == nil {
		gone, err := r.choose(unit.Hosts, required)
		had, _ := r.team.hostsOf(line.Hosts)
		left := slices.DeleteFunc(slices.Clone(had), func(name string) bool { return slices.Contains(namesOf(gone), name) })
		line.Hosts = r.team.ownHostsFor(left)
		return line, len(left) == 0, err
	}
	if unit.Hosts != nil {
		return line, false, usageError("a package has the same items on all of its agents, so --only does not go with --host")
	}
	s, err := r.selectionOf(ctx, line, nil)
	if err != nil {
		return line, false, err
	}
	for i, word := range words {
		if len(s.Unknown([]string{word})) > 0 {
			words[i] = strings.Replace(word, s.name+"-", "", 1) // it may be the name that the item is installed under
		}
		if len(s.Unknown(words[i:i+1])) > 0 {
			return line, false, usageError("%s has no %s; `petgen add %s --list` shows what it has", s.name, word, line.Source)
		}
	}
	line.Choice = line.Then(contents.Choice{Skip: words}, s.Package)
	return line, len(line.Of(s.Package)) == 0, nil
}

// sortEntries tells which entries of a unit an update adds, changes and removes.
func (r *run) sortEntries(s step) {
	was, is, touched := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, p := range r.stored.lock[s.key()].Pieces {
		was[p.Name] = true
	}
	for _, p := range s.pieces {
		is[p.Name] = is[p.Name] || !p.Retired
	}
	for _, c := range s.outcome.Changes {
		for _, name := range c.Entries {
			touched[name] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(touched)) {
		switch {
		case !was[name]:
			s.outcome.Added = append(s.outcome.Added, name)
		case is[name]:
			s.outcome.Changed = append(s.outcome.Changed, name)
		default:
			s.outcome.Removed = append(s.outcome.Removed, name)
		}
	}
}
