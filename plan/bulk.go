package plan

import (
	"slices"
	"strings"

	"petgen/plan/jsonc"
)

// An editor reads its file again after each edit, to prove it. So one edit for each of many values would take quadratic time.
// This file makes most of them at once, and leaves all that is special to the usual way.

// bulkDocument is a Document that can do so.
type bulkDocument interface {
	// AppendAll and RemoveAll are for a container that has a child before and after.
	AppendAll(container *jsonc.Node, children []*jsonc.Node) error
	RemoveAll(container *jsonc.Node, children []*jsonc.Node) error
}

// fewValues is the most values of one container that are not worth it.
const fewValues = 4

// bulk is the values for one container.
type bulk struct {
	path   string
	slot   []string
	units  []*Unit
	pieces []Piece
	nodes  []*jsonc.Node
	taken  map[string]bool
}

type bulks struct {
	inOrder []*bulk
	byPlace map[string]*bulk
}

// add takes each id of a place once, and keeps whatever else wants it for the usual way.
func (all *bulks) add(path string, slot []string, id string, u *Unit, p Piece, n *jsonc.Node) {
	place := path + "\x00" + strings.Join(slot, "\x00")
	if all.byPlace == nil {
		all.byPlace = map[string]*bulk{}
	}
	b := all.byPlace[place]
	if b == nil {
		b = &bulk{path: path, slot: slot, taken: map[string]bool{}}
		all.byPlace[place] = b
		all.inOrder = append(all.inOrder, b)
	}
	if !b.taken[id] {
		b.taken[id] = true
		b.units = append(b.units, u)
		b.pieces = append(b.pieces, p)
		b.nodes = append(b.nodes, n)
	}
}

func countValues(units []*Unit) (count int) {
	for _, u := range units {
		for i := range u.pieces {
			if u.pieces[i].InConfig() {
				count++
			}
		}
	}
	return count
}

// addInBulk adds the absent values that simply go to the end of their container.
func (s *Snapshot) addInBulk(units []*Unit) error {
	if countValues(units) <= fewValues {
		return nil
	}
	var all bulks
	for _, u := range units {
		for _, p := range u.pieces {
			if !p.InConfig() || p.Shape != "" || p.quirks().overrides(p.In, "*", "any") || StandIns(p.Want.Value) != nil {
				continue
			}
			occupants, err := u.find(p)
			path, refusal := u.target(p)
			if err != nil || refusal != nil || len(occupants) > 0 {
				continue
			}
			id := p.Key
			if p.Kind == Element {
				id = Memory{}.hash("", p.wantedValue())
			}
			all.add(path, p.In, id, u, p, nil)
		}
	}
	for _, b := range all.inOrder {
		if err := s.appendAll(b); err != nil {
			return err
		}
	}
	return nil
}

func (s *Snapshot) appendAll(b *bulk) error {
	if len(b.pieces) <= fewValues {
		return nil
	}
	first := b.pieces[0]
	if err := b.units[0].add(first); err != nil { // which makes the file and the container
		return err
	}
	doc := s.file(b.path).doc
	editor, canBulk := doc.(bulkDocument)
	if !canBulk {
		return nil
	}
	_, slot := first.quirks().slots(first.In, doc.Tree())
	var values []*jsonc.Node
	for _, p := range b.pieces[1:] {
		values = append(values, p.newValue(slot, p.wantedValue(), nil))
	}
	return b.save(1, editor.AppendAll(doc.Tree().Get(slot...), values))
}

// save stores the file, as edited for the pieces from some index on.
func (b *bulk) save(from int, editErr error) error {
	if err := b.units[from].save(b.pieces[from], b.path, editErr); err != nil {
		return err
	}
	for i := from + 1; i < len(b.pieces); i++ {
		b.units[i].noteEdit(b.pieces[i], b.path)
	}
	return nil
}

// dropInBulk takes out values of ours. toGo has some pieces for each unit. The last of each container stays for the usual way,
// which knows when a container goes with it.
func (s *Snapshot) dropInBulk(units []*Unit, toGo [][]Piece) error {
	var all bulks
	for i, u := range units {
		for _, p := range toGo[i] {
			if !p.InConfig() {
				continue
			}
			occupants, _ := u.find(p) // the usual way reports errors
			if len(occupants) == 1 && occupants[0].isOurs() && p.isPristine(occupants[0]) && !p.wasAdopted() {
				o := occupants[0]
				all.add(o.path, o.slot, p.Key+Memory{}.hash("", o.node), u, p, nil)
			}
		}
	}
	for _, b := range all.inOrder {
		if err := s.removeAll(b); err != nil {
			return err
		}
	}
	return nil
}

func (s *Snapshot) removeAll(b *bulk) error {
	doc := s.file(b.path).doc
	editor, canBulk := doc.(bulkDocument)
	if len(b.pieces) <= fewValues || !canBulk {
		return nil
	}
	var gone bulks
	container := doc.Tree().Get(b.slot...)
	for i, p := range b.pieces[1:] {
		u := b.units[i+1]
		o := u.inEffect(p) // an edit of the same file may have replaced its nodes
		node := o.node
		if p.Group != nil {
			node = nil
			if holder := o.node.Parent(); holder != nil && len(holder.Children) == 1 && !doc.HasComment(holder.Parent()) {
				node = holder.Parent()
			}
		}
		if node != nil {
			gone.add(b.path, b.slot, p.Key+Memory{}.hash("", o.node), u, p, node)
		}
	}
	if gone.inOrder == nil || slices.Contains(gone.inOrder[0].nodes, container) {
		return nil
	}
	return gone.inOrder[0].save(0, editor.RemoveAll(container, gone.inOrder[0].nodes))
}
