package jsonc

import "slices"

// Update makes n equal to want, and touches only the values that differ.
func (d *Doc) Update(n, want *Node) error {
	switch {
	case n.Equal(want):
		return nil
	case n.Kind == Object && want.Kind == Object:
		return d.updateMembers(n, want)
	case n.Kind == Array && want.Kind == Array:
		return d.updateElements(n, want.Children)
	}
	newline := ""
	if d.startsLine(n.head) {
		newline = d.newlineAt(n.head)
	}
	want = copyFor(n.parent, want, n.Key)
	replacement := splice{span{n.start, n.end}, d.salvage(n.start, n.end, false) + d.style().printValueIn(n.parent, want, newline)}
	n.Kind, n.Text, n.Children = want.Kind, want.Text, want.Children
	return d.apply([]splice{replacement})
}

// updateMembers puts a new member after the one that precedes it in want, since order can carry meaning.
func (d *Doc) updateMembers(n, want *Node) error {
	have, wanted := n.members(), want.members()
	var previous *Node
	for _, member := range want.Children {
		if wanted[member.Key] != member {
			continue // a duplicate that a later one overrides
		}
		if existing := have[member.Key]; existing != nil {
			if err := d.Update(existing, member); err != nil {
				return err
			}
			previous = existing
			continue
		}
		index := slices.Index(n.Children, previous) + 1
		if err := d.Insert(n, index, member); err != nil {
			return err
		}
		previous = n.Children[index]
	}
	return d.removeEach(slices.DeleteFunc(slices.Clone(n.Children), func(member *Node) bool { return wanted[member.Key] != nil }))
}

// updateElements leaves alone what the arrays share at either end, so that comments stay beside their values.
func (d *Doc) updateElements(n *Node, want []*Node) error {
	have := slices.Clone(n.Children)
	for len(have) > 0 && len(want) > 0 && have[len(have)-1].Equal(want[len(want)-1]) {
		have, want = have[:len(have)-1], want[:len(want)-1]
	}
	for index := range want {
		var err error
		if index < len(have) {
			err = d.Update(have[index], want[index])
		} else {
			err = d.Insert(n, index, want[index])
		}
		if err != nil {
			return err
		}
	}
	return d.removeEach(have[min(len(want), len(have)):])
}

// removeEach takes one edit for each node, so that each leaves the text as Remove would.
func (d *Doc) removeEach(nodes []*Node) error {
	for _, n := range nodes {
		if err := d.Remove(n); err != nil {
			return err
		}
	}
	return nil
}
