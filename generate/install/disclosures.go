package install

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"petgen/internal/reconcile"
	"petgen/plan"
	"petgen/plan/host"
)

// disclosures names what a list of changed files would not show, and what a cloned petgen.jsonc could otherwise do unseen.
func (r *run) disclosures(s step) []string {
	if s.Goal != reconcile.Install || len(s.outcome.Changes) == 0 {
		return nil
	}
	var notes []string
	if folder := s.source.Folder; folder != "" && s.declaredAt != nil && !r.Global {
		if physical := r.machine.Real(folder); !isAtOrBelow(physical, r.machine.Real(r.scope.Root)) {
			notes = append(notes, fmt.Sprintf("%s is read from %s, which is outside the project", s.source.Declared, physical))
		}
	}
	for _, p := range s.View.Pieces() {
		if !host.IsConfig(p.Site.File) || !slices.ContainsFunc(s.outcome.Changes, func(c plan.Change) bool { return c.Path == r.shown(p.Path()) }) {
			continue
		}
		for _, h := range host.All() {
			if h.Approves(p.Site) {
				what := strings.Trim(strings.Join(append(slices.Clone(p.In), p.Key), "."), ".")
				notes = append(notes, fmt.Sprintf("%s: %s sets %s, which gives an approval in %s that is otherwise yours to give",
					r.shown(p.Path()), s.View, cmp.Or(what, "the whole file"), h.Title))
			}
		}
	}
	return notes
}
