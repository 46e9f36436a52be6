package plan

import (
	"regexp"
	"slices"
	"strings"

	"petgen/plan/block"
	"petgen/plan/jsonc"
	"petgen/plan/opencode"
)

// This file holds the names that take OpenCode's types. They are thin wrappers: an Entry is a Piece for OpenCode,
// and a Project is a Snapshot with one Unit.

// The shapes of an OpenCode config: without, and with, OpenCode 2's own keys.
const (
	V1 Shape = "v1"
	V2 Shape = "v2"
)

// Entry says where one of a generator's pieces lives in OpenCode, and how to know it. Its fields are those of a Piece,
// where Accepts is called IsValid.
type Entry struct {
	Name  string
	Kind  Kind
	Shape Shape

	In      opencode.Slot
	Key     string
	File    string
	Markers block.Markers

	Match     []*Pattern
	Resembles *regexp.Regexp
	Accepts   func(parameter, value string) bool
}

// Named returns the entry of one instance.
func (e Entry) Named(name string) Entry {
	for _, field := range []*string{&e.Key, &e.File, &e.Markers.Start, &e.Markers.End} {
		*field = strings.ReplaceAll(*field, Instance, name)
	}
	return e
}

// InConfig reports whether the entry lives in the OpenCode config and not in a file of its own.
func (e Entry) InConfig() bool { return Piece{Kind: e.Kind}.InConfig() }

// Piece returns the entry as a piece in a layout.
func (e Entry) Piece(layout Layout) Piece {
	return Piece{
		Name: e.Name, Kind: e.Kind, Shape: e.Shape, Host: "opencode", Layout: layout,
		In: e.In, Key: e.Key, File: e.File, Markers: e.Markers,
		Match: e.Match, Resembles: e.Resembles, IsValid: e.Accepts,
	}
}

// Files lists what must be read to plan the entries in a scope.
func Files(scope opencode.Scope, entries []Entry) []string {
	files := scope.Configs()
	for _, e := range entries {
		e.Shape = "" // which would list the configs again
		if !e.InConfig() {
			files = append(files, e.Piece(OpenCode(scope)).Paths()...)
		}
	}
	return files
}

// Place is something that stands where an entry belongs: ours, or someone else's.
type Place struct {
	File   string
	Line   int
	Ours   bool
	Values Values // the parameters that ours was made with

	Slot opencode.Slot // in a config
	Node *jsonc.Node
}

// FindIn returns what holds the place of a Member or Element in one config. Only our own elements hold a place.
func (e Entry) FindIn(scope opencode.Scope, doc *jsonc.Doc) []Place {
	var places []Place
	for _, o := range e.Piece(OpenCode(scope)).findIn(config{file: &file{doc: doc}}) {
		if o.better == "" {
			places = append(places, Place{Line: o.line, Ours: o.isOurs(), Values: o.values, Slot: o.slot, Node: o.node})
		}
	}
	return places
}

// Project is one generator's view of a scope. Install and Remove edit it in memory; after an error it must be thrown away.
type Project struct {
	unit       *Unit
	unrendered []Piece
}

// Open takes the states of the entries' Files.
func Open(scope opencode.Scope, generator string, entries []Entry, files map[string]File) *Project {
	pieces := make([]Piece, len(entries))
	for i, e := range entries {
		pieces[i] = e.Piece(OpenCode(scope))
	}
	snapshot := NewSnapshot(func(path string) File { return files[path] })
	return &Project{snapshot.Unit(generator, "", pieces), pieces}
}

// Installed returns the parameters that our entries on disk were made with. The first entry that has one decides it.
func (p *Project) Installed() Values { return p.unit.Installed() }

// Err returns the first invalid or unsafe file that the entries meet.
func (p *Project) Err() error { return p.unit.Err() }

// Present reports whether any entry of the generator is there, edited or not.
func (p *Project) Present() bool { return p.unit.Present() }

// Warnings names duplicate keys on the way to our entries, and what Remove left behind.
func (p *Project) Warnings() []string { return p.unit.Notes() }

// Candidates returns the names under which instances may be installed, for a project opened with
// entries that still hold Instance. identity is the parameter that names one; list returns what a folder holds.
func (p *Project) Candidates(identity string, list func(dir string) []string) []string {
	return p.unit.Candidates(identity, list)
}

// Classify compares the project with the rendered entries, one Content for each Entry.
func (p *Project) Classify(contents []Content) []Finding {
	p.want(contents)
	return p.unit.Classify()
}

// Install returns the changes that bring every entry to Installed, in the order to write them.
// Only with force does it replace a custom entry or drop duplicates.
func (p *Project) Install(contents []Content, force bool) ([]Change, error) {
	p.want(contents)
	if err := p.unit.Refusal(force); err != nil {
		return nil, err
	}
	if err := p.unit.snapshot.Install(p.unit); err != nil {
		return nil, err
	}
	return p.unit.Changes(), nil
}

// Remove returns the changes that take our entries out, in the order to write them.
// Only with force does it take custom ones too.
func (p *Project) Remove(force bool) ([]Change, error) {
	if err := p.unit.Remove(force); err != nil {
		return nil, err
	}
	return p.unit.Changes(), nil
}

func (p *Project) want(contents []Content) {
	pieces := slices.Clone(p.unrendered)
	for i := range pieces {
		pieces[i].Want = &contents[i]
	}
	p.unit.Want(pieces)
}
