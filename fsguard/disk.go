package fsguard

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/afero"
)

// OS returns the real file system. A Guard on it cannot be led out of its root.
func OS() afero.Fs { return &osDisk{} }

type osDisk struct{ afero.OsFs }

var errSwapped = fmt.Errorf("it was replaced while being opened; %w", ErrOvertaken)

func (*osDisk) Confine(root string) (afero.Fs, func() error, error) {
	dir, err := openDir(root, os.Lstat, openRoot)
	if err != nil {
		return nil, nil, err
	}
	view := &rootFs{root: dir, open: map[string]*rootFs{}}
	return view, view.close, nil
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
