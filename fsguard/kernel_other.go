//go:build !linux

package fsguard

import "github.com/spf13/afero"

// Only Linux is asked these things. Elsewhere attributes are not carried over, and a write finds its obstacles by failing.

func startWriteback(afero.File)                     {}
func readAttributes(afero.File) (attributes, error) { return nil, nil }
func writeAttributes(afero.File, attributes) error  { return nil }
func isMounted(afero.File) bool                     { return false }
func checkWritable(afero.File) error                { return nil }
func volumeOf(afero.File) (uint64, bool)            { return 0, false }
func syncVolume(afero.File) error                   { return nil }
