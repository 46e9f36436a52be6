package plan

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"petgen/internal/text"
	"petgen/plan/block"
	"petgen/plan/jsonc"
	"petgen/plan/opencode"
	"petgen/plan/stamp"
)

// Place is something that stands where an entry belongs: ours, or someone else's.
type Place struct {
	File   string
	Line   int
	Ours   bool
	Values Values // the parameters that ours was made with

	Slot opencode.Slot // in a config
	Node *jsonc.Node

	config *config
	block  block.Block
	edited bool // a whole file that was ours until someone changed it
}

// effective returns the one of ours that OpenCode reads last, or nil.
func effective(places []Place) *Place {
	for i, place := range slices.Backward(places) {
		if place.Ours {
			return &places[i]
		}
	}
	return nil
}

// maxPlaces bounds the duplicates of one entry, since each that is dropped costs a pass over the file.
const maxPlaces = 50

// find returns what holds an entry's place, in load order.
func (p *Project) find(e Entry) (places []Place, err *text.Error) {
	switch {
	case p.broken != nil:
		return nil, p.broken
	case e.Kind == Block:
		places, err = p.findBlocks(e)
	case e.Kind == WholeFile:
		places, err = p.findFiles(e)
	default:
		places, err = p.findValues(e)
	}
	if len(places) > maxPlaces {
		return nil, &text.Error{File: places[0].File, Line: places[0].Line, Cause: fmt.Sprintf(
			"%s is repeated past the limit of %d times; delete the copies", e.describe(places[0]), maxPlaces)}
	}
	return places, err
}

func (p *Project) findValues(e Entry) ([]Place, *text.Error) {
	var places []Place
	for _, c := range p.configs {
		if err := e.In.Check(c.doc, e.container().Kind); err != nil {
			return nil, text.InFile(c.path, err)
		}
		for _, place := range e.FindIn(p.scope, c.doc) {
			place.File, place.config = c.path, c
			places = append(places, place)
		}
	}
	return places, nil
}

// container returns an empty container of the kind that holds the entry.
func (e Entry) container() *jsonc.Node {
	if e.Kind == Element {
		return jsonc.NewArray()
	}
	return jsonc.NewObject()
}

// FindIn returns what holds the place of a Member or Element in one config. Only our own elements hold a place.
func (e Entry) FindIn(scope opencode.Scope, doc *jsonc.Doc) []Place {
	var places []Place
	for slot, n := range e.siblings(doc) {
		if e.Kind == Member && n.Key != e.Key {
			continue
		}
		if values, ours := e.owns(scope, slot.Decode(n)); ours || e.Kind == Member {
			places = append(places, Place{Line: doc.Line(n), Ours: ours, Values: values, Slot: slot, Node: n})
		}
	}
	return places
}

// siblings yields all that is in the entry's container, in either shape.
func (e Entry) siblings(doc *jsonc.Doc) iter.Seq2[opencode.Slot, *jsonc.Node] {
	return func(yield func(opencode.Slot, *jsonc.Node) bool) {
		for _, slot := range e.In.Shapes(doc.Root) {
			if container := doc.Root.Get(slot...); container.Is(e.container().Kind) {
				for _, n := range container.Children {
					if !yield(slot, n) {
						return
					}
				}
			}
		}
	}
}

func (e Entry) owns(scope opencode.Scope, decoded *jsonc.Node) (Values, bool) {
	if e.File != "" {
		return nil, decoded.Kind == jsonc.String && scope.Refers(decoded.Text, e.File)
	}
	if m := e.recognise(decoded); m != nil {
		return m.addTo(Values{}), true
	}
	return nil, false
}

func (p *Project) findBlocks(e Entry) ([]Place, *text.Error) {
	path := p.scope.Place(e.File)
	if err := p.files[path].Err; err != nil {
		return nil, text.InFile(path, err)
	}
	blocks, err := e.Markers.Find(p.files[path].Text)
	if err != nil {
		return nil, text.InFile(path, err)
	}
	var places []Place
	for _, b := range blocks {
		values := Values{}
		for line := range strings.SplitSeq(b.Body, "\n") {
			if m := e.recognise(jsonc.NewString(line)); m != nil {
				m.addTo(values)
			}
		}
		places = append(places, Place{File: path, Line: b.Line, Ours: true, Values: values, block: b})
	}
	return places, nil
}

func (p *Project) findFiles(e Entry) ([]Place, *text.Error) {
	var places []Place
	for _, path := range slices.Backward(p.scope.Spellings(e.File)) {
		file := p.files[path]
		if file.Err != nil {
			return nil, text.InFile(path, file.Err)
		}
		if !file.Exists || file.Link && file.Text == "" {
			continue
		}
		place := Place{File: path, Line: 1}
		if origin, intact := stamp.Read(file.Text); origin.Generator == p.generator {
			place.Values = Values{}
			for name, values := range origin.Parameters {
				if !slices.ContainsFunc(values, func(value string) bool { return !e.Accepts(name, value) }) {
					place.Values[name] = values
				}
			}
			place.Ours, place.edited = intact, !intact
		}
		places = append(places, place)
	}
	return places, nil
}
