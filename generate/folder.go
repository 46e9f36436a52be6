package generate

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"petgen/internal/filetype"
	"petgen/internal/safepath"
)

const (
	maxFileSize   = 1 << 20
	maxFiles      = 10_000
	maxFolderSize = 64 << 20
)

// folder is where a generator's files come from.
type folder interface {
	read(name string) (asset, error)
	// below returns the paths, from dir, of all the files in a folder. For a file it returns errNotFolder.
	below(dir string) ([]string, error)
}

// asset is a file of a generator's, as it is.
type asset struct {
	path       string // from the folder that it was copied with, or "" for a single file
	content    string
	executable bool
}

var errNotFolder = errors.New("not a folder")

// readFunc is a folder that can only be asked for files by name.
type readFunc func(name string) (string, error)

func (read readFunc) read(name string) (asset, error) {
	content, err := read(name)
	return asset{content: content}, err
}

func (readFunc) below(string) ([]string, error) { return nil, errNotFolder }

// fsFolder refuses links, or a template could be any file of the user's.
type fsFolder struct {
	fs      fs.FS
	entries map[string][]fs.DirEntry
	files   int
	size    int64
}

func (f *fsFolder) list(dir string) ([]fs.DirEntry, error) {
	if f.entries[dir] != nil {
		return f.entries[dir], nil
	}
	entries, err := fs.ReadDir(f.fs, dir)
	f.entries[dir] = entries
	return entries, err
}

// lstat checks every part of a path.
func (f *fsFolder) lstat(name string) (fs.FileInfo, error) {
	if dir := path.Dir(name); dir != "." {
		if _, err := f.lstat(dir); err != nil {
			return nil, err
		}
	}
	entries, err := f.list(path.Dir(name))
	if err != nil {
		return nil, err
	}
	i, found := slices.BinarySearchFunc(entries, path.Base(name), func(entry fs.DirEntry, name string) int { return strings.Compare(entry.Name(), name) })
	if !found {
		return nil, fs.ErrNotExist
	}
	info, err := entries[i].Info()
	if err == nil && filetype.IsLink(info) {
		return nil, errors.New("a generator's files cannot be symlinks; copy it in")
	}
	return info, err
}

func (f *fsFolder) read(name string) (asset, error) {
	info, err := f.lstat(name)
	if err != nil {
		return asset{}, err
	}
	f.size += info.Size()
	switch {
	case !filetype.IsRegular(info):
		return asset{}, errors.New("not a regular file; move it away")
	case info.Size() > maxFileSize:
		return asset{}, errors.New("the file is larger than the limit of 1 MiB; make it smaller")
	case f.size > maxFolderSize:
		return asset{}, errors.New("the generator is larger than the limit of 64 MiB")
	}
	content, err := fs.ReadFile(f.fs, name)
	return asset{content: string(content), executable: info.Mode()&0o100 != 0}, err
}

func (f *fsFolder) below(dir string) ([]string, error) {
	if dir != "." {
		info, err := f.lstat(dir)
		if err != nil {
			return nil, err
		}
		if !info.IsDir() {
			return nil, errNotFolder
		}
	}
	entries, err := f.list(dir)
	var names []string
	for _, entry := range entries {
		switch {
		case safepath.IsReserved(entry.Name()) || entry.Name() == ".DS_Store":
		case entry.IsDir():
			inner, err := f.below(path.Join(dir, entry.Name()))
			if err != nil {
				return nil, err
			}
			for _, name := range inner {
				names = append(names, entry.Name()+"/"+name)
			}
		default:
			f.files++
			names = append(names, entry.Name())
		}
		if f.files > maxFiles {
			return nil, fmt.Errorf("the generator has more than the limit of %d files", maxFiles)
		}
	}
	return names, err
}

// copies reads a file, or all the files in a folder.
func copies(from folder, name string) ([]asset, error) {
	paths, err := from.below(name)
	if errors.Is(err, errNotFolder) {
		single, err := from.read(name)
		return []asset{single}, err
	}
	if err == nil && len(paths) == 0 {
		err = errors.New("the folder holds no file")
	}
	var assets []asset
	for _, inside := range paths {
		copied, err := from.read(path.Join(name, inside))
		if err == nil {
			err = safepath.Check(inside)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", inside, err)
		}
		copied.path = inside
		assets = append(assets, copied)
	}
	return assets, err
}
