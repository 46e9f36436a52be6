package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"petgen/generate/install"
	"petgen/internal/text"
	"petgen/plan"
	"petgen/plan/host"
)

// outcomeView is one run in one root.
type outcomeView struct {
	invocation
	install.Result
	err error
	// others are the units that a bare status only mentions.
	others []install.Outcome
}

// hasDrift is what --check asks. A sync and a removal have nothing to do with a unit that is not there.
func (v outcomeView) hasDrift() bool {
	if v.command == updateCommand {
		return slices.ContainsFunc(v.Units, moves)
	}
	if len(v.Changes) > 0 || v.command == syncCommand || v.command == addCommand || v.command == removeServerCommand {
		return len(v.Changes) > 0
	}
	return len(v.Units) == 0 && !v.isAboutAll() || slices.ContainsFunc(v.Units, func(unit install.Outcome) bool { return unit.Status() != plan.Installed })
}

// isAboutAll holds for a command that names no unit.
func (asked invocation) isAboutAll() bool    { return asked.generator == "" && !asked.isAboutServer() }
func (asked invocation) isAboutServer() bool { return strings.HasPrefix(asked.command, "mcp ") }

func (v outcomeView) describe(doc *document) {
	doc.rootJSON = v.json()
	if doc.Generator == "" && len(v.Units) > 0 && v.generator != "" {
		doc.Generator = v.Units[0].Generator
	}
}

func (v outcomeView) json() rootJSON {
	root := rootJSON{Root: v.Root, Status: statusOf(v), Entries: []entryJSON{}, Backup: v.Backup, Notes: v.Notes, Error: errorOf(v.err)}
	if v.command == initCommand {
		root.Status = "" // it judges no unit
	} else if v.isAboutAll() {
		root.Units = []unitJSON{}
	}
	for _, unit := range v.Units {
		entries := []entryJSON{}
		for _, f := range unit.Findings {
			entries = append(entries, entryJSON{f.Name, unit.Instance, f.Host, f.Status, f.File, f.Line, f.Column, f.Reason, f.Lookalike})
		}
		root.Entries = append(root.Entries, entries...)
		root.Notes = append(root.Notes, unit.Notes...)
		for _, c := range unit.Coverage {
			root.Coverage = append(root.Coverage, coverageJSON{unit.Name(), c.Kind, c.Name, c.Host, c.Outcome, c.Reason})
		}
		if v.isAboutAll() {
			root.Units = append(root.Units, unitJSON{unit.Generator, unit.Instance, unit.Hosts, unit.Status(), entries, v.pinOf(unit)})
		}
	}
	if len(v.others) > 0 {
		root.Notes = append(root.Notes, fmt.Sprintf("also installed here: %s; `petgen status --all` shows everything", namesOf(v.others)))
	}
	for _, approval := range v.Approvals {
		root.Approvals = append(root.Approvals, approvalJSON(approval))
	}
	if v.command != statusCommand {
		root.Changes = changesOf(v.Changes, v.showDiff, behindLink(v.Root, v.options))
		root.Written = &v.Written
	}
	return root
}

func (v outcomeView) pinOf(unit install.Outcome) pinJSON {
	if v.command != updateCommand {
		return pinJSON{Commit: unit.Commit}
	}
	return pinJSON{unit.Commit, unit.Was, unit.Added, unit.Changed, unit.Removed}
}

func (v outcomeView) print(t terminal) {
	switch v.command {
	case syncCommand, initCommand:
		v.printTeam(t)
	case addCommand:
		v.printAdd(t)
	case updateCommand:
		v.printUpdate(t)
	default:
		v.printUnits(t)
	}
}

func (v outcomeView) printUnits(t terminal) {
	switch {
	case len(v.Units) > 0 || v.err != nil:
	case v.isAboutAll():
		t.out.line("Nothing of petgen's is installed%s.", cmp.Or(t.where(v.Root), " here"))
	default:
		t.out.line("%s%s: %s", v.generator, t.where(v.Root), plan.NotInstalled)
	}
	notes := v.Notes
	for i, unit := range v.Units {
		if i == 0 || v.command == statusCommand { // the changes are the whole run's
			v.printUnit(t, unit)
		}
		notes = slices.Concat(notes, v.remarks(unit), unit.Notes)
	}
	v.printOthers(t)
	t.notes(notes)
	t.approvals(v.Result)
}

func (v outcomeView) printOthers(t terminal) {
	if len(v.others) == 0 {
		return
	}
	var rows [][]string
	for _, unit := range v.others {
		row := []string{unit.Name(), string(unit.Status()), strings.Join(unit.Hosts, ", ")}
		if unit.Many && unit.Coverage != nil {
			row = append(row, itemsOf(unit))
		}
		rows = append(rows, row)
	}
	t.out.line("\nAlso installed here (`petgen status --all` has the details):")
	t.out.table("  ", fewRows(rows))
}

func (v outcomeView) printUnit(t terminal, unit install.Outcome) {
	subject := unit.Name()
	if len(v.Units) > 1 && v.command != statusCommand {
		subject += fmt.Sprintf(" and %d more", len(v.Units)-1)
	}
	if v.isAboutServer() {
		subject = "the server " + unit.Instance
	}
	if v.isAboutServer() && len(v.Units) > 1 {
		subject = "the servers " + strings.ReplaceAll(namesOf(v.Units), unit.Generator+" ", "")
	}
	where := t.where(v.Root)
	if v.isAboutServer() {
		where = v.where(t)
	}
	isAddingServer := v.command == addServerCommand || v.command == addJSONCommand
	switch {
	case v.command == statusCommand && unit.Many && unit.Err == nil:
		printMany(t, subject+where, unit)
	case v.command == statusCommand && (unit.Err == nil || unit.Findings != nil):
		t.out.line("%s%s: %s", subject, where, unit.Status())
		t.out.table("  ", findingRows(unit.Findings))
	case unit.Err != nil:
	case len(v.Changes) == 0 && isAddingServer:
		t.out.line("Every agent has %s already%s. Nothing was written.", subject, where)
	case len(v.Changes) == 0 && v.command == generateCommand:
		t.out.line("%s is up to date%s. Nothing was written.", subject, where)
	case len(v.Changes) == 0:
		t.out.line("Nothing of %s to remove%s.", subject, where)
	case v.showDiff:
		t.dryRun(v.Changes)
	case v.options.DryRun:
		t.out.line("%s%s: %s. Without --check, these would be:", subject, where, unit.Status())
		t.listChanges(v.Result, v.options)
	case isAddingServer:
		t.out.line("%s %s%s:", v.headline("Added"), subject, where)
		t.written(v.Result, v.options)
		check := commandAt(install.Options{Dir: v.options.Dir, Global: v.options.Global}, "mcp", "check", unit.Instance)
		t.out.line("Next: restart %s. `%s` tries the server.", hostsIn(v.Changes), check)
	case v.command == generateCommand:
		t.out.line("%s %s%s:", v.headline("Installed"), subject, where)
		t.written(v.Result, v.options)
		t.out.line("Next: restart %s. `%s` checks that it will load this.", hostsIn(v.Changes), v.commandFor(doctorCommand, unit.Instance))
	default:
		if unit.Many && unit.Coverage != nil {
			subject = "a part of " + subject
		}
		t.out.line("Removed %s%s:", subject, where)
		t.written(v.Result, v.options)
		t.out.line("Next: restart %s.", hostsIn(v.Changes))
	}
}

// headline says that a run is an update if all of its units were there before.
func (v outcomeView) headline(forNew string) string {
	if slices.ContainsFunc(v.Units, func(unit install.Outcome) bool { return !unit.Updates }) {
		return forNew
	}
	return "Updated"
}

// remarks returns what the findings have to say beyond the run's own success.
func (asked invocation) remarks(unit install.Outcome) []string {
	var notes []string
	for _, f := range unit.Findings {
		switch {
		case unit.Err != nil || f.Lookalike:
		case asked.command == removeCommand && f.Status == plan.Custom && !asked.options.Force:
			notes = append(notes, fmt.Sprintf("%s: left alone, since %s; --force removes it", text.Position(f.File, f.Line), f.Reason))
		case asked.command == generateCommand && f.Status == plan.Installed && f.Reason != "":
			notes = append(notes, fmt.Sprintf("%s: %s: %s", text.Position(f.File, f.Line), f.Name, f.Reason))
		}
	}
	return notes
}

func findingRows(findings []plan.Finding) [][]string {
	namesHosts := slices.ContainsFunc(findings, func(f plan.Finding) bool { return f.Host != host.OpenCode })
	var rows [][]string
	for _, f := range findings {
		if f.Status == plan.Error {
			f.Reason = "" // it follows on stderr, once
		}
		if !namesHosts {
			f.Host = ""
		}
		rows = append(rows, []string{f.Host, f.Name, string(f.Status), text.Position(f.File, f.Line, f.Column), f.Reason})
	}
	return rows
}

// hostsIn names the hosts that some changes are for.
func hostsIn(changes []plan.Change) string {
	var names []string
	for _, c := range changes {
		names = append(names, c.Hosts...)
	}
	slices.Sort(names)
	names = slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
	if len(names) == 1 {
		if h, err := host.Named(names[0]); err == nil {
			return h.Title
		}
	}
	return "your agents"
}

func (t terminal) dryRun(changes []plan.Change) {
	t.out.diff(changes)
	t.log.line("Dry run: nothing was written.")
}

// approvals prints one line for each host, unless the run changed nothing.
func (t terminal) approvals(result install.Result) {
	if !result.Written {
		return
	}
	steps := map[string][]string{}
	for _, approval := range result.Approvals {
		steps[approval.Host] = append(steps[approval.Host], approval.How)
	}
	for _, name := range slices.Sorted(maps.Keys(steps)) {
		t.out.line("To approve, for %s: %s.", name, strings.Join(steps[name], "; "))
	}
}
