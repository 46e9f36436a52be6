package fsguard

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"

	"github.com/spf13/afero"
)

const (
	privateFile = 0o600
	privateDir  = 0o700

	// tempSuffix keeps OpenCode from loading a temp file as a plugin or an agent.
	tempSuffix = ".tmp"
)

// access is a file's mode and owner.
type access struct {
	Mode fs.FileMode `json:"mode"`
	UID  int         `json:"uid"`
	GID  int         `json:"gid"`
}

func accessOf(info fs.FileInfo) *access {
	if info == nil {
		return nil
	}
	uid, gid := ownerOf(info)
	return &access{info.Mode() & (fs.ModePerm | fs.ModeSetuid | fs.ModeSetgid | fs.ModeSticky), uid, gid}
}

// grant gives what was just created a mode and owner. With none, it stays private.
func (s site) grant(want *access) error {
	if want == nil {
		return nil
	}
	info, err := lstat(s.fs, s.name)
	if err != nil {
		return plain(err)
	}
	have := accessOf(info)
	if have.UID != want.UID || have.GID != want.GID {
		if err := s.fs.Chown(s.name, want.UID, want.GID); err != nil {
			return fmt.Errorf("cannot keep its owner and group (%w); run petgen as the owner", plain(err))
		}
	}
	if *have == *want {
		return nil
	}
	return plain(s.fs.Chmod(s.name, want.Mode))
}

// create writes a file that must not exist yet, and returns it open. It leaves nothing behind if it fails.
func (s site) create(content string, want *access) (afero.File, error) {
	file, err := s.fs.OpenFile(s.name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, privateFile)
	if err != nil {
		return nil, plain(err)
	}
	n, err := file.Write([]byte(content))
	if err == nil && n < len(content) {
		err = io.ErrShortWrite
	}
	if err == nil {
		err = s.grant(want)
	}
	if err != nil {
		_, _ = file.Close(), s.fs.Remove(s.name) // the next run clears it if this fails too
		return nil, plain(err)
	}
	return file, nil
}

// Create writes a new file outside any root, with its folders. It never overwrites.
func Create(disk afero.Fs, name, content string) error {
	if err := disk.MkdirAll(filepath.Dir(name), privateDir); err != nil {
		return plain(err)
	}
	var b batch
	return errors.Join(b.create(site{fs: disk, name: name}, content, nil), b.flush())
}

func (s site) tempPrefix() string { return "." + filepath.Base(s.name) + ".petgen-" }

// temp returns a fresh name beside a file.
func (s site) temp() site { return s.parent().child(s.tempPrefix() + rand.Text()[:10] + tempSuffix) }

// remove succeeds if the file is gone already.
func (s site) remove() error {
	if err := s.fs.Remove(s.name); !errors.Is(err, fs.ErrNotExist) {
		return plain(err)
	}
	return nil
}

// sync makes the names in a folder durable, where the platform and file system can.
func (s site) sync() error {
	if runtime.GOOS == "windows" {
		return nil
	}
	dir, err := s.fs.Open(s.name)
	if err != nil {
		return plain(err)
	}
	defer dir.Close() //nolint:errcheck // A read-only handle.
	if err := dir.Sync(); !errors.Is(err, syscall.EINVAL) && !errors.Is(err, errors.ErrUnsupported) {
		return plain(err)
	}
	return nil
}

// removeIfEmpty reports whether it removed the folder at path. A linked folder stays.
func (g *Guard) removeIfEmpty(path string) (bool, error) {
	s, err := g.locate(path)
	if err != nil || s.info == nil || s.link || !s.info.IsDir() {
		return false, err
	}
	if names, err := s.list(); err != nil || len(names) > 0 {
		return false, err
	}
	err = s.remove()
	return err == nil, err
}
