//go:build unix

package fsguard

import (
	"errors"
	"fmt"
	"io/fs"
	"syscall"

	"github.com/spf13/afero"
)

// lock returns nil while another run holds the lock. It locks the folder
// itself, which leaves no file behind and ends with the process.
func (s site) lock() (release func() error, err error) {
	dir, err := s.fs.Open(s.name)
	if err != nil {
		return nil, err
	}
	if fd, onDisk := descriptor(dir); onDisk {
		err = syscall.Flock(fd, syscall.LOCK_EX|syscall.LOCK_NB)
	}
	if err == nil {
		return dir.Close, nil
	}
	if errors.Is(err, syscall.EWOULDBLOCK) {
		err = nil
	}
	return nil, errors.Join(err, dir.Close())
}

// descriptor returns the kernel's number for an open file. One in memory has none.
func descriptor(file afero.File) (fd int, onDisk bool) {
	handle, onDisk := file.(interface{ Fd() uintptr })
	if !onDisk {
		return 0, false
	}
	return int(handle.Fd()), true
}

func ownerOf(info fs.FileInfo) (uid, gid int) {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return int(stat.Uid), int(stat.Gid)
	}
	return 0, 0
}

// identityOf leaves the device out, since its number may change with each boot.
func identityOf(info fs.FileInfo) string {
	var inode uint64
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		inode = stat.Ino
	}
	return fmt.Sprintf("%x-%x", inode, info.ModTime().UnixNano())
}
