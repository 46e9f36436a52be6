// Package jsonc reads the JSON dialect that OpenCode reads, and edits it without loss.
//
// The dialect is JSON with comments, trailing commas, a BOM, and unquoted
// {env:X} or {file:p} placeholders. A blank file counts as {}.
//
// Edits splice bytes; nothing is ever reprinted. They obey three laws:
//   - Append only inserts bytes, in the style of the text around it.
//   - Remove takes back an Append to the byte.
//   - No edit loses a comment, or changes a value other than the one named.
package jsonc

import (
	"maps"
	"slices"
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

	spelling, keySpelling string // as written, so that copies keep their escapes
	parent                *Node
	head, start, end      int  // offsets; head is the key's, or start where there is no key
	hollow                bool // the last edit left this container's text alone
}

// NewString returns a string value.
func NewString(s string) *Node { return &Node{Kind: String, Text: s} }

// NewArray returns an array of the given elements.
func NewArray(elements ...*Node) *Node { return &Node{Kind: Array, Children: elements} }

// NewObject returns an object of the given members; see Named.
func NewObject(members ...*Node) *Node { return &Node{Kind: Object, Children: members} }

// Named returns a deep copy of n under the given key.
func (n *Node) Named(key string) *Node {
	c := &Node{Kind: n.Kind, Key: key, Text: n.Text, spelling: n.spelling}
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

// Get follows keys down from n, or returns nil. Of duplicate keys the last wins, as in OpenCode.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		members := n.All(key)
		if len(members) == 0 {
			return nil
		}
		n = members[len(members)-1]
	}
	return n
}

// Equal reports whether two values mean the same, whatever their spelling and the order of their keys.
func (n *Node) Equal(other *Node) bool {
	if n == nil || other == nil {
		return n == other
	}
	if n.Kind != other.Kind || n.Text != other.Text {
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
