//go:build unix

package fsguard

import "os"

func openRoot(name string) (*os.Root, error) { return os.OpenRoot(name) }

// isHeld is never true here: an open file can be replaced or removed.
func isHeld(error) bool { return false }
