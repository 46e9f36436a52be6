package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"petgen/internal/item"
	"petgen/internal/lines"
	"petgen/internal/project"
	"petgen/internal/reconcile"
	"petgen/internal/safepath"
	"petgen/internal/text"
	"petgen/plan"
	"petgen/plan/host"
	"petgen/plan/opencode"
)

// runNotes returns what there is to say of a run that went through, beyond the notes of each unit.
func runNotes(p *project.Project, planned reconcile.Plan, done []reconcile.Unit, end Ending) []string {
	notes := slices.Clone(planned.Wanted.Notes)
	for _, u := range done {
		if u.Orphans != nil {
			notes = append(notes, fmt.Sprintf("the source of %s is gone, so its copies go too. If they were the last, `petgen undo` brings them back; "+
				"this run's backup is kept for ever", text.Some(u.Orphans)))
		}
	}
	notes = slices.Concat(notes, end.Notes, end.ForTeam, hiddenFiles(p, planned.Changes, done))
	if planned.Wanted.IsSync || slices.ContainsFunc(done, func(u reconcile.Unit) bool { return u.Goal != lines.Inspect }) {
		notes = append(notes, p.Ledger.Forgotten...)
	}
	for _, u := range done {
		notes = slices.Concat(notes, u.RecordNotes, disclosures(p, u))
	}
	return slices.Concat(text.Distinct(notes), coverageNotes(done))
}

// disclosures names what a list of changed files would not show, and what a cloned petgen.jsonc could otherwise do unseen.
func disclosures(p *project.Project, u reconcile.Unit) []string {
	if u.Goal != lines.Install || !u.View.HasChanges() {
		return nil
	}
	changes := sync.OnceValue(u.View.Changes) // only a piece in a config needs them
	var notes []string
	if folder := u.Source.Folder; folder != "" && u.At != nil && !p.Global && !safepath.IsWithin(p.Real(folder), p.Real(".")) {
		notes = append(notes, fmt.Sprintf("%s is read from %s, which is outside the project", u.Source.Declared, p.Real(folder)))
	}
	for piece := range u.View.All() {
		if !host.IsConfig(piece.Site.File) || !slices.ContainsFunc(changes(), func(c plan.Change) bool { return p.Shown(c.Path) == p.Shown(piece.Path()) }) {
			continue
		}
		for _, h := range host.All() {
			if h.Approves(piece.Site) {
				what := strings.Trim(strings.Join(append(slices.Clone(piece.In), piece.Key), "."), ".")
				notes = append(notes, fmt.Sprintf("%s: %s sets %s, which gives an approval in %s that is otherwise yours to give",
					p.Shown(piece.Path()), u.Key(), cmp.Or(what, "the whole file"), h.Title))
			}
		}
	}
	return notes
}

// hiddenFiles names the files that some host stops reading because the run makes another.
func hiddenFiles(p *project.Project, changes []plan.Change, units []reconcile.Unit) []string {
	var notes []string
	isNamed := func(h *host.Host) bool {
		return slices.ContainsFunc(units, func(u reconcile.Unit) bool { return slices.Contains(u.Served, h.Name) })
	}
	created := slices.DeleteFunc(slices.Clone(changes), func(c plan.Change) bool {
		return c.Before.Exists || slices.Equal(c.Hosts, []string{host.OpenCode}) && (p.Global || strings.HasPrefix(c.Path, opencode.Dir+"/"))
	})
	if len(created) == 0 {
		return nil // and the other hosts' data is never loaded
	}
	for _, h := range host.All() {
		hiddenBy := h.HiddenBy(p.Env)
		for _, c := range created {
			for _, hidden := range hiddenBy[c.Path] {
				isNew := slices.ContainsFunc(changes, func(c plan.Change) bool { return c.Path == hidden && !c.Before.Exists })
				isCopied := slices.ContainsFunc(units, func(u reconcile.Unit) bool {
					return slices.ContainsFunc(u.Pieces, func(piece plan.Piece) bool { return piece.Original == hidden })
				})
				if !isNew && !isCopied && p.Machine.Exists(p.Abs(hidden)) && (isNamed(h) || slices.Contains(slices.Concat(p.InUse(false), p.InUse(true)), h)) {
					notes = append(notes, fmt.Sprintf("with %s there, %s no longer reads your %s; move what you need from it", c.Path, h.Title, hidden))
				}
			}
		}
	}
	return notes
}

// missingNode tells of the hooks that a run writes on a machine where they cannot start.
func missingNode(p *project.Project, units []reconcile.Unit) []string {
	startsNode := func(p plan.Piece) bool {
		return p.Common && p.Site.Role == item.OfHook && p.Want != nil && p.Host != host.OpenCode // OpenCode loads the adapter itself
	}
	hasHooks := slices.ContainsFunc(units, func(u reconcile.Unit) bool {
		return slices.ContainsFunc(u.Pieces, startsNode) && u.View.HasChanges()
	})
	if !hasHooks || p.Machine.HasProgram("node") {
		return nil
	}
	return []string{"these hooks need Node.js, and node is not on PATH. Until you install it, an agent shows an error for each, or denies its tool"}
}
