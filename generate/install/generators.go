package install

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/afero"

	"petgen/fsguard"
	"petgen/generate"
)

func isPath(name string) bool { return strings.ContainsAny(name, `/\`) || strings.HasPrefix(name, ".") }

// ErrNoGenerator is in the error of Load for a folder that is not there.
var ErrNoGenerator = errors.New("no generator")

// Load returns a built-in generator by its name, or one from a folder by its path.
func (in *Installer) Load(name string) (*generate.Generator, error) {
	if !isPath(name) {
		return generate.Builtin(name)
	}
	return in.loadFolder(name, in.machine.Abs(name))
}

// loadFolder takes the folder's name for messages, and its absolute path. The folder itself may be a link.
func (in *Installer) loadFolder(name, dir string) (*generate.Generator, error) {
	info, err := in.machine.Disk.Stat(dir)
	if err != nil {
		return nil, fmt.Errorf("%w at %s; petgen new %[2]s makes one", ErrNoGenerator, name)
	}
	if !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder; name one", name)
	}
	g, err := generate.LoadFS(filepath.ToSlash(name), afero.NewIOFS(afero.NewBasePathFs(in.machine.Disk, dir)))
	if err == nil {
		g.Source.Folder = dir
	}
	return g, err
}

// Scaffold makes a generator of some format in a folder that is new or empty, and returns the names of its files.
func (in *Installer) Scaffold(dir string, format int) ([]string, error) {
	abs := in.machine.Abs(dir)
	files, err := generate.ScaffoldOf(format, filepath.Base(abs))
	if err != nil {
		return nil, err
	}
	if empty, _ := afero.IsEmpty(in.machine.Disk, abs); in.machine.Exists(abs) && !empty {
		return nil, fmt.Errorf("%s exists and is not empty; name a new folder", dir)
	}
	names := slices.Sorted(maps.Keys(files))
	for _, name := range names {
		if err := fsguard.Create(in.machine.Disk, filepath.Join(abs, name), files[name]); err != nil {
			return nil, fmt.Errorf("%s: %w", filepath.Join(dir, name), err)
		}
	}
	return names, nil
}
