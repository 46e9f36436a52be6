package report

import (
	"maps"
	"slices"

	"petgen/internal/doctor"
	"petgen/internal/project"
	"petgen/internal/reconcile"
	"petgen/plan"
	"petgen/plan/host"
)

// budgetNotes tells of each host that a run gave more skills, if it now has more than it describes to the model. It reads the disk.
func budgetNotes(p *project.Project, units []reconcile.Unit) []string {
	gained := map[string]bool{}
	for _, u := range units {
		before := statusesBefore(u)
		for piece := range u.View.All() {
			if doctor.IsListed(piece) && !piece.Retired && before[entryOn{piece.Name, piece.Host}] == plan.NotInstalled {
				gained[piece.Host] = true
			}
		}
	}
	if len(gained) == 0 {
		return nil
	}
	var notes []string
	packages := packagesOf(p, units)
	for _, name := range slices.Sorted(maps.Keys(gained)) {
		start := p.Machine.Start(host.Known(name), p.Env, p.StartDir()) // the project's own Start remembers files as they were
		for _, check := range doctor.CheckSkillBudget(p.Machine, start, packages) {
			notes = append(notes, check.Message)
		}
	}
	return notes
}

// packagesOf returns the package that each file of a skill is from, by its absolute path.
func packagesOf(p *project.Project, units []reconcile.Unit) map[string]string {
	packages := map[string]string{}
	add := func(name string, pieces []plan.Piece) {
		for _, piece := range pieces {
			if doctor.IsListed(piece) {
				packages[p.Abs(piece.Path())] = name
			}
		}
	}
	for _, key := range p.Ledger.Keys() {
		if p.Ledger.Unit(key).Package != nil {
			pieces, _ := p.Ledger.Pieces(key) // the run would have stopped at a wrong place
			add(key, pieces)
		}
	}
	for _, u := range units {
		if u.Next.Package != nil {
			add(u.Key(), u.Pieces)
		}
	}
	return packages
}
