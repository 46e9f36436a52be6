package plan

import (
	"slices"

	"petgen/internal/text"
	"petgen/plan/jsonc"
)

// Document is a parsed config that can be edited without loss. An edit may replace the nodes of its tree.
type Document interface {
	Tree() *jsonc.Node
	Line(n *jsonc.Node) int
	HasComment(n *jsonc.Node) bool
	ErrorAt(n *jsonc.Node, cause string) error

	Insert(container *jsonc.Node, index int, child *jsonc.Node) error
	Update(n, want *jsonc.Node) error
	Remove(n *jsonc.Node) error
	String() string
}

// Layout says how a host keeps its config in one scope.
type Layout interface {
	// Title is the host's name in messages.
	Title() string
	// Configs lists the files that the host reads, in load order.
	Configs() []string
	// OnlyLast reports whether, of those that exist, it reads just the last.
	OnlyLast() bool
	// NewConfig returns the file to create where there is none, and the text that it starts with.
	NewConfig() (path, text string)
	Parse(src string) (Document, error)
	// Check says why the host would reject a document, which the Layout of another host may have parsed.
	Check(doc Document) error
}

// Form translates between a neutral value and one host's spelling of it.
type Form interface {
	Decode(n *jsonc.Node) *jsonc.Node
	// Encode may keep parts of existing, the value that it replaces, which may be nil.
	Encode(neutral, existing *jsonc.Node) *jsonc.Node
}

// quirks are the rules of a host that data cannot express. A Layout has them by implementing all of this, and most do not.
type quirks interface {
	spelling
	precedence
	advice
}

// spelling covers a host that accepts one thing in several forms.
type spelling interface {
	// paths returns where a generator's file goes, and then the other names under which the host would load it.
	paths(file string) []string
	// refers reports whether an item of a config is the path of a generator's file. better is set if it should be respelled.
	refers(item, file string) (ours bool, better string)
	// slots returns the key paths under which a config may hold the values of in, and the one for a new value.
	slots(in []string, root *jsonc.Node) (all [][]string, forNew []string)
	// decode returns a value of a slot in the one form that patterns see, and encode goes back. existing may be nil.
	decode(slot []string, n *jsonc.Node) *jsonc.Node
	encode(slot []string, n, existing *jsonc.Node) *jsonc.Node
	// tidy returns the text of a config that a run has just made, or "" to leave it as it is.
	tidy(root *jsonc.Node) string
	// revive keeps alive, in a rendered value, the references to variables that the user wrote into the occupants.
	revive(want *jsonc.Node, occupants []occupant) *jsonc.Node
}

// precedence covers a host on which it matters where a value stands.
type precedence interface {
	// shape returns the one that suits the configs. has reports whether the unit has a piece of some shape there already.
	shape(configs []config, has func(Shape) bool) Shape
	// target returns the config for a new value. ours are the configs that hold the unit's other values.
	target(p Piece, configs []config, ours []string) (string, *text.Error)
	// misses says why the host would miss an occupant where it stands, or returns "".
	misses(o occupant, configs []config) string
	// keepsEmpty reports whether an occupant's container does something even when it is empty.
	keepsEmpty(p Piece, o occupant, configs []config) bool
	// overrides reports whether, in the object at keys, a member called later takes all effect from an earlier one.
	overrides(keys []string, later, earlier string) bool
}

// advice covers what a user should hear about a host.
type advice interface {
	// remarks returns what else there is to say of an occupant of ours.
	remarks(o occupant) []string
	// runsTwice reports whether another key's value would start the same program as the piece.
	runsTwice(p Piece, other *jsonc.Node) bool
	// dependents returns the settings of a config that fail once a piece is gone.
	dependents(p Piece, root *jsonc.Node) []*jsonc.Node
}

func (p Piece) quirks() quirks {
	if own, has := p.Layout.(quirks); has {
		return own
	}
	return noQuirks{}
}

// noQuirks is a host with one form for each thing, and on which no value hides another.
type noQuirks struct{}

func (noQuirks) paths(file string) []string                              { return []string{file} }
func (noQuirks) refers(item, file string) (bool, string)                 { return item == file, "" }
func (noQuirks) slots(in []string, _ *jsonc.Node) ([][]string, []string) { return [][]string{in}, in }
func (noQuirks) decode(_ []string, n *jsonc.Node) *jsonc.Node            { return n }
func (noQuirks) encode(_ []string, n, _ *jsonc.Node) *jsonc.Node         { return n }
func (noQuirks) revive(want *jsonc.Node, _ []occupant) *jsonc.Node       { return want }
func (noQuirks) tidy(*jsonc.Node) string                                 { return "" }
func (noQuirks) shape([]config, func(Shape) bool) Shape                  { return "" }
func (noQuirks) misses(occupant, []config) string                        { return "" }
func (noQuirks) keepsEmpty(Piece, occupant, []config) bool               { return false }
func (noQuirks) overrides([]string, string, string) bool                 { return false }
func (noQuirks) remarks(occupant) []string                               { return nil }
func (noQuirks) runsTwice(Piece, *jsonc.Node) bool                       { return false }
func (noQuirks) dependents(Piece, *jsonc.Node) []*jsonc.Node             { return nil }

func (noQuirks) target(p Piece, configs []config, ours []string) (string, *text.Error) {
	for _, c := range slices.Backward(configs) {
		if len(ours) == 0 || c.path == ours[0] || p.Layout.OnlyLast() {
			return c.path, nil
		}
	}
	path, _ := p.Layout.NewConfig()
	return path, nil
}
