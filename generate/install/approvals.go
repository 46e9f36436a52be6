package install

import (
	"fmt"
	"slices"
	"strings"

	"petgen/plan"
	"petgen/plan/host"
	"petgen/plan/opencode"
)

// This file tells what stands between an install and its host: a step to approve, or a file that another now hides.

// Approval is a step that a host wants from its user before it loads what was installed. petgen never takes it for them.
type Approval struct{ Host, How string }

// pending is one step of one host, and the servers that want it.
type pending struct {
	host string
	step host.Approval
	keys []string
}

// approvals returns those that the hosts still want for the tasks' servers and hooks, each step once.
func (r *run) approvals(tasks []*task) []Approval {
	var all []pending
	for _, t := range tasks {
		for _, p := range t.unit.Pieces() {
			for _, step := range r.stepsFor(t, p) {
				i := slices.IndexFunc(all, func(known pending) bool { return known.host == p.Host && known.step.IsSameStep(step) })
				if i < 0 {
					i = len(all)
					all = append(all, pending{host: p.Host, step: step})
				}
				if !slices.Contains(all[i].keys, p.Key) {
					all[i].keys = append(all[i].keys, p.Key)
				}
			}
		}
	}
	var approvals []Approval
	for _, each := range all {
		approvals = append(approvals, Approval{each.host, each.step.ForEach(each.keys)})
	}
	return approvals
}

func (r *run) stepsFor(t *task, p plan.Piece) []host.Approval {
	kind := map[string]string{host.AmongServers: "mcp", host.AmongHooks: "hook"}[p.Site.Among]
	i := slices.IndexFunc(t.hosts, func(h chosen) bool { return h.Name == p.Host })
	if kind == "" || i < 0 {
		return nil
	}
	return r.start(t.hosts[i].Host).Approvals(kind, p.Key, !r.Global)
}

// start returns a host as if it were started, which reads its settings once for the run.
func (r *run) start(h *host.Host) host.Start {
	if _, known := r.starts[h]; !known {
		r.starts[h] = r.machine.Start(h, r.env, r.startDir())
	}
	return r.starts[h]
}

// startDir is where a host is taken to be started: in the project or, for a global run, in the working directory.
func (r *run) startDir() string {
	if r.Global {
		return r.machine.Cwd
	}
	return r.scope.Root
}

// hiddenFiles names the files that some host stops reading because the run makes another.
func (r *run) hiddenFiles(changes []plan.Change) []string {
	var notes []string
	for _, c := range changes {
		if c.Before.Exists || slices.Equal(c.Hosts, []string{host.OpenCode}) && strings.HasPrefix(c.Path, opencode.Dir+"/") {
			continue
		}
		for _, h := range host.All() {
			for _, hidden := range h.HiddenBy(r.env, c.Path) {
				if r.machine.Exists(resolve(r.scope.Root, hidden)) && r.isInUse(h) {
					notes = append(notes, fmt.Sprintf("with %s there, %s no longer reads your %s; move what you need from it", c.Path, h.Title, hidden))
				}
			}
		}
	}
	return notes
}

func (r *run) isInUse(h *host.Host) bool {
	return slices.Contains(detectIn(r.machine, r.scope, false), h) || slices.Contains(detectIn(r.machine, r.scope, true), h)
}
