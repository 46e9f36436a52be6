package fsguard

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"petgen/internal/realpath"
	"petgen/internal/safepath"
)

const (
	// MaxLive is the limit of size for a live file.
	MaxLive = 64 * mib
	// staleAfter is the age at which a live file's own program takes its lock for abandoned.
	staleAfter = 10 * time.Second
)

// Root is a further folder, or a single file, that a run may write in. Paths in it are absolute, with forward slashes.
type Root struct {
	Path string `json:"path"`
	// Stays keeps the folder itself when a run empties it.
	Stays bool `json:"stays,omitempty"`
	// Live marks a file that a running program rewrites under a lock of its own, the folder PATH.lock.
	Live bool `json:"live,omitempty"`
}

// Include adds roots to a guard that was opened with Spans. The guard's own root holds the backups of them all.
func (g *Guard) Include(roots ...Root) {
	for _, root := range roots {
		if g.options.Spans && !slices.Contains(g.others, root) {
			g.others = append(g.others, root)
		}
	}
}

func isAbs(name string) bool { return filepath.IsAbs(filepath.FromSlash(name)) }

// rootOf returns the innermost of the further roots that an absolute path is at or below.
func (g *Guard) rootOf(name string) (found Root, ok bool) {
	for _, root := range g.others {
		if (name == root.Path || strings.HasPrefix(name, root.Path+"/")) && len(root.Path) > len(found.Path) {
			found, ok = root, true
		}
	}
	return found, ok
}

func (g *Guard) isAboveARoot(name string) bool {
	return slices.ContainsFunc(g.others, func(root Root) bool { return strings.HasPrefix(root.Path, name+"/") })
}

// checkPath is safepath.Check for any of the guard's roots.
func (g *Guard) checkPath(name string) error {
	root, inOther := g.rootOf(name)
	switch {
	case !inOther || !isAbs(name):
		return safepath.Check(name)
	case name == root.Path:
		return nil
	}
	return safepath.Check(name[len(root.Path)+1:])
}

// Allow raises the limit of size for some files. limit returns a file's, or 0 for the usual one.
func (g *Guard) Allow(limit func(path string) int) { g.limit = limit }

func (g *Guard) limitOf(name string) int {
	if g.limit != nil && g.limit(name) > 0 {
		return g.limit(name)
	}
	if root, _ := g.rootOf(name); root.Live {
		return MaxLive
	}
	return maxSize
}

// start returns the folder from which to check the way to a path, and the rest of the way. Links above a root are fine.
func (g *Guard) start(name string) (site, string, error) {
	if !isAbs(name) {
		return site{fs: g.fs, real: g.root}, name, nil
	}
	top := name
	if root, inOther := g.rootOf(name); inOther {
		top = root.Path
	}
	above := filepath.Dir(filepath.FromSlash(top))
	rest := path.Base(top) + name[len(top):]
	if s, known := g.above[above]; known {
		return s, rest, nil
	}
	s := site{fs: g.disk, name: above, real: above}
	_, err := g.disk.Stat(above)
	onDisk, canConfine := g.disk.(confiner)
	if errors.Is(err, fs.ErrNotExist) {
		s.inMissingFolder = true
		return s, rest, nil
	}
	if err != nil || !canConfine {
		return s, rest, plain(err)
	}
	s.name = ""
	s.real, err = realpath.Of(above)
	if err != nil {
		return s, rest, plain(err)
	}
	var release func() error
	s.fs, release, err = onDisk.Confine(s.real)
	if err != nil {
		return s, rest, plain(err)
	}
	g.releases = append(g.releases, release)
	g.above[above] = s
	return s, rest, nil
}

// foldersAbove lists the folders that a path is in, deepest first, as far as a run may have to make them.
func foldersAbove(name string) []string {
	var folders []string
	for dir := path.Dir(name); dir != "." && dir != path.Dir(dir) && isAbs(dir) == isAbs(name); dir = path.Dir(dir) {
		folders = append(folders, dir)
	}
	return folders
}

// mayRemove reports whether a folder goes when a run empties it. made is the record's list of that name.
func (g *Guard) mayRemove(dir string, made []string) bool {
	root, inOther := g.rootOf(dir)
	if root.Stays && dir == root.Path {
		return false
	}
	return !isAbs(dir) || inOther || slices.Contains(made, dir)
}

// madeEarlier returns the folders above the roots that earlier runs made, and that are still there.
func (g *Guard) madeEarlier() []string {
	if !g.options.Spans {
		return nil
	}
	var made []string
	_ = g.eachRun(func(_ stored, r *record) bool { // without a record, the folders just stay
		made = r.Made
		return r.Undo
	})
	return slices.DeleteFunc(made, func(dir string) bool {
		_, err := lstat(g.disk, filepath.FromSlash(dir))
		return err != nil
	})
}

// lockIfLive takes the lock of a live file's own program. That program waits only briefly for it, so hold it briefly.
func (g *Guard) lockIfLive(ctx context.Context, file string) error {
	if root, _ := g.rootOf(file); !root.Live {
		return nil
	}
	late := fmt.Errorf("its program has held %s.lock for %s; let it finish, and run again", file, lockWait)
	return await(ctx, late, func() (bool, error) { return g.tryLiveLock(file) })
}

func (g *Guard) tryLiveLock(file string) (bool, error) {
	name := filepath.FromSlash(file) + ".lock"
	err := g.disk.Mkdir(name, privateDir)
	switch {
	case err == nil:
		g.locks = append(g.locks, heldLock{release: func() error { return g.disk.Remove(name) }})
		return true, nil
	case errors.Is(err, fs.ErrNotExist):
		return true, nil // its folder is yet to be made, so nothing has it open
	case !errors.Is(err, fs.ErrExist):
		return false, fmt.Errorf("cannot lock %s: %w", file, plain(err))
	}
	if info, err := g.disk.Stat(name); err == nil && time.Since(info.ModTime()) > staleAfter {
		_ = g.disk.Remove(name) // the next attempt tells whether it went
	}
	return false, nil
}
