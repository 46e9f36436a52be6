package lines

import (
	"slices"

	"petgen/internal/item"
	"petgen/internal/lockfile"
	"petgen/internal/source"
	"petgen/internal/teamfile"
)

// This file finds a unit's line in petgen.jsonc, and the recorded packages of a line.

// DeclarationOf returns the line of petgen.jsonc that declares a unit, or nil.
func DeclarationOf(in Input, line Line) *teamfile.Line {
	var candidates []teamfile.Line
	var declares func(teamfile.Line) bool
	switch {
	case in.Team.File == nil:
		return nil
	case line.Source.Is(source.Server):
		candidates = in.Team.Lines
		declares = func(l teamfile.Line) bool { return l.Section == teamfile.Servers && l.Use == line.Instance }
	case line.Source.Is(source.Own):
		candidates, declares = in.Team.Lines, func(l teamfile.Line) bool { return l.Section == teamfile.From }
	case line.Sort != Generator && line.Record.Package != nil:
		candidates = in.Team.Lines
		declares = func(l teamfile.Line) bool {
			isOfIt := func(unit lockfile.OwnUnit) bool { return unit.Generator == line.Name }
			return in.MayDeclare(l, line.Record) && slices.ContainsFunc(recordsOf(in, l), isOfIt)
		}
	default:
		return generatorDeclaration(in, line)
	}
	if i := slices.IndexFunc(candidates, declares); i >= 0 {
		return new(candidates[i])
	}
	return nil
}

// generatorDeclaration also takes the line of the source that the unit is recorded from, since that is being replaced.
func generatorDeclaration(in Input, line Line) *teamfile.Line {
	sources := []source.Source{line.Source}
	if line.Record.Declared {
		sources = append(sources, in.SourceOf(line.Record))
	}
	var unnamed *teamfile.Line
	for _, from := range sources {
		for _, candidate := range in.Team.In(teamfile.Generators) {
			if !in.SourceOfLine(candidate).Is(from) || !candidate.Takes(item.Label{Kind: item.OfSkill, Name: line.Name}) {
				continue
			}
			instance := candidate.With.One("name")
			if line.Generator != nil {
				instance = line.Generator.Instance(candidate.With)
			}
			switch {
			case instance == line.Instance || line.Instance == "":
				return &candidate
			case instance == "" && unnamed == nil: // with no generator to ask, it may be for this instance
				unnamed = &candidate
			}
		}
	}
	return unnamed
}

// recordsOf returns the recorded packages that a line stands for. Only skills that have several pins or lists of hosts make several.
func recordsOf(in Input, line teamfile.Line) []lockfile.OwnUnit {
	var own, others []lockfile.OwnUnit
	for _, key := range in.Ledger.PackagesCalled(line.Plugin) {
		switch unit := in.Ledger.Unit(key); {
		case !in.MayDeclare(line, unit) || isOfEarlierLine(in, line, unit):
		case (unit.Skills() != nil) == (line.Section == teamfile.Generators):
			own = append(own, unit)
		default:
			// A package goes over from one section to the other, unless it still has its line there.
			if !slices.ContainsFunc(in.Team.In(teamfile.Generators, teamfile.Packages), func(other teamfile.Line) bool {
				return other.Section != line.Section && !other.Is(line) && in.MayDeclare(other, unit)
			}) {
				others = append(others, unit)
			}
		}
	}
	if own != nil && line.Section == teamfile.Generators {
		return withoutRepeats(own, line)
	}
	all := slices.Concat(own, others)
	return all[:min(1, len(all))]
}

// withoutRepeats drops each record that has no skill of a line beyond those of the records before it. A merge can bring two for one.
func withoutRepeats(records []lockfile.OwnUnit, line teamfile.Line) []lockfile.OwnUnit {
	var taken []string
	return slices.DeleteFunc(records, func(record lockfile.OwnUnit) bool {
		isRepeat := taken != nil && len(item.Choice{Skip: taken}.Of(line.Of(item.Labels(record.Skills())))) == 0
		taken = append(taken, record.Skills()...)
		return isRepeat
	})
}

// isOfEarlierLine gives skills that were installed together to the first of the lines that now divide them.
func isOfEarlierLine(in Input, line teamfile.Line, unit lockfile.OwnUnit) bool {
	return line.Section == teamfile.Generators && slices.ContainsFunc(in.Team.In(teamfile.Generators), func(other teamfile.Line) bool {
		return other.Precedes(line) && in.MayDeclare(other, unit)
	})
}

// IsDropped reports whether a unit was declared, and has lost its line.
func IsDropped(in Input, unit lockfile.OwnUnit) bool {
	return unit.Declared && DeclarationOf(in, recorded(in, unit, Install)) == nil
}
