// Package report tells of a finished plan: what must be agreed to before it is written, and what became of each unit.
package report

import (
	"cmp"
	"errors"
	"slices"

	"petgen/internal/lines"
	"petgen/internal/lockfile"
	"petgen/internal/place"
	"petgen/internal/project"
	"petgen/internal/reconcile"
	"petgen/internal/text"
	"petgen/internal/write"
	"petgen/plan"
)

// Result is one run in one root. Paths in it are relative to Root, or absolute where a global run goes beyond OpenCode's folder.
type Result struct {
	Root    string
	Units   []Outcome
	Changes []plan.Change
	Written bool
	Backup  string // the run's folder, from Root or in full
	Notes   []string
	// Limits has notes on all that works only in part, and NewLimits on what this checkout has not been told of before.
	Limits, NewLimits []string
	// Approvals are those that the hosts still want, and NewApprovals those that they want for what this run brings.
	Approvals, NewApprovals []Approval
}

// Outcome is what became of one unit.
type Outcome struct {
	Generator string
	Instance  string
	Hosts     []string
	Findings  []plan.Finding   // the disk as the call leaves it
	Pieces    []plan.Piece     // what the unit is made of; to save memory, a recursive run has them only if it is a sync
	Changes   []plan.Change    // the run's changes to the files that this unit edited
	Coverage  []place.Coverage // how each item fares on each host; left out like Pieces, and by a removal
	Notes     []string
	Updates   bool // some of the unit was there before this install
	// Was and Commit are those of its repository before and after the run, if it has one.
	Was, Commit string
	// Added, Changed and Removed name the entries that an update does so to.
	Added, Changed, Removed []string
	// Many marks a package or an agent's own files, which may have hundreds of items.
	Many bool
	// IsDeclared means that petgen.jsonc has it, and IsPartial that the command leaves some of it as it is.
	IsDeclared, IsPartial bool
	Err                   error // why this unit was not carried out
}

// Name returns the generator's name, and the instance's if it has one.
func (o Outcome) Name() string { return lockfile.Key(o.Generator, o.Instance) }

// Status returns the worst status of the findings.
func (o Outcome) Status() plan.Status {
	if o.Err != nil && o.Findings == nil {
		return plan.Error
	}
	return plan.Overall(o.Findings)
}

// Ending is how far a plan got.
type Ending struct {
	write.Receipt
	// IsReal is false for a command that only looks or plans.
	IsReal bool
	// ForTeam has the notes of MissingInClones.
	ForTeam []string
	// Err is what stopped the whole run, if anything did.
	Err error
}

// Of returns the result of a plan.
func Of(p *project.Project, planned reconcile.Plan, end Ending) Result {
	result := Result{Root: p.Root(), Written: end.IsWritten, Backup: end.Backup}
	_, isUnconfirmed := errors.AsType[*Unconfirmed](end.Err)
	if end.Err == nil || isUnconfirmed {
		result.Changes = planned.Changes
	}
	var done []reconcile.Unit
	for _, u := range planned.Units {
		outcome := outcomeOf(p, planned.Wanted, u, end.IsWritten && u.Err == nil)
		if u.Err == nil && (end.Err == nil || isUnconfirmed) {
			outcome = withChanges(p, planned.Wanted, u, outcome)
			done = append(done, u)
		}
		outcome.Err = cmp.Or(u.Err, end.Err)
		result.Units = append(result.Units, outcome)
	}
	if end.Err == nil {
		result.Notes = runNotes(p, planned, done, end)
		result.Limits, result.NewLimits = limitsOf(p, planned, done)
	}
	if installed := installing(done); end.Err == nil && end.IsReal {
		result.Approvals, result.NewApprovals = approvals(p, installed)
		result.Notes = slices.Concat(result.Notes, missingNode(p, installed), budgetNotes(p, installed))
	}
	result.Notes = slices.Concat(planned.Wanted.Hints, result.Notes)
	return result.inOpenCodesFolder(p)
}

func installing(units []reconcile.Unit) []reconcile.Unit {
	return slices.DeleteFunc(slices.Clone(units), func(u reconcile.Unit) bool { return u.Goal != lines.Install })
}

// outcomeOf tells what is known of a unit whether or not it was carried out.
func outcomeOf(p *project.Project, wanted lines.Wanted, u reconcile.Unit, isWritten bool) Outcome {
	o := Outcome{Generator: u.Name, Instance: u.Instance, Findings: u.Findings, Notes: u.Notes, Many: u.HasMany()}
	o.IsDeclared, o.IsPartial = u.Record.Declared || u.Declared != nil, u.Leaves != nil
	if u.View == nil {
		return o
	}
	o.Was, o.Commit, o.Updates = u.Record.Pin(), u.Next.Pin(), u.Goal == lines.Install && u.WasPresent
	if u.Next.Package != nil {
		o.Updates = u.Record.Package != nil // an item that it shares with another does not make it old
	}
	if isWritten {
		o.Findings = u.View.Classify()
	}
	if !wanted.IsRecursive || wanted.IsSync {
		o.Pieces = append(slices.DeleteFunc(u.View.Pieces(), func(piece plan.Piece) bool { return piece.Retired }), u.Sources...)
		if u.Goal != lines.Remove {
			o.Coverage = u.Coverage
		}
	}
	for _, piece := range u.Sources {
		if !slices.ContainsFunc(o.Findings, func(f plan.Finding) bool { return f.Name == piece.Name && f.Host == piece.Host }) {
			o.Findings = append(o.Findings, plan.Finding{
				Name: piece.Name, Host: piece.Host, Status: plan.Installed, File: piece.Path(), Line: 1, Reason: "this is the source itself, which petgen never changes",
			})
		}
	}
	for i, f := range o.Findings {
		o.Findings[i].File = p.Shown(f.File)
		if !slices.Contains(o.Hosts, f.Host) {
			o.Hosts = append(o.Hosts, f.Host)
		}
	}
	return o
}

// withChanges adds what the run does to a unit.
func withChanges(p *project.Project, wanted lines.Wanted, u reconcile.Unit, o Outcome) Outcome {
	o.Changes = p.ShownChanges(u.View.Changes())
	var advice []string
	for i := 0; i < len(advisers) && !wanted.Check; i++ {
		advice = append(advice, advisers[i](p, u, o)...)
	}
	if u.Sort == lines.OwnFiles && u.Selection != nil {
		advice = slices.Concat(advice, u.TwinNotes, u.Selection.Notes(), returnedFiles(u)) // at every run, or "Everything matches" would mislead
	}
	o.Notes = slices.Concat(u.View.Notes(), advice, o.Notes)
	if !wanted.Update {
		return o
	}
	was, is := map[string]bool{}, map[string]bool{}
	for _, piece := range p.Records.Lock[u.Key()].Pieces {
		was[piece.Name] = true
	}
	for _, piece := range u.Pieces {
		is[piece.Name] = is[piece.Name] || !piece.Retired
	}
	var touched []string
	for _, c := range o.Changes {
		touched = append(touched, c.Entries...)
	}
	for _, name := range text.Union(touched) {
		switch {
		case !was[name]:
			o.Added = append(o.Added, name)
		case is[name]:
			o.Changed = append(o.Changed, name)
		default:
			o.Removed = append(o.Removed, name)
		}
	}
	return o
}

// inOpenCodesFolder makes that folder the root of a global result that is about nothing else.
func (r Result) inOpenCodesFolder(p *project.Project) Result {
	if !p.Global {
		return r
	}
	var paths []*string
	for i := range r.Changes {
		paths = append(paths, &r.Changes[i].Path)
	}
	for _, unit := range r.Units {
		for i := range unit.Changes {
			paths = append(paths, &unit.Changes[i].Path)
		}
		for i := range unit.Findings {
			paths = append(paths, &unit.Findings[i].File)
		}
	}
	r.Root = p.Shorten(paths)
	return r
}
