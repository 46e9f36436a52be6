package toml

import (
	"slices"
	"strings"

	"petgen/internal/text"
	"petgen/plan/jsonc"
)

// Remove takes n out of its container, with all its scattered parts. Comments inside n stay where it stood.
// A container that has no header, braces or brackets of its own goes with its last child.
func (d *Doc) Remove(n *jsonc.Node) error {
	it, err := d.locate(n)
	if err != nil {
		return err
	}
	if it == d.root {
		return d.errorAt(it, "the root table cannot be removed")
	}
	return d.remove(it.parent, []*item{it})
}

// RemoveAll is Remove for many children of one container, in one edit.
func (d *Doc) RemoveAll(container *jsonc.Node, children []*jsonc.Node) error {
	items := make([]*item, len(children)+1)
	for i, n := range append([]*jsonc.Node{container}, children...) {
		var err error
		if items[i], err = d.locate(n); err != nil {
			return err
		}
	}
	return d.remove(items[0], items[1:])
}

// remove takes some of its children out of a container.
func (d *Doc) remove(container *item, children []*item) error {
	if len(children) == 0 {
		return nil
	}
	var parts []*item
	gone := map[*jsonc.Node]bool{}
	for _, child := range children {
		parts = child.appendParts(parts)
		gone[&child.Node] = true
	}
	for it := container; ; it = it.parent {
		it.Children = slices.DeleteFunc(slices.Clone(it.Children), func(n *jsonc.Node) bool { return gone[n] })
		if len(it.Children) > 0 || it.form == headed || it.form == inline {
			break
		}
		gone[&it.Node] = true
	}
	owner := container.owner()
	if d.losesNeedForHeader(owner, parts) {
		parts = append(parts, owner)
	}
	slices.SortFunc(parts, byPosition)
	if owner.form == inline {
		return d.apply(container, d.cutEntries(owner, parts))
	}
	return d.apply(container, d.cutStatements(parts))
}

// losesNeedForHeader reports whether parts has all pairs under a header such as Insert gives to an implicit table.
func (d *Doc) losesNeedForHeader(table *item, parts []*item) bool {
	if !table.isHeader() || d.holdsComment(table) {
		return false
	}
	pairs := table.entries()
	return len(pairs) > 0 && includes(parts, pairs) && table.parts()[0] != table && !includes(parts, table.parts()[:1])
}

func includes(all, some []*item) bool {
	set := setOf(all)
	return !slices.ContainsFunc(some, func(it *item) bool { return !set[it] })
}

func setOf(items []*item) map[*item]bool {
	set := make(map[*item]bool, len(items))
	for _, it := range items {
		set[it] = true
	}
	return set
}

// cutStatements removes whole lines, in runs that only blank lines interrupt.
func (d *Doc) cutStatements(parts []*item) []splice {
	var splices []splice
	rootPairs := d.root.entries()
	emptiesRoot := len(rootPairs) > 0 && len(rootPairs) < len(d.statements) && includes(parts, rootPairs)
	for len(parts) > 0 {
		first := parts[0]
		start := d.lineStart(first.head)
		end := d.nextLine(first.end)
		for parts = parts[1:]; len(parts) > 0 && d.belowBlanks(end) == d.lineStart(parts[0].head); parts = parts[1:] {
			end = d.nextLine(parts[0].end)
		}
		comments := d.commentLines(start, end, d.indent(first.head))
		above := d.aboveBlanks(start)
		below := d.belowBlanks(end)
		switch {
		case comments != "", first.form == headed && d.holdsComment(first):
			// The blank lines now set the comments apart.
		case first.form == headed && above > 0:
			start = above
		case first.form == headed && below < len(d.src),
			emptiesRoot && end <= d.statements[len(rootPairs)].head && !d.isCommentedOn(start):
			end = below
		}
		if comments == "" && end == len(d.src) && text.TrailingEOL(d.src) == "" {
			start -= len(text.TrailingEOL(d.src[:start]))
		}
		splices = append(splices, splice{span{start, end}, comments})
	}
	return splices
}

// cutEntries removes entries from between braces or brackets, with a comma for each.
func (d *Doc) cutEntries(owner *item, parts []*item) []splice {
	var splices []splice
	for _, part := range parts {
		if len(d.commentsIn(part.head, part.end)) > 0 {
			splices = append(splices, d.rescue(part))
		}
	}
	entries := owner.entries()
	gone := setOf(parts)
	kept := len(entries) // how many there are up to the last that stays
	for kept > 0 && gone[entries[kept-1]] {
		kept--
	}
	last := entries[len(entries)-1]
	switch {
	case kept == 0 && d.shareLine(owner.start, entries, owner.end):
		return append(splices, cut(owner.start+1, owner.end-1))
	case kept == 0, kept == len(entries):
	case d.shareLine(entries[kept-1].end, entries[kept:], last.end):
		splices = append(splices, cut(entries[kept-1].end, last.end))
		entries = entries[:kept]
	case d.commaAfter(last) < 0:
		comma := d.commaAfter(entries[kept-1])
		splices = append(splices, cut(comma, comma+1))
	}
	for _, entry := range entries {
		if gone[entry] {
			splices = append(splices, d.cutEntry(entry)...)
		}
	}
	return splices
}

// shareLine reports whether there is no line end between two offsets, other than inside the entries.
func (d *Doc) shareLine(start int, entries []*item, end int) bool {
	for _, entry := range entries {
		if strings.Contains(d.src[start:entry.head], "\n") {
			return false
		}
		start = entry.end
	}
	return !strings.Contains(d.src[start:end], "\n")
}

func (d *Doc) cutEntry(entry *item) []splice {
	start := entry.head
	end := d.skipSpaces(d.endWithComma(entry))
	if d.src[end] == '\r' || d.src[end] == '\n' {
		start = d.skipSpacesBack(start)
		if d.startsLine(start) {
			end = d.nextLine(end)
		}
	}
	splices := []splice{cut(start, end)}
	if comma := d.commaAfter(entry); comma >= end {
		splices = append(splices, cut(comma, comma+1))
	}
	return splices
}
