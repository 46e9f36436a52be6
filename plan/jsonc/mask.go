package jsonc

import (
	"strings"

	"petgen/internal/text"
)

type span struct{ start, end int }

// mask returns a copy of src that hujson can parse, and the comments' places. hujson rejects
// several things that hosts accept; each is replaced by bytes of the same length, so offsets stay true.
func (d Dialect) mask(src string) (masked []byte, comments []span, err error) {
	masked = []byte(src)
	i, depth := 0, 0
	if strings.HasPrefix(src, text.BOM) {
		i = len(text.BOM)
		fill(masked[:i], ' ')
	}
	for i < len(src) {
		rest, n := src[i:], 1
		switch rest[0] {
		case '"':
			n = d.maskString(rest, masked[i:])
		case '/':
			length, closed := commentLength(rest)
			if !closed {
				return nil, nil, text.ErrorAt(src, i, "this comment is never closed; end it with */")
			}
			if length > 0 {
				n = length
				fill(masked[i:i+n], ' ')
				comments = append(comments, span{i, i + n})
			}
		case '{', '[':
			if length := d.placeholderLength(rest); length > 0 {
				n = length
				fill(masked[i:i+n], '1')
				break
			}
			depth++
			if depth > text.MaxDepth {
				return nil, nil, text.ErrorAt(src, i, text.TooDeep)
			}
		case '}', ']':
			depth--
		}
		i += n
	}
	return masked, comments, nil
}

// maskString returns the length of the string that s starts with. A host substitutes a
// placeholder before it parses, so a Windows path inside one holds no escapes.
func (d Dialect) maskString(s string, masked []byte) int {
	for i := 1; i < len(s); i++ {
		switch s[i] {
		case '"':
			return i + 1
		case '\\':
			i++
		case '{':
			if n := d.placeholderLength(s[i:]); n > 0 {
				copy(masked[i:], strings.ReplaceAll(s[i:i+n], `\`, "/"))
				i += n - 1
			}
		}
	}
	return len(s)
}

func commentLength(s string) (n int, closed bool) {
	switch {
	case strings.HasPrefix(s, "//"):
		n = strings.IndexAny(s, "\r\n")
		if n < 0 {
			n = len(s)
		}
	case strings.HasPrefix(s, "/*"):
		n = strings.Index(s[2:], "*/")
		return n + 4, n >= 0
	}
	return n, true
}

func fill(b []byte, c byte) {
	for i := range b {
		b[i] = c
	}
}
