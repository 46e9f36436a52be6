package fsguard

import (
	"github.com/spf13/afero"
	"golang.org/x/sys/unix"
)

// startWriteback sets the disk to work, so that the fsync to come has less to wait for. It is only a hint.
func startWriteback(file afero.File) {
	if onDisk, ok := file.(interface{ Fd() uintptr }); ok {
		_ = unix.SyncFileRange(int(onDisk.Fd()), 0, 0, unix.SYNC_FILE_RANGE_WRITE)
	}
}
