// Package text holds what every reader of people's files needs: line ends, encodings and errors with a position.
package text

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"iter"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"
)

// BOM is the byte order mark that some editors put before UTF-8.
const BOM = "\ufeff"

// MaxDepth bounds nesting in a config, because parsers recurse and a stack overflow cannot be recovered from.
const MaxDepth = 200

// TooDeep is the cause of an error past MaxDepth.
const TooDeep = "nested deeper than the limit of 200 levels; flatten it"

// Error is a fault at a place in a file. Parts of the place that are unknown are zero.
type Error struct {
	File         string
	Line, Column int
	Cause        string

	wrapped error
}

// Unwrap returns the error that InFile placed, if any.
func (e *Error) Unwrap() error { return e.wrapped }

// Position returns file:line:column, with as many of the numbers as are known.
func Position(file string, numbers ...int) string {
	for _, n := range numbers {
		if n > 0 {
			file += fmt.Sprintf(":%d", n)
		}
	}
	return file
}

func (e *Error) Error() string {
	place := Position(e.File, e.Line, e.Column)
	if place == "" || strings.HasPrefix(e.Cause, place+" ") { // the cause names the file itself
		return e.Cause
	}
	return strings.TrimPrefix(place, ":") + ": " + e.Cause
}

// ErrorAt places cause at a byte offset of src. Columns count characters.
func ErrorAt(src string, offset int, cause string) *Error {
	before := Normalize(src[:offset])
	column := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])
	return &Error{Line: strings.Count(before, "\n") + 1, Column: column + 1, Cause: cause}
}

// InFile returns err as an Error in the named file, keeping any position that it has.
func InFile(file string, err error) *Error {
	placed := Error{Cause: err.Error(), wrapped: err}
	if e, ok := err.(*Error); ok { //nolint:errorlint // Unwrapping would drop the wrapper's words.
		placed = *e
	}
	placed.File = file
	return &placed
}

// CheckEncoding refuses the wide encodings, which cannot be edited as bytes.
func CheckEncoding(src string) error {
	var encoding string
	switch {
	case strings.HasPrefix(src, "\xff\xfe\x00\x00"), strings.HasPrefix(src, "\x00\x00\xfe\xff"):
		encoding = "UTF-32"
	case strings.HasPrefix(src, "\xff\xfe"), strings.HasPrefix(src, "\xfe\xff"),
		len(src) >= 2 && (src[0] == 0) != (src[1] == 0):
		encoding = "UTF-16"
	default:
		return nil
	}
	return &Error{Line: 1, Column: 1, Cause: "the file is saved as " + encoding + ", which agents cannot read; save it as UTF-8"}
}

// Normalize drops a BOM and turns every line end into LF.
func Normalize(src string) string {
	return strings.ReplaceAll(strings.ReplaceAll(strings.TrimPrefix(src, BOM), "\r\n", "\n"), "\r", "\n")
}

// TrailingEOL returns the line end that src ends in, or "".
func TrailingEOL(src string) string {
	for _, eol := range []string{"\r\n", "\n", "\r"} {
		if strings.HasSuffix(src, eol) {
			return eol
		}
	}
	return ""
}

// EOL returns the line end to use at an offset: the last one before it, else the first one after it, else LF.
func EOL(src string, offset int) string {
	if i := strings.LastIndexAny(src[:offset], "\r\n"); i >= 0 {
		return TrailingEOL(src[:i+1])
	}
	for _, line := range Lines(src[offset:]) {
		if eol := TrailingEOL(line); eol != "" {
			return eol
		}
	}
	return "\n"
}

// Lines yields each line's offset and its text with the line end.
func Lines(src string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for start := 0; start < len(src); {
			end := len(src)
			if i := strings.IndexAny(src[start:], "\r\n"); i >= 0 {
				end = start + i + 1
				if strings.HasPrefix(src[start+i:], "\r\n") {
					end++
				}
			}
			if !yield(start, src[start:end]) {
				return
			}
			start = end
		}
	}
}

// ConflictLine returns the number of the first line that opens a merge conflict, or 0.
func ConflictLine(src string) int {
	number := 0
	for _, line := range Lines(src) {
		number++
		if strings.HasPrefix(line, "<<<<<<<") {
			return number
		}
	}
	return 0
}

// Some lists the first few of some names, each once, and counts the others.
func Some(names []string) string {
	const most = 5
	var distinct []string
	seen := map[string]bool{}
	for _, name := range names {
		if !seen[name] {
			seen[name] = true
			distinct = append(distinct, name)
		}
	}
	if len(distinct) > most+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(distinct[:most], ", "), len(distinct)-most)
	}
	return strings.Join(distinct, ", ")
}

// ShortCommit returns as much of a commit as a person needs.
func ShortCommit(commit string) string {
	const digits = 12
	return commit[:min(digits, len(commit))]
}

// SHA256 returns a text's hash in hexadecimal. It does not copy the text, which may be large.
func SHA256(content string) string {
	sum := sha256.New()
	var chunk [8 << 10]byte
	for content != "" {
		n := copy(chunk[:], content)
		sum.Write(chunk[:n])
		content = content[n:]
	}
	return hex.EncodeToString(sum.Sum(nil))
}

var compiled sync.Map

// Regexp compiles an expression of petgen's own at its first use, so that a run pays only for those that it needs.
func Regexp(expression string) *regexp.Regexp {
	known, isKnown := compiled.Load(expression)
	if !isKnown {
		known, _ = compiled.LoadOrStore(expression, regexp.MustCompile(expression))
	}
	return known.(*regexp.Regexp)
}

// LazyRegexp is Regexp for an expression that has a name.
func LazyRegexp(expression string) func() *regexp.Regexp {
	return func() *regexp.Regexp { return Regexp(expression) }
}
