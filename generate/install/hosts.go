package install

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"petgen/generate"
	"petgen/internal/machine"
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

// ErrUnsuited is in the error for a named host that would get nothing of a generator, or cannot express one of its values.
var ErrUnsuited = errors.New("the host does not suit the generator")

type unsuited struct{ error }

func (u unsuited) Unwrap() []error { return []error{u.error, ErrUnsuited} }

// chooseHosts gives a task the hosts that were asked for, and those that its unit has.
func (r *run) chooseHosts(t *task, unit Unit) error {
	g := t.generator
	asked, err := r.choose(unit.Hosts)
	if err != nil {
		return err
	}
	for _, h := range asked {
		if h.named && !g.IsFor(h.Host) && !unit.inherits {
			return notFor(g, h.Host)
		}
	}
	t.hosts = asked
	if unit.Hosts == nil || r.action == installing && unit.declared == nil {
		own, err := r.ownHosts(t)
		if err != nil {
			return err
		}
		t.hosts = sorted(slices.Concat(own, asked))
	}
	switch {
	case t.hosts != nil:
	case g.IsBuiltin() || g.Format() == 1:
		t.hosts = []chosen{r.openCode()}
		t.byDefault = true
	case r.action != installing && len(detect(r.machine, r.scope)) == 0:
		t.hosts = []chosen{r.firstHostOf(g)} // it is not installed, and that is the answer on any host
	default:
		t.hosts, err = r.choose([]string{Detected})
	}
	return err
}

func notFor(g *generate.Generator, h *host.Host) error {
	var others []string
	for _, other := range host.All() {
		if g.IsFor(other) {
			others = append(others, other.Title)
		}
	}
	if len(others) == 1 {
		return usageError("%s is for %s only, and has nothing for %s", g.Name, others[0], h.Title)
	}
	return usageError("%s has nothing for %s", g.Name, h.Title)
}

func (r *run) ownHosts(t *task) ([]chosen, error) {
	var own []chosen
	for _, name := range t.record.Hosts {
		h, err := r.hostInLock(name)
		if err != nil {
			return nil, err
		}
		own = append(own, chosen{h, true})
	}
	if t.generator != nil && r.inOpenCode(t.generator, t.Instance).Present() {
		own = append(own, r.openCode())
	}
	return own, nil
}

func (r *run) openCode() chosen {
	h, _ := host.Named(host.OpenCode) // it is built in
	r.include(h)
	return chosen{h, true}
}

// firstHostOf returns OpenCode or, if a generator has nothing for that, the first host that it has something for.
func (r *run) firstHostOf(g *generate.Generator) chosen {
	candidates := append([]*host.Host{r.openCode().Host}, host.All()...)
	return chosen{candidates[max(0, slices.IndexFunc(candidates, g.IsFor))], true}
}

func (r *run) target(hosts []chosen) generate.Target {
	target := generate.Target{Scope: r.scope, Env: r.env}
	for _, h := range hosts {
		r.include(h.Host)
		target.Hosts = append(target.Hosts, h.Host)
	}
	return target
}
