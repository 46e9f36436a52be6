package app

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
func (a *App) Load(name string) (*generate.Generator, error) {
	if !strings.ContainsAny(name, `/\`) && !strings.HasPrefix(name, ".") {
		return generate.Builtin(name)
	}
	// The folder itself may be a link. Its files may not, or a template could be any file of the user's.
	dir, err := filepath.EvalSymlinks(a.Abs(name))
	if err != nil {
		return nil, fmt.Errorf("no generator at %s; petgen new %[1]s makes one", name)
	}
	guard, err := fsguard.Open(a.Disk, dir, fsguard.Options{})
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

// New scaffolds a generator in a folder that is new or empty, and returns the names of its files.
func (a *App) New(dir string) ([]string, error) {
	abs := a.Abs(dir)
	if empty, _ := afero.IsEmpty(a.Disk, abs); a.exists(abs) && !empty {
		return nil, fmt.Errorf("%s exists and is not empty; name a new folder", dir)
	}
	files, err := generate.Scaffold(filepath.Base(abs))
	if err != nil {
		return nil, err
	}
	names := slices.Sorted(maps.Keys(files))
	for _, name := range names {
		if err := fsguard.Create(a.Disk, filepath.Join(abs, name), files[name]); err != nil {
			return nil, fmt.Errorf("%s: %w", filepath.Join(dir, name), err)
		}
	}
	return names, nil
}
