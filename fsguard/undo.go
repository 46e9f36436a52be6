package fsguard

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"time"

	"petgen/internal/text"
)

// Run is a run that the store keeps.
type Run struct {
	ID      string
	Command string
	Time    time.Time
	Files   []string
	// Saved marks the state that a forced undo replaced. It is a backup only, and undo passes over it.
	Saved bool
}

// Undo is the plan for taking back the last run.
type Undo struct {
	Run     Run
	Changes []Change
	// Drift holds the files edited since the run, each from what the run left to what is there now.
	Drift []Change

	stored stored
	record *record
}

// Runs lists the runs that are kept, newest first.
func (g *Guard) Runs() ([]Run, error) {
	var runs []Run
	err := g.eachRun(func(run stored, r *record) bool {
		runs = append(runs, summarize(run, r))
		return true
	})
	return runs, err
}

func (g *Guard) eachRun(yield func(stored, *record) bool) error {
	runs, err := g.storedRuns()
	for _, run := range slices.Backward(runs) {
		if run.stage == discarded {
			continue
		}
		r, err := g.readRecord(run.dir())
		if run.stage == pending && (errors.Is(err, errDamaged) || err == nil && !r.kept()) {
			continue // the next writing run discards it
		}
		if err != nil && g.isGone(run) {
			continue // a run that is writing just now has pruned it, undone it or renamed it
		}
		if err != nil || !yield(run, r) {
			return err
		}
	}
	return err
}

func (g *Guard) isGone(run stored) bool {
	s, err := g.locate(run.dir())
	return err == nil && s.info == nil
}

func summarize(run stored, r *record) Run {
	summary := Run{ID: run.id(), Command: r.Command, Time: r.Time, Saved: r.Undo}
	for _, file := range r.Files {
		summary.Files = append(summary.Files, file.Path)
	}
	return summary
}

// PlanUndo works out how to take back the last run. It writes nothing.
func (g *Guard) PlanUndo() (*Undo, error) {
	var u *Undo
	err := g.eachRun(func(run stored, r *record) bool {
		if !r.Undo {
			u = &Undo{Run: summarize(run, r), stored: run, record: r}
		}
		return u == nil
	})
	if err != nil {
		return nil, err
	}
	if u == nil {
		return nil, fmt.Errorf("nothing to undo: no run is kept in %s", g.inStore(backupsDir).real)
	}
	defer g.Survey()()
	for i, file := range slices.Backward(u.record.Files) {
		s, now, err := g.read(file.Path)
		if err != nil {
			return nil, text.InFile(file.Path, err)
		}
		if now.hash() == file.Before && (!file.MadeExecutable || !s.isExecutable()) {
			continue // a killed run never got to it, or a killed undo did
		}
		before, err := g.readCopy(path.Join(u.stored.dir(), backupName(i, file.Path)), file.Before, g.limitOf(file.Path))
		if err != nil {
			return nil, err
		}
		u.Changes = append(u.Changes, Change{file.Path, now, before})
		if now.hash() != file.After && now != before {
			u.Drift = append(u.Drift, Change{file.Path, file.result(before), now})
		}
	}
	return u, nil
}

func (g *Guard) readCopy(name, hash string, limit int) (State, error) {
	if hash == "" {
		return State{}, nil
	}
	_, state, err := g.readUpTo(name, limit)
	if err == nil && state.hash() != hash {
		err = fmt.Errorf("missing, or not the file that was backed up; %w", errDamaged)
	}
	if err != nil {
		return State{}, text.InFile(name, err)
	}
	return state, nil
}

// ApplyUndo carries out the plan as Do would, and forgets the run. If files have drifted, their present state is kept as a backup.
func (g *Guard) ApplyUndo(ctx context.Context, u *Undo) (Receipt, error) {
	t, err := g.begin(u.Changes)
	if err != nil {
		return Receipt{}, Unchanged(err)
	}
	r := t.record
	r.Command = "undo --force"
	r.Undo = true
	r.Forced = len(u.Drift) > 0
	u.mirror(r)
	if err := t.run(ctx); err != nil {
		return Receipt{}, t.rollBack(err)
	}
	if err := g.move(u.stored, discarded); err != nil {
		return Receipt{}, t.rollBack(text.InFile(u.stored.dir(), err))
	}
	if u.record.CreatedRoot {
		g.created = []string{g.root}
	}
	err = g.discard(u.stored.at(discarded))
	if r.kept() {
		return complete(t.journal.at(finished).dir(), errors.Join(err, g.move(t.journal, finished))), nil
	}
	return complete("", errors.Join(err, g.discard(t.journal), g.dropEmptyStore())), nil
}

// mirror makes an undo's record remove just the folders that the run made, and bring back what it removed as it was.
func (u *Undo) mirror(r *record) {
	r.Emptied = u.record.createdDeepestFirst()
	r.Format, r.Roots = u.record.Format, u.record.Roots
	emptied := map[string]*access{}
	for _, dir := range u.record.Emptied {
		emptied[dir.Path] = dir.Access
	}
	for i, dir := range r.Created {
		r.Created[i].Access = emptied[dir.Path]
	}
	r.Finish = u.record.Finish
	earlier := map[string]entry{}
	for _, file := range u.record.Files {
		earlier[file.Path] = file
	}
	for i, file := range r.Files {
		r.Files[i].Public = earlier[file.Path].Public
		if old := earlier[file.Path]; file.Access == nil || old.MadeExecutable && old.Access != nil {
			r.Files[i].Access = old.Access
		}
	}
}
