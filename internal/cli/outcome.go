package cli

import (
	"fmt"
	"slices"
	"strings"

	"petgen/generate/install"
	"petgen/internal/text"
	"petgen/plan"
)

// outcomeView is one run in one root.
type outcomeView struct {
	invocation
	install.Result
	err error
}

func (v outcomeView) isInstalled() bool {
	return len(v.Units) > 0 && !slices.ContainsFunc(v.Units, func(unit install.Outcome) bool { return unit.Status() != plan.Installed })
}

func (v outcomeView) describe(doc *document) { doc.rootJSON = v.json() }

func (v outcomeView) json() rootJSON {
	root := rootJSON{Root: v.Root, Status: statusOf(v), Entries: []entryJSON{}, Backup: v.Backup, Notes: v.Notes, Error: errorOf(v.err)}
	for _, unit := range v.Units {
		for _, f := range unit.Findings {
			root.Entries = append(root.Entries, entryJSON{f.Name, unit.Instance, f.Status, f.File, f.Line, f.Column, f.Reason, f.Lookalike})
		}
		root.Notes = append(root.Notes, unit.Notes...)
	}
	if v.command != statusCommand {
		root.Changes = changesOf(v.Changes, v.showDiff)
		root.Written = &v.Written
	}
	return root
}

func (v outcomeView) print(t terminal) {
	if len(v.Units) == 0 && v.err == nil {
		t.out.line("%s%s: %s", v.generator, t.where(v.Root), plan.NotInstalled)
	}
	notes := v.Notes
	for _, unit := range v.Units {
		v.printUnit(t, unit)
		notes = slices.Concat(notes, v.remarks(unit), unit.Notes)
	}
	t.notes(notes)
}

func (v outcomeView) printUnit(t terminal, unit install.Outcome) {
	subject := strings.TrimSpace(unit.Generator + " " + unit.Instance)
	where := t.where(v.Root)
	switch {
	case v.command == statusCommand && (unit.Err == nil || unit.Findings != nil):
		t.out.line("%s%s: %s", subject, where, unit.Status())
		t.out.table("  ", findingRows(unit.Findings))
	case unit.Err != nil:
	case len(v.Changes) == 0 && v.command == generateCommand:
		t.out.line("%s is up to date%s. Nothing was written.", subject, where)
	case len(v.Changes) == 0:
		t.out.line("Nothing of %s to remove%s.", subject, where)
	case v.showDiff:
		t.dryRun(v.Changes)
	case v.options.DryRun:
		t.out.line("%s%s: %s. Without --check, these would be:", subject, where, unit.Status())
		t.listChanges(v.Changes)
	case v.command == generateCommand:
		t.out.line("Installed %s%s:", subject, where)
		t.written(v.Result, v.options)
		t.out.line("Next: restart OpenCode. `%s` checks that it will load this.", v.commandFor("doctor", unit.Instance))
	default:
		t.out.line("Removed %s%s:", subject, where)
		t.written(v.Result, v.options)
		t.out.line("Next: restart OpenCode.")
	}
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
	var rows [][]string
	for _, f := range findings {
		if f.Status == plan.Error {
			f.Reason = "" // it follows on stderr, once
		}
		rows = append(rows, []string{f.Name, string(f.Status), text.Position(f.File, f.Line, f.Column), f.Reason})
	}
	return rows
}

func (t terminal) written(result install.Result, opts install.Options) {
	t.listChanges(result.Changes)
	undo := commandLine(append([]string{"undo"}, rootFlags(opts)...)...)
	t.out.line("Backup: %s. `%s` takes this run back.", t.shown(result.Root, result.Backup), undo)
}

func (t terminal) listChanges(changes []plan.Change) {
	var rows [][]string
	for _, c := range changes {
		rows = append(rows, []string{verb(c), c.Path, strings.Join(c.Entries, ", ")})
	}
	t.out.table("  ", rows)
}

func (t terminal) dryRun(changes []plan.Change) {
	t.out.diff(changes)
	t.log.line("Dry run: nothing was written.")
}
