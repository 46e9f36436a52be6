package filetype

import (
	"errors"
	"io/fs"
	"slices"
	"syscall"
)

// IsFault holds for an error of the machine, such as a failing disk or too many open files. It says nothing of the file,
// so a reader must not take that for absent or broken.
func IsFault(err error) bool {
	errno, isSystems := errors.AsType[syscall.Errno](err)
	ofThePath := []syscall.Errno{syscall.ENOTDIR, syscall.EISDIR, syscall.ELOOP, syscall.ENAMETOOLONG, syscall.EINVAL}
	return isSystems && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) && !slices.Contains(ofThePath, errno)
}
