package realpath

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows"

	"petgen/internal/filetype"
)

// Of returns the path, free of links, of a file that exists.
//
// EvalSymlinks leaves a junction at the end of a path, and fails on one in the middle. It still goes first, because it keeps the
// letter of a mapped drive.
func Of(name string) (string, error) {
	resolved, err := filepath.EvalSymlinks(name)
	if err != nil {
		return finalPath(name)
	}
	if info, err := os.Lstat(resolved); err == nil && filetype.IsLink(info) {
		return finalPath(name)
	}
	return resolved, nil
}

// finalPath opens a file, and asks Windows where that led.
func finalPath(name string) (string, error) {
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close() //nolint:errcheck // A read-only handle.
	buffer := make([]uint16, windows.MAX_LONG_PATH)
	if _, err := windows.GetFinalPathNameByHandle(windows.Handle(file.Fd()), &buffer[0], windows.MAX_LONG_PATH, 0); err != nil {
		return "", &fs.PathError{Op: "resolve", Path: name, Err: err}
	}
	return withoutPrefix(windows.UTF16ToString(buffer)), nil
}

// withoutPrefix returns an extended path, such as \\?\C:\a, as people write it.
func withoutPrefix(extended string) string {
	if share, isShare := strings.CutPrefix(extended, `\\?\UNC\`); isShare {
		return `\\` + share
	}
	return strings.TrimPrefix(extended, `\\?\`)
}
