package jsonc

import (
	"errors"
	"fmt"
	"slices"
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

	fresh, err := Parse(edited.String())
	if err != nil {
		return fmt.Errorf("the edit would leave the file invalid: %w", err)
	}
	if len(fresh.comments) != len(d.comments) || !d.Root.adopt(fresh.Root) {
		return errors.New("the edit would change more than was meant; this is a bug in petgen")
	}
	d.src, d.masked, d.comments, d.lineStarts = fresh.src, fresh.masked, fresh.comments, nil
	return nil
}

// adopt takes over the offsets of a tree parsed anew, and reports whether the two hold the same values in the same order.
func (n *Node) adopt(fresh *Node) bool {
	if n.Kind != fresh.Kind || n.Key != fresh.Key || n.Text != fresh.Text || len(n.Children) != len(fresh.Children) {
		return false
	}
	n.head, n.start, n.end = fresh.head, fresh.start, fresh.end
	// Taking the strings too lets the old text be collected.
	n.Key, n.Text, n.spelling, n.keySpelling = fresh.Key, fresh.Text, fresh.spelling, fresh.keySpelling
	for i, child := range n.Children {
		child.parent = n
		if !child.adopt(fresh.Children[i]) {
			return false
		}
	}
	return true
}
