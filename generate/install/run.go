package install

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"petgen/fsguard"
	"petgen/generate"
	"petgen/plan"
	"petgen/plan/host"
	"petgen/plan/opencode"
)

// run is a request at work in one scope.
type run struct {
	*Installer
	request
	scope   opencode.Scope
	env     host.Env
	store   store
	outside generate.Outside

	guard    *fsguard.Guard
	snapshot *plan.Snapshot
	roots    []fsguard.Root
	starts   map[*host.Host]host.Start
}

// newRun returns a run that may write in the folders of some hosts.
func (in *Installer) newRun(req request, scope opencode.Scope, hosts []chosen) *run {
	r := &run{Installer: in, request: req, scope: scope, env: in.machine.HostEnv(scope), store: store{dir: scope.Root}}
	if scope.Global && slices.ContainsFunc(hosts, func(h chosen) bool { return h.Name != host.OpenCode }) {
		r.store = in.stateStore()
		for _, h := range hosts {
			r.roots = append(r.roots, rootsOf(r.env, h.Host)...)
		}
	}
	return r
}

// open calls work with a guard and a fresh snapshot, and again if another writer overtakes it.
func (r *run) open(ctx context.Context, work func() error) error {
	return r.guarded(ctx, r.request, r.store, func(guard *fsguard.Guard) error {
		guard.Include(r.roots...)
		r.guard = guard
		r.snapshot = plan.NewSnapshot(r.read)
		r.starts = map[*host.Host]host.Start{}
		return work()
	})
}

func (r *run) read(path string) plan.File {
	file, err := r.guard.Read(r.shown(path))
	if err != nil {
		return plan.File{Err: err}
	}
	return plan.File{Exists: file.Exists, Text: file.Text, Link: file.Link, Real: file.Real, Fixed: file.Fixed}
}

// shown returns a plan's path as the guard and the result have it. In a run that spans folders, all are absolute.
func (r *run) shown(path string) string {
	if !r.store.spans {
		return path
	}
	return filepath.ToSlash(resolve(r.scope.Root, path))
}

func (r *run) shownChanges(changes []plan.Change) []plan.Change {
	for i := range changes {
		changes[i].Path = r.shown(changes[i].Path)
	}
	return changes
}

// root is the folder that the result is said to be about.
func (r *run) root() string {
	if r.store.spans {
		return cmp.Or(r.machine.Home(), r.store.dir)
	}
	return r.scope.Root
}

func (in *Installer) run(ctx context.Context, req request, scope opencode.Scope, outside generate.Outside) (Result, error) {
	hosts := make([][]chosen, len(req.units))
	for i, unit := range req.units {
		var err error
		hosts[i], err = choose(in.machine, scope, unit.hostNames())
		if err != nil {
			return Result{Root: scope.Root}, err
		}
	}
	r := in.newRun(req, scope, slices.Concat(hosts...))
	r.outside = outside
	result := Result{Root: r.root()}
	err := r.open(ctx, func() (err error) {
		result, err = r.do(ctx, hosts)
		return err
	})
	return result, err
}

func (unit Unit) hostNames() []string {
	switch {
	case unit.Hosts != nil:
		return unit.Hosts
	case unit.Server != nil:
		return []string{Detected}
	}
	return []string{host.OpenCode}
}

// do prepares every unit before any edits the snapshot, so that each is judged against what is on disk.
func (r *run) do(ctx context.Context, hosts [][]chosen) (Result, error) {
	result := Result{Root: r.root()}
	tasks, err := r.tasks(hosts)
	if err != nil {
		return result, r.explain(err)
	}
	var refusal error
	var ready []*task
	for _, t := range tasks {
		t.Err = r.explain(r.prepare(ctx, t))
		refusal = cmp.Or(refusal, t.Err)
		if t.Err == nil {
			ready = append(ready, t)
		}
	}
	// One refusal stops the run. Only an instance that was found, and not asked for, is left out instead.
	stopped := refusal != nil && r.action != looking && !r.Recursive
	failure := refusal
	if !stopped {
		failure = r.carryOut(ctx, ready, &result)
	}
	for _, t := range tasks {
		t.Err = cmp.Or(t.Err, failure)
		for i := range t.Findings {
			t.Findings[i].File = r.shown(t.Findings[i].File)
		}
		result.Units = append(result.Units, t.Outcome)
	}
	return result, cmp.Or(failure, refusal)
}

// carryOut edits the snapshot, and writes the changes or, in a dry run, checks that it could.
func (r *run) carryOut(ctx context.Context, tasks []*task, result *Result) error {
	if err := r.edit(tasks); err != nil {
		return r.explain(err)
	}
	changes := r.shownChanges(r.snapshot.Changes())
	work := fsguard.Work{Command: r.describe(tasks), Changes: toWrite(changes), Keep: r.snapshot.TookUserText()}
	var receipt fsguard.Receipt
	var err error
	if r.writes() {
		receipt, err = r.guard.Do(ctx, work)
	} else {
		err = r.guard.Check(work.Changes)
	}
	if err != nil {
		return err
	}
	result.Changes = changes
	if r.writes() {
		result.record(receipt, r.store)
	}
	result.Notes = append(result.Notes, r.hiddenFiles(changes)...)
	for _, t := range tasks {
		t.Changes = r.shownChanges(t.unit.Changes())
		if result.Written {
			t.Findings = t.unit.Classify()
		}
		t.Notes = slices.Concat(t.unit.Notes(), r.advise(ctx, t), t.Notes)
		if r.action == installing && r.writes() && t.generator == nil {
			for _, h := range t.hosts {
				r.approve(result, h.Host, serverKind, t.Instance)
			}
		}
	}
	return nil
}

func (r *run) edit(tasks []*task) error {
	units := make([]*plan.Unit, len(tasks))
	for i, t := range tasks {
		units[i] = t.unit
	}
	switch r.action {
	case installing:
		return r.snapshot.Install(units...)
	case removing:
		for _, unit := range units {
			if err := unit.Remove(r.Force); err != nil {
				return err
			}
		}
	}
	return nil
}

// describe names the run for the list of backups.
func (r *run) describe(tasks []*task) string {
	if len(tasks) == 0 {
		return string(r.action)
	}
	command := string(r.action) + " " + tasks[0].Generator
	switch {
	case tasks[0].generator == nil && r.action == installing:
		command = "mcp add " + tasks[0].Instance
	case tasks[0].generator == nil:
		command = "mcp remove " + tasks[0].Instance
	case tasks[0].Instance != "":
		command += " --name " + tasks[0].Instance
	}
	if len(tasks) > 1 {
		command += fmt.Sprintf(", and %d more", len(tasks)-1)
	}
	return command
}
