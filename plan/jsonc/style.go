package jsonc

import (
	"maps"
	"slices"
	"strings"
)

// style is how a file's author writes JSON.
type style struct {
	dialect       Dialect
	indent        string // one level
	colon         string // between a key and its value
	space         string // after a comma within a line
	padding       string // inside the braces of a one-line object
	trailingComma bool   // in containers that span lines
	tallArrays    bool   // one element a line
}

var plainStyle = style{indent: "  ", colon: ": ", space: " ", padding: " "}

// tally counts the places that show a habit against those that do not.
type tally int

func (t *tally) add(shown bool) {
	if shown {
		*t++
	} else {
		*t--
	}
}

// style learns the file's habits by majority, once, before any text of ours can vote.
func (d *Doc) style() *style {
	if d.habits != nil {
		return d.habits
	}
	var trailing, tall, padded, spaced tally
	indents, colons := map[string]int{}, map[string]int{}
	var visit func(n *Node)
	visit = func(n *Node) {
		if len(n.Children) == 0 {
			return
		}
		last := n.Children[len(n.Children)-1]
		spansLines := d.startsLine(last.head)
		switch {
		case spansLines:
			trailing.add(d.commaAfter(last) >= 0)
			if n == d.Root || d.startsLine(n.head) {
				indents[strings.TrimPrefix(d.indentAt(last.head), d.indentAt(n.head))]++
			}
		case n.Kind == Object:
			padded.add(d.src[n.start+1] == ' ')
		}
		if !spansLines && len(n.Children) > 1 {
			spaced.add(d.src[last.head-1] == ' ')
		}
		if n.Kind == Array && !last.isContainer() {
			tall.add(spansLines)
		}
		if colon := d.src[last.head+len(last.keySpelling) : last.start]; strings.Trim(colon, " ") == ":" && len(colon) <= 3 {
			colons[colon]++
		}
		for _, child := range n.Children {
			visit(child)
		}
	}
	visit(d.Root)

	s := style{
		dialect: d.dialect,
		indent:  commonest(indents, plainStyle.indent), colon: commonest(colons, plainStyle.colon),
		trailingComma: trailing > 0, tallArrays: tall > 0,
	}
	roomy := strings.HasSuffix(s.colon, " ")
	if spaced > 0 || spaced == 0 && roomy {
		s.space = " "
	}
	if padded > 0 || padded == 0 && roomy {
		s.padding = " "
	}
	d.habits = &s
	return d.habits
}

func commonest(counts map[string]int, fallback string) string {
	best := fallback
	for _, candidate := range slices.Sorted(maps.Keys(counts)) {
		if counts[candidate] > counts[best] {
			best = candidate
		}
	}
	return best
}

// printIn prints n as a child of parent. newline is the line end and indent of its line, or "" to stay on one line.
func (s *style) printIn(parent, n *Node, newline string) string {
	if parent.Kind == Array {
		return s.printValueIn(parent, n, newline)
	}
	return s.dialect.spell(n.keySpelling, n.Key) + s.colon + s.print(n, newline)
}

func (s *style) printValueIn(parent, n *Node, newline string) string {
	if parent.Is(Array) && n.Kind == Array {
		newline = "" // a tuple reads best on one line
	}
	return s.print(n, newline)
}

func (s *style) print(n *Node, newline string) string {
	switch n.Kind {
	case String:
		return s.dialect.spell(n.spelling, n.Text)
	case Scalar, Placeholder:
		return n.Text
	}
	open, closing, padding := "{", "}", s.padding
	if n.Kind == Array {
		open, closing, padding = "[", "]", ""
	}
	if len(n.Children) == 0 {
		return open + closing
	}
	inner := ""
	if newline != "" && s.isTall(n.Kind, n.Children[0]) {
		inner = newline + s.indent
	}
	parts := make([]string, len(n.Children))
	for i, child := range n.Children {
		parts[i] = s.printIn(n, child, inner)
	}
	if inner == "" {
		return open + padding + strings.Join(parts, ","+s.space) + padding + closing
	}
	return open + inner + strings.Join(parts, ","+inner) + commaIf(s.trailingComma) + newline + closing
}

// isTall reports whether a new container that starts with first gets a line for each child.
func (s *style) isTall(container Kind, first *Node) bool {
	return container == Object || first.Kind == Object || s.tallArrays
}

func commaIf(wanted bool) string {
	if wanted {
		return ","
	}
	return ""
}
