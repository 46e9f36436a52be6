package jsonc

import (
	"bytes"
	"fmt"
	"sort"
	"strings"

	"github.com/tailscale/hujson"

	"petgen/internal/text"
)

// Doc is a parsed file. After an edit that fails it must be thrown away.
type Doc struct {
	Root *Node
	// Blank reports that the file held no value, so that Root is a {} added to its end.
	Blank bool

	dialect    Dialect
	src        string
	masked     []byte
	comments   []span
	lineStarts []int
	habits     *style
}

// Parse reads src. Its errors have a line and column, and never quote the input.
func (d Dialect) Parse(src string) (*Doc, error) {
	if err := text.CheckEncoding(src); err != nil {
		return nil, err
	}
	masked, comments, err := d.mask(src)
	if err != nil {
		return nil, err
	}
	if len(bytes.Trim(masked, whitespace)) == 0 {
		return d.parseBlank(src)
	}
	root, err := d.parseTree(src, masked)
	if err != nil {
		return nil, err
	}
	return &Doc{Root: root, dialect: d, src: src, masked: masked, comments: comments}, nil
}

func (d Dialect) parseTree(src string, masked []byte) (*Node, error) {
	value, err := hujson.Parse(masked)
	if err != nil {
		return nil, syntaxError(src, masked, err)
	}
	root := &Node{}
	root.build(d, src, &value)
	return root, nil
}

func (d Dialect) parseBlank(src string) (*Doc, error) {
	eol := text.EOL(src, len(src))
	if strings.TrimPrefix(src, text.BOM) == "" || text.TrailingEOL(src) != "" {
		src += "{}" + eol
	} else {
		src += eol + "{}"
	}
	doc, err := d.Parse(src)
	if err == nil {
		doc.Blank = true
	}
	return doc, err
}

// Tree returns Root.
func (d *Doc) Tree() *Node { return d.Root }

// String returns the file's text, with the edits made so far.
func (d *Doc) String() string { return d.src }

// Line returns the line on which n, or its key, starts.
func (d *Doc) Line(n *Node) int {
	if d.lineStarts == nil {
		for start := range text.Lines(d.src) {
			d.lineStarts = append(d.lineStarts, start)
		}
	}
	return sort.SearchInts(d.lineStarts, n.head+1)
}

// ErrorAt returns an error placed at n.
func (d *Doc) ErrorAt(n *Node, cause string) error { return text.ErrorAt(d.src, n.head, cause) }

// HasComment reports whether a comment stands anywhere between n's key and its end.
func (d *Doc) HasComment(n *Node) bool { return len(d.commentsIn(n.head, n.end)) > 0 }

func (n *Node) build(d Dialect, src string, v *hujson.Value) {
	n.head, n.start, n.end = v.StartOffset, v.StartOffset, v.EndOffset
	switch value := v.Value.(type) {
	case *hujson.Object:
		n.Kind = Object
		for i, child := range n.makeChildren(len(value.Members)) {
			member := &value.Members[i]
			child.build(d, src, &member.Value)
			child.head = member.Name.StartOffset
			child.keySpelling, child.Key = decode(src, &member.Name)
		}
	case *hujson.Array:
		n.Kind = Array
		for i, child := range n.makeChildren(len(value.Elements)) {
			child.build(d, src, &value.Elements[i])
		}
	default:
		n.spelling, n.Text = decode(src, v)
		switch n.spelling[0] {
		case '"':
			n.Kind = String
			n.placeholders = uint32(len(d.Placeholders(n)))
		case '{':
			n.Kind = Placeholder
		default:
			n.Kind = Scalar
		}
	}
}

func (n *Node) makeChildren(count int) []*Node {
	nodes := make([]Node, count)
	n.Children = make([]*Node, count)
	for i := range nodes {
		nodes[i].parent = n
		n.Children[i] = &nodes[i]
	}
	return n.Children
}

func decode(src string, v *hujson.Value) (spelling, decoded string) {
	spelling = src[v.StartOffset:v.EndOffset]
	switch {
	case spelling[0] != '"':
		return spelling, spelling
	case !strings.Contains(spelling, `\`):
		return spelling, spelling[1 : len(spelling)-1]
	default:
		return spelling, hujson.Literal(spelling).String()
	}
}

// syntaxError rewords hujson's error, which quotes the input: secrets, escape codes and all.
func syntaxError(src string, masked []byte, err error) error {
	line, column, offset := 1, 1, 0
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d", &line, &column) // on failure, the file's start
	for ; line > 1; line-- {
		offset += bytes.IndexByte(masked[offset:], '\n') + 1
	}
	offset += column - 1

	cause := "expected a value"
	switch message := err.Error(); {
	case strings.Contains(message, `invalid literal: "`):
		cause = "this string has a bad escape, a raw tab or line break, or no closing quote"
	case strings.Contains(message, "invalid literal"):
		cause = "not a JSON value (text needs double quotes)"
	case strings.HasSuffix(message, "unexpected EOF"):
		cause = "the file ends before a string, bracket or brace is closed"
	case offset < len(src) && src[offset] >= 0x80:
		cause = "a character that JSON does not allow here, such as a no-break space or a curly quote"
	case strings.HasSuffix(message, "or '}')"):
		cause = "expected a comma or } before this"
	case strings.HasSuffix(message, "or ']')"):
		cause = "expected a comma or ] before this"
	case strings.HasSuffix(message, "at start of object name"):
		cause = "expected a key in double quotes"
	case strings.HasSuffix(message, "after object name"):
		cause = "expected a colon after the key"
	case strings.HasSuffix(message, "after top-level value"):
		cause = "text after the end of the JSON value"
	}
	return text.ErrorAt(src, offset, cause+"; fix the syntax and run again")
}
