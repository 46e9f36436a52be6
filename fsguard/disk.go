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
)

// OS returns the real file system. A Guard on it cannot be led out of its root.
func OS() afero.Fs { return &osDisk{} }

type osDisk struct{ afero.OsFs }

var errSwapped = errors.New("it was replaced while being opened; run again")

func (*osDisk) Confine(root string) (afero.Fs, func() error, error) {
	dir, err := openDir(root, os.Lstat, os.OpenRoot)
	if err != nil {
		return nil, nil, err
	}
	return rootFs{dir}, dir.Close, nil
}

// openDir opens a folder that is no link. os.Root alone would follow links that stay inside it.
func openDir(name string, lstat func(string) (fs.FileInfo, error), open func(string) (*os.Root, error)) (*os.Root, error) {
	seen, err := lstat(name)
	if err != nil {
		return nil, err
	}
	if !seen.IsDir() {
		return nil, &fs.PathError{Op: "open", Path: name, Err: errSwapped}
	}
	dir, err := open(name)
	if err != nil {
		return nil, err
	}
	if opened, err := dir.Stat("."); err != nil || !os.SameFile(seen, opened) {
		return nil, errors.Join(&fs.PathError{Op: "open", Path: name, Err: errSwapped}, dir.Close())
	}
	return dir, nil
}

// rootFs is an afero.Fs that cannot leave its folder, and reaches no file through a linked folder.
type rootFs struct{ root *os.Root }

// in runs do in the folder that holds name.
func (r rootFs) in(name string, do func(dir *os.Root, base string) error) error {
	first, rest, nested := strings.Cut(name, string(filepath.Separator))
	if !nested {
		return do(r.root, name)
	}
	dir, err := openDir(first, r.root.Lstat, r.root.OpenRoot)
	if err != nil {
		return err
	}
	defer dir.Close() //nolint:errcheck // A read-only handle.
	return rootFs{dir}.in(rest, do)
}

func (r rootFs) OpenFile(name string, flag int, perm fs.FileMode) (file afero.File, err error) {
	err = r.in(name, func(dir *os.Root, base string) error {
		// O_NONBLOCK, or a FIFO swapped in just now would hang the open.
		opened, err := dir.OpenFile(base, flag|syscall.O_NONBLOCK, perm)
		if err == nil {
			file = opened
		}
		return err
	})
	return file, err
}

func (r rootFs) LstatIfPossible(name string) (info fs.FileInfo, _ bool, err error) {
	err = r.in(name, func(dir *os.Root, base string) (err error) {
		info, err = dir.Lstat(base)
		return err
	})
	return info, true, err
}

// Rename works within one folder, which is all that an atomic write needs.
func (r rootFs) Rename(from, to string) error {
	if filepath.Dir(from) != filepath.Dir(to) {
		return errors.ErrUnsupported
	}
	return r.in(from, func(dir *os.Root, base string) error { return dir.Rename(base, filepath.Base(to)) })
}

func (r rootFs) Mkdir(name string, perm fs.FileMode) error {
	return r.in(name, func(dir *os.Root, base string) error { return dir.Mkdir(base, perm) })
}

func (r rootFs) Chmod(name string, mode fs.FileMode) error {
	return r.in(name, func(dir *os.Root, base string) error { return dir.Chmod(base, mode) })
}

func (r rootFs) Chown(name string, uid, gid int) error {
	return r.in(name, func(dir *os.Root, base string) error { return dir.Lchown(base, uid, gid) })
}

func (r rootFs) Remove(name string) error             { return r.in(name, (*os.Root).Remove) }
func (r rootFs) RemoveAll(name string) error          { return r.in(name, (*os.Root).RemoveAll) }
func (r rootFs) Open(name string) (afero.File, error) { return r.OpenFile(name, os.O_RDONLY, 0) }
func (r rootFs) Name() string                         { return r.root.Name() }

// The rest of afero.Fs would follow links or overwrite files, so a guard has no use for it.

func (rootFs) Stat(string) (fs.FileInfo, error)           { return nil, errors.ErrUnsupported }
func (rootFs) Create(string) (afero.File, error)          { return nil, errors.ErrUnsupported }
func (rootFs) MkdirAll(string, fs.FileMode) error         { return errors.ErrUnsupported }
func (rootFs) Chtimes(string, time.Time, time.Time) error { return errors.ErrUnsupported }
