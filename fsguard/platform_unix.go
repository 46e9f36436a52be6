//go:build unix

package fsguard

import (
	"errors"
	"io/fs"
	"syscall"
)

// tryLock returns nil while another run holds the lock. It locks the root folder
// itself, which leaves no file behind and ends with the process.
func (g *Guard) tryLock() (release func() error, err error) {
	dir, err := g.fs.Open(".")
	if err != nil {
		return nil, err
	}
	if onDisk, ok := dir.(interface{ Fd() uintptr }); ok {
		err = syscall.Flock(int(onDisk.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	}
	if err == nil {
		return dir.Close, nil
	}
	if errors.Is(err, syscall.EWOULDBLOCK) {
		err = nil
	}
	return nil, errors.Join(err, dir.Close())
}

func ownerOf(info fs.FileInfo) (uid, gid int) {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return int(stat.Uid), int(stat.Gid)
	}
	return 0, 0
}
