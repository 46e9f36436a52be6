package jsonc

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// tidyWidth is prettier's.
const tidyWidth = 80

// Tidy returns the text of a new .jsonc file, laid out as prettier would by default. It is for a tree without comments.
func (d Dialect) Tidy(root *Node) string {
	s := plainStyle
	s.dialect = d
	return s.tidy(root, "", "", false) + "\n"
}

// tidy prints n on a line that has an indent, and then a lead such as its key. An object stays on that line only as an item of an array.
func (s *style) tidy(n *Node, indent, lead string, isItem bool) string {
	flat := s.print(n, "")
	fits := utf8.RuneCountInString(indent+lead+flat+",") <= tidyWidth && !holdsTable(n)
	if len(n.Children) == 0 || fits && (n.Kind == Array || isItem) {
		return lead + flat
	}
	var lines strings.Builder
	lines.WriteString(lead + flat[:1] + "\n")
	for _, child := range n.Children {
		key := ""
		if n.Kind == Object {
			key = s.dialect.spell(child.keySpelling, child.Key) + s.colon
		}
		lines.WriteString(indent + s.indent + s.tidy(child, indent+s.indent, key, n.Kind == Array) + ",\n")
	}
	return lines.String() + indent + flat[len(flat)-1:]
}

// holdsTable reports whether a value has an array of several like containers, each with several children. Prettier gives each a line.
func holdsTable(n *Node) bool {
	for each := range n.Descend() {
		isOdd := func(item *Node) bool { return len(item.Children) < 2 || item.Kind != each.Children[0].Kind }
		if each.Kind == Array && len(each.Children) > 1 && !slices.ContainsFunc(each.Children, isOdd) {
			return true
		}
	}
	return false
}
