package fsguard

import (
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// openRoot opens the folder a second time, from within. The handle of os.OpenRoot would keep everyone from removing it, this run too.
func openRoot(name string) (*os.Root, error) {
	outer, err := os.OpenRoot(name)
	if err != nil {
		return nil, err
	}
	defer outer.Close() //nolint:errcheck // A read-only handle.
	return outer.OpenRoot(".")
}

// Rename replaces a link's target as any other file is replaced. os.Root asks for POSIX's atomic rename, and os.Rename does not.
func (*osDisk) Rename(from, to string) error {
	if filepath.Dir(from) != filepath.Dir(to) {
		return os.Rename(from, to)
	}
	dir, err := os.OpenRoot(filepath.Dir(from))
	if err != nil {
		return err
	}
	defer dir.Close() //nolint:errcheck // A read-only handle.
	return dir.Rename(filepath.Base(from), filepath.Base(to))
}

// isHeld reports whether an error may come from another program's having the file open. Windows often says only that access is denied.
func isHeld(err error) bool {
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_ACCESS_DENIED)
}
