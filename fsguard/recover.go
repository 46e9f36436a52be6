package fsguard

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"petgen/internal/text"
)

// recover clears up after killed runs. Each file is wholly old or wholly new, and the run in hand plans from what is there.
// Only a run that asked for it, and that was begun in this very folder, is finished first.
func (g *Guard) recover(ctx context.Context) error {
	runs, err := g.storedRuns()
	if err != nil {
		return err
	}
	for _, run := range runs {
		switch run.stage {
		case discarded:
			err = g.discard(run)
		case pending:
			err = g.settle(ctx, run)
		}
		if err != nil {
			return fmt.Errorf("clearing up after the interrupted run in %s: %w", run.dir(), err)
		}
	}
	if slices.ContainsFunc(runs, func(run stored) bool { return run.stage == finished }) {
		return nil
	}
	return g.dropEmptyStore()
}

// settle keeps a pending run for undo if it changed anything, and otherwise discards it.
func (g *Guard) settle(ctx context.Context, run stored) error {
	r, err := g.readRecord(run.dir())
	if errors.Is(err, errDamaged) {
		return g.discard(run) // it died before its record was whole, and so before it touched anything
	}
	if err != nil {
		return err
	}
	isOwn, err := g.isOwn(r.Store)
	if err != nil {
		return err
	}
	if r.Finish && isOwn {
		if err := g.finish(ctx, r); err != nil {
			return err
		}
	}
	for _, name := range r.Staged {
		if err := g.sweepFolder(name); err != nil {
			return err
		}
	}
	changed := false
	for _, file := range r.Files {
		s, err := g.locate(file.Path)
		if err != nil {
			return nil //nolint:nilerr // Behind a link that this run may not follow: left for a run that may.
		}
		if err := s.sweep(); err != nil {
			return err
		}
		state, err := s.read(g.limitOf(file.Path))
		changed = changed || err != nil || state.hash() != file.Before
	}
	unused := r.createdDeepestFirst()
	if changed {
		unused = append(unused, r.Emptied...)
	}
	for _, dir := range unused {
		if _, err := g.removeIfEmpty(dir.Path); err != nil {
			return err
		}
	}
	if changed && r.kept() {
		return g.move(run, finished)
	}
	return g.discard(run)
}

// finish completes a run that was killed after its first rename. By then all its temp files were on the disk.
// A file that someone has changed since stays as it is.
func (g *Guard) finish(ctx context.Context, r *record) error {
	var waiting []entry
	begun := false
	for _, file := range r.Files {
		_, state, err := g.read(file.Path)
		switch {
		case err != nil:
		case state.hash() == file.Before:
			waiting = append(waiting, file)
		case state.hash() == file.After:
			begun = true
		}
	}
	if !begun {
		return nil
	}
	for _, name := range r.Staged {
		if err := retryWhileHeld(func() error { return g.finishFolder(name, r) }); err != nil {
			return text.InFile(name, err)
		}
	}
	for _, file := range waiting {
		if err := retryWhileHeld(func() error { return g.finishFile(ctx, file) }); err != nil {
			return text.InFile(file.Path, err)
		}
	}
	return nil
}

func (g *Guard) finishFile(ctx context.Context, file entry) error {
	defer g.unlockAllBut(1)
	if err := g.lockFolders([]Change{{Path: file.Path}}); err != nil {
		return err
	}
	if err := g.lockIfLive(ctx, file.Path); err != nil {
		return err
	}
	s, state, err := g.read(file.Path)
	switch {
	case err != nil || state.hash() != file.Before:
		return err
	case file.After == "":
		return s.removeNow()
	}
	temps, err := s.temps()
	for _, temp := range temps {
		temp.info, _ = lstat(temp.fs, temp.name) // one that cannot be read is not the one
		if staged, _ := temp.read(g.limitOf(file.Path)); staged.hash() == file.After {
			return errors.Join(plain(s.fs.Rename(temp.name, s.name)), s.parent().sync())
		}
	}
	return err
}

// temps returns the temp files beside a file.
func (s site) temps() ([]site, error) {
	names, err := s.parent().list()
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var temps []site
	for _, name := range names {
		if strings.HasPrefix(name, s.tempPrefix()) && strings.HasSuffix(name, tempSuffix) {
			temps = append(temps, s.parent().child(name))
		}
	}
	return temps, err
}

// sweep removes them.
func (s site) sweep() error {
	temps, err := s.temps()
	for _, temp := range temps {
		err = errors.Join(err, temp.remove())
	}
	return err
}
