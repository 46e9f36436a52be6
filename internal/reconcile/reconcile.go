// Package reconcile is the fourth step: it holds each unit's pieces against the records and the disk, and works out all that is to change.
//
// It edits only the snapshot in memory, so its Plan is data that a dry run can show.
package reconcile

import (
	"cmp"
	"slices"

	"petgen/fsguard"
	"petgen/generate"
	"petgen/internal/item"
	"petgen/internal/lines"
	"petgen/internal/place"
	"petgen/internal/project"
	"petgen/plan"
)

// Plan is all that a command would do.
type Plan struct {
	Wanted lines.Wanted
	Units  []Unit
	// Changes has those to the agents' files, and then those to petgen.jsonc and the lock.
	Changes []plan.Change
	// Work has the rest of what a write needs.
	Work fsguard.Work
}

// Unit is one as the run found it.
type Unit struct {
	place.Unit
	// View has its pieces with their records, and those that are to go. It is nil if the unit has no pieces to judge.
	View *plan.Unit
	// Findings are of the disk before the run, and WasPresent tells whether any of the unit was there.
	Findings   []plan.Finding
	WasPresent bool
	// Sources are the wanted pieces that are their own source. They are in no View and in no record.
	Sources []plan.Piece
	// RecordNotes tell of what the run adopts, and of what it leaves though it was to go.
	RecordNotes []string
	// Orphans names the entries that go because their source has, and so may have been the last copies.
	Orphans []string

	joined joinedUnit
}

// Refusal returns the first Err of a unit.
func (p Plan) Refusal() error {
	for _, u := range p.Units {
		if u.Err != nil {
			return u.Err
		}
	}
	return nil
}

// Run returns the plan. One unit's Err stops all, but for a status, or an instance that a recursive run found and was not asked for.
// With an error, the plan still has the units if they could be judged.
func Run(p *project.Project, wanted lines.Wanted, placed []place.Unit) (Plan, error) {
	units, err := judge(p, wanted, placed)
	result := Plan{Wanted: wanted, Units: units}
	var acting []*Unit
	for i, u := range units {
		if u.Err == nil && u.Goal != lines.Inspect {
			acting = append(acting, &units[i])
		}
	}
	isLenient := wanted.IsRecursive && !wanted.IsSync || !slices.ContainsFunc(units, func(u Unit) bool { return u.Goal != lines.Inspect })
	if !isLenient {
		err = cmp.Or(err, result.Refusal())
	}
	if err != nil || acting == nil && !wanted.IsSync {
		return result, err
	}
	result.Changes, result.Work, err = change(p, wanted, acting)
	return result, err
}

// judge holds every unit against the disk before any edits the snapshot.
func judge(p *project.Project, wanted lines.Wanted, placed []place.Unit) ([]Unit, error) {
	var specs []unitSpec
	for _, u := range placed {
		if u.Err == nil {
			specs = append(specs, specOf(u, wanted, p.Global))
		}
	}
	joined, err := joinAll(p.Ledger, specs)
	if err != nil {
		return nil, err
	}
	units := make([]Unit, len(placed))
	for i := range placed {
		u := Unit{Unit: placed[i]}
		if u.Err == nil {
			u.joined, joined = joined[0], joined[1:]
			u.View, u.Sources, u.RecordNotes = u.joined.View, u.joined.Sources, u.joined.Notes
			u.Findings, u.WasPresent = u.View.Classify(), u.View.Present()
			u.Err = refusalOf(u, wanted.Force || wanted.Check) // a check reports what only force would mend as a change
		}
		u.Err = u.Blame(u.Err)
		units[i] = u
	}
	return units, nil
}

func refusalOf(u Unit, isForced bool) error {
	if err := u.View.Err(); err != nil || u.Goal != lines.Install {
		return err
	}
	if u.Refusal != nil {
		return u.Refusal
	}
	if name := u.View.Lacks(); name != "" {
		return u.Generator.Parameter(name).Missing()
	}
	return u.View.Refusal(isForced)
}

// change edits the snapshot and petgen's own files.
func change(p *project.Project, wanted lines.Wanted, units []*Unit) ([]plan.Change, fsguard.Work, error) {
	work := fsguard.Work{Command: wanted.Name}
	var installs, removals []*plan.Unit
	var saved []place.Unit
	for _, u := range units {
		work.Public = append(work.Public, publicFiles(p, u.View)...)
		var mayLoseText bool
		u.Orphans, mayLoseText = orphansOf(*u)
		work.Keep = work.Keep || mayLoseText
		if u.Goal == lines.Install {
			installs = append(installs, u.View)
		} else {
			removals = append(removals, u.View)
		}
		if u.Saves {
			saved = append(saved, u.Unit)
		}
	}
	err := p.Snapshot.Remove(wanted.Force || wanted.Check, removals...)
	if err == nil && installs != nil {
		err = p.Snapshot.Install(installs...)
	}
	if err != nil {
		return nil, work, err
	}
	team, err := nextTeam(wanted, saved)
	if err != nil {
		return nil, work, err
	}
	settled := make([]settledUnit, len(units))
	for i, u := range units {
		settled[i] = settledUnit{u.joined, parametersToRecord(p.Snapshot, *u), u.Coverage}
	}
	lock, memory := nextRecords(p.Ledger, settled)
	own := slices.Concat(p.TeamChange(team), p.LockChange(lock))
	work.Memory, work.Keep = p.MemoryChange(memory), work.Keep || p.Snapshot.TookUserText()
	work.Finish = wanted.IsSync || len(own) > 0 // petgen's own files and the others must agree
	changes := slices.DeleteFunc(p.ShownChanges(p.Snapshot.Changes()), func(c plan.Change) bool { return !c.After.Exists && p.GuardsData(c.Path) })
	return append(changes, own...), work, nil
}

// publicFiles returns those that an agent must be able to read when it runs as another user. None of them can hold a secret.
func publicFiles(p *project.Project, view *plan.Unit) []string {
	var files []string
	for piece := range view.All() {
		if piece.Kind == plan.WholeFile && piece.Site.Role != "" {
			files = append(files, p.Shown(piece.Path()))
		}
	}
	return files
}

// orphansOf names the copies that go because their source has, and reports whether any file goes that may be the last of its kind.
func orphansOf(u Unit) (names []string, mayLoseText bool) {
	if u.Goal != lines.Install || !u.IsLocal {
		return nil, false
	}
	hasSource := place.HasSource(u.Selection)
	for p := range u.View.All() {
		if !p.Retired || p.KeepsText || u.View.Standing(p) < plan.Edited || u.Fates[p.Name] == place.HandedOverAsSource {
			continue
		}
		mayLoseText = mayLoseText || !hasSource(p.Name) || p.Site.Role == item.OfSkill // a skill may have lost just one file
		if !hasSource(p.Name) {
			names = append(names, p.Name)
		}
	}
	return names, mayLoseText
}

// parametersToRecord leaves out a default, a path of this machine, and what a piece on disk gives back.
func parametersToRecord(snapshot *plan.Snapshot, u Unit) plan.Values {
	if u.Values == nil || u.Generator.Format() == 1 { // which has all its parameters in stamps and patterns
		return u.Record.Parameters
	}
	onDisk := u.View.Installed()
	if u.Goal == lines.Remove {
		onDisk = snapshot.Unit(u.Name, u.Instance, u.Staying).Installed() // a piece that is gone may have been the only one to give a parameter back
	}
	stored := plan.Values{}
	for _, p := range u.Generator.Parameters {
		value := u.Values[p.Name]
		isInLockAlready := p.Type != generate.Secret && slices.Equal(value, u.Record.Parameters[p.Name])
		switch {
		case value == nil || p.IsImplied(u.Values) || slices.Equal(value, onDisk[p.Name]):
		case p.Type == generate.Identity || p.Type == generate.Workspace || p.Type == generate.Kept:
		case p.MayBeSecret(u.Values) && !isInLockAlready:
			stored[p.Name] = []string{}
		default:
			stored[p.Name] = value
		}
	}
	return stored
}
