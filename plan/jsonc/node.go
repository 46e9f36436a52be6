// Package jsonc reads JSON as agents read it, and edits it without loss.
//
// It takes comments, trailing commas, a BOM, and the placeholders of a Dialect, quoted or not. A blank file counts as {}.
//
// Edits splice bytes; nothing is ever reprinted. They obey three laws:
//   - Append only inserts bytes, in the style of the text around it.
//   - Remove takes back an Append to the byte.
//   - No edit loses a comment, or changes a value other than the one named.
package jsonc

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
)

// Kind is the type of a value.
type Kind byte

// The kinds. A Scalar is a number, true, false or null.
const (
	Object Kind = iota
	Array
	String
	Scalar
	Placeholder
)

// Node is a value, with its key if it is an object's member. Members keep their order.
// The nodes of a Doc stay valid across its edits.
type Node struct {
	Kind     Kind
	Key      string
	Text     string // a String decoded; a Scalar or Placeholder as written
	Children []*Node

	hollow                bool   // the last edit left this container's text alone
	placeholders          uint32 // how many of those in a String are live
	spelling, keySpelling string // as written, so that copies keep their escapes
	parent                *Node
	head, start, end      int // offsets; head is the key's, or start where there is no key
}

// NewString returns a string value.
func NewString(s string) *Node { return &Node{Kind: String, Text: s} }

// NewArray returns an array of the given elements.
func NewArray(elements ...*Node) *Node { return &Node{Kind: Array, Children: elements} }

// NewObject returns an object of the given members; see Named.
func NewObject(members ...*Node) *Node { return &Node{Kind: Object, Children: members} }

// Named returns a deep copy of n under the given key.
func (n *Node) Named(key string) *Node {
	c := &Node{Kind: n.Kind, Key: key, Text: n.Text, spelling: n.spelling, placeholders: n.placeholders}
	if key == n.Key {
		c.keySpelling = n.keySpelling
	}
	for _, child := range n.Children {
		c.Children = append(c.Children, child.Named(child.Key))
	}
	return c
}

// Is reports whether n exists and has the given kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// Parent returns the container that holds n in its Doc, or nil for the root.
func (n *Node) Parent() *Node { return n.parent }

// All returns every member with the given key: more than one where it is duplicated.
func (n *Node) All(key string) []*Node {
	var members []*Node
	if n.Is(Object) {
		for _, child := range n.Children {
			if child.Key == key {
				members = append(members, child)
			}
		}
	}
	return members
}

// Get follows keys down from n, or returns nil. Of duplicate keys the last wins, as in every host.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		n = n.member(key)
	}
	return n
}

func (n *Node) member(key string) *Node {
	if n.Is(Object) {
		for _, child := range slices.Backward(n.Children) {
			if child.Key == key {
				return child
			}
		}
	}
	return nil
}

// Obstacle returns the value that keeps keys from leading to a container of the given kind, and what is wrong with it.
// A key that is absent is no obstacle.
func (n *Node) Obstacle(keys []string, kind Kind) (*Node, string) {
	for depth := 1; depth <= len(keys); depth++ {
		want, words := Object, "an object; write it as { }"
		if depth == len(keys) && kind == Array {
			want, words = kind, "an array; write it as [ ]"
		}
		if found := n.Get(keys[:depth]...); found != nil && found.Kind != want {
			return found, fmt.Sprintf("%q must be %s or delete it", strings.Join(keys[:depth], "."), words)
		}
	}
	return nil, ""
}

// Equal reports whether two values mean the same, whatever their spelling and the order of their keys.
// A placeholder that is live does not mean the same as one that is escaped.
func (n *Node) Equal(other *Node) bool {
	if n == nil || other == nil {
		return n == other
	}
	if n.Kind != other.Kind || n.Text != other.Text || n.placeholders != other.placeholders {
		return false
	}
	if n.Kind != Object {
		return slices.EqualFunc(n.Children, other.Children, (*Node).Equal)
	}
	return maps.EqualFunc(n.members(), other.members(), (*Node).Equal)
}

func (n *Node) members() map[string]*Node {
	members := make(map[string]*Node, len(n.Children))
	for _, child := range n.Children {
		members[child.Key] = child
	}
	return members
}

func (n *Node) isContainer() bool { return n.Kind == Object || n.Kind == Array }

// Descend yields n and every value inside it, parents first.
func (n *Node) Descend() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.descend(yield) }
}

func (n *Node) descend(yield func(*Node) bool) bool {
	return yield(n) && !slices.ContainsFunc(n.Children, func(child *Node) bool { return !child.descend(yield) })
}

// Respelled returns a deep copy of n without the escapes with which its strings and keys were written.
func (n *Node) Respelled() *Node {
	plain := n.Named(n.Key)
	for each := range plain.Descend() {
		each.spelling, each.keySpelling, each.placeholders = "", "", 0
	}
	return plain
}
