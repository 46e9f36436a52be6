package install

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"petgen/fsguard"
	"petgen/generate"
	"petgen/internal/machine"
	"petgen/plan"
	"petgen/plan/opencode"
)

// run is a request at work in one root.
type run struct {
	request
	machine  machine.Machine
	scope    opencode.Scope
	outside  generate.Outside
	guard    *fsguard.Guard
	snapshot *plan.Snapshot
}

func (in *Installer) run(ctx context.Context, req request, scope opencode.Scope, outside generate.Outside) (Result, error) {
	result := Result{Root: scope.Root}
	err := in.guarded(ctx, req, scope.Root, func(guard *fsguard.Guard) (err error) {
		r := &run{req, in.machine, scope, outside, guard, snapshotOf(guard)}
		result, err = r.do(ctx)
		return err
	})
	return result, err
}

// do prepares every unit before any edits the snapshot, so that each is judged against what is on disk.
func (r *run) do(ctx context.Context) (Result, error) {
	result := Result{Root: r.scope.Root}
	tasks, err := r.tasks()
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
		result.Units = append(result.Units, t.Outcome)
	}
	return result, cmp.Or(failure, refusal)
}

// carryOut edits the snapshot, and writes the changes or, in a dry run, checks that it could.
func (r *run) carryOut(ctx context.Context, tasks []*task, result *Result) error {
	if err := r.edit(tasks); err != nil {
		return r.explain(err)
	}
	changes := r.snapshot.Changes()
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
		result.record(receipt)
	}
	for _, t := range tasks {
		t.Changes = t.unit.Changes()
		if result.Written {
			t.Findings = t.unit.Classify()
		}
		t.Notes = slices.Concat(t.unit.Notes(), r.advise(ctx, t), t.Notes)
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
	if tasks[0].Instance != "" {
		command += " --name " + tasks[0].Instance
	}
	if len(tasks) > 1 {
		command += fmt.Sprintf(", and %d more", len(tasks)-1)
	}
	return command
}
