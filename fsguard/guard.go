// Package fsguard reads and writes files below a root, safely. It knows nothing of what they hold.
//
// Reads refuse symlinks, special files and oversized files. A run of writes is locked, backed up,
// atomic for each file, rolled back on failure, and can be undone. See docs/safety.md.
package fsguard

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/spf13/afero"

	"petgen/internal/filetype"
	"petgen/internal/realpath"
)

// Options changes how a Guard treats its root.
type Options struct {
	// FollowSymlinks edits a link's target, and keeps the link.
	FollowSymlinks bool
	// MayBeMissing lets a root that does not exist read as empty. Lock creates it.
	MayBeMissing bool
	// Spans allows further roots, from Include and from the records of earlier runs. It is not for a project, whose records
	// may have come with a clone.
	Spans bool
}

// Guard gives access to the files below a root. Its paths are relative, with forward slashes.
type Guard struct {
	disk    afero.Fs // the whole file system
	root    string
	options Options
	limit   func(path string) int // see Allow

	fs       afero.Fs // confined to root
	missing  bool
	created  []string // the root and its parents, if Lock made them; deepest first
	releases []func() error
	locks    []heldLock

	surveyed map[string]site // the folders that were located, during a Survey

	others []Root
	above  map[string]site // the folders that hold them
}

// confiner is a file system that can offer a view of one folder from which no path escapes.
type confiner interface {
	Confine(root string) (view afero.Fs, release func() error, err error)
}

// Open guards the folder at an absolute path of disk, which is OS() outside tests.
func Open(disk afero.Fs, root string, options Options) (*Guard, error) {
	g := &Guard{disk: disk, root: root, options: options, above: map[string]site{}}
	if err := g.open(); err != nil {
		return nil, err
	}
	return g, nil
}

func (g *Guard) open() error {
	info, err := lstat(g.disk, g.root)
	g.missing = errors.Is(err, fs.ErrNotExist)
	if g.missing {
		if !g.options.MayBeMissing {
			return fmt.Errorf("the folder %s does not exist; create it, or name another", g.root)
		}
		g.fs = afero.NewReadOnlyFs(afero.NewMemMapFs())
		return nil
	}
	if err == nil && filetype.IsLink(info) {
		g.root, info, err = g.follow(g.root, g.root)
	}
	if err != nil {
		return err
	}
	if !info.IsDir() {
		return fmt.Errorf("%s is not a folder; name one", g.root)
	}
	confiner, ok := g.disk.(confiner)
	if !ok {
		g.fs = afero.NewBasePathFs(g.disk, g.root)
		return nil
	}
	// A link's target has no link left in its path. The root must have none either, or one file would have two real paths.
	g.root, err = realpath.Of(g.root)
	if err != nil {
		return err
	}
	view, release, err := confiner.Confine(g.root)
	if err == nil {
		g.fs, g.releases = view, append(g.releases, release)
	}
	return err
}

// createRoot makes the root and any missing parents.
func (g *Guard) createRoot() error {
	for dir := g.root; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := lstat(g.disk, dir); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		g.created = append(g.created, dir)
	}
	if err := mkdirAll(g.disk, g.root); err != nil {
		return err
	}
	return g.open()
}

// Close releases the lock, and takes back a root that was made and stayed empty.
func (g *Guard) Close() {
	g.unlockAllBut(0)
	for _, release := range g.releases {
		_ = release() // read-only handles: nothing can be lost
	}
	for _, dir := range g.created {
		// A real disk would refuse to remove a folder in use, but one in memory does not.
		if names, err := (site{fs: g.disk, name: dir}).list(); err == nil && len(names) == 0 {
			_ = g.disk.Remove(dir) // an empty folder does no harm
		}
	}
}
