package plan

import (
	"slices"
	"strings"

	"petgen/internal/text"
	"petgen/plan/block"
	"petgen/plan/jsonc"
	"petgen/plan/opencode"
)

func (p *Project) add(e Entry, want Content) error {
	path := p.scope.Place(e.File)
	switch e.Kind {
	case Block:
		edited, err := e.Markers.Append(p.files[path].Text, want.Text)
		p.write(e, path, edited)
		return inFile(path, err)
	case WholeFile:
		p.write(e, path, want.Text)
		return nil
	}
	return p.addValue(e, e.In.Decode(want.Value))
}

func (p *Project) addValue(e Entry, decoded *jsonc.Node) error {
	path, refusal := p.target(e)
	if refusal != nil {
		return refusal
	}
	c, err := p.configAt(path)
	if err != nil {
		return err
	}
	slot := e.In.ForNew(c.doc.Root)
	value, container := slot.Encode(decoded, nil).Named(e.Key), e.container()
	// Wrap the value in as much of its slot as the file lacks.
	for ; c.doc.Root.Get(slot...) == nil; slot = slot[:len(slot)-1] {
		container.Children = []*jsonc.Node{value}
		value, container = container.Named(slot[len(slot)-1]), jsonc.NewObject()
	}
	return p.save(e, c, c.doc.Append(c.doc.Root.Get(slot...), value))
}

func (p *Project) configAt(path string) (*config, error) {
	if i := slices.IndexFunc(p.configs, func(c *config) bool { return c.path == path }); i >= 0 {
		return p.configs[i], nil
	}
	return p.load(path, opencode.NewConfig)
}

func (p *Project) update(e Entry, place Place, want Content) error {
	if p.misplaced(e, place) != "" {
		value := e.In.Decode(e.updated(place, want))
		if err := p.drop(e, place); err != nil {
			return err
		}
		return p.addValue(e, value)
	}
	if place.Ours && p.isCurrent(e, place, want) {
		return nil
	}
	src := p.files[place.File].Text
	switch e.Kind {
	case Block:
		edited, err := e.Markers.Replace(src, place.block, want.Text)
		p.write(e, place.File, edited)
		return inFile(place.File, err)
	case WholeFile:
		p.write(e, place.File, strings.ReplaceAll(want.Text, "\n", text.EOL(src, 0)))
		return nil
	}
	return p.save(e, place.config, place.config.doc.Update(place.Node, e.updated(place, want)))
}

func (p *Project) drop(e Entry, place Place) error {
	if e.InConfig() {
		return p.dropValue(e, place)
	}
	rest := ""
	if e.Kind == Block {
		rest = block.Remove(p.files[place.File].Text, place.block)
	}
	if rest == "" {
		p.discard(e, place.File, "")
	} else {
		p.write(e, place.File, rest)
	}
	return nil
}

// dropValue takes with it the containers that would be left empty, unless they still do something:
// hold a comment, or hide an earlier key of the same name.
func (p *Project) dropValue(e Entry, place Place) error {
	doc, n := place.config.doc, place.Node
	for parent := n.Parent(); parent != doc.Root; n, parent = parent, parent.Parent() {
		if len(parent.Children) > 1 || doc.HasComment(parent) || len(parent.Parent().All(parent.Key)) > 1 || p.hidesEarlier(e, place.config) {
			break
		}
	}
	if err := p.save(e, place.config, doc.Remove(n)); err != nil {
		return err
	}
	if place.File == p.scope.DefaultConfig() && doc.String() == opencode.NewConfig {
		p.discard(e, place.File, opencode.NewConfig)
	}
	return nil
}

// save stores a config's text after an edit, whose error it passes on.
func (p *Project) save(e Entry, c *config, edit error) error {
	p.write(e, c.path, c.doc.String())
	return inFile(c.path, edit)
}
