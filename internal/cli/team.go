package cli

import (
	"maps"
	"slices"

	"petgen/internal/text"
	"petgen/plan"
)

// printTeam is the short summary of a sync or an init: what changed for which host, and then the approvals still to give.
func (v outcomeView) printTeam(t terminal) {
	where := v.where(t)
	switch {
	case v.err != nil:
		return
	case v.options.From != "" && !v.showDiff:
		v.printSource(t)
	case len(v.Changes) == 0:
		t.out.line("Everything%s matches petgen.jsonc.", where)
	case v.showDiff:
		t.dryRun(v.Changes)
	case v.options.Check:
		t.out.line("Not as petgen.jsonc says%s:", where)
		t.out.table("  ", fewRows(v.driftRows()))
		t.out.line("Next: run `petgen sync`, and commit what it writes.")
	case v.command == initCommand:
		t.out.line("Wrote %s. Declare what the team needs there, and run `petgen sync` before you commit.", t.shown(v.Root, v.Changes[0].Path))
	default:
		t.out.line("Synced%s:", where)
		if rows := v.hostRows(); rows != nil {
			t.out.table("  ", rows)
			t.out.line("Files:")
		}
		t.written(v.Result, v.options)
	}
	notes := v.Notes
	for _, unit := range v.Units {
		if len(unit.Changes) > 0 || unit.Many {
			notes = append(notes, unit.Notes...)
		}
	}
	t.notes(notes)
	t.approvals(v.Result)
}

// printSource tables what a sync will carry from Claude Code's files.
func (v outcomeView) printSource(t terminal) {
	if len(v.Changes) > 0 {
		t.out.line("Wrote %s.", t.shown(v.Root, v.Changes[0].Path))
	}
	t.out.line("Claude Code's own files are the source%s, and stay where they are. The other agents will get:", v.where(t))
	t.out.table("  ", coverageRows(v.Units[0]))
	t.out.line("Next: `%s` writes their files.", commandAt(v.options, syncCommand))
}

func (v outcomeView) driftRows() [][]string {
	var rows [][]string
	for _, unit := range v.Units {
		for _, f := range unit.Findings {
			if f.Status != plan.Installed && !f.Lookalike {
				name := unit.Name()
				if unit.Many {
					name += ": " + f.Name
				}
				rows = append(rows, []string{f.Host, name, string(f.Status), text.Position(f.File, f.Line), f.Reason})
			}
		}
	}
	if rows == nil {
		return [][]string{{v.Changes[0].Path, "is not up to date"}}
	}
	return rows
}

func (v outcomeView) hostRows() [][]string {
	units := map[string][]string{}
	for _, unit := range v.Units {
		label := unit.Name()
		if len(unit.Pieces) == 0 && unit.Coverage == nil {
			label += " (removed)"
		}
		for _, c := range unit.Changes {
			for _, name := range c.Hosts {
				units[name] = slices.Compact(append(units[name], label))
			}
		}
	}
	var rows [][]string
	for _, name := range slices.Sorted(maps.Keys(units)) {
		rows = append(rows, []string{name, text.Some(units[name])})
	}
	return rows
}
