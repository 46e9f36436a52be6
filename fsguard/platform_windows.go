package fsguard

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/windows"
)

// lock returns nil while another run holds the lock. Windows cannot lock a
// folder, so this holds an unshared file that vanishes with its handle.
func (s site) lock() (release func() error, err error) {
	info, err := lstat(s.fs, s.name)
	if err != nil {
		return nil, err
	}
	if inMemory := info.Sys() == nil; inMemory {
		return func() error { return nil }, nil
	}
	name, err := windows.UTF16PtrFromString(filepath.Join(s.real, ".petgen-lock"+tempSuffix))
	if err != nil {
		return nil, err
	}
	// While Windows deletes the last run's file, it denies access to that name. So a denial counts only if it lasts.
	err = retryWhileHeld(func() (err error) {
		release, err = openUnshared(name)
		return err
	})
	return release, err
}

// openUnshared returns nil while another process has the file open.
func openUnshared(name *uint16) (release func() error, err error) {
	handle, err := windows.CreateFile(name, windows.GENERIC_READ|windows.DELETE, 0, nil, windows.OPEN_ALWAYS,
		windows.FILE_FLAG_DELETE_ON_CLOSE|windows.FILE_FLAG_OPEN_REPARSE_POINT, 0)
	if errors.Is(err, windows.ERROR_SHARING_VIOLATION) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return func() error { return windows.CloseHandle(handle) }, nil
}

// ownerOf has no numbers to give: a new file takes its access from its folder.
func ownerOf(fs.FileInfo) (uid, gid int) { return 0, 0 }

// identityOf goes by the time of creation, which a copy does not keep.
func identityOf(info fs.FileInfo) string {
	if data, ok := info.Sys().(*syscall.Win32FileAttributeData); ok {
		return fmt.Sprintf("%x", data.CreationTime.Nanoseconds())
	}
	return ""
}
