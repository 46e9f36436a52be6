package fsguard

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/afero"

	"petgen/internal/filetype"
)

const (
	mib     = 1 << 20
	maxSize = mib
)

func tooLarge(limit int) error {
	return fmt.Errorf("the file is larger than the limit of %d MiB; make it smaller", limit/mib)
}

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
	// Fixed marks a file that a followed link brings in from a place where it cannot be changed.
	Fixed bool
	// Executable is true too where files have no run bit.
	Executable bool
}

// Read returns a regular file. One that is missing is no error.
func (g *Guard) Read(path string) (File, error) {
	if err := g.checkPath(path); err != nil {
		return File{}, err
	}
	s, state, err := g.read(path)
	return File{State: state, Link: s.link, Real: s.real, Fixed: err == nil && s.isFixed(), Executable: s.isExecutable()}, err
}

func (g *Guard) read(path string) (site, State, error) { return g.readUpTo(path, g.limitOf(path)) }

func (g *Guard) readUpTo(path string, limit int) (site, State, error) {
	s, err := g.locate(path)
	if err != nil {
		return s, State{}, err
	}
	state, err := s.read(limit)
	return s, state, err
}

// ReadAnywhere reads a file outside any root, through links, with the limits of Read.
func ReadAnywhere(disk afero.Fs, name string) (State, error) { return ReadUpTo(disk, name, maxSize) }

// ReadUpTo is ReadAnywhere with another limit of size, in whole MiB.
func ReadUpTo(disk afero.Fs, name string, limit int) (State, error) {
	info, err := disk.Stat(name)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return State{}, nil
	}
	if err != nil {
		return State{}, plain(err)
	}
	return site{fs: disk, name: name, info: info}.read(limit)
}

func (s site) read(limit int) (State, error) {
	switch {
	case s.info == nil:
		return State{}, nil
	case !filetype.IsRegular(s.info):
		return State{}, errors.New("not a regular file; move it away")
	case s.info.Size() > int64(limit):
		return State{}, tooLarge(limit)
	}
	var content strings.Builder
	content.Grow(int(s.info.Size()))
	err := s.opened(func(file afero.File) error {
		info, err := file.Stat()
		if err != nil {
			return err
		}
		if onDisk := info.Sys() != nil; onDisk && !os.SameFile(s.info, info) {
			return errSwapped
		}
		_, err = io.CopyBuffer(&content, io.LimitReader(file, int64(limit)+1), make([]byte, min(s.info.Size()+1, 32<<10)))
		return err
	})
	switch {
	case err != nil:
		return State{}, err
	case content.Len() > limit:
		return State{}, tooLarge(limit)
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

func (s site) list() (names []string, err error) {
	err = s.opened(func(dir afero.File) (err error) {
		names, err = dir.Readdirnames(-1)
		return err
	})
	slices.Sort(names)
	return names, err
}

// opened calls use with the file or folder open for reading.
func (s site) opened(use func(afero.File) error) error {
	// O_NONBLOCK, or a FIFO swapped in just now would hang the open.
	file, err := s.fs.OpenFile(s.name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return plain(err)
	}
	defer file.Close() //nolint:errcheck // A read-only handle.
	return plain(use(file))
}

func (s site) isExecutable() bool {
	return s.info != nil && (s.info.Mode()&0o100 != 0 || runtime.GOOS == "windows")
}
