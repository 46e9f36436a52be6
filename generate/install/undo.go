package install

import (
	"context"
	"errors"
	"path"
	"slices"

	"petgen/fsguard"
	"petgen/internal/text"
	"petgen/plan"
	"petgen/plan/opencode"
)

// Undone is the result of an undo.
type Undone struct {
	Result
	Run fsguard.Run
	// Drift shows how files changed since the run, when that stops the undo.
	Drift []plan.Change
}

// Undo takes back the last run. Only with Force does it overwrite later edits, which it backs up first.
func (in *Installer) Undo(ctx context.Context, options Options) (Undone, error) {
	req := request{action: undoing, Options: options}
	scope, err := in.accept(&req)
	if err != nil {
		return Undone{}, err
	}
	undone := Undone{Result: Result{Root: scope.Root}}
	err = in.guarded(ctx, req, scope.Root, func(guard *fsguard.Guard) error { return undo(ctx, req, guard, &undone) })
	return undone, err
}

func undo(ctx context.Context, req request, guard *fsguard.Guard, undone *Undone) error {
	u, err := guard.PlanUndo()
	if err != nil {
		return req.explain(err)
	}
	undone.Run = u.Run
	keepHostEdits(u)
	if len(u.Drift) > 0 && !req.Force {
		undone.Drift = toShow(u.Drift)
		return req.explain(driftError(u))
	}
	if req.DryRun {
		undone.Changes = toShow(u.Changes)
		return guard.Check(u.Changes)
	}
	receipt, err := guard.ApplyUndo(ctx, u)
	if err != nil {
		return err
	}
	undone.Changes = toShow(u.Changes)
	undone.record(receipt)
	return nil
}

// Runs lists the runs that are kept, newest first.
func (in *Installer) Runs(ctx context.Context, options Options) (runs []fsguard.Run, err error) {
	req := request{action: looking, Options: options}
	scope, err := in.accept(&req)
	if err != nil {
		return nil, err
	}
	err = in.guarded(ctx, req, scope.Root, func(guard *fsguard.Guard) (err error) {
		runs, err = guard.Runs()
		return err
	})
	return runs, err
}

// keepHostEdits carries over into the undo what a host added to a file by itself, which then is no drift.
func keepHostEdits(u *fsguard.Undo) {
	u.Drift = slices.DeleteFunc(u.Drift, func(drift fsguard.Change) bool {
		change := &u.Changes[slices.IndexFunc(u.Changes, func(c fsguard.Change) bool { return c.Path == drift.Path })]
		onlySchema := opencode.IsConfigName(path.Base(drift.Path)) && drift.After.Text == opencode.WithSchema(drift.Before.Text)
		if !onlySchema || !change.After.Exists || !drift.After.Exists {
			return false
		}
		change.After.Text = withSchema(change.After.Text)
		return true
	})
}

// withSchema is opencode.WithSchema, but leaves no stray comma in a config that holds nothing else.
func withSchema(src string) string {
	doc, err := opencode.Parse(src)
	blank, _ := opencode.Parse(opencode.NewConfig) // a constant
	if err != nil || len(doc.Root.Children) > 0 || doc.Append(doc.Root, blank.Root.Children[0]) != nil {
		return opencode.WithSchema(src)
	}
	return doc.String()
}

func driftError(u *fsguard.Undo) error {
	var errs []error
	for _, c := range u.Drift {
		errs = append(errs, &text.Error{File: c.Path, Cause: "changed since run " + u.Run.ID +
			"; --force backs it up and goes on, and `petgen remove` takes out only petgen's entries and keeps your edits"})
	}
	return errors.Join(errs...)
}
