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

// approve notes the approvals that the hosts still want for a task's servers and hooks.
func (r *run) approve(result *Result, t *task) {
	kinds := map[string]string{host.AmongServers: "mcp", host.AmongHooks: "hook"}
	for _, p := range t.unit.Pieces() {
		i := slices.IndexFunc(t.hosts, func(h chosen) bool { return h.Name == p.Host })
		if kinds[p.Site.Among] == "" || i < 0 {
			continue
		}
		for _, pending := range r.start(t.hosts[i].Host).Approvals(kinds[p.Site.Among], p.Key, !r.Global) {
			if approval := (Approval{p.Host, pending.How}); !slices.Contains(result.Approvals, approval) {
				result.Approvals = append(result.Approvals, approval)
			}
		}
	}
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
