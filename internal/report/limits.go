package report

import (
	"slices"

	"petgen/internal/lines"
	"petgen/internal/lockfile"
	"petgen/internal/place"
	"petgen/internal/project"
	"petgen/internal/reconcile"
	"petgen/internal/text"
)

// Limits returns a note for each remark on a host, and then for each limit of items, the weightiest first.
func Limits(all []place.Coverage) []string {
	var remarks []string
	for _, c := range all {
		remarks = append(remarks, c.Remarks...)
	}
	return append(text.Distinct(remarks), linesOf(all, place.Limited)...)
}

// limitsOf returns the notes on all limits of some units, and on those that are news. A status is asked for all of them.
func limitsOf(p *project.Project, planned reconcile.Plan, units []reconcile.Unit) (all, news []string) {
	var coverage, untold []place.Coverage
	for _, u := range units {
		if u.Goal == lines.Remove {
			continue
		}
		coverage = append(coverage, u.Coverage...)
		memory, isRemembered := p.Records.Memory[u.Key()]
		isFirstRun := u.Record.Generator == "" && len(planned.Changes) > 0
		switch {
		case u.Goal == lines.Inspect:
			untold = append(untold, u.Coverage...)
		case isFirstRun || isRemembered && planned.Wanted.IsSync || u.View.HasChanges(): // any other run would tell the same again and again
			untold = append(untold, withoutTold(u.Coverage, memory.Told)...)
		}
	}
	return Limits(coverage), Limits(untold)
}

func withoutTold(all []place.Coverage, told map[string][]string) []place.Coverage {
	all = slices.Clone(all)
	for i, c := range all {
		isTold := func(limit string) bool { return slices.Contains(told[c.Host], lockfile.LimitKey(c.Entry, limit)) }
		all[i].Limits, all[i].Remarks = slices.DeleteFunc(slices.Clone(c.Limits), isTold), slices.DeleteFunc(slices.Clone(c.Remarks), isTold)
	}
	return all
}
