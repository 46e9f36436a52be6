// Package plan compares what a generator wants with snapshots of files, and works out findings and changes.
// It is pure, and knows no generator by name.
package plan

import (
	"regexp"
	"strings"

	"petgen/plan/block"
	"petgen/plan/jsonc"
	"petgen/plan/opencode"
)

// Kind is the way in which an entry sits in a file.
type Kind string

// The kinds of entry.
const (
	Member    Kind = "member"  // a key of an object in the config
	Element   Kind = "element" // an item of an array in the config
	Block     Kind = "block"   // marked lines in a text file
	WholeFile Kind = "file"
)

// Shape limits an entry to configs with, or without, OpenCode 2's own keys.
type Shape string

// The shapes. An entry with neither is always wanted.
const (
	V1 Shape = "v1"
	V2 Shape = "v2"
)

// Instance stands for the name of an instance in an entry's Key, File and Markers.
const Instance = "{name}"

// Values holds parameters by name. One that is not repeatable has a single item.
type Values map[string][]string

// One returns a parameter's single value, or "".
func (v Values) One(name string) string {
	if len(v[name]) == 0 {
		return ""
	}
	return v[name][0]
}

// Entry says where one of a generator's pieces lives, and how to know it.
// Entries that share a Name are reported as one.
type Entry struct {
	Name  string
	Kind  Kind
	Shape Shape

	In      opencode.Slot // Member, Element
	Key     string        // Member
	File    string        // Block, WholeFile; for an Element, the file whose path it is
	Markers block.Markers // Block

	// Match recognises a Member or Element as ours, and reads parameters from it or from a Block's lines.
	Match []*Pattern
	// Resembles finds other people's elements that look like ours.
	Resembles *regexp.Regexp
	// Accepts reports whether a value found on disk is valid for a parameter.
	Accepts func(parameter, value string) bool
}

// Content is a rendered entry: a Value for the config, or Text in whole lines that end in LF.
type Content struct {
	Value *jsonc.Node
	Text  string
}

// Named returns the entry of one instance.
func (e Entry) Named(name string) Entry {
	for _, field := range []*string{&e.Key, &e.File, &e.Markers.Start, &e.Markers.End} {
		*field = strings.ReplaceAll(*field, Instance, name)
	}
	return e
}

// InConfig reports whether the entry lives in the OpenCode config and not in a file of its own.
func (e Entry) InConfig() bool { return e.Kind == Member || e.Kind == Element }

// Files lists what must be read to plan the entries in a scope.
func Files(scope opencode.Scope, entries []Entry) []string {
	files := scope.Configs()
	for _, e := range entries {
		switch e.Kind {
		case Block:
			files = append(files, scope.Place(e.File))
		case WholeFile:
			files = append(files, scope.Spellings(e.File)...)
		}
	}
	return files
}
