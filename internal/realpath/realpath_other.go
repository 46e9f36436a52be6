//go:build !windows

package realpath

import "path/filepath"

// Of returns the path, free of links, of a file that exists.
func Of(name string) (string, error) { return filepath.EvalSymlinks(name) }
