package install

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"petgen/fsguard"
	"petgen/generate"
	"petgen/internal/lockfile"
	"petgen/internal/teamfile"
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
	lock     lockfile.Lock
	lockFile plan.File
	team     *teamfile.File // nil unless there is one, and the run may have to edit it
	teamFile plan.File
	included map[*host.Host]bool
	choices  map[string][]chosen
	starts   map[*host.Host]host.Start
}

// newRun returns a run. A global one that spans has its backups and its lock in the state folder.
func (in *Installer) newRun(req request, scope opencode.Scope, spans bool) *run {
	r := &run{Installer: in, request: req, scope: scope, env: in.machine.HostEnv(scope), store: store{dir: scope.Root}}
	r.choices = map[string][]chosen{}
	if scope.Global && spans {
		r.store = in.stateStore()
	}
	return r
}

// open calls work with a guard and a fresh snapshot, and again if another writer overtakes it.
func (r *run) open(ctx context.Context, work func() error) error {
	return r.guarded(ctx, r.request, r.store, func(guard *fsguard.Guard) error {
		guard.Include(fsguard.Root{Path: filepath.ToSlash(r.store.dir), Stays: true})
		if dir := r.machine.ConfigDir(); dir != "" {
			guard.Include(fsguard.Root{Path: filepath.ToSlash(dir)})
		}
		r.included = map[*host.Host]bool{}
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
	return plan.File{Exists: file.Exists, Text: file.Text, Link: file.Link, Real: file.Real, Fixed: file.Fixed, Executable: file.Executable}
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
	if req.syncs {
		options := req.Options
		if !scope.Global {
			options.Dir = scope.Root
		}
		var err error
		req.units, err = in.declaredUnits(ctx, options)
		if err != nil {
			return Result{Root: scope.Root}, req.explain(err)
		}
	}
	r := in.newRun(req, scope, scope.Global && in.spans(req, scope))
	r.outside = outside
	result := Result{Root: r.root()}
	err := r.open(ctx, func() (err error) {
		result, err = r.do(ctx)
		return err
	})
	return result, err
}

// spans reports whether a global request needs more than OpenCode's folder.
func (in *Installer) spans(req request, scope opencode.Scope) bool {
	state := in.machine.StateDir()
	if req.syncs || req.Save || state != "" && in.machine.Exists(filepath.Join(state, lockfile.Name)) {
		return true
	}
	return slices.ContainsFunc(req.units, func(unit Unit) bool {
		if unit.Server == nil || unit.startsLock() {
			return unit.startsLock()
		}
		hosts, _ := choose(in.machine, scope, unit.hostNames()) // the run reports a bad name
		return beyondOpenCode(hosts)
	})
}

// do judges every unit before any edits the snapshot, so that each is held against what is on disk.
func (r *run) do(ctx context.Context) (Result, error) {
	result := Result{Root: r.root()}
	if err := r.readLock(); err != nil {
		return result, r.explain(err)
	}
	tasks, err := r.tasks(ctx)
	if err == nil {
		err = r.markDeclared(tasks)
	}
	if err != nil {
		return result, r.explain(err)
	}
	ready := r.each(tasks, func(t *task) error { return r.render(ctx, t) })
	if err := r.recall(ready); err != nil {
		return result, r.explain(err)
	}
	ready = r.each(ready, func(t *task) error { return r.judge(ctx, t) })

	var refusal error
	for _, t := range tasks {
		refusal = cmp.Or(refusal, t.Err)
	}
	// One refusal stops the run. Only an instance that was found, and not asked for, is left out instead.
	failure := refusal
	if refusal == nil || r.action == looking || r.Recursive && !r.syncs {
		failure = r.carryOut(ctx, ready, &result)
	}
	for _, t := range tasks {
		t.Err = cmp.Or(t.Err, failure)
		if !r.Recursive || r.syncs {
			t.Pieces = slices.DeleteFunc(t.unit.Pieces(), func(p plan.Piece) bool { return p.Retired })
		}
		for i, f := range t.Findings {
			t.Findings[i].File = r.shown(f.File)
			if !slices.Contains(t.Hosts, f.Host) {
				t.Hosts = append(t.Hosts, f.Host)
			}
		}
		result.Units = append(result.Units, t.Outcome)
	}
	return result, cmp.Or(failure, refusal)
}

// each takes the tasks through one step, and returns those that passed it.
func (r *run) each(tasks []*task, step func(*task) error) []*task {
	var passed []*task
	for _, t := range tasks {
		t.Err = step(t)
		if t.line != nil {
			t.Err = placed(*t.line, t.Err)
		}
		t.Err = r.explain(t.Err)
		if t.Err == nil {
			passed = append(passed, t)
		}
	}
	return passed
}

// carryOut edits the snapshot and petgen's own files, and writes the changes.
func (r *run) carryOut(ctx context.Context, tasks []*task, result *Result) error {
	if err := r.edit(tasks); err != nil {
		return r.explain(err)
	}
	changes := r.shownChanges(r.snapshot.Changes())
	work := fsguard.Work{Command: r.describe(tasks), Keep: r.snapshot.TookUserText()}
	declared, err := r.teamChange(tasks)
	if err != nil {
		return r.explain(err)
	}
	for _, own := range []*plan.Change{declared, r.lockChange(tasks)} {
		if own != nil {
			changes = append(changes, *own)
			work.Finish = true // petgen's own files and the others must agree
		}
	}
	if err := r.unconfirmed(tasks); err != nil {
		result.Changes = changes
		return err
	}
	if err := r.write(ctx, work, changes, result); err != nil {
		return err
	}
	result.Notes = append(result.Notes, r.hiddenFiles(changes)...)
	for _, t := range tasks {
		t.Changes = r.shownChanges(t.unit.Changes())
		if result.Written {
			t.Findings = t.unit.Classify()
		}
		t.Notes = slices.Concat(t.unit.Notes(), r.advise(ctx, t), t.Notes)
	}
	if r.action == installing && r.writes() {
		result.Approvals = r.approvals(tasks)
	}
	return nil
}

// write carries the changes out as one run or, in a dry run, checks that it could.
func (r *run) write(ctx context.Context, work fsguard.Work, changes []plan.Change, result *Result) error {
	work.Changes = toWrite(changes)
	for _, c := range changes {
		if c.After.Executable && !c.Before.Executable {
			work.Executable = append(work.Executable, c.Path)
		}
	}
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
	if r.syncs {
		return "sync"
	}
	if len(tasks) == 0 {
		return string(r.action)
	}
	command := string(r.action) + " " + tasks[0].Generator
	switch {
	case tasks[0].isServer() && r.action == installing:
		command = "mcp add " + tasks[0].Instance
	case tasks[0].isServer():
		command = "mcp remove " + tasks[0].Instance
	case tasks[0].Instance != "":
		command += " --name " + tasks[0].Instance
	}
	if len(tasks) > 1 {
		command += fmt.Sprintf(", and %d more", len(tasks)-1)
	}
	return command
}
