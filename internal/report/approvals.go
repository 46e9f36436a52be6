package report

import (
	"slices"

	"petgen/internal/doctor"
	"petgen/internal/project"
	"petgen/internal/reconcile"
	"petgen/internal/text"
	"petgen/plan"
	"petgen/plan/host"
)

// Approval is a step that a host wants from its user before it loads what was installed. petgen never takes it for them.
type Approval struct{ Host, How string }

// step is one approval of one host, and the servers that want it.
type step struct {
	host     string
	approval host.Approval
	keys     []string
}

// steps has each step once.
type steps []step

func (s *steps) add(piece plan.Piece, approval host.Approval) {
	i := slices.IndexFunc(*s, func(known step) bool { return known.host == piece.Host && known.approval.IsSameStep(approval) })
	if i < 0 {
		i, *s = len(*s), append(*s, step{host: piece.Host, approval: approval})
	}
	(*s)[i].keys = append((*s)[i].keys, piece.Key)
}

func (s steps) approvals() []Approval {
	var approvals []Approval
	for _, each := range s {
		approvals = append(approvals, Approval{each.host, each.approval.ForEach(text.Distinct(each.keys))})
	}
	return approvals
}

// approvals returns those that the hosts still want for the units' items, and those of them that are news.
// One is news for an item that its host did not have and, if the host may ask again after a change, for one that changes.
func approvals(p *project.Project, units []reconcile.Unit) (all, news []Approval) {
	var open, fresh steps
	answers := map[[3]string][]host.Approval{}
	for _, u := range units {
		before := statusesBefore(u)
		for piece := range u.View.All() {
			kind := doctor.KindOf(piece)
			if kind == "" || piece.Retired {
				continue
			}
			question := [3]string{piece.Host, kind, piece.Key}
			if _, isAsked := answers[question]; !isAsked {
				answers[question] = p.Start(host.Known(piece.Host)).Approvals(kind, piece.Key, !p.Global)
			}
			status := before[entryOn{piece.Name, piece.Host}]
			for _, wanted := range answers[question] {
				open.add(piece, wanted)
				if status == plan.NotInstalled || status != plan.Installed && wanted.Unknown {
					fresh.add(piece, wanted)
				}
			}
		}
	}
	return open.approvals(), fresh.approvals()
}

// entryOn is an entry on one host.
type entryOn struct{ name, host string }

// statusesBefore returns how the run found each entry. One that it had to write on a host where it was not recorded counts as absent,
// though another unit's hooks may have brought a part of it.
func statusesBefore(u reconcile.Unit) map[entryOn]plan.Status {
	isRecorded := map[entryOn]bool{}
	for piece := range u.View.All() {
		if !piece.Common && piece.Recorded() != nil {
			isRecorded[entryOn{piece.Name, piece.Host}] = true
		}
	}
	statuses := map[entryOn]plan.Status{}
	for _, f := range u.Findings {
		switch entry := (entryOn{f.Name, f.Host}); {
		case f.Lookalike:
		case f.Status != plan.Installed && !isRecorded[entry]:
			statuses[entry] = plan.NotInstalled
		default:
			statuses[entry] = f.Status
		}
	}
	return statuses
}
