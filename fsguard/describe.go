package fsguard

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/afero"

	"petgen/internal/text"
)

// This file holds a run's changes against the disk, before anything is written.

// describe checks the changes against the disk, and returns their record.
func (g *Guard) describe(changes []Change) (*record, error) {
	defer g.Survey()()
	r := &record{Format: recordFormat, Time: time.Now().UTC(), Made: g.madeEarlier()}
	checked := map[string]bool{}
	described := map[string]bool{}
	for _, c := range changes {
		err := g.describeFile(r, c)
		if beside := fmt.Sprint(path.Dir(c.Path), c.After.Exists); err == nil && (!described[beside] || g.options.FollowSymlinks) {
			described[beside] = true
			err = g.describeFolders(r, c, checked)
		}
		if err != nil {
			return nil, text.InFile(c.Path, overtaken(err))
		}
	}
	fillHashes(r.Files, changes)
	// A folder's name sorts before those of the folders in it.
	byPath := func(a, b folder) int { return strings.Compare(a.Path, b.Path) }
	samePath := func(a, b folder) bool { return a.Path == b.Path }
	for _, folders := range []*[]folder{&r.Created, &r.Emptied} {
		slices.SortFunc(*folders, byPath)
		*folders = slices.CompactFunc(*folders, samePath)
	}
	slices.Reverse(r.Emptied)
	for _, dir := range r.Created {
		if g.isAboveARoot(dir.Path) && !slices.Contains(r.Made, dir.Path) {
			r.Made = append(r.Made, dir.Path)
		}
	}
	if len(changes) == 0 || g.missing {
		return r, nil
	}
	return r, g.inStore(".").checkFolder()
}

// fillHashes uses every processor, since a large package has tens of megabytes to hash.
func fillHashes(files []entry, changes []Change) {
	const perWorker = 256
	var workers sync.WaitGroup
	for first := 0; first < len(changes); first += perWorker {
		workers.Go(func() {
			for i := first; i < min(first+perWorker, len(changes)); i++ {
				files[i].Before, files[i].After = changes[i].Before.hash(), changes[i].After.hash()
			}
		})
	}
	workers.Wait()
}

func (g *Guard) describeFile(r *record, c Change) error {
	if err := g.checkPath(c.Path); err != nil {
		return err
	}
	if limit := g.limitOf(c.Path); len(c.After.Text) > limit {
		return fmt.Errorf("the change would take the file past the limit of %d MiB; make it smaller", limit/mib)
	}
	if root, inOther := g.rootOf(c.Path); inOther && !slices.Contains(r.Roots, root) {
		r.Format = spanningFormat
		r.Roots = append(r.Roots, root)
	}
	_, have, err := g.confirm(c)
	if err != nil {
		return err
	}
	r.Files = append(r.Files, entry{Path: c.Path, Access: have})
	return nil
}

// describeFolders notes the folders that a change makes or may leave empty. checked holds those that were looked at.
func (g *Guard) describeFolders(r *record, c Change, checked map[string]bool) error {
	written, err := g.locate(c.Path)
	if err != nil {
		return err
	}
	for _, dir := range foldersAbove(c.Path) {
		if makes := written.inMissingFolder; !makes && (c.After.Exists || !g.mayRemove(dir, r.Made)) {
			break
		}
		s, err := g.locate(dir)
		switch {
		case err != nil:
			return err
		case s.info == nil:
			r.Created = append(r.Created, folder{Path: dir, real: s.real})
			written = s
		case !c.After.Exists && !checked["emptied "+dir]:
			checked["emptied "+dir] = true
			err := s.opened(func(file afero.File) error {
				have, err := s.access(file)
				r.Emptied = append(r.Emptied, folder{Path: dir, Access: have})
				return err
			})
			if err != nil {
				return err
			}
		}
	}
	within := written.parent()
	if g.missing && !isAbs(c.Path) || checked[within.real] {
		return nil
	}
	checked[within.real] = true
	return within.checkFolder()
}

// confirm checks that a file still is as planned on, and may be written. It returns the file's access if it exists.
func (g *Guard) confirm(c Change) (site, *access, error) {
	s, state, err := g.read(c.Path)
	switch {
	case err != nil:
		return s, nil, err
	case state != c.Before:
		return s, nil, fmt.Errorf("%w; run again", errChanged)
	case s.info == nil:
		return s, nil, nil
	case s.link && !c.After.Exists:
		return s, nil, errors.New("deleting it would leave a dangling symlink; put the file in the link's place first")
	}
	have, err := s.inspect()
	return s, have, err
}
