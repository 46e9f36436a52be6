package toml

import (
	"errors"
	"hash/maphash"
	"slices"
	"strings"

	"petgen/internal/text"
	"petgen/plan/jsonc"
)

// maxIndent keeps one absurd indent from being copied for each of many comments.
const maxIndent = 32

// splice replaces a span of the text.
type splice struct {
	span
	with string
}

func put(at int, with string) splice { return splice{span{at, at}, with} }

func cut(start, end int) splice { return splice{span: span{start, end}} }

// apply makes the splices, which may overlap, and reads the result anew. The caller has changed the Children or the value of
// the old tree's nodes to what it means the file to hold; any other result is refused.
func (d *Doc) apply(at *item, splices []splice) error {
	slices.SortStableFunc(splices, func(a, b splice) int { return a.start - b.start })
	var out strings.Builder
	out.Grow(len(d.src))
	out.WriteString(d.bom)
	done := 0
	for _, s := range splices {
		out.WriteString(d.src[done:max(done, s.start)])
		out.WriteString(s.with)
		done = max(done, s.end)
	}
	out.WriteString(d.src[done:])

	seed := maphash.MakeSeed()
	head := at.head
	comments := len(d.comments)
	meant := digest(seed, d.Tree())
	// Letting go of the old tree first halves the memory that a large file takes.
	d.root, d.statements = &item{form: headed}, nil
	edited, err := Parse(out.String())
	if refusal, ok := errors.AsType[*text.Error](err); ok && refusal.Cause == text.TooDeep {
		return text.ErrorAt(d.src, head, text.TooDeep)
	}
	if err != nil || digest(seed, edited.Tree()) != meant || len(edited.comments) != comments {
		return text.ErrorAt(d.src, head, "this cannot be edited without changing something else; edit it by hand")
	}
	*d = *edited
	return nil
}

// digest is the same for values that are Equal.
func digest(seed maphash.Seed, n *jsonc.Node) uint64 {
	type child struct {
		key    string
		index  int
		digest uint64
	}
	sum := maphash.String(seed, n.Text) + uint64(n.Kind)
	for i, c := range n.Children {
		if n.Kind == jsonc.Object {
			sum += maphash.Comparable(seed, child{key: c.Key, digest: digest(seed, c)})
		} else {
			sum += maphash.Comparable(seed, child{index: i, digest: digest(seed, c)})
		}
	}
	return sum
}

// putLines inserts whole lines at the start of a line, or at the end of a text that goes on lacking its last line end.
func (d *Doc) putLines(at int, lines string) splice {
	if at > 0 && d.src[at-1] != '\n' {
		lines = "\n" + strings.TrimSuffix(lines, "\n")
	}
	return put(at, d.withEOL(at, lines))
}

// withEOL gives new text the line ends that are in use at an offset.
func (d *Doc) withEOL(at int, s string) string {
	return strings.ReplaceAll(s, "\n", text.EOL(d.src, at))
}

// commentLines returns the comments between two offsets, each on a line of its own.
func (d *Doc) commentLines(start, end int, indent string) string {
	var lines strings.Builder
	indent = indent[:min(len(indent), maxIndent)]
	for _, c := range d.commentsIn(start, end) {
		lines.WriteString(indent + d.src[c.start:d.nextLine(c.end)])
	}
	return lines.String()
}

// rescue moves the comments inside an inline value above the nearest line that it, or a value round it, starts.
// Between braces, TOML 1.0 would have no place for them.
func (d *Doc) rescue(it *item) splice {
	anchor := it
	for anchor.form != inline || !d.startsLine(anchor.head) {
		anchor = anchor.parent
	}
	return put(d.skipSpacesBack(anchor.head), d.commentLines(it.head, it.end, d.indent(anchor.head)))
}
