package toml

import (
	"slices"
	"strings"

	"petgen/internal/text"
)

type span struct{ start, end int }

// scan finds the comments, and refuses deep brackets before a parser recurses into them.
func scan(src string) ([]span, error) {
	var comments []span
	depth := 0
	for i := 0; i < len(src); i++ {
		switch src[i] {
		case '#':
			comments = append(comments, span{i, commentEnd(src, i)})
			i = comments[len(comments)-1].end - 1
		case '"', '\'':
			i = stringEnd(src, i) - 1
		case '[', '{':
			depth++
			if depth > text.MaxDepth {
				return nil, text.ErrorAt(src, i, text.TooDeep)
			}
		case ']', '}':
			depth = max(0, depth-1)
		}
	}
	return comments, nil
}

func commentEnd(src string, start int) int {
	if length := strings.IndexAny(src[start:], "\r\n"); length >= 0 {
		return start + length
	}
	return len(src)
}

func stringEnd(src string, start int) int {
	quote, closer := src[start], src[start:start+1]
	if strings.HasPrefix(src[start:], `"""`) || strings.HasPrefix(src[start:], `'''`) {
		closer = src[start : start+3]
	}
	for i := start + len(closer); i < len(src); i++ {
		switch {
		case src[i] == '\\' && quote == '"':
			i++
		case strings.HasPrefix(src[i:], closer):
			end := i + len(closer)
			// A multi-line string may end in quotes of its own.
			for len(closer) > 1 && end < len(src) && src[end] == quote {
				end++
			}
			return end
		}
	}
	return len(src)
}

// commentsIn returns the comments that start between two offsets.
func (d *Doc) commentsIn(start, end int) []span {
	byStart := func(comment span, offset int) int { return comment.start - offset }
	from, _ := slices.BinarySearchFunc(d.comments, start, byStart)
	to, _ := slices.BinarySearchFunc(d.comments, end, byStart)
	return d.comments[from:to]
}

func (d *Doc) skipSpaces(i int) int { return len(d.src) - len(strings.TrimLeft(d.src[i:], " \t")) }

func (d *Doc) skipSpacesBack(i int) int { return len(strings.TrimRight(d.src[:i], " \t")) }

// skipGap skips spaces, line ends and comments.
func (d *Doc) skipGap(i int) int {
	for ; i < len(d.src); i++ {
		switch d.src[i] {
		case ' ', '\t', '\r', '\n':
		case '#':
			i = commentEnd(d.src, i) - 1
		default:
			return i
		}
	}
	return i
}

func (d *Doc) startsLine(i int) bool {
	i = d.skipSpacesBack(i)
	return i == 0 || d.src[i-1] == '\n'
}

// endsLine reports whether no more than a comment follows an offset on its line.
func (d *Doc) endsLine(i int) bool {
	i = d.skipSpaces(i)
	return i == len(d.src) || strings.IndexByte("#\r\n", d.src[i]) >= 0
}

func (d *Doc) lineStart(i int) int { return strings.LastIndexByte(d.src[:i], '\n') + 1 }

// nextLine returns the start of the line after the one that holds an offset, or the end of the text.
func (d *Doc) nextLine(i int) int {
	if length := strings.IndexByte(d.src[i:], '\n'); length >= 0 {
		return i + length + 1
	}
	return len(d.src)
}

// indent returns the spaces just before an offset.
func (d *Doc) indent(i int) string { return d.src[d.skipSpacesBack(i):i] }

// aboveBlanks moves the start of a line up past blank lines. It gives 0 if there is nothing else above.
func (d *Doc) aboveBlanks(line int) int {
	if end := len(strings.TrimRight(d.src[:line], " \t\r\n")); end > 0 {
		return d.nextLine(end)
	}
	return 0
}

// belowBlanks moves the start of a line down past blank lines. It gives the end of the text if there is nothing else below.
func (d *Doc) belowBlanks(line int) int {
	if rest := strings.TrimLeft(d.src[line:], " \t\r\n"); rest != "" {
		return d.lineStart(len(d.src) - len(rest))
	}
	return len(d.src)
}

func (d *Doc) isCommentLine(line int) bool {
	first := d.skipSpaces(line)
	return len(d.commentsIn(first, first+1)) > 0
}

// isCommentedOn reports whether the line above the given one is a comment on it. A #:schema line is about the whole file.
func (d *Doc) isCommentedOn(line int) bool {
	if line == 0 {
		return false
	}
	above := d.lineStart(line - 1)
	return d.isCommentLine(above) && !strings.HasPrefix(d.src[above:], "#:schema")
}

// aboveComments returns the start of an item's line, or of the comments that stand directly above it.
func (d *Doc) aboveComments(it *item) int {
	line := d.lineStart(it.head)
	for d.isCommentedOn(line) {
		line = d.lineStart(line - 1)
	}
	return line
}

// commaAfter returns the offset of the comma that follows an entry of an inline container, or -1.
func (d *Doc) commaAfter(entry *item) int {
	if i := d.skipGap(entry.end); d.src[i] == ',' {
		return i
	}
	return -1
}

// endWithComma returns the end of an entry, or of its comma if that is on the same line.
func (d *Doc) endWithComma(entry *item) int {
	if i := d.skipSpaces(entry.end); d.src[i] == ',' {
		return i + 1
	}
	return entry.end
}

// standsAlone reports whether an entry of an inline container shares its lines with no other.
func (d *Doc) standsAlone(entry *item) bool {
	return d.startsLine(entry.head) && d.endsLine(d.endWithComma(entry))
}
