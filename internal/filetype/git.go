package filetype

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"strings"
)

// Submodule is the type by which a fetched repository shows a submodule. No file that git stores can have it.
const Submodule = fs.ModeSocket

// ErrFetch is gitsource.ErrFetch, for the readers that may not import a package that runs programs.
var ErrFetch = errors.New("the source cannot be fetched")

// IsLFSPointer reports whether a file only stands for one that Git LFS keeps elsewhere.
func IsLFSPointer(content []byte) bool {
	const largest = 1024
	return len(content) < largest && bytes.HasPrefix(content, []byte("version https://git-lfs.github.com/spec/")) && bytes.Contains(content, []byte("\noid "))
}

// LooksLikeLink reports whether a file's whole content could be a link's target: one relative path, with no line end.
func LooksLikeLink(content string) bool {
	const longestPath = 1024
	return content != "" && len(content) < longestPath && !strings.ContainsAny(content, "\r\n\x00 ") && strings.ContainsAny(content, "./")
}

// LinkAsText is the error for such a file, if that path leads somewhere.
func LinkAsText(name, target string) error {
	return fmt.Errorf("%s is a link to %s that git checked out as a text file; run `git config core.symlinks true` "+
		"(on Windows, in Developer Mode), delete the file, and check it out again", name, target)
}
