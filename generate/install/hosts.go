package install

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"petgen/generate"
	"petgen/internal/machine"
	"petgen/internal/reconcile"
	"petgen/plan/host"
	"petgen/plan/opencode"
)

// Detected stands, among a unit's Hosts, for those that have files in the project or, with none there, in the home.
const Detected = "detected"

// need says what happens when a host cannot take a unit.
type need int

const (
	required need = iota // it was named, so the run stops
	// expected is for a host of a whole team's file. It is skipped if it has no place for the unit, but must express what it takes.
	expected
	optional // it was only detected, and is skipped
)

// chosen is a host of a unit.
type chosen struct {
	*host.Host
	need need
}

// choose returns the hosts that some names stand for, sorted by name. detected is asked only if it is needed.
func choose(names []string, how need, detected func() []*host.Host) ([]chosen, error) {
	var hosts []chosen
	for _, name := range names {
		if name == Detected {
			continue
		}
		h, err := host.Named(name)
		if err != nil {
			return nil, usageError("%s", err)
		}
		hosts = append(hosts, chosen{h, how})
	}
	if slices.Contains(names, Detected) {
		for _, h := range detected() {
			hosts = append(hosts, chosen{h, optional})
		}
		if len(hosts) == 0 {
			return nil, usageError("found no coding agent here; name one with --host: %s", strings.Join(host.Names(), ", "))
		}
	}
	return sorted(hosts), nil
}

// sorted keeps the first mention of each host.
func sorted(hosts []chosen) []chosen {
	slices.SortStableFunc(hosts, func(a, b chosen) int { return strings.Compare(a.Name, b.Name) })
	return slices.CompactFunc(hosts, func(a, b chosen) bool { return a.Host == b.Host })
}

func namesOf(hosts []chosen) []string {
	var names []string
	for _, h := range hosts {
		names = append(names, h.Name)
	}
	return names
}

// detect returns the hosts for which isSign holds of one of their paths: in the project or, with none there, in the home.
func detect(m machine.Machine, scope opencode.Scope, isSign func(path string) bool) []*host.Host {
	found := detectIn(m, scope, scope.Global, isSign)
	if len(found) == 0 && !scope.Global {
		return detectIn(m, scope, true, isSign)
	}
	return found
}

func detectIn(m machine.Machine, scope opencode.Scope, global bool, isSign func(path string) bool) []*host.Host {
	e := m.HostEnv(scope)
	e.Global = global
	return host.InUse(e, func(path string) bool { return isSign(resolve(scope.Root, path)) })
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
	scope, err := in.scopeOf(request{action: looking, Options: options})
	if err != nil {
		return nil, err
	}
	picked, err := in.newWorkspace(scope, false).choose(names, required)
	var hosts []*host.Host
	for _, h := range picked {
		hosts = append(hosts, h.Host)
	}
	return hosts, err
}

// ErrUnsuited is in the error for a named host that would get nothing of a generator, or cannot express one of its values.
var ErrUnsuited = errors.New("the agent does not suit the generator")

type unsuited struct{ error }

func (u unsuited) Unwrap() []error { return []error{u.error, ErrUnsuited} }

// withHosts gives a spec the hosts that were asked for, and those that its unit has.
func (r *run) withHosts(s spec, o order) (spec, error) {
	asked, err := r.choose(o.hosts, o.need)
	if err != nil {
		return s, err
	}
	for _, h := range asked {
		if h.need == required && !s.policy.KeepsRecorded && !s.generator.IsFor(h.Host) {
			return s, notFor(s.generator, h.Host)
		}
	}
	s.hosts = asked
	if r.action != syncing && (o.hosts == nil || s.policy.addsHosts) {
		own, err := r.ownHosts(s, o)
		if err != nil {
			return s, err
		}
		s.hosts = sorted(slices.Concat(asked, own))
	}
	switch {
	case s.hosts != nil || s.policy.fallbackHosts == nil:
	case s.policy.mayGuessHost && slices.Contains(s.policy.fallbackHosts, Detected) && len(r.detected()) == 0:
		s.hosts = []chosen{r.firstHostOf(s.generator)} // it is not installed, and that is the answer on any host
	default:
		s.hosts, err = r.choose(s.policy.fallbackHosts, required)
		s.byDefault = true
	}
	if o.hosts != nil && s.policy.Goal != reconcile.Install || s.policy.Recording == reconcile.Unlisted {
		s.covers = namesOf(s.hosts)
	}
	return s, err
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

// ownHosts returns those that a unit is recorded for, declared for, or found on.
func (r *run) ownHosts(s spec, o order) ([]chosen, error) {
	var own []chosen
	for _, name := range s.record.Hosts {
		h, err := r.hostInLock(name)
		if err != nil {
			return nil, err
		}
		own = append(own, chosen{h, required})
	}
	if s.declaration != nil {
		names, how := r.team.hostsOf(s.declaration.hosts)
		declared, _ := r.choose(names, how) // the file's hosts are valid
		own = append(own, slices.DeleteFunc(declared, func(h chosen) bool { return !s.generator.IsFor(h.Host) })...)
	}
	if r.inOpenCode(o, s.instance).Present() {
		own = append(own, r.openCode())
	}
	if own != nil {
		others, _ := r.choose(s.policy.alsoOn, optional) // there need be none
		own = append(own, others...)
	}
	return own, nil
}

func (w *workspace) openCode() chosen {
	h, _ := host.Named(host.OpenCode) // it is built in
	w.include(h)
	return chosen{h, required}
}

// firstHostOf returns OpenCode or, if a generator has nothing for that, the first host that it has something for.
func (w *workspace) firstHostOf(g *generate.Generator) chosen {
	candidates := append([]*host.Host{w.openCode().Host}, host.All()...)
	return chosen{candidates[max(0, slices.IndexFunc(candidates, g.IsFor))], required}
}
