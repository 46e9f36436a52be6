package plan

import "petgen/plan/jsonc"

// merged returns what a value of ours should become: what is wanted in the members that the patterns
// name, and what it has in all others. So what a user added or switched off survives an update.
func (p Piece) merged(o occupant) *jsonc.Node {
	have, want := o.decoded, p.wantedValue()
	if p.File != "" {
		return have // any spelling of our path will do
	}
	if p.JudgedByMemory() {
		return o.updated
	}
	ours := map[*jsonc.Node]bool{}
	for _, n := range []*jsonc.Node{have, want} {
		m := p.recognise(n)
		if m == nil {
			return want
		}
		for _, member := range append(verbatimParts(n), m.claimed...) {
			ours[member] = true
		}
	}
	return merge(have, want, ours)
}

func merge(have, want *jsonc.Node, ours map[*jsonc.Node]bool) *jsonc.Node {
	var children []*jsonc.Node
	switch {
	case have.Is(jsonc.Array) && want.Kind == jsonc.Array && len(have.Children) == len(want.Children):
		for i, item := range want.Children {
			children = append(children, merge(have.Children[i], item, ours))
		}
		return jsonc.NewArray(children...)
	case have.Is(jsonc.Object) && want.Kind == jsonc.Object:
		for _, member := range want.Children {
			if existing := have.Get(member.Key); ours[member] {
				children = append(children, merge(existing, member, ours).Named(member.Key))
			} else if existing != nil {
				children = append(children, existing)
			}
		}
		for _, member := range have.Children {
			if !ours[member] && want.Get(member.Key) == nil {
				children = append(children, member)
			}
		}
		return jsonc.NewObject(children...)
	}
	return want
}
