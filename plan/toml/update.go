package toml

import (
	"slices"

	"petgen/plan/jsonc"
)

// Update makes n equal to want, and touches only the values that differ.
func (d *Doc) Update(n, want *jsonc.Node) error {
	it, err := d.locate(n)
	if err != nil || n.Equal(want) {
		return err
	}
	if cause := unwritable(want, int(it.depth)); cause != "" {
		return d.errorAt(it, cause)
	}
	if it == d.root && want.Kind != jsonc.Object {
		return d.errorAt(it, rootIsTable)
	}
	want = want.Named(want.Key) // a copy, since it may share nodes with the tree
	if it != d.root && it.parent.form == tableArray && want.Kind != jsonc.Object {
		array := jsonc.NewArray(slices.Clone(it.parent.Children)...)
		array.Children[slices.Index(it.parent.items, it)] = want
		return d.update(pathOf(it.parent), array)
	}
	return d.update(pathOf(it), want)
}

// path leads from the root to an item, and outlasts the edits that replace the tree.
type path []step

// step is a key in a table, or an index in an array.
type step struct {
	key   string
	index int
}

func pathOf(it *item) path {
	if it.parent == nil {
		return nil
	}
	return pathOf(it.parent).to(step{it.Key, slices.Index(it.parent.items, it)})
}

func (p path) to(next step) path { return append(slices.Clip(p), next) }

// at returns nil where a table on the path has gone.
func (d *Doc) at(p path) *item {
	it := d.root
	for _, s := range p {
		switch {
		case it == nil:
			return nil
		case it.Kind == jsonc.Array:
			it = it.items[s.index]
		default:
			it = it.member(s.key)
		}
	}
	return it
}

func (d *Doc) update(p path, want *jsonc.Node) error {
	it := d.at(p)
	switch {
	case it.Kind == jsonc.Object && want.Kind == jsonc.Object && (len(want.Children) > 0 || it.form == inline || it.form == headed):
		return d.updateMembers(p, want)
	case it.Kind == jsonc.Array && want.Kind == jsonc.Array && (it.form == inline || isArrayOfTables(want)):
		return d.updateElements(p, want.Children)
	case it.form == inline:
		return d.replaceInline(it, want)
	}
	return d.replaceScattered(p, want)
}

func (d *Doc) replaceInline(it *item, want *jsonc.Node) error {
	spelled := d.printer(it, it.parent).value(want, nil)
	splices := []splice{d.rescue(it), {span{it.start, it.end}, spelled}}
	it.Kind, it.Text, it.Children = want.Kind, want.Text, want.Children
	return d.apply(it, splices)
}

// replaceScattered removes what headers or dotted keys spell, and inserts want with the tables that went along.
func (d *Doc) replaceScattered(p path, want *jsonc.Node) error {
	it := d.at(p)
	p = pathOf(it) // with the index of each member
	if err := d.remove(it.parent, []*item{it}); err != nil {
		return err
	}
	for {
		last := p[len(p)-1]
		p = p[:len(p)-1]
		want = want.Named(last.key)
		if container := d.at(p); container != nil {
			return d.insert(container, min(last.index, len(container.items)), want)
		}
		want = jsonc.NewObject(want)
	}
}

// updateMembers removes last, so that a table with no header of its own is never empty.
func (d *Doc) updateMembers(p path, want *jsonc.Node) error {
	have, wanted := byKey(&d.at(p).Node), byKey(want)
	var differing []int
	for i, member := range want.Children {
		if !have[member.Key].Equal(member) {
			differing = append(differing, i)
		}
	}
	for _, i := range differing {
		if err := d.setMember(p, want.Children[i], want.Children[:i]); err != nil {
			return err
		}
	}
	table := d.at(p)
	return d.remove(table, slices.DeleteFunc(slices.Clone(table.items), func(member *item) bool { return wanted[member.Key] != nil }))
}

// setMember puts a member that is new after the last of those that come earlier.
func (d *Doc) setMember(p path, member *jsonc.Node, earlier []*jsonc.Node) error {
	table := d.at(p)
	if table.member(member.Key) != nil {
		return d.update(p.to(step{key: member.Key}), member)
	}
	index := 0
	if len(earlier) > 0 {
		index = slices.Index(table.items, table.member(earlier[len(earlier)-1].Key)) + 1
	}
	return d.insert(table, index, member)
}

func byKey(table *jsonc.Node) map[string]*jsonc.Node {
	members := make(map[string]*jsonc.Node, len(table.Children))
	for _, member := range table.Children {
		members[member.Key] = member
	}
	return members
}

// updateElements leaves alone what the arrays share at either end, so that comments stay beside their values.
func (d *Doc) updateElements(p path, want []*jsonc.Node) error {
	have := d.at(p).Children
	for len(have) > 0 && len(want) > 0 && have[len(have)-1].Equal(want[len(want)-1]) {
		have, want = have[:len(have)-1], want[:len(want)-1]
	}
	count := len(have)
	for i, element := range want {
		var err error
		if array := d.at(p); i >= count {
			err = d.insert(array, i, element)
		} else if !array.items[i].Equal(element) {
			err = d.update(p.to(step{index: i}), element)
		}
		if err != nil {
			return err
		}
	}
	array := d.at(p)
	return d.remove(array, array.items[min(len(want), count):count])
}
