package fsguard

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/afero"

	"petgen/internal/safepath"
)

const maxSize = 1 << 20

var errTooLarge = errors.New("the file is larger than the limit of 1 MiB; make it smaller")

// State is a file's content, or its absence.
type State struct {
	Exists bool
	Text   string
}

// File is a State as read from disk.
type File struct {
	State
	Link bool   // the path is a followed symlink
	Real string // the absolute path, with links resolved
}

// Read returns a regular file. One that is missing is no error.
func (g *Guard) Read(path string) (File, error) {
	if err := safepath.Check(path); err != nil {
		return File{}, err
	}
	s, state, err := g.read(path)
	return File{state, s.link, s.real}, err
}

func (g *Guard) read(path string) (site, State, error) {
	s, err := g.locate(path)
	if err != nil {
		return s, State{}, err
	}
	state, err := s.read()
	return s, state, err
}

// ReadAnywhere reads a file outside any root, through links, with the limits of Read.
func ReadAnywhere(disk afero.Fs, name string) (State, error) {
	info, err := disk.Stat(name)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return State{}, nil
	}
	if err != nil {
		return State{}, plain(err)
	}
	return site{fs: disk, name: name, info: info}.read()
}

func (s site) read() (State, error) {
	switch {
	case s.info == nil:
		return State{}, nil
	case !s.info.Mode().IsRegular():
		return State{}, errors.New("not a regular file; move it away")
	case s.info.Size() > maxSize:
		return State{}, errTooLarge
	}
	// O_NONBLOCK, or a FIFO swapped in just now would hang the open.
	file, err := s.fs.OpenFile(s.name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return State{}, plain(err)
	}
	defer file.Close() //nolint:errcheck // A read-only handle.
	opened, err := file.Stat()
	if err != nil {
		return State{}, plain(err)
	}
	if onDisk := opened.Sys() != nil; onDisk && !os.SameFile(s.info, opened) {
		return State{}, errSwapped
	}
	var content strings.Builder
	if _, err := io.CopyBuffer(&content, io.LimitReader(file, maxSize+1), make([]byte, s.info.Size()+1)); err != nil {
		return State{}, plain(err)
	}
	if content.Len() > maxSize {
		return State{}, errTooLarge
	}
	return State{true, content.String()}, nil
}

// List returns the names in a folder, sorted. One that is missing is empty.
func (g *Guard) List(dir string) ([]string, error) {
	s, err := g.locate(dir)
	if err != nil || s.info == nil {
		return nil, err
	}
	if !s.info.IsDir() {
		return nil, errors.New(dir + " is not a folder; move it away")
	}
	return s.list()
}

func (s site) list() ([]string, error) {
	dir, err := s.fs.Open(s.name)
	if err != nil {
		return nil, plain(err)
	}
	defer dir.Close() //nolint:errcheck // A read-only handle.
	names, err := dir.Readdirnames(-1)
	slices.Sort(names)
	return names, plain(err)
}
