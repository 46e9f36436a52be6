package jsonc

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"
)

// splice replaces a range of the source.
type splice struct {
	span
	text string
}

func insertion(at int, text string) splice { return splice{span{at, at}, text} }
func deletion(start, end int) splice       { return splice{span: span{start, end}} }

// apply edits the text, parses it again, and confirms that it holds just what the tree was changed to hold.
func (d *Doc) apply(splices []splice) error {
	slices.SortStableFunc(splices, func(a, b splice) int { return a.start - b.start })
	var edited strings.Builder
	edited.Grow(len(d.src))
	done := 0
	for _, s := range splices {
		edited.WriteString(d.src[done:s.start])
		edited.WriteString(s.text)
		done = s.end
	}
	edited.WriteString(d.src[done:])

	src := edited.String()
	masked, comments, err := d.dialect.mask(src)
	if err != nil {
		return fmt.Errorf("the edit would leave the file invalid: %w", err)
	}
	r := reparse{old: d.masked, hollowed: bytes.Clone(masked), splices: splices, shifts: make([]int, len(splices)+1)}
	for i, s := range splices {
		r.shifts[i+1] = r.shifts[i] + len(s.text) - (s.end - s.start)
	}
	r.hollow(d.Root)
	fresh, err := d.dialect.parseTree(src, r.hollowed)
	if err != nil || len(comments) != len(d.comments) || !d.Root.adopt(fresh) {
		return errors.New("the edit would change more than was meant; this is a bug in petgen")
	}
	d.src = src
	d.masked = masked
	d.comments = comments
	d.lineStarts = nil
	return nil
}

// reparse spares the parser the containers whose text an edit left exactly as it was, which is most of a file.
type reparse struct {
	old, hollowed []byte // masked
	splices       []splice
	shifts        []int // by how much the splices before each index move what follows
}

// hollow blanks the inside of each such container below n, and moves its nodes to their new offsets.
func (r reparse) hollow(n *Node) {
	before := sort.Search(len(r.splices), func(i int) bool { return r.splices[i].end > n.start })
	shift := r.shifts[before]
	touched := n.end == 0 || before < len(r.splices) && r.splices[before].start < n.end // a new node has no offsets
	n.hollow = !touched && len(n.Children) > 0 && bytes.Equal(r.old[n.start:n.end], r.hollowed[n.start+shift:n.end+shift])
	if n.hollow {
		fill(r.hollowed[n.start+shift+1:n.end+shift-1], ' ')
		n.shift(shift)
		return
	}
	for _, child := range n.Children {
		r.hollow(child)
	}
}

func (n *Node) shift(by int) {
	n.head, n.start, n.end = n.head+by, n.start+by, n.end+by
	for _, child := range n.Children {
		child.shift(by)
	}
}

// adopt takes over the offsets of a tree parsed anew, and reports whether the two hold the same values in the same order.
func (n *Node) adopt(fresh *Node) bool {
	if n.Kind != fresh.Kind || n.Key != fresh.Key || n.Text != fresh.Text {
		return false
	}
	if n.hollow {
		return n.head == fresh.head && n.start == fresh.start && n.end == fresh.end
	}
	if len(n.Children) != len(fresh.Children) {
		return false
	}
	n.head, n.start, n.end = fresh.head, fresh.start, fresh.end
	n.spelling, n.keySpelling, n.placeholders = fresh.spelling, fresh.keySpelling, fresh.placeholders
	for i, child := range n.Children {
		child.parent = n
		if !child.adopt(fresh.Children[i]) {
			return false
		}
	}
	return true
}
