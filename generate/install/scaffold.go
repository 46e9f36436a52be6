package install

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/spf13/afero"

	"petgen/fsguard"
	"petgen/generate"
)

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
