package install

import (
	"maps"
	"slices"

	"petgen/internal/reconcile"
	"petgen/plan"
)

// This file tells what became of each unit of a run.

// conclude completes a step's outcome.
func (r *run) conclude(s step) {
	outcome := s.outcome
	outcome.Many = s.policy.isMany
	if s.Unit.Package != nil {
		outcome.Updates = s.record.Package != nil // an item that it shares with another does not make it old
	}
	outcome.Was = commitOf(s.record)
	outcome.Commit = commitOf(s.Unit)
	if !r.Recursive || r.action == syncing {
		outcome.Pieces = append(slices.DeleteFunc(s.View.Pieces(), func(p plan.Piece) bool { return p.Retired }), s.Sources...)
		if s.Goal != reconcile.Remove {
			outcome.Coverage = s.coverage
		}
	}
	for _, p := range s.Sources {
		if !slices.ContainsFunc(outcome.Findings, func(f plan.Finding) bool { return f.Name == p.Name && f.Host == p.Host }) {
			outcome.Findings = append(outcome.Findings, plan.Finding{
				Name: p.Name, Host: p.Host, Status: plan.Installed, File: p.Path(), Line: 1, Reason: "this is the source itself, which petgen never changes",
			})
		}
	}
	for i, f := range outcome.Findings {
		outcome.Findings[i].File = r.shown(f.File)
		if !slices.Contains(outcome.Hosts, f.Host) {
			outcome.Hosts = append(outcome.Hosts, f.Host)
		}
	}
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
