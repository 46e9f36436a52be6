package plan

import (
	"fmt"
	"slices"

	"petgen/internal/text"
	"petgen/plan/jsonc"
)

// This file decides where a value stands: in which config, and in which order among its neighbours.

// target returns the config that a new value goes into.
func (u *Unit) target(p Piece) (string, *text.Error) {
	configs, err := u.snapshot.configs(p.Layout)
	if err != nil {
		return "", err
	}
	if p.Prefer != "" {
		return p.Prefer, nil
	}
	var ours []string
	for _, other := range u.pieces {
		if !other.InConfig() || other.Retired || other.Host != p.Host || !slices.Equal(other.Layout.Configs(), p.Layout.Configs()) {
			continue
		}
		if o := u.inEffect(other); o != nil {
			ours = append(ours, o.path)
		}
	}
	return p.quirks().target(p, configs, ours)
}

// misplaced says why an occupant must move, or returns "".
func (u *Unit) misplaced(p Piece, o occupant) string {
	if !p.InConfig() {
		return ""
	}
	container := o.file.doc.Tree().Get(o.slot...)
	if index := p.indexIn(o.slot, container); index < len(container.Children) && index < slices.Index(container.Children, o.node) {
		return "stands after a narrower rule, and so overrides it"
	}
	if p.Group != nil && p.Want != nil && o.isOurs() && !p.isCurrent(o) && !p.isInItsGroup(o) {
		return "differs from what would be generated, and belongs in another group"
	}
	configs, _ := u.snapshot.configs(p.Layout) // the occupant was found in them
	if last := configs[len(configs)-1]; p.Layout.OnlyLast() && last.file != o.file {
		return fmt.Sprintf("%s hides this file from %s", last.path, p.Layout.Title())
	}
	return p.quirks().misses(o, configs)
}

// holdsRules reports whether order matters in a slot, which it does where a wildcard would override another key.
func (p Piece) holdsRules(slot []string) bool { return p.quirks().overrides(slot, "*", "any") }

// indexIn returns where the piece goes in a container: ahead of the first rule that it would override, else last.
func (p Piece) indexIn(slot []string, container *jsonc.Node) int {
	if p.Kind == Member && p.holdsRules(slot) {
		for i, other := range container.Children {
			if p.quirks().overrides(slot, p.Key, other.Key) {
				return i
			}
		}
	}
	return len(container.Children)
}

// misordered returns the members inside an occupant that must be put back into the template's order.
func (p Piece) misordered(o occupant) []*jsonc.Node {
	if p.Kind != Member {
		return nil
	}
	return p.misorderedIn(append(slices.Clone(o.slot), p.Key), o.node, p.Want.Value)
}

func (p Piece) misorderedIn(keys []string, have, want *jsonc.Node) []*jsonc.Node {
	if !have.Is(jsonc.Object) || want.Kind != jsonc.Object {
		return nil
	}
	var inOrder, outOfOrder, deeper []*jsonc.Node
	matters := false
	for _, member := range want.Children {
		existing := have.Get(member.Key)
		if existing == nil {
			continue
		}
		deeper = append(deeper, p.misorderedIn(append(slices.Clone(keys), member.Key), existing, member)...)
		overtakes := func(earlier *jsonc.Node) bool {
			return slices.Index(have.Children, earlier) > slices.Index(have.Children, existing)
		}
		matters = matters || slices.ContainsFunc(slices.Concat(inOrder, outOfOrder), func(earlier *jsonc.Node) bool {
			related := p.quirks().overrides(keys, earlier.Key, member.Key) || p.quirks().overrides(keys, member.Key, earlier.Key)
			return related && overtakes(earlier)
		})
		if len(inOrder) > 0 && overtakes(inOrder[len(inOrder)-1]) {
			outOfOrder = append(outOfOrder, existing)
		} else {
			inOrder = append(inOrder, existing)
		}
	}
	if matters {
		return outOfOrder
	}
	return deeper
}
