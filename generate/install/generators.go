package install

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/afero"

	"petgen/fsguard"
	"petgen/generate"
)

// Load returns a built-in generator by its name, or one from a folder by its path.
func (in *Installer) Load(name string) (*generate.Generator, error) {
	if !strings.ContainsAny(name, `/\`) && !strings.HasPrefix(name, ".") {
		return generate.Builtin(name)
	}
	// The folder itself may be a link. Its files may not, or a template could be any file of the user's.
	dir, err := filepath.EvalSymlinks(in.machine.Abs(name))
	if err != nil {
		return nil, fmt.Errorf("no generator at %s; petgen new %[1]s makes one", name)
	}
	guard, err := fsguard.Open(in.machine.Disk, dir, fsguard.Options{})
	if err != nil {
		return nil, err
	}
	defer guard.Close()
	return generate.Load(filepath.ToSlash(name), func(file string) (string, error) {
		read, err := guard.Read(file)
		if errors.Is(err, fsguard.ErrSymlink) {
			return "", errors.New("a generator's files cannot be symlinks; copy it in")
		}
		if err == nil && !read.Exists {
			err = fs.ErrNotExist
		}
		return read.Text, err
	})
}

// Scaffold makes a generator in a folder that is new or empty, and returns the names of its files.
func (in *Installer) Scaffold(dir string) ([]string, error) {
	abs := in.machine.Abs(dir)
	if empty, _ := afero.IsEmpty(in.machine.Disk, abs); in.machine.Exists(abs) && !empty {
		return nil, fmt.Errorf("%s exists and is not empty; name a new folder", dir)
	}
	files, err := generate.Scaffold(filepath.Base(abs))
	if err != nil {
		return nil, err
	}
	names := slices.Sorted(maps.Keys(files))
	for _, name := range names {
		if err := fsguard.Create(in.machine.Disk, filepath.Join(abs, name), files[name]); err != nil {
			return nil, fmt.Errorf("%s: %w", filepath.Join(dir, name), err)
		}
	}
	return names, nil
}
