package fsguard

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
)

// recover clears up after killed runs. It changes no file of the user's: each is wholly
// old or wholly new, and the run in hand plans from what is there.
func (g *Guard) recover() error {
	runs, err := g.storedRuns()
	if err != nil {
		return err
	}
	for _, run := range runs {
		switch run.stage {
		case discarded:
			err = g.discard(run)
		case pending:
			err = g.settle(run)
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
func (g *Guard) settle(run stored) error {
	r, err := g.readRecord(run.dir())
	if errors.Is(err, errDamaged) {
		return g.discard(run) // it died before its record was whole, and so before it touched anything
	}
	if err != nil {
		return err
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

// sweep removes the temp files beside a file.
func (s site) sweep() error {
	names, err := s.parent().list()
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, name := range names {
		if strings.HasPrefix(name, s.tempPrefix()) && strings.HasSuffix(name, tempSuffix) {
			err = errors.Join(err, s.parent().child(name).remove())
		}
	}
	return err
}
