package fsguard

import (
	"fmt"

	"petgen/internal/safepath"
	"petgen/internal/text"
)

// This file writes a run's folder in the store: its backups, its memory and its record.

// backUp writes the backups and the record before anything else is touched.
func (t *transaction) backUp() (err error) {
	t.earlier, err = t.g.storedRuns()
	if err != nil {
		return err
	}
	next := stored{1, pending}
	if len(t.earlier) > 0 {
		next.number = t.earlier[len(t.earlier)-1].number + 1
	}
	if _, err := t.mkdir(folder{Path: safepath.Store}); err != nil {
		return text.InFile(safepath.Store, err)
	}
	store, err := t.g.inStore(ignoreFile).accessIfNew(privateFile)
	if err != nil {
		return text.InFile(safepath.Store, err)
	}
	if err := t.g.ensureIgnored(&t.batch, store); err != nil {
		return text.InFile(ignoreFile, err)
	}
	for _, dir := range []string{backupsDir, next.dir()} {
		if _, err := t.mkdir(folder{Path: dir}); err != nil {
			return text.InFile(dir, err)
		}
	}
	t.journal = next
	if err := t.fillJournal(t.g.inStore(next.dir()), store); err != nil {
		return text.InFile(backupsDir, fmt.Errorf("cannot write the backup: %w", err))
	}
	return nil
}

// fillJournal writes the run's folder. store is the access of a new file in it.
func (t *transaction) fillJournal(dir site, store *access) error {
	room := maxEdits
	for i, c := range t.changes {
		file := &t.record.Files[i]
		if c.After.Exists && !t.record.Undo && (c.Before.Exists || !file.Public) && t.g.storeMayHold(store, *file) {
			if e := editOf(c); len(e.Text) <= room {
				file.Edit = e
				room -= len(e.Text)
			}
		}
		if !c.Before.Exists {
			continue
		}
		if err := t.batch.create(dir.child(backupName(i, c.Path)), c.Before.Text, t.g.backupAccess(store, *file)); err != nil {
			return err
		}
	}
	identity, err := t.g.identity()
	if err != nil {
		return err
	}
	t.record.Store = identity
	if t.memory != "" {
		if err := t.batch.create(dir.child(memoryName), t.record.Store+"\n"+t.memory, store); err != nil {
			return err
		}
	}
	encoded, err := t.record.encode()
	if err != nil {
		return err
	}
	t.batch.addFolder(dir)
	return t.batch.create(dir.child(recordName), encoded, store)
}
