package jsonc

import (
	"errors"
	"strings"

	"petgen/internal/text"
)

// Remove takes n out of its container. Comments inside n stay where it stood.
func (d *Doc) Remove(n *Node) error { return d.RemoveAll(n.parent, []*Node{n}) }

// RemoveAll is Remove for many children of one container. Neighbours share commas and blanks, so each edit takes no two of those.
func (d *Doc) RemoveAll(container *Node, children []*Node) error {
	waiting := make(map[*Node]bool, len(children))
	for _, child := range children {
		waiting[child] = true
	}
	for len(waiting) > 0 {
		var splices []splice
		var kept []*Node
		tookPrevious := false
		for i, child := range container.Children {
			tookPrevious = waiting[child] && !tookPrevious
			if tookPrevious {
				splices = append(splices, d.removal(container.Children, i)...)
				delete(waiting, child)
			} else {
				kept = append(kept, child)
			}
		}
		if splices == nil {
			return errors.New("the value to remove is not in its container; this is a bug in petgen")
		}
		container.Children = kept
		if err := d.apply(splices); err != nil {
			return err
		}
	}
	return nil
}

func (d *Doc) removal(siblings []*Node, index int) []splice {
	n := siblings[index]
	end := n.end
	comma := d.commaAfter(n)
	var splices []splice
	switch {
	case comma == d.skip(end, blanks):
		end = comma + 1
	case comma >= 0:
		splices = append(splices, deletion(comma, comma+1))
	case index > 0:
		comma = d.commaAfter(siblings[index-1])
		splices = append(splices, deletion(comma, comma+1))
	}
	return append(splices, d.cut(n, end))
}

// cut removes the text from n to end, with the whitespace that was there for n's sake.
func (d *Doc) cut(n *Node, end int) splice {
	if d.HasComment(n) {
		return splice{span{n.head, end}, d.salvage(n.head, n.end, d.endsLine(end))}
	}
	container := n.parent
	before := d.skipBack(n.head, blanks)
	after := d.skip(end, blanks)
	closing := container.end - 1
	if !d.startsLine(n.head) {
		if container.Children[0] == n && len(container.Children) > 1 {
			return deletion(n.head, after)
		}
		return deletion(before, end)
	}
	previousLineEnd := before - len(text.TrailingEOL(d.src[:before]))
	alone := len(container.Children) == 1 && len(d.commentsIn(container.start, container.end)) == 0
	switch {
	case alone && d.skip(end, whitespace) == closing:
		return deletion(previousLineEnd, closing)
	case d.endsLine(end), after == closing && !d.lineCommentEndsAt(previousLineEnd):
		return deletion(previousLineEnd, end)
	default:
		return deletion(n.head, after)
	}
}

// salvage returns the comments in a range, as text that can stand in its place.
func (d *Doc) salvage(start, end int, atLineEnd bool) string {
	var kept strings.Builder
	comments := d.commentsIn(start, end)
	newline := d.newlineAt(start)
	for i, c := range comments {
		kept.WriteString(d.src[c.start:c.end])
		switch {
		case atLineEnd && i == len(comments)-1:
		case d.isLineComment(c):
			kept.WriteString(newline)
		default:
			kept.WriteByte(' ')
		}
	}
	return kept.String()
}
