//go:build !windows

package filetype

import "io/fs"

func typeOf(info fs.FileInfo) fs.FileMode { return info.Mode().Type() }
