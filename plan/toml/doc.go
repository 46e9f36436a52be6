// Package toml reads TOML 1.1 into the value tree of package jsonc, and edits it without loss. What it writes is TOML 1.0.
//
// Edits splice bytes; nothing is ever reprinted. They obey three laws:
//   - Insert only inserts bytes, in the style of the text around it.
//   - Remove takes back an Insert to the byte.
//   - No edit loses a comment, or changes a value other than the one named.
//
// Remove cannot tell two things from what Insert writes, so they go with the value that was put into them:
// the spaces in an empty { } or [ ], and a header without keys that stands below one of its own sub-tables.
package toml

import (
	"slices"
	"sort"
	"strings"

	"petgen/internal/text"
	"petgen/plan/jsonc"
)

// Doc is a parsed file. Each edit replaces the nodes of its tree. After an edit that fails it must be thrown away.
type Doc struct {
	bom, src   string
	root       *item
	statements []*item // the headers, and the pairs outside braces, in file order
	comments   []span

	// After a few searches, which each take a pass over the file, these indexes are worth their memory.
	searches   int
	byNode     map[*jsonc.Node]*item
	lineStarts []int
}

// form is the way in which a value is written.
type form byte

const (
	inline     form = iota // in one piece, after = or inside [ ]
	dotted                 // a table that dotted keys make
	implicit               // a table that only the headers of its sub-tables name
	headed                 // a table under its own [header] or [[header]], or the root
	tableArray             // the array that [[headers]] make
)

// item is a node with its place in the text.
type item struct {
	jsonc.Node
	parent *item
	items  []*item // the same as Children

	// head is where the pair, element or header starts that defines the item, or else first names it.
	// start and end enclose an inline value; end also closes a header.
	head, start, end int
	form             form
	depth            uint8 // the root's is 0
}

// Tree returns the root table.
func (d *Doc) Tree() *jsonc.Node { return &d.root.Node }

// String returns the file's text, with the edits made so far.
func (d *Doc) String() string { return d.bom + d.src }

// Line returns the line of n's key or header, or 0 if n is not in the tree.
func (d *Doc) Line(n *jsonc.Node) int {
	it, err := d.locate(n)
	if err != nil {
		return 0
	}
	if d.byNode == nil {
		return strings.Count(d.src[:it.head], "\n") + 1
	}
	return sort.SearchInts(d.lineStarts, it.head+1)
}

// ErrorAt returns an error placed at n.
func (d *Doc) ErrorAt(n *jsonc.Node, cause string) error {
	it, err := d.locate(n)
	if err != nil {
		return &text.Error{Cause: cause}
	}
	return d.errorAt(it, cause)
}

// HasComment reports whether a comment stands inside n. Under a header, that reaches to the end of the last pair's line.
func (d *Doc) HasComment(n *jsonc.Node) bool {
	it, err := d.locate(n)
	switch {
	case err != nil:
		return false
	case it == d.root:
		return len(d.comments) > 0
	case it.form == inline:
		return len(d.commentsIn(it.head, it.end)) > 0
	}
	return slices.ContainsFunc(it.parts(), d.holdsComment)
}

// holdsComment reports whether there is a comment in a pair or beside it, or in the section of a header.
func (d *Doc) holdsComment(part *item) bool {
	end := part.end
	if part.form == headed {
		end = d.lastInSection(part).end
	}
	return len(d.commentsIn(part.head, d.skipSpaces(end)+1)) > 0
}

func (d *Doc) errorAt(it *item, cause string) error { return text.ErrorAt(d.src, it.head, cause) }

func (d *Doc) locate(n *jsonc.Node) (*item, error) {
	d.searches++
	if d.searches == fewSearches {
		d.buildIndexes()
	}
	it := d.byNode[n]
	if d.byNode == nil {
		it = d.root.find(func(it *item) bool { return &it.Node == n })
	}
	if it != nil {
		return it, nil
	}
	return nil, text.ErrorAt(d.src, 0, "the value to edit is not in the file as it is now")
}

// fewSearches is how many are made before the indexes are built.
const fewSearches = 32

func (d *Doc) buildIndexes() {
	d.byNode = map[*jsonc.Node]*item{}
	d.root.find(func(it *item) bool {
		d.byNode[&it.Node] = it
		return false
	})
	d.lineStarts = []int{0}
	for i := range len(d.src) {
		if d.src[i] == '\n' {
			d.lineStarts = append(d.lineStarts, i+1)
		}
	}
}

// lastInSection returns the last statement from the given one up to the next header.
func (d *Doc) lastInSection(statement *item) *item {
	i := d.statementIndex(statement)
	for i+1 < len(d.statements) && d.statements[i+1].form != headed {
		i++
	}
	return d.statements[i]
}

func (d *Doc) statementIndex(statement *item) int {
	i, _ := slices.BinarySearchFunc(d.statements, statement, byPosition)
	return i
}

func byPosition(a, b *item) int { return a.head - b.head }

// find returns the first item that matches, of it and all inside it, or nil.
func (it *item) find(matches func(*item) bool) *item {
	if it == nil || matches(it) {
		return it
	}
	for _, child := range it.items {
		if found := child.find(matches); found != nil {
			return found
		}
	}
	return nil
}

// parts returns the headers and pairs that spell an item, in file order.
func (it *item) parts() []*item {
	parts := it.appendParts(nil)
	slices.SortFunc(parts, byPosition)
	return parts
}

func (it *item) appendParts(parts []*item) []*item {
	if it.form == inline {
		return append(parts, it)
	}
	if it.isHeader() {
		parts = append(parts, it)
	}
	for _, child := range it.items {
		parts = child.appendParts(parts)
	}
	return parts
}

// entries returns the elements of an inline array, or the pairs of a table that are not under the header of a sub-table.
func (it *item) entries() []*item {
	if it.Kind == jsonc.Array {
		return it.items
	}
	entries := it.appendPairs(nil)
	slices.SortFunc(entries, byPosition)
	return entries
}

func (it *item) appendPairs(pairs []*item) []*item {
	for _, child := range it.items {
		switch child.form {
		case inline:
			pairs = append(pairs, child)
		case dotted:
			pairs = child.appendPairs(pairs)
		}
	}
	return pairs
}

func (it *item) isHeader() bool { return it.form == headed && it.parent != nil }

// owner returns the container in whose braces, brackets or section the entries of it stand.
func (it *item) owner() *item {
	for it.form == dotted {
		it = it.parent
	}
	return it
}

// keysFrom returns the keys that lead from an ancestor to it. A nil ancestor is the root.
func (it *item) keysFrom(ancestor *item) []string {
	var keys []string
	for ; it != ancestor && it.parent != nil; it = it.parent {
		if it.parent.Kind == jsonc.Object {
			keys = append(keys, it.Key)
		}
	}
	slices.Reverse(keys)
	return keys
}

func (it *item) member(key string) *item {
	if i := slices.IndexFunc(it.items, func(child *item) bool { return child.Key == key }); i >= 0 && it.Kind == jsonc.Object {
		return it.items[i]
	}
	return nil
}
