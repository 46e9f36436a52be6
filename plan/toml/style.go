package toml

import (
	"slices"
	"strings"

	"petgen/plan/jsonc"
)

// style is how a file's author types. Line ends are LF here, and become the file's when the text is spliced in.
type style struct {
	gap                      string // the blank lines above a header
	headerIndent, pairIndent string
	step                     string // from a tall array to its elements
	equals, comma            string
	padding                  [2]string // inside the braces of an Object, and the brackets of an Array
	literal                  bool      // strings are in single quotes
}

// printer returns one that types as the author does in near, or else in wider, or else anywhere.
func (d *Doc) printer(near, wider *item) *printer {
	examples := slices.Concat(near.sample(), wider.sample(), d.root.sample())
	example := func(matches func(*item) bool) *item {
		if i := slices.IndexFunc(examples, matches); i >= 0 {
			return examples[i]
		}
		return nil
	}
	s := style{gap: "\n", step: "  ", equals: " = ", comma: ", ", padding: [2]string{jsonc.Object: " "}}
	if header := example(func(it *item) bool { return it.isHeader() && it != d.statements[0] }); header != nil {
		s.gap = d.gapAbove(header)
	}
	if header := example((*item).isHeader); header != nil {
		s.headerIndent = d.indent(header.head)
	}
	if pair := example(func(it *item) bool { return it.isPair() && it.parent.owner().isHeader() }); pair != nil {
		s.pairIndent = d.indent(pair.head)
	}
	if pair := example((*item).isPair); pair != nil {
		sign := d.skipSpacesBack(pair.start) - 1
		s.equals = oneSpace(d.indent(sign)) + "=" + oneSpace(d.indent(pair.start))
	}
	if array := example(d.isTall); array != nil {
		s.step = d.stepOf(array)
	}
	for _, kind := range []jsonc.Kind{jsonc.Object, jsonc.Array} {
		if flat := example(func(it *item) bool { return it.Kind == kind && d.isFlat(it) }); flat != nil {
			s.padding[kind] = oneSpace(d.indent(flat.items[0].head))
		}
	}
	if flat := example(func(it *item) bool { return d.isFlat(it) && len(it.items) > 1 && !d.startsLine(it.items[1].head) }); flat != nil {
		s.comma = "," + oneSpace(d.indent(flat.items[1].head))
	}
	if quoted := example(d.showsQuoteStyle); quoted != nil {
		s.literal = d.src[quoted.start] == '\''
	}
	if near.Kind == jsonc.String {
		s.literal = d.src[near.start] == '\''
	}
	return &printer{style: s, doc: d}
}

// sample returns it and the first items inside it: enough to show a style, however large the file.
func (it *item) sample() []*item {
	const enough = 2000
	var sample []*item
	it.find(func(next *item) bool {
		sample = append(sample, next)
		return len(sample) == enough
	})
	return sample
}

// oneSpace drops the spaces that only line things up.
func oneSpace(spaces string) string { return " "[:min(1, len(spaces))] }

func (it *item) isPair() bool { return it.form == inline && it.parent.Kind == jsonc.Object }

func (d *Doc) isFlat(it *item) bool {
	return it.form == inline && len(it.items) > 0 && !d.startsLine(it.items[0].head)
}

func (d *Doc) isTall(it *item) bool {
	return it.form == inline && it.Kind == jsonc.Array && len(it.items) > 0 && d.startsLine(it.items[0].head)
}

func (d *Doc) stepOf(tall *item) string {
	line := d.lineStart(tall.head)
	return strings.TrimPrefix(d.indent(tall.items[0].head), d.src[line:d.skipSpaces(line)])
}

// showsQuoteStyle reports whether the author of a string had a free choice of quotes.
func (d *Doc) showsQuoteStyle(it *item) bool {
	return it.Kind == jsonc.String && !strings.ContainsAny(it.Text, "\\\"'\n")
}

func (d *Doc) gapAbove(header *item) string {
	line := d.aboveComments(header)
	above := d.aboveBlanks(line)
	if above == 0 {
		return "\n"
	}
	return strings.Repeat("\n", min(2, strings.Count(d.src[above:line], "\n")))
}

// modelsIn returns the values that a new member of a table should look like, the best one last.
// The tables of the root have too little in common to be models for each other.
func modelsIn(table *item, child *jsonc.Node) []*item {
	if table.parent == nil {
		return nil
	}
	if table.depth > 1 && table.form != implicit {
		if cousins := membersLike(table.parent.items, child, true); len(cousins) > 0 {
			return cousins
		}
	}
	return membersLike([]*item{table}, child, false)
}

// modelsFor returns the models for a member of a new table, given the models of that table.
func modelsFor(member *jsonc.Node, tables []*item) []*item {
	if namesakes := membersLike(tables, member, true); len(namesakes) > 0 {
		return namesakes
	}
	if member.Kind == jsonc.Array {
		return membersLike(tables, member, false)
	}
	return nil
}

// membersLike returns the members of tables that are containers of n's kind.
func membersLike(tables []*item, n *jsonc.Node, sameKey bool) []*item {
	var like []*item
	for _, table := range tables {
		for _, member := range table.items {
			showsForm := member.Kind == jsonc.Object || len(member.items) > 0
			if showsForm && member.Kind == n.Kind && (!sameKey || member.Key == n.Key) {
				like = append(like, member)
			}
		}
	}
	return like
}

// formFor chooses between headed, dotted and inline. Where there is no model, wantsHeader decides.
func formFor(n *jsonc.Node, models []*item, wantsHeader bool) form {
	model := lastOr(models, nil)
	switch {
	case n.Kind != jsonc.Object && !isArrayOfTables(n), model == nil && !wantsHeader, model != nil && model.form == inline:
		return inline
	case model == nil || model.form != dotted:
		return headed
	case len(n.Children) == 0:
		return inline
	}
	return dotted
}

func isArrayOfTables(n *jsonc.Node) bool {
	isOther := func(element *jsonc.Node) bool { return element.Kind != jsonc.Object }
	return n.Kind == jsonc.Array && len(n.Children) > 0 && !slices.ContainsFunc(n.Children, isOther)
}
