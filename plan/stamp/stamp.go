// Package stamp marks a generated file with one comment line that holds its parameters and a hash.
// The file thus says for itself, in any clone, whether someone has edited it.
package stamp

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path"
	"strings"

	"petgen/internal/text"
)

const (
	format  = 1
	label   = "petgen: "
	hashTag = " sha256:"
)

// Stamp is what a file says of its origin.
type Stamp struct {
	Generator  string              `json:"generator"`
	Parameters map[string][]string `json:"parameters"`
}

type header struct {
	Format int `json:"format"`
	Stamp
}

type syntax struct{ open, close string }

var (
	slashes = syntax{open: "// "}
	hash    = syntax{open: "# "}
	markup  = syntax{"<!-- ", " -->"}

	syntaxByExtension = map[string]syntax{
		".js": slashes, ".mjs": slashes, ".cjs": slashes, ".ts": slashes, ".jsonc": slashes, ".go": slashes,
		".md": markup, ".html": markup,
		".sh": hash, ".py": hash, ".yaml": hash, ".yml": hash, ".toml": hash, ".txt": hash,
	}
)

// Supports reports whether a file of this name can carry a comment.
func Supports(name string) bool {
	_, ok := syntaxByExtension[path.Ext(name)]
	return ok
}

// Add returns body with the stamp as its first line, or its second after a #! line or the start of front matter.
func (s Stamp) Add(name, body string) (string, error) {
	// Marshal escapes < and >, so that no value can close a Markdown comment.
	facts, err := json.Marshal(header{format, s})
	if err != nil {
		return "", err
	}
	comment, at := syntaxByExtension[path.Ext(name)], 0
	if strings.HasPrefix(body, "---\n") {
		comment, at = hash, len("---\n")
	} else if strings.HasPrefix(body, "#!") {
		at = strings.IndexByte(body, '\n') + 1
	}
	line := comment.open + label + string(facts) + hashTag + digest(string(facts), body) + comment.close + "\n"
	return body[:at] + line + body[at:], nil
}

// Read returns a file's stamp, which is zero where it has none, and whether the file is still
// as it was generated. Line ends and a BOM do not count as edits.
func Read(src string) (s Stamp, intact bool) {
	src = text.Normalize(src)
	for start, line := range text.Lines(src) {
		open, rest, found := strings.Cut(strings.TrimSuffix(line, "\n"), label)
		cut := strings.LastIndex(rest, hashTag)
		var h header
		if !found || cut < 0 || json.Unmarshal([]byte(rest[:cut]), &h) != nil {
			continue
		}
		sum := strings.TrimSuffix(rest[cut+len(hashTag):], markup.close)
		alone := open == slashes.open || open == hash.open || open == markup.open
		return h.Stamp, h.Format == format && alone && sum == digest(rest[:cut], src[:start]+src[start+len(line):])
	}
	return Stamp{}, false
}

func digest(facts, body string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(facts+"\n"+body)))
}
