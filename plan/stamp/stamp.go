// Package stamp marks a generated file with one comment line that holds its parameters and a hash.
// The file thus says for itself, in any clone, whether someone has edited it.
package stamp

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"petgen/internal/text"
)

const (
	format  = 1
	label   = "petgen: "
	hashTag = " sha256:"

	frontMatterFence = "---\n"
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
	comment := syntaxByExtension[path.Ext(name)]
	at := 0
	switch {
	case strings.HasPrefix(body, frontMatterFence):
		comment = hash
		at = len(frontMatterFence)
	case strings.HasPrefix(body, "#!"):
		at = strings.IndexByte(body, '\n') + 1
	}
	line := comment.open + label + string(facts) + hashTag + digest(string(facts), body) + comment.close + "\n"
	return body[:at] + line + body[at:], nil
}

// Read returns a file's stamp, which is zero where it has none, and whether the file is still as it was generated.
// Line ends, a BOM and blank lines added to front matter do not count as edits.
func Read(src string) (s Stamp, intact bool) {
	src = text.Normalize(src)
	for start, line := range text.Lines(src) {
		opener, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), label)
		tagAt := strings.LastIndex(rest, hashTag)
		if tagAt < 0 {
			continue
		}
		facts := rest[:tagAt]
		var h header
		if json.Unmarshal([]byte(facts), &h) != nil {
			continue
		}
		if h.Format != format || !slices.Contains([]string{slashes.open, hash.open, markup.open}, opener) {
			return h.Stamp, false
		}
		sum := strings.TrimSuffix(rest[tagAt+len(hashTag):], markup.close)
		body := src[:start] + src[start+len(line):]
		return h.Stamp, sum == digest(facts, body) || sum == digest(facts, unpadded(body))
	}
	return Stamp{}, false
}

// Unchanged reports whether a file is the generated text, but for what Read does not count as an edit.
func Unchanged(file, generated string) bool {
	file = text.Normalize(file)
	return file == generated || unpadded(file) == generated
}

// unpadded drops the blank lines of front matter. A formatter that takes front matter for Markdown puts them around each comment.
func unpadded(src string) string {
	rest, opens := strings.CutPrefix(src, frontMatterFence)
	frontMatter, body, closes := strings.Cut(rest, "\n"+frontMatterFence)
	if !opens || !closes {
		return src
	}
	lines := strings.FieldsFunc(frontMatter, func(r rune) bool { return r == '\n' })
	return frontMatterFence + strings.Join(lines, "\n") + "\n" + frontMatterFence + body
}

func digest(facts, body string) string { return text.SHA256(facts + "\n" + body) }
