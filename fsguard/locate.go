package fsguard

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/afero"

	"petgen/internal/filetype"
	"petgen/internal/realpath"
	"petgen/internal/safepath"
)

// ErrSymlink is in the error for a link that was not followed.
var ErrSymlink = errors.New("is a symlink")

// site is where a path really leads.
type site struct {
	fs   afero.Fs
	name string      // in fs
	real string      // absolute
	info fs.FileInfo // nil where nothing is there
	link bool        // the last part of the path was a followed link

	behindLink      bool // some part of the path was a followed link
	inMissingFolder bool
}

// locate checks every part of a path. Each write calls it afresh, so a link swapped in after planning is seen.
func (g *Guard) locate(path string) (site, error) {
	if g.surveyed == nil {
		return g.locateAnew(path)
	}
	if s, isKnown := g.surveyed[path]; isKnown {
		return s, nil
	}
	// A plain file, or a missing one, in a folder that is known needs no walk.
	if slash := strings.LastIndex(path, "/"); slash > 0 && g.isBelowARoot(path[:slash]) {
		if dir, err := g.locateFolder(path[:slash]); err == nil {
			if s, isPlain := dir.plainChild(path[slash+1:]); isPlain {
				return s, nil
			}
		}
	}
	return g.locateAnew(path)
}

func (g *Guard) isBelowARoot(name string) bool {
	root, inOther := g.rootOf(name)
	return !isAbs(name) || inOther && len(name) > len(root.Path) && !g.isAboveARoot(name)
}

func (g *Guard) locateFolder(path string) (site, error) {
	s, err := g.locate(path)
	if err == nil {
		g.surveyed[path] = s
	}
	return s, err
}

// plainChild returns what is in a folder under a name, unless that is a link or needs an error.
func (s site) plainChild(name string) (child site, isPlain bool) {
	child = s.child(name)
	if s.info == nil {
		child.inMissingFolder = true
		return child, true
	}
	if !s.info.IsDir() {
		return child, false
	}
	info, err := lstat(child.fs, child.name)
	if err != nil {
		return child, errors.Is(err, fs.ErrNotExist)
	}
	child.info = info
	return child, !filetype.IsLink(info)
}

func (g *Guard) locateAnew(path string) (site, error) {
	s, way, err := g.start(path)
	if err != nil {
		return site{}, err
	}
	before := strings.TrimSuffix(path, way)
	parts, absent := strings.Split(way, "/"), s.inMissingFolder
	for i, part := range parts {
		if s.info != nil && !s.info.IsDir() {
			return site{}, fmt.Errorf("%s is not a folder; move it away", before+strings.Join(parts[:i], "/"))
		}
		s = s.child(part)
		if absent {
			s.inMissingFolder = true
			continue
		}
		info, err := lstat(s.fs, s.name)
		absent = errors.Is(err, fs.ErrNotExist)
		if absent {
			continue
		}
		if err != nil {
			return site{}, plain(err)
		}
		s.info = info
		if filetype.IsLink(info) && g.isAboveARoot(path) && way == part {
			s.link = true // it is not ours to make or remove
			return s, nil
		}
		if !filetype.IsLink(info) {
			continue
		}
		shown := before + strings.Join(parts[:i+1], "/")
		if parts[0] == safepath.Store {
			return site{}, fmt.Errorf("%s is a symlink, and backups are never kept behind one; delete the link", shown)
		}
		s.real, s.info, err = g.follow(s.real, shown)
		if err != nil {
			return site{}, err
		}
		s = site{fs: g.disk, name: s.real, real: s.real, info: s.info, link: true, behindLink: true}
	}
	return s, nil
}

// follow returns the final target of a link, or the reason not to go there.
func (g *Guard) follow(link, shown string) (string, fs.FileInfo, error) {
	written, err := os.Readlink(link)
	if err != nil {
		return "", nil, err
	}
	if !g.options.FollowSymlinks {
		return "", nil, fmt.Errorf("%s %w to %s; pass --follow-symlinks to work on its target", shown, ErrSymlink, written)
	}
	target, err := realpath.Of(link)
	if err != nil {
		return "", nil, fmt.Errorf("%s is a symlink to %s, which leads nowhere; create that, or delete the link", shown, written)
	}
	if safepath.IsReserved(filepath.ToSlash(target)) {
		return "", nil, fmt.Errorf("%s is a symlink to %s, inside .git or %s; point it elsewhere", shown, written, safepath.Store)
	}
	info, err := lstat(g.disk, target)
	return target, info, err
}

func (s site) child(name string) site {
	return site{fs: s.fs, name: filepath.Join(s.name, name), real: filepath.Join(s.real, name), behindLink: s.behindLink}
}

func (s site) parent() site {
	return site{fs: s.fs, name: filepath.Dir(s.name), real: filepath.Dir(s.real)}
}

func lstat(fsys afero.Fs, name string) (fs.FileInfo, error) {
	if lstater, ok := fsys.(afero.Lstater); ok {
		info, _, err := lstater.LstatIfPossible(name)
		return info, err
	}
	return fsys.Stat(name)
}

// plain drops the system call and the internal name from an error; callers name the user's file.
func plain(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	if e, ok := errors.AsType[*os.LinkError](err); ok {
		return e.Err
	}
	return err
}
