// Package filetype tells links from files and folders, in the same way on every platform.
package filetype

import "io/fs"

// IsLink reports whether a name stands for another one: a symlink, or on Windows a junction too.
func IsLink(info fs.FileInfo) bool { return typeOf(info)&(fs.ModeSymlink|fs.ModeIrregular) != 0 }

// IsRegular reports whether a file holds content of its own, even if a service such as OneDrive has to fetch that first.
func IsRegular(info fs.FileInfo) bool { return typeOf(info).IsRegular() }
