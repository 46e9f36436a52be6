// Package teamfile reads and edits petgen.jsonc, in which a team declares what its agents get.
package teamfile

import (
	"slices"

	"petgen/internal/item"
	"petgen/plan"
	"petgen/plan/host"
	"petgen/plan/jsonc"
)

// Name is the file's name, in a project's root or in petgen's folder of the user's config.
const Name = "petgen.jsonc"

// File is a parsed petgen.jsonc. It never changes; an edit returns another.
type File struct {
	Hosts []string
	// Lines has the servers, the generators, "from" and the packages, in that order.
	Lines []Line

	doc   *jsonc.Doc
	nodes []*jsonc.Node // of each line
}

// Section is the key under which a line stands.
type Section string

// The sections.
const (
	Servers    Section = "mcp"
	Generators Section = "generators"
	From       Section = "from"
	Packages   Section = "packages"
)

// Line declares one thing.
type Line struct {
	Section Section
	// Use is a source, a server's name, or for From "all" or the agents whose files are copied, with commas between them.
	Use    string
	Server host.Server
	With   plan.Values
	Plugin string // of a marketplace
	// Choice picks items. Under Generators it has just the words for the listed "skills".
	item.Choice
	Hosts []string // nil for the file's
	// Number is where the line stands in the text, or 0 if it is new.
	Number int

	place int // its index in Lines, plus one
}

const heading = `// What this project's coding agents get. "petgen sync" makes it so.` + "\n"

// New returns a file that declares nothing yet.
func New(hosts []string) *File {
	f, _ := Parse(tidy(jsonc.NewObject((&jsonc.Node{Kind: jsonc.Scalar, Text: format}).Named("format"), listOf(hosts).Named("hosts")))) // hosts' names are valid
	return f
}

// tidy returns a file's text in petgen's own layout, which is prettier's.
func tidy(root *jsonc.Node) string { return heading + jsonc.Dialect{}.Tidy(root) }

func (f *File) String() string { return f.doc.String() }

// In returns the lines of some sections. A nil File has none.
func (f *File) In(sections ...Section) []Line {
	if f == nil {
		return nil
	}
	var lines []Line
	for _, line := range f.Lines {
		if slices.Contains(sections, line.Section) {
			lines = append(lines, line)
		}
	}
	return lines
}

// HostsOf returns a line's own hosts, or else the file's.
func (f *File) HostsOf(line Line) []string {
	if line.Hosts == nil {
		return f.Hosts
	}
	return line.Hosts
}

// OwnHosts returns what a line must say to be for some hosts, which is nothing if they are the file's.
func (f *File) OwnHosts(hosts []string) []string {
	if isSameSet(hosts, f.Hosts) {
		return nil
	}
	return hosts
}

func isSameSet(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

// NumberOf returns where one of the parameters in a line's With stands.
func (f *File) NumberOf(line Line, parameter string) int {
	return f.doc.Line(f.nodes[line.place-1].Get("with", parameter))
}

// AsNew returns a line so that an edit adds it, and replaces none.
func (l Line) AsNew() Line {
	l.Number, l.place = 0, 0
	return l
}

// Is reports whether two lines are one line of a file, whatever either says by now.
func (l Line) Is(other Line) bool { return l.place > 0 && l.place == other.place }

// Precedes reports whether a line of a file comes before another of its section. In compact JSON both have one Number.
func (l Line) Precedes(other Line) bool { return l.place < other.place }
