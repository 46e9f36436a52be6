package install

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"petgen/internal/machine"
	"petgen/plan"
	"petgen/plan/host"
	"petgen/plan/opencode"
)

// Detected stands, among a unit's Hosts, for those that have files in the project or, with none there, in the home.
const Detected = "detected"

// chosen is a host of a run. One that was only detected is skipped where one that was named would stop the run.
type chosen struct {
	*host.Host
	named bool
}

// choose returns the hosts that some names stand for, sorted by name.
func choose(m machine.Machine, scope opencode.Scope, names []string) ([]chosen, error) {
	var hosts []chosen
	for _, name := range names {
		if name == Detected {
			continue
		}
		h, err := host.Named(name)
		if err != nil {
			return nil, usageError("%s", err)
		}
		hosts = append(hosts, chosen{h, true})
	}
	if slices.Contains(names, Detected) {
		for _, h := range detect(m, scope) {
			hosts = append(hosts, chosen{h, false})
		}
		if len(hosts) == 0 {
			return nil, usageError("found no coding agent here; name one with --host: %s", strings.Join(host.Names(), ", "))
		}
	}
	return sorted(hosts), nil
}

// choose is the function of that name for the run's scope, in which it detects only once.
func (r *run) choose(names []string) ([]chosen, error) {
	key := strings.Join(names, ",")
	if hosts, known := r.choices[key]; known || names == nil {
		return slices.Clone(hosts), nil
	}
	hosts, err := choose(r.machine, r.scope, names)
	if err == nil {
		r.choices[key] = slices.Clone(hosts)
	}
	return hosts, err
}

// sorted keeps the first mention of each host.
func sorted(hosts []chosen) []chosen {
	slices.SortStableFunc(hosts, func(a, b chosen) int { return strings.Compare(a.Name, b.Name) })
	return slices.CompactFunc(hosts, func(a, b chosen) bool { return a.Host == b.Host })
}

func detect(m machine.Machine, scope opencode.Scope) []*host.Host {
	found := detectIn(m, scope, scope.Global)
	if len(found) == 0 && !scope.Global {
		return detectIn(m, scope, true)
	}
	return found
}

func detectIn(m machine.Machine, scope opencode.Scope, global bool) []*host.Host {
	e := m.HostEnv(scope)
	e.Global = global
	return slices.DeleteFunc(host.All(), func(h *host.Host) bool {
		return !h.Detected(e, func(path string) bool { return m.Exists(resolve(scope.Root, path)) })
	})
}

// resolve returns where a plan's path is on disk.
func resolve(root, path string) string {
	path = filepath.FromSlash(path)
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(root, path)
}

// Hosts returns the hosts that some names stand for, in the scope of the options. See Detected.
func (in *Installer) Hosts(options Options, names ...string) ([]*host.Host, error) {
	scope, err := in.accept(&request{action: looking, Options: options})
	if err != nil {
		return nil, err
	}
	picked, err := choose(in.machine, scope, names)
	var hosts []*host.Host
	for _, h := range picked {
		hosts = append(hosts, h.Host)
	}
	return hosts, err
}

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

// ErrUnsuited is in the error for a named host that would get nothing of a generator, or cannot express one of its values.
var ErrUnsuited = errors.New("the host does not suit the generator")

type unsuited struct{ error }

func (u unsuited) Unwrap() []error { return []error{u.error, ErrUnsuited} }
