package jsonc

import (
	"slices"
	"strings"

	"petgen/internal/text"
)

// Append adds a copy of child to the end of a container.
func (d *Doc) Append(container, child *Node) error {
	return d.Insert(container, len(container.Children), child)
}

// Insert adds a copy of child to a container, ahead of the child at index.
func (d *Doc) Insert(container *Node, index int, child *Node) error {
	child = copyFor(container, child, child.Key)
	var splices []splice
	switch {
	case index < len(container.Children):
		splices = d.insertBefore(container, index, child)
	case index > 0 || len(d.commentsIn(container.start, container.end)) > 0:
		splices = d.insertLast(container, child)
	default:
		splices = d.insertOnly(container, child)
	}
	container.Children = slices.Insert(container.Children, index, child)
	return d.apply(splices)
}

// AppendAll is Append for many, in one edit. The container must have a child already.
func (d *Doc) AppendAll(container *Node, children []*Node) error {
	copies := make([]*Node, len(children))
	for i, child := range children {
		copies[i] = copyFor(container, child, child.Key)
	}
	splices := d.insertLast(container, copies...)
	container.Children = append(container.Children, copies...)
	return d.apply(splices)
}

// insertLast puts children after everything in the container, comments included,
// and gives it a trailing comma only if the last child had one. Remove relies on both.
func (d *Doc) insertLast(container *Node, children ...*Node) []splice {
	s := d.style()
	closing := container.end - 1
	printed := func(gap, newline string) string {
		texts := make([]string, len(children))
		for i, child := range children {
			texts[i] = gap + s.printIn(container, child, newline)
		}
		return strings.Join(texts, ",")
	}
	at := d.skipBack(closing, whitespace)
	tail := container.start + 1
	var ownLine, trailing bool
	var last *Node
	if len(container.Children) > 0 {
		last = container.Children[len(container.Children)-1]
		tail = last.end
		ownLine = d.startsLine(last.head)
		trailing = d.commaAfter(last) >= 0
	}
	needsComma := last != nil && !trailing
	if !ownLine && d.firstBreak(tail, closing) < 0 {
		return []splice{insertion(at, commaIf(needsComma)+printed(s.space, "")+commaIf(trailing))}
	}

	indent := d.indentAt(container.start) + s.indent
	if last == nil {
		trailing = s.trailingComma
	} else if d.firstBreak(container.start, last.head) >= 0 {
		indent = d.indentAt(last.head)
	}
	if d.endsLine(at) {
		at = d.skip(at, blanks)
	}
	newline := text.EOL(d.src, at) + indent
	return []splice{
		insertion(tail, commaIf(needsComma)),
		insertion(at, printed(newline, newline)+commaIf(trailing)),
	}
}

// insertOnly fills a container that holds nothing but whitespace.
func (d *Doc) insertOnly(container, child *Node) []splice {
	s := d.style()
	inside := container.start + 1
	closing := container.end - 1
	isRoot := container == d.Root
	switch {
	case !isRoot && d.firstBreak(inside, closing) >= 0:
		return d.insertLast(container, child)
	case (isRoot || d.startsLine(container.head)) && s.isTall(container.Kind, child):
		// The old whitespace stays before the new lines, even a line break:
		// that is how Remove tells a root that was {} from one that was not.
		outer := text.EOL(d.src, closing) + d.indentAt(container.start)
		inner := outer + s.indent
		return []splice{insertion(closing, inner+s.printIn(container, child, inner)+commaIf(s.trailingComma)+outer)}
	default:
		padding := d.src[inside:d.skip(inside, blanks)]
		return []splice{insertion(inside, padding+s.printIn(container, child, ""))}
	}
}

// insertBefore puts child ahead of the child at index, and ahead of the comments above that one.
func (d *Doc) insertBefore(container *Node, index int, child *Node) []splice {
	s := d.style()
	next := container.Children[index]
	gap := container.start
	if index > 0 {
		gap = d.commaAfter(container.Children[index-1])
	}
	at := d.firstBreak(gap, next.head)
	if at < 0 {
		return []splice{insertion(next.head, s.printIn(container, child, "")+","+s.space)}
	}
	newline := d.newlineAt(next.head)
	return []splice{insertion(at, newline+s.printIn(container, child, newline)+",")}
}

// newlineAt returns the line end and indent that start another line like the one at offset.
func (d *Doc) newlineAt(offset int) string { return text.EOL(d.src, offset) + d.indentAt(offset) }

func copyFor(container, n *Node, key string) *Node {
	if !container.Is(Object) {
		key = ""
	}
	n = n.Named(key)
	n.parent = container
	return n
}
