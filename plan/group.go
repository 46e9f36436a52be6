package plan

import (
	"slices"

	"petgen/plan/jsonc"
)

// Some hosts wrap an element in an object of its own, as Claude Code does a hook with its matcher. See Piece.Group.

// groupKey returns the member of a group that holds its elements.
func (p Piece) groupKey() string { return p.Group.Children[len(p.Group.Children)-1].Key }

// Grouped returns a value in a new Group of its own, if the piece has one.
func (p Piece) Grouped(value *jsonc.Node) *jsonc.Node {
	if p.Group == nil {
		return value
	}
	group := p.Group.Named("")
	group.Get(p.groupKey()).Children = []*jsonc.Node{value}
	return group
}

// groupOf returns the group that holds an occupant, or nil.
func (p Piece) groupOf(o occupant) *jsonc.Node {
	for _, group := range o.file.doc.Tree().Get(o.slot...).Children {
		if holder := group.Get(p.groupKey()); holder != nil && slices.Contains(holder.Children, o.node) {
			return group
		}
	}
	return nil
}

// isInItsGroup reports whether the group around an occupant says all that the piece's own would.
func (p Piece) isInItsGroup(o occupant) bool {
	group := p.groupOf(o)
	return group == nil || !slices.ContainsFunc(p.Group.Children, func(member *jsonc.Node) bool {
		return member.Key != p.groupKey() && !member.Equal(group.Get(member.Key))
	})
}
