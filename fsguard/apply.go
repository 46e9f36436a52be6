package fsguard

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"petgen/internal/safepath"
	"petgen/internal/text"
)

// Change takes one file from the state that was planned on to a new one.
type Change struct {
	Path          string
	Before, After State
}

// Receipt describes a run that is complete.
type Receipt struct {
	Backup  string // the run's folder, or "" if none was kept
	Warning string // housekeeping that failed, and is left to the next run
}

// Check reports what would make Apply refuse, and writes nothing.
func (g *Guard) Check(changes []Change) error {
	_, err := g.describe(changes)
	return err
}

// Apply makes the changes in order: all of them or, with an error that says so, none. The guard must be locked.
func (g *Guard) Apply(ctx context.Context, command string, changes []Change) (Receipt, error) {
	if len(changes) == 0 {
		return Receipt{}, nil
	}
	r, err := g.describe(changes)
	if err != nil {
		return Receipt{}, Unchanged(err)
	}
	r.Command, r.CreatedRoot = command, len(g.created) > 0
	for i, c := range changes {
		if e := editOf(c); c.After.Exists && len(e.Text) <= maxEdits/len(changes) {
			r.Files[i].Edit = e
		}
	}
	t := &transaction{g: g, record: r, changes: changes}
	if err := t.run(ctx); err != nil {
		return Receipt{}, t.rollBack(err)
	}
	if err := g.move(t.journal, finished); err != nil {
		return complete(t.journal.dir(), err), nil
	}
	done := t.journal.at(finished)
	return complete(done.dir(), g.prune(append(t.earlier, done))), nil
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

// describe checks the changes against the disk, and returns their record.
func (g *Guard) describe(changes []Change) (*record, error) {
	r := &record{Format: recordFormat, Time: time.Now().UTC().Truncate(time.Second)}
	for _, c := range changes {
		if err := g.describeOne(r, c); err != nil {
			return nil, text.InFile(c.Path, err)
		}
	}
	// A folder's name sorts before those of the folders in it.
	byPath := func(a, b folder) int { return strings.Compare(a.Path, b.Path) }
	samePath := func(a, b folder) bool { return a.Path == b.Path }
	for _, folders := range []*[]folder{&r.Created, &r.Emptied} {
		slices.SortFunc(*folders, byPath)
		*folders = slices.CompactFunc(*folders, samePath)
	}
	slices.Reverse(r.Emptied)
	return r, nil
}

func (g *Guard) describeOne(r *record, c Change) error {
	if err := safepath.Check(c.Path); err != nil {
		return err
	}
	if len(c.After.Text) > maxSize {
		return errors.New("the change would take the file past the limit of 1 MiB; make it smaller")
	}
	s, err := g.confirm(c)
	if err != nil {
		return err
	}
	r.Files = append(r.Files, entry{Path: c.Path, Before: c.Before.hash(), After: c.After.hash(), Access: accessOf(s.info)})
	if c.Before.Exists && c.After.Exists {
		return nil
	}
	for dir := path.Dir(c.Path); dir != "."; dir = path.Dir(dir) {
		s, err := g.locate(dir)
		switch {
		case err != nil:
			return err
		case s.info == nil:
			r.Created = append(r.Created, folder{Path: dir})
		case !c.After.Exists:
			r.Emptied = append(r.Emptied, folder{dir, accessOf(s.info)})
		}
	}
	return nil
}

// confirm checks that a file still is as planned on, and may be written.
func (g *Guard) confirm(c Change) (site, error) {
	s, state, err := g.read(c.Path)
	switch {
	case err != nil:
		return s, err
	case state != c.Before:
		return s, errors.New("changed while petgen was working; run again")
	case s.info != nil && s.info.Mode()&0o200 == 0:
		return s, errors.New("the file is read-only; give its owner write permission (chmod u+w) if petgen should change it")
	case s.link && !c.After.Exists:
		return s, errors.New("deleting it would leave a dangling symlink; put the file in the link's place first")
	}
	return s, nil
}
