package fsguard

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"petgen/internal/text"
)

const (
	lockWait = 15 * time.Second
	lockPoll = 5 * time.Millisecond
)

// heldLock is a folder that no other run may write in.
type heldLock struct {
	folder  fs.FileInfo // nil for the lock of a live file
	release func() error
}

// Lock keeps other runs out until Close, and clears up after one that was killed. Call it before reading what to change.
func (g *Guard) Lock(ctx context.Context) error {
	if g.missing {
		if err := g.createRoot(); err != nil {
			return err
		}
	}
	late := fmt.Errorf("another petgen has been writing in %s for %s; let it finish, and run again", g.root, lockWait)
	if err := await(ctx, late, func() (bool, error) { return g.tryLock(g.inStore(".")) }); err != nil {
		return err
	}
	return g.recover(ctx)
}

// await tries to take a lock until it has it, or else returns late.
func await(ctx context.Context, late error, try func() (bool, error)) error {
	ctx, cancel := context.WithTimeoutCause(ctx, lockWait, late)
	defer cancel()
	for {
		if locked, err := try(); locked || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(lockPoll):
		}
	}
}

// lockFolders locks the folder of each file to change, since a link can bring a run from another root there.
// It never waits while the root is locked, so two runs cannot wait for each other.
func (g *Guard) lockFolders(changes []Change) error {
	seen := map[string]bool{g.root: true}
	for _, c := range changes {
		s, err := g.locate(c.Path)
		if err != nil {
			return text.InFile(c.Path, err)
		}
		if seen[s.parent().real] || s.inMissingFolder {
			continue
		}
		seen[s.parent().real] = true
		locked, err := g.tryLock(s.parent())
		if err != nil {
			return err
		}
		if !locked {
			return fmt.Errorf("another petgen is writing in %s; %w", s.parent().real, ErrOvertaken)
		}
	}
	return nil
}

// tryLock reports false while another run holds the folder.
func (g *Guard) tryLock(folder site) (bool, error) {
	info, err := lstat(folder.fs, folder.name)
	if err == nil && slices.ContainsFunc(g.locks, func(held heldLock) bool { return os.SameFile(held.folder, info) }) {
		return true, nil
	}
	var release func() error
	if err == nil {
		release, err = folder.lock()
	}
	if errors.Is(err, fs.ErrNotExist) {
		return false, fmt.Errorf("%s was removed while petgen was working; %w", folder.real, ErrOvertaken)
	}
	if err != nil {
		return false, fmt.Errorf("cannot lock %s: %w", folder.real, plain(err))
	}
	if release != nil {
		g.locks = append(g.locks, heldLock{info, release})
	}
	return release != nil, nil
}

// unlockAllBut releases every lock but the first few, of which the very first is the root's.
func (g *Guard) unlockAllBut(keep int) {
	keep = min(keep, len(g.locks))
	for _, held := range g.locks[keep:] {
		_ = held.release() // read-only handles: nothing can be lost
	}
	g.locks = g.locks[:keep]
}
