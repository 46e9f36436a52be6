package fsguard

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/afero"

	"petgen/internal/safepath"
)

// rootFs is an afero.Fs that cannot leave its folder, and reaches no file through a linked folder.
type rootFs struct {
	root *os.Root
	// The store's folders are ours and much used, so they stay open. Any other is checked anew at each call.
	inStore bool
	// holds keeps the way to the last file open too. It is for a folder that no one else knows, and for a Survey.
	holds bool
	open  map[string]*rootFs
}

// in runs do in the folder that holds name.
func (r *rootFs) in(name string, do func(dir *rootFs, base string) error) error {
	first, rest, nested := strings.Cut(name, string(filepath.Separator))
	if !nested {
		return do(r, name)
	}
	if r.open[first] == nil {
		r.forgetChecked()
		root, err := openDir(first, r.root.Lstat, r.root.OpenRoot)
		if err != nil {
			return err
		}
		r.open[first] = &rootFs{root, r.inStore || first == safepath.Store, r.holds, map[string]*rootFs{}}
	}
	if !r.open[first].inStore && !r.holds {
		defer r.forget(first)
	}
	return r.open[first].in(rest, do)
}

// forgetChecked closes the subfolders that are not the store's.
func (r *rootFs) forgetChecked() {
	for name, dir := range r.open {
		if !dir.inStore {
			r.forget(name)
		}
	}
}

func (r *rootFs) hold(holds bool) {
	r.holds = holds
	r.forgetChecked()
}

func (r *rootFs) view(name string) (inside afero.Fs, release func() error, err error) {
	err = r.in(name, func(dir *rootFs, base string) error {
		root, err := openDir(base, dir.root.Lstat, dir.root.OpenRoot)
		view := &rootFs{root: root, holds: true, open: map[string]*rootFs{}}
		inside, release = view, view.close
		return err
	})
	return inside, release, err
}

// forget closes a subfolder, as is needed before it is moved or removed, and returns r's own root.
func (r *rootFs) forget(name string) *os.Root {
	if dir := r.open[name]; dir != nil {
		_ = dir.close() // read-only handles
		delete(r.open, name)
	}
	return r.root
}

func (r *rootFs) close() error {
	for name := range r.open {
		r.forget(name)
	}
	return r.root.Close()
}

func (r *rootFs) OpenFile(name string, flag int, perm fs.FileMode) (file afero.File, err error) {
	err = r.in(name, func(dir *rootFs, base string) error {
		// O_NONBLOCK, or a FIFO swapped in just now would hang the open.
		opened, err := dir.root.OpenFile(base, flag|syscall.O_NONBLOCK, perm)
		if err == nil {
			file = opened
		}
		return err
	})
	return file, err
}

func (r *rootFs) LstatIfPossible(name string) (info fs.FileInfo, _ bool, err error) {
	err = r.in(name, func(dir *rootFs, base string) (err error) {
		info, err = dir.root.Lstat(base)
		return err
	})
	return info, true, err
}

// Rename works within one folder, which is all that an atomic write needs.
func (r *rootFs) Rename(from, to string) error {
	if filepath.Dir(from) != filepath.Dir(to) {
		return errors.ErrUnsupported
	}
	return r.in(from, func(dir *rootFs, base string) error { return dir.forget(base).Rename(base, filepath.Base(to)) })
}

func (r *rootFs) Mkdir(name string, perm fs.FileMode) error {
	return r.in(name, func(dir *rootFs, base string) error { return dir.root.Mkdir(base, perm) })
}

func (r *rootFs) Chmod(name string, mode fs.FileMode) error {
	return r.in(name, func(dir *rootFs, base string) error { return dir.root.Chmod(base, mode) })
}

func (r *rootFs) Chown(name string, uid, gid int) error {
	return r.in(name, func(dir *rootFs, base string) error { return dir.root.Lchown(base, uid, gid) })
}

func (r *rootFs) Remove(name string) error {
	return r.in(name, func(dir *rootFs, base string) error { return dir.forget(base).Remove(base) })
}

func (r *rootFs) RemoveAll(name string) error {
	return r.in(name, func(dir *rootFs, base string) error { return dir.forget(base).RemoveAll(base) })
}

func (r *rootFs) Open(name string) (afero.File, error) { return r.OpenFile(name, os.O_RDONLY, 0) }
func (r *rootFs) Name() string                         { return r.root.Name() }

// The rest of afero.Fs would follow links or overwrite files, so a guard has no use for it.

func (*rootFs) Stat(string) (fs.FileInfo, error)           { return nil, errors.ErrUnsupported }
func (*rootFs) Create(string) (afero.File, error)          { return nil, errors.ErrUnsupported }
func (*rootFs) MkdirAll(string, fs.FileMode) error         { return errors.ErrUnsupported }
func (*rootFs) Chtimes(string, time.Time, time.Time) error { return errors.ErrUnsupported }
