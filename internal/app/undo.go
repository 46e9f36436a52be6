package app

import (
	"context"
	"errors"

	"petgen/fsguard"
	"petgen/internal/text"
	"petgen/plan"
)

// UndoResult is the outcome of an undo.
type UndoResult struct {
	Result
	Run fsguard.Run
	// Drift shows how files changed since the run, when that stops the undo.
	Drift []plan.Change
}

// Undo takes back the last run. Only with force does it overwrite later edits, which it backs up first.
func (a *App) Undo(ctx context.Context, t Target, dryRun, force bool) (result UndoResult, err error) {
	explain := Request{DryRun: dryRun}.explain
	scope, err := a.scope(t)
	if err != nil {
		return result, err
	}
	result.Root = scope.Root
	guard, err := a.open(ctx, t, scope.Root, !dryRun)
	if err != nil {
		return result, explain(err)
	}
	defer guard.Close()

	undo, err := guard.PlanUndo()
	if err != nil {
		return result, explain(err)
	}
	if result.Run = undo.Run; len(undo.Drift) > 0 && !force {
		result.Drift = planned(undo.Drift)
		return result, explain(driftError(undo))
	}
	if dryRun {
		result.Changes = planned(undo.Changes)
		return result, guard.Check(undo.Changes)
	}
	receipt, err := guard.ApplyUndo(ctx, undo)
	if err == nil {
		result.Changes = planned(undo.Changes)
		result.accept(receipt)
	}
	return result, err
}

// Runs lists the runs that are kept, newest first.
func (a *App) Runs(ctx context.Context, t Target) ([]fsguard.Run, error) {
	scope, err := a.scope(t)
	if err != nil {
		return nil, err
	}
	guard, err := a.open(ctx, t, scope.Root, false)
	if err != nil {
		return nil, err
	}
	defer guard.Close()
	return guard.Runs()
}

func driftError(undo *fsguard.Undo) error {
	var errs []error
	for _, c := range undo.Drift {
		errs = append(errs, &text.Error{File: c.Path, Cause: "changed since run " + undo.Run.ID + "; --force backs it up and goes on"})
	}
	return errors.Join(errs...)
}

func planned(changes []fsguard.Change) []plan.Change {
	file := func(s fsguard.State) plan.File { return plan.File{Exists: s.Exists, Text: s.Text} }
	converted := make([]plan.Change, len(changes))
	for i, c := range changes {
		converted[i] = plan.Change{Path: c.Path, Before: file(c.Before), After: file(c.After)}
	}
	return converted
}
