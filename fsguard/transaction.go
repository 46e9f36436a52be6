package fsguard

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	"petgen/internal/text"
)

// transaction is one run of writes. Each step that alters the project leaves its inverse.
type transaction struct {
	g       *Guard
	record  *record
	changes []Change
	memory  string

	earlier  []stored
	journal  stored
	temps    []site                   // by change
	staged   map[string]*stagedFolder // by the path of each folder in one
	public   map[string]bool          // the folders above a public file
	batch    batch
	inverses []func() error
}

// run does all that needs disk space before the first rename, so a full disk never needs a file put back.
func (t *transaction) run(ctx context.Context) error {
	t.batch.isLarge = len(t.changes) >= largeRun
	t.chooseStaged()
	for _, step := range []func() error{t.backUp, t.makeFolders, t.stage, t.stageFolders, t.flush, func() error { return t.lockLive(ctx) }} {
		if err := context.Cause(ctx); err != nil {
			return err
		}
		if err := step(); err != nil {
			return err
		}
	}
	// The last chance for Ctrl-C: from here on, finishing is quicker than going back.
	if err := context.Cause(ctx); err != nil {
		return err
	}
	for i, c := range t.changes {
		if err := t.commitInOrder(i); err != nil {
			return text.InFile(c.Path, err)
		}
	}
	return t.removeFolders()
}

// commitInOrder makes a change durable before the next, unless both are of public files.
func (t *transaction) commitInOrder(i int) error {
	commit := func() error { return t.commit(i) }
	if outer := t.stagedIn(t.changes[i].Path); outer != nil {
		commit = func() error {
			if outer.isCommitted {
				return nil
			}
			return t.commitFolder(outer)
		}
	}
	if err := retryWhileHeld(commit); err != nil {
		return err
	}
	if files := t.record.Files; files[i].Public && i+1 < len(files) && files[i+1].Public {
		return nil
	}
	return t.batch.flush()
}

// mkdir makes a folder unless it is there, and reports whether it did, even with an error.
func (t *transaction) mkdir(dir folder) (made bool, err error) {
	s, err := t.g.locate(dir.Path)
	if err != nil || s.info != nil {
		return false, err
	}
	t.batch.addFolder(s.parent())
	return t.makeFolder(s, dir)
}

func (t *transaction) makeFolder(s site, dir folder) (made bool, err error) {
	if dir.Access == nil && t.public[dir.Path] {
		usual, err := s.accessIfNew(privateDir)
		if err != nil {
			return false, err
		}
		dir.Access = usual.opened(privateDir)
	}
	return s.mkdir(dir.Access)
}

func (t *transaction) makeFolders() error {
	t.public = map[string]bool{}
	for _, file := range t.record.Files {
		for dir := path.Dir(file.Path); file.Public && !t.public[dir]; dir = path.Dir(dir) {
			t.public[dir] = true
		}
	}
	for _, dir := range t.record.Created {
		if t.staged[dir.Path] != nil {
			continue
		}
		made, err := t.mkdir(dir)
		if made {
			t.inverses = append(t.inverses, func() error { _, err := t.g.removeIfEmpty(dir.Path); return err })
		}
		if err != nil {
			return text.InFile(dir.Path, err)
		}
	}
	return nil
}

func (t *transaction) stage() error {
	t.temps = make([]site, len(t.changes))
	for i, c := range t.changes {
		if !c.After.Exists || t.stagedIn(c.Path) != nil {
			continue
		}
		if err := t.stageOne(i); err != nil {
			return text.InFile(c.Path, err)
		}
		t.inverses = append(t.inverses, t.temps[i].remove)
	}
	return nil
}

func (t *transaction) stageOne(i int) error {
	s, err := t.g.locate(t.changes[i].Path)
	var usual *access
	if err == nil && t.record.Files[i].Access == nil {
		usual, err = s.accessIfNew(privateFile)
	}
	if err != nil {
		return err
	}
	t.temps[i] = s.temp()
	return t.batch.create(t.temps[i], t.changes[i].After.Text, t.record.Files[i].accessToGive(usual))
}

// flush makes the backups, the record and the temp files durable. Until then no file of the user's has changed.
func (t *transaction) flush() error {
	if err := t.batch.flush(); err != nil {
		return text.InFile(t.g.root, fmt.Errorf("cannot get the new files onto the disk: %w", err))
	}
	return nil
}

// lockLive comes as late as it can. By then a live file may well have changed, and no rename is made yet.
func (t *transaction) lockLive(ctx context.Context) error {
	for _, c := range t.changes {
		if root, _ := t.g.rootOf(c.Path); !root.Live {
			continue
		}
		err := t.g.lockIfLive(ctx, c.Path)
		if err == nil {
			_, _, err = t.g.confirm(c)
		}
		if err != nil {
			return text.InFile(c.Path, overtaken(err))
		}
	}
	return nil
}

func (t *transaction) commit(i int) error {
	c := t.changes[i]
	s, had, err := t.g.confirm(c)
	if err != nil {
		return err
	}
	switch {
	case !c.After.Exists:
		err = s.removeNow()
	case t.temps[i].parent().real != s.parent().real:
		err = errors.New("a symlink on the way to it changed while petgen was working; run again")
	default:
		err = plain(s.fs.Rename(t.temps[i].name, s.name))
	}
	if err != nil {
		return err
	}
	t.inverses = append(t.inverses, func() error { return retryWhileHeld(func() error { return t.restore(c, had) }) })
	t.batch.addFolder(s.parent())
	return nil
}

// restore puts a committed file back, unless someone has edited it since.
func (t *transaction) restore(c Change, want *access) error {
	s, _, err := t.g.confirm(Change{c.Path, c.After, c.Before})
	if err != nil {
		return err
	}
	if !c.Before.Exists {
		return s.removeNow()
	}
	temp := s.temp()
	if err := errors.Join(t.batch.create(temp, c.Before.Text, want), t.batch.flush()); err != nil {
		return err
	}
	if err := s.fs.Rename(temp.name, s.name); err != nil {
		_ = temp.remove() // the next run clears it if this fails too
		return plain(err)
	}
	return s.parent().sync()
}

func (t *transaction) removeFolders() error {
	t.g.unlockAllBut(1) // on Windows a lock is a file in its folder
	for _, dir := range t.record.Emptied {
		removed, err := t.g.removeIfEmpty(dir.Path)
		if err != nil {
			return text.InFile(dir.Path, err)
		}
		if removed {
			t.inverses = append(t.inverses, func() error { _, err := t.mkdir(dir); return err })
		}
	}
	return nil
}

// rollBack takes back what was done, and returns cause with the outcome added.
func (t *transaction) rollBack(cause error) error {
	_ = t.batch.close() // those files are about to go
	for _, inverse := range slices.Backward(t.inverses) {
		if err := inverse(); err != nil {
			return fmt.Errorf("%w\nGoing back failed too (%w), so the run is partly done. Each file is whole, and the old ones are in %s: run again to finish",
				cause, err, t.journal.dir())
		}
	}
	// What these leave, the next run clears.
	if t.journal.number > 0 {
		_ = t.g.discard(t.journal)
	}
	_ = t.g.dropEmptyStore()
	return Unchanged(cause)
}
