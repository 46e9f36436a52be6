package filetype

import (
	"bytes"
	"io/fs"
)

// Submodule is the type by which a fetched repository shows a submodule. No file that git stores can have it.
const Submodule = fs.ModeSocket

// IsLFSPointer reports whether a file only stands for one that Git LFS keeps elsewhere.
func IsLFSPointer(content []byte) bool {
	const largest = 1024
	return len(content) < largest && bytes.HasPrefix(content, []byte("version https://git-lfs.github.com/spec/")) && bytes.Contains(content, []byte("\noid "))
}
