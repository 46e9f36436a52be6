package lines

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"petgen/generate"
	"petgen/internal/item"
	"petgen/internal/lockfile"
	"petgen/internal/teamfile"
)

// withoutHosts returns the edit that takes a removal's hosts out of its unit's line. A line with none left goes.
func withoutHosts(in Input, line Line) ([]teamfile.Edit, error) {
	declared := *line.Declared
	var left []string
	isChanged := false
	for _, name := range in.Team.HostsOf(declared) {
		// A host of the whole file that got nothing would be required in a list of the unit's own.
		gotNothing := declared.Hosts == nil && line.Record.Hosts != nil && !slices.Contains(line.Record.Hosts, name)
		switch {
		case line.Covers == nil || slices.Contains(line.Covers, name):
			isChanged = true
		case !gotNothing:
			left = append(left, name)
		}
	}
	switch {
	case !isChanged:
		return nil, nil
	case declared.Section == teamfile.From:
		return nil, generate.Usagef(`the copies of your agents' own files follow %s; edit its "hosts" or "skip", or delete its "from", and run `+"`petgen sync`", teamfile.Name)
	}
	declared.Hosts = left
	return []teamfile.Edit{{Line: declared, Removes: left == nil}}, nil
}

// removePackage takes out a whole package, some of its hosts, or some of its items.
// What stays is installed anew, since its files may have to move. Without the source, the record does for the removal.
func removePackage(ctx context.Context, in Input, record lockfile.OwnUnit, unit Unit) (Wanted, error) {
	if in.Team.Err != nil && record.Declared {
		return Wanted{}, in.Team.Err
	}
	line := recordedPackage(in, record, Install)
	if unit.Only == nil && unit.Hosts == nil || line.Sort == Recorded && unit.Only == nil {
		return removeByRecord(in, line, unit.Hosts)
	}
	if line.Sort == Recorded {
		return Wanted{}, cmp.Or(in.Team.Err, generate.Usagef("%s is no package of %s; --only takes items out of one, and `petgen list` shows them", line.Name, teamfile.Name))
	}
	all := line.Installed
	opened, unreadable := line.Open(ctx, in.Sources)
	if unreadable == nil {
		unit.Only = opened.Spelled(unit.Only)
		if line.Sort != Skills {
			all = opened.Labels()
		}
	}
	named, err := Choose(in.Scope, unit.Hosts, Required)
	if err != nil {
		return Wanted{}, err
	}
	keepsHost := named != nil && slices.ContainsFunc(line.Hosts, func(h Host) bool { return !slices.Contains(Names(named), h.Name) })
	words, err := wordsFor(line, unit.Only, all)
	if err != nil {
		return Wanted{}, err
	}
	choice := line.Choice.Then(item.Choice{Skip: words}, all)
	left := choice.Of(all)
	if line.Sort == Skills {
		left = item.Choice{Only: []string{"skills"}}.Of(left)
		choice = item.Choice{Only: item.Words(left)}
	}
	var edits []teamfile.Edit
	if line.Sort == Skills && words != nil && isDivided(in, line) {
		left = item.Choice{Skip: words}.Of(all)
		choice, edits = item.Choice{Only: item.Words(left)}, withoutSkills(in, line, words)
	}
	switch {
	case edits == nil && (words == nil || len(left) == 0):
		return removeHosts(in, line, unit.Hosts, unreadable == nil)
	case keepsHost:
		return Wanted{}, generate.Usagef("%s has the same items on all of its agents; take an item from them all, or all items from one", line.Name)
	}
	line.Choice = choice
	if edits == nil {
		edits = withChoice(in, line)
	}
	w := Wanted{Edits: edits}
	if unreadable != nil || line.Sort == Skills { // no skill bears on another's files
		line.Sort, line.Goal, line.Covers = Recorded, Remove, record.Hosts
		line.Leaves = entriesOf(left, []item.Label{{Kind: item.OfPackage, Name: line.Name}})
	}
	w.Lines = []Line{line}
	return w, nil
}

// wordsFor checks the words of a removal. Each may use the name that an item is installed under.
func wordsFor(line Line, words []string, all []item.Label) ([]string, error) {
	words = slices.Clone(words)
	for i, word := range words {
		if len(item.Unknown([]string{word}, all)) > 0 {
			words[i] = strings.Replace(word, line.Name+"-", "", 1)
		}
		if len(item.Unknown(words[i:i+1], all)) > 0 {
			return nil, generate.Usagef("%s has no %s; `petgen add %s --list` shows what it has", line.Name, word, line.Source.Declared)
		}
	}
	return words, nil
}

// withChoice returns the edit that gives a package's line of petgen.jsonc the package's choice, beside the skills of any other that it stands for.
func withChoice(in Input, line Line) []teamfile.Edit {
	if line.Declared == nil {
		return nil
	}
	declared := *line.Declared
	declared.Choice = line.Choice
	declared.Only = slices.Concat(declared.Only, siblingSkills(in, line))
	return []teamfile.Edit{{Line: declared}}
}

func siblingSkills(in Input, line Line) []string {
	var words []string
	for _, other := range recordsOf(in, *line.Declared) {
		if other.Generator != line.Name {
			words = append(words, other.Skills()...)
		}
	}
	return words
}

func removeHosts(in Input, line Line, named []string, isReadable bool) (Wanted, error) {
	gone, err := Choose(in.Scope, named, Required)
	left := slices.DeleteFunc(slices.Clone(line.Hosts), func(h Host) bool { return slices.Contains(Names(gone), h.Name) })
	switch {
	case err != nil:
		return Wanted{}, err
	case named == nil || len(left) == 0:
		return removeByRecord(in, line, nil)
	case !isReadable:
		return removeByRecord(in, line, named)
	}
	line.Hosts = left
	w := Wanted{Lines: append([]Line{line}, siblingsOf(in, line)...)}
	if line.Declared != nil {
		declared := *line.Declared
		declared.Hosts = in.Team.OwnHosts(Names(left))
		w.Edits = []teamfile.Edit{{Line: declared}}
	}
	return w, nil
}

// removeByRecord needs neither the package's source nor the network.
func removeByRecord(in Input, line Line, hosts []string) (Wanted, error) {
	w, err := complete(in, hosts, recorded(in, line.Record, Remove))
	if line.Declared != nil && hosts == nil && siblingSkills(in, line) != nil {
		line.Choice = item.Choice{}
		w.Edits = withChoice(in, line)
	}
	return w, err
}
