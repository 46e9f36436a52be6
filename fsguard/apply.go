package fsguard

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"petgen/internal/safepath"
)

// Change takes one file from the state that was planned on to a new one.
type Change struct {
	Path          string
	Before, After State
}

// Work is a run to carry out.
type Work struct {
	Command string
	Changes []Change
	// Keep exempts the run's backup from pruning. It is for a run that takes text of which there may be no other copy.
	Keep bool
	// Executable lists the paths that get their run bit.
	Executable []string
	// Public lists the files that are no configs. They follow the umask if they are new, as do the folders made for them, and
	// neighbours among them in Changes may reach the disk in any order.
	Public []string
	// Finish makes the next run finish this one if it is killed half way. It is for files that must agree with each other.
	Finish bool
	// Memory, unless it is "", is what Guard.Memory returns from this run on.
	Memory string
	// Stay lists, by their real paths, folders that stay even if the run empties them.
	Stay []string
}

// Receipt describes a run that is complete.
type Receipt struct {
	Backup  string // the run's folder, or "" if none was kept
	Warning string // housekeeping that failed, and is left to the next run
}

// ErrOvertaken is in the error of a run that another writer got in the way of before it began.
// Close the guard, and plan again with a new one.
var ErrOvertaken = errors.New("run again")

var errChanged = errors.New("changed while petgen was working")

// overtaken marks a change that was noticed before the first rename.
func overtaken(err error) error {
	if errors.Is(err, errChanged) {
		return fmt.Errorf("%w; %w", errChanged, ErrOvertaken)
	}
	return err
}

// Check reports what would make Do refuse, and writes nothing.
func (g *Guard) Check(changes []Change) error {
	_, err := g.describe(changes)
	return err
}

// Do makes the changes in order: all of them or, with an error that says so, none. The guard must be locked.
func (g *Guard) Do(ctx context.Context, work Work) (Receipt, error) {
	if len(work.Changes) == 0 {
		return Receipt{}, nil
	}
	t, err := g.begin(work.Changes)
	if err != nil {
		return Receipt{}, Unchanged(err)
	}
	t.record.Command = work.Command
	t.record.Keep = work.Keep
	t.record.Finish = work.Finish
	t.memory = work.Memory
	t.record.Emptied = slices.DeleteFunc(t.record.Emptied, func(dir folder) bool {
		if work.Stay == nil {
			return false
		}
		s, _ := g.locate(dir.Path) // it was just located
		return slices.Contains(work.Stay, s.real)
	})
	executable, public := setOf(work.Executable), setOf(work.Public)
	for i, file := range t.record.Files {
		t.record.Files[i].MadeExecutable = executable[file.Path]
		t.record.Files[i].Public = public[file.Path]
	}
	t.record.CreatedRoot = len(g.created) > 0
	if err := t.run(ctx); err != nil {
		return Receipt{}, t.rollBack(err)
	}
	if err := g.move(t.journal, finished); err != nil {
		return complete(t.journal.dir(), err), nil
	}
	done := t.journal.at(finished)
	return complete(done.dir(), g.prune(append(t.earlier, done))), nil
}

func setOf(paths []string) map[string]bool {
	set := make(map[string]bool, len(paths))
	for _, path := range paths {
		set[path] = true
	}
	return set
}

// begin locks the folders of the changes, and only then checks them against the disk.
func (g *Guard) begin(changes []Change) (*transaction, error) {
	done := g.Survey()
	err := g.lockFolders(changes)
	done()
	if err != nil {
		return nil, err
	}
	r, err := g.describe(changes)
	return &transaction{g: g, record: r, changes: changes}, err
}

func complete(backup string, housekeeping error) Receipt {
	receipt := Receipt{Backup: backup}
	if housekeeping != nil {
		receipt.Warning = fmt.Sprintf("the run is complete, but tidying %s failed (%v); the next run will see to it", safepath.Store, housekeeping)
	}
	return receipt
}

// Unchanged adds to an error that the run left every file as it was.
func Unchanged(err error) error { return fmt.Errorf("%w\nNothing was changed.", err) } //nolint:staticcheck,revive // It closes a message for people.
