package kind

import (
	"path"

	"petgen/plan"
	"petgen/plan/block"
	"petgen/plan/jsonc"
	"petgen/plan/opencode"
)

// This file has the kinds that name their own place, and so are not translated for a host.

// File is a file as it is, by its path inside the folder that it is copied with.
type File struct {
	Path       string
	Content    string
	Executable bool
}

// Value is a member or an element of a config. Without Config it is for OpenCode's.
type Value struct {
	Kind   plan.Kind
	Config string
	In     opencode.Slot
	Key    string
	Node   *jsonc.Node
}

// Label implements Item.
func (v Value) Label() Label { return Label{string(v.Kind), v.Key} }

func (v Value) place(p *placing) {
	site := plan.Site{Kind: v.Kind, In: v.In, Key: v.Key}
	switch {
	case v.Config != "":
		var err error
		site.File, err = p.Host.File(p.Env, v.Config)
		p.need(err)
	case v.Node != nil:
		v.Node = v.In.Encode(v.In.Decode(v.Node), nil)
	}
	p.add(site, &plan.Content{Value: v.Node})
}

// Listing is the path of a file, as an element of OpenCode's config.
type Listing struct {
	In   opencode.Slot
	File string
}

// Label implements Item.
func (l Listing) Label() Label { return Label{string(plan.Element), l.File} }

func (l Listing) place(p *placing) {
	p.add(plan.Site{Kind: plan.Element, In: l.In, Lists: l.File}, p.pathOf(l.File))
}

func (p *placing) pathOf(file string) *plan.Content {
	return &plan.Content{Value: jsonc.NewString(p.Scope.Reference(file))}
}

// Block is marked lines in a text file.
type Block struct {
	File    string
	Markers block.Markers
	Text    string
}

// Label implements Item.
func (b Block) Label() Label { return Label{string(plan.Block), b.File} }

func (b Block) place(p *placing) {
	file, err := p.Host.File(p.Env, b.File)
	p.need(err)
	p.add(plan.Site{Kind: plan.Block, File: file, Start: b.Markers.Start, End: b.Markers.End}, &plan.Content{Text: b.Text})
}

// Copy is whole files at or below a path.
type Copy struct {
	To      string
	Files   []File
	Stamped bool
	// LeftOut is as for a Skill.
	LeftOut []string
}

// Label implements Item.
func (c Copy) Label() Label { return Label{string(plan.WholeFile), c.To} }

func (c Copy) place(p *placing) {
	p.leaveOut(c.LeftOut)
	to, err := p.Host.File(p.Env, c.To)
	p.need(err)
	for _, f := range c.Files {
		site := plan.Site{Kind: plan.WholeFile, File: path.Join(to, f.Path), Stamped: c.Stamped}
		p.add(site, &plan.Content{Text: f.Content}).Executable = f.Executable
	}
}
