package install

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"petgen/generate"
	"petgen/internal/gitsource"
	"petgen/internal/lockfile"
	"petgen/internal/text"
	"petgen/plan"
	"petgen/plan/host"
)

// This file works out which instances, on which hosts, a request is about.

// tasks returns one for each instance that the request is about.
func (r *run) tasks(ctx context.Context) ([]*task, error) {
	units, err := r.allUnits()
	if err != nil {
		return nil, err
	}
	var tasks []*task
	for _, unit := range units {
		own, err := r.tasksOf(ctx, unit)
		if err != nil && unit.declared != nil {
			return nil, placed(*unit.declared, err)
		}
		if err != nil {
			return nil, err
		}
		tasks = append(tasks, own...)
	}
	if r.syncs {
		tasks = append(tasks, r.undeclaredTasks(tasks)...)
	}
	return tasks, nil
}

// allUnits returns the request's units or, for a status without any, all that may be installed.
func (r *run) allUnits() ([]Unit, error) {
	if r.action != looking || len(r.units) > 0 {
		return r.units, nil
	}
	var units []Unit
	for _, name := range generate.Builtins() {
		g, err := generate.Builtin(name)
		if err != nil {
			return nil, err
		}
		units = append(units, Unit{Generator: g, Flags: plan.Values{}, onlyIfThere: true})
	}
	for _, key := range slices.Sorted(maps.Keys(r.lock)) {
		if stored := r.lock[key]; stored.Source != builtinSource {
			units = append(units, Unit{Name: stored.Generator, Flags: plan.Values{"name": {stored.Instance}}})
		}
	}
	return units, nil
}

func (r *run) tasksOf(ctx context.Context, unit Unit) ([]*task, error) {
	switch {
	case unit.Server != nil:
		t, err := r.serverTask(unit)
		return []*task{t}, err
	case unit.Generator == nil:
		return r.lockedTasks(ctx, unit)
	}
	onlyIfThere := r.Recursive && unit.declared == nil || unit.onlyIfThere
	names, err := r.instances(unit, onlyIfThere)
	if err != nil {
		return nil, err
	}
	var tasks []*task
	for _, name := range names {
		t := r.newTask(unit, unit.Generator.Name, name)
		if identity := unit.Generator.Identity(); identity != nil {
			t.flags[identity.Name] = []string{name}
		}
		if view := r.inOpenCode(unit.Generator, name); onlyIfThere && t.record.Generator == "" && !view.Present() && view.Err() == nil {
			continue
		}
		if err := r.chooseHosts(t, unit); err != nil {
			return nil, err
		}
		tasks = append(tasks, t)
	}
	return tasks, nil
}

func (r *run) newTask(unit Unit, generator, instance string) *task {
	t := &task{generator: unit.Generator, flags: plan.Values{}, record: r.lock[lockfile.Key(generator, instance)], declared: unit.declared != nil}
	maps.Copy(t.flags, unit.Flags)
	t.Generator, t.Instance = generator, instance
	t.unit = r.snapshot.Unit(generator, instance, nil)
	t.inherits, t.line, t.server = unit.inherits, unit.declared, unit.Server
	t.locks = unit.startsLock()
	t.allHosts = unit.Hosts == nil || r.action == installing
	return t
}

// startsLock is false for all that the first release could be asked.
func (unit Unit) startsLock() bool {
	g := unit.Generator
	return unit.declared != nil || g != nil && (unit.Hosts != nil || g.Format() > 1 && !g.IsBuiltin() || g.Source.Repository != "")
}

// inOpenCode is the view in which a generator is found without a lock. Only a built-in one, or one of format 1, can be.
func (r *run) inOpenCode(g *generate.Generator, instance string) *plan.Unit {
	var pieces []plan.Piece
	if g.IsBuiltin() || g.Format() == 1 {
		pieces, _ = g.For(r.target([]chosen{r.openCode()})).Pieces(instance)
	}
	return r.snapshot.Unit(g.Name, instance, pieces)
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

// lockedTasks returns the tasks of a unit that is given by its name, or by the path of a source that is gone.
func (r *run) lockedTasks(ctx context.Context, unit Unit) ([]*task, error) {
	var tasks []*task
	source := r.sourceNamed(unit.Name, r.machine.Cwd)
	for _, key := range slices.Sorted(maps.Keys(r.lock)) {
		stored := r.lock[key]
		named := stored.Generator == unit.Name || source != builtinSource && stored.Source == source
		if !named || unit.Skills != nil && !slices.Contains(unit.Skills, stored.Generator) || unit.Flags["name"] != nil && stored.Instance != unit.Flags.One("name") {
			continue
		}
		own, err := r.lockedTask(ctx, unit, stored)
		if err != nil {
			return nil, err
		}
		tasks = append(tasks, own...)
	}
	switch {
	case len(tasks) > 1 && tasks[0].Instance != "" && r.action == removing && !r.Recursive:
		return nil, usageError("%s is installed under several names; --name picks one, and `petgen status %[1]s` lists them", tasks[0].Generator)
	case len(tasks) == 0 && !r.Recursive && gitsource.Is(unit.Name):
		return nil, fmt.Errorf("nothing from %s is installed here", source)
	case len(tasks) == 0 && !r.Recursive:
		_, err := r.Load(ctx, r.Options, unit.Name)
		return nil, cmp.Or(err, fmt.Errorf("%s is not installed here", unit.Name))
	}
	return tasks, nil
}

func (r *run) lockedTask(ctx context.Context, unit Unit, stored lockfile.Unit) ([]*task, error) {
	g, err := r.loadLocked(ctx, stored)
	if err == nil {
		unit.Generator, unit.Flags = g, plan.Values{}
		if identity := g.Identity(); identity != nil {
			unit.Flags[identity.Name] = []string{stored.Instance}
		}
		return r.tasksOf(ctx, unit)
	}
	if r.action == installing {
		return nil, fmt.Errorf("%s cannot be generated by its name alone: %w", stored.Generator, err)
	}
	t := r.newTask(unit, stored.Generator, stored.Instance)
	t.fromLock = true
	t.hosts, err = r.choose(unit.Hosts)
	return []*task{t}, err
}

// loadLocked returns a unit's generator, if its source is at hand and still gives that unit. Only an install may fetch it.
func (r *run) loadLocked(ctx context.Context, stored lockfile.Unit) (*generate.Generator, error) {
	inProject := isPath(stored.Source) && filepath.IsLocal(stored.Source) && !r.Global
	if !inProject && !gitsource.Is(stored.Source) {
		return nil, fmt.Errorf("its source, %s, is not in the project; give its path", stored.Source)
	}
	ownPin := lockfile.Lock{lockfile.Key(stored.Generator, stored.Instance): stored}
	all, err := loader{r.Installer, r.Options, r.scope.Root, ownPin, r.action != installing}.load(ctx, stored.Source, nil)
	if err != nil {
		return nil, err
	}
	for _, g := range all {
		if g.Name == stored.Generator && (g.Identity() == nil) == (stored.Instance == "") {
			return g, nil
		}
	}
	return nil, fmt.Errorf("%s no longer holds it", stored.Source)
}

// instances returns the names that a unit stands for. A generator without an identity has one, which is "".
func (r *run) instances(unit Unit, onlyIfThere bool) ([]string, error) {
	identity := unit.Generator.Identity()
	switch {
	case identity == nil:
		return []string{""}, nil
	case unit.Flags[identity.Name] != nil:
		return unit.Flags[identity.Name], nil
	case onlyIfThere || r.action == looking:
		names, err := r.installedInstances(unit.Generator)
		if len(names) == 0 {
			names = identity.Default
		}
		if len(names) > 0 && r.inOpenCode(unit.Generator, names[0]).Err() != nil {
			err = nil // the findings will tell of it
		}
		return names, err
	case identity.Default == nil:
		return nil, identity.Missing()
	}
	return identity.Default, nil
}

func (r *run) installedInstances(g *generate.Generator) ([]string, error) {
	identity := g.Identity()
	all := r.inOpenCode(g, plan.Instance)
	err := all.Err()
	names := all.Candidates(identity.Name, func(dir string) []string {
		names, listErr := r.guard.List(r.shown(dir))
		if listErr != nil && err == nil {
			err = text.InFile(dir, listErr)
		}
		return names
	})
	names = slices.DeleteFunc(names, func(name string) bool { return identity.Check(name) != nil || !r.inOpenCode(g, name).Present() })
	for _, stored := range r.lock {
		if stored.Generator == g.Name && identity.Check(stored.Instance) == nil {
			names = append(names, stored.Instance)
		}
	}
	slices.Sort(names)
	return slices.Compact(names), err
}
