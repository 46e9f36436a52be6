package jsonc

import (
	"bytes"
	"sort"
	"strings"

	"petgen/internal/text"
)

// This file answers questions about the text between values.

const (
	blanks     = " \t"
	lineBreaks = "\r\n"
	whitespace = blanks + lineBreaks
)

// commaAfter returns the offset of the comma that follows n, or -1.
func (d *Doc) commaAfter(n *Node) int {
	rest := bytes.TrimLeft(d.masked[n.end:], whitespace)
	if len(rest) == 0 || rest[0] != ',' {
		return -1
	}
	return len(d.masked) - len(rest)
}

func (d *Doc) skip(offset int, set string) int {
	return len(d.src) - len(strings.TrimLeft(d.src[offset:], set))
}

func (d *Doc) skipBack(offset int, set string) int {
	return len(strings.TrimRight(d.src[:offset], set))
}

func (d *Doc) startsLine(offset int) bool {
	return text.TrailingEOL(d.src[:d.skipBack(offset, blanks)]) != ""
}

func (d *Doc) endsLine(offset int) bool {
	offset = d.skip(offset, blanks)
	return offset < len(d.src) && strings.IndexByte(lineBreaks, d.src[offset]) >= 0
}

// firstBreak returns the offset of the first line break in a range outside comments, or -1.
func (d *Doc) firstBreak(start, end int) int {
	if i := bytes.IndexAny(d.masked[start:end], lineBreaks); i >= 0 {
		return start + i
	}
	return -1
}

// indentAt returns the indent of the line that holds offset.
func (d *Doc) indentAt(offset int) string {
	start := bytes.LastIndexAny(d.masked[:offset], lineBreaks) + 1
	return d.src[start:d.skip(start, blanks)]
}

func (d *Doc) commentsIn(start, end int) []span {
	from := func(offset int) int {
		return sort.Search(len(d.comments), func(i int) bool { return d.comments[i].start >= offset })
	}
	return d.comments[from(start):from(end)]
}

func (d *Doc) isLineComment(c span) bool { return d.src[c.start+1] == '/' }

// lineCommentEndsAt reports whether text put at offset would become part of a comment.
func (d *Doc) lineCommentEndsAt(offset int) bool {
	before := d.commentsIn(0, offset)
	return len(before) > 0 && before[len(before)-1].end == offset && d.isLineComment(before[len(before)-1])
}
