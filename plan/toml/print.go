package toml

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"petgen/internal/text"
	"petgen/plan/jsonc"
)

const rootIsTable = "a TOML document must be a table"

// Print returns a table as a whole document, in the style that an empty file gets.
func Print(n *jsonc.Node) (string, error) {
	d := &Doc{root: &item{form: headed}}
	if !n.Is(jsonc.Object) {
		return "", d.errorAt(d.root, rootIsTable)
	}
	if cause := unwritable(n, 0); cause != "" {
		return "", d.errorAt(d.root, cause)
	}
	p := d.printer(d.root, d.root)
	p.body(nil, n, nil, false)
	d.root.Children = n.Children
	if err := d.apply(d.root, []splice{d.putSections(0, p)}); err != nil {
		return "", err
	}
	return d.String(), nil
}

// unwritable says why TOML cannot hold a value at some depth, or returns "".
func unwritable(n *jsonc.Node, depth int) string {
	switch {
	case n.Kind == jsonc.Placeholder:
		return "TOML has no placeholders; write the value as a string"
	case n.Kind == jsonc.Scalar && n.Text == "null":
		return "TOML has no null; leave the key out"
	case n.Kind == jsonc.Scalar && !isScalar(n.Text):
		return "a number is out of the range that TOML can hold"
	case !utf8.ValidString(n.Key) || !utf8.ValidString(n.Text):
		return "TOML cannot hold text that is not UTF-8"
	case n.Kind == jsonc.Object && len(byKey(n)) < len(n.Children):
		return "TOML cannot hold the same key twice in a table"
	case isContainer(n) && depth >= text.MaxDepth:
		return text.TooDeep
	}
	for _, child := range n.Children {
		if cause := unwritable(child, depth+1); cause != "" {
			return cause
		}
	}
	return ""
}

func isScalar(spelled string) bool {
	d, _, err := build("v=" + spelled)
	return err == nil && d.root.items[0].Kind == jsonc.Scalar && d.root.items[0].Text == spelled
}

// printer spells new values. Models are values of the document that the new one should look like, the best one last.
type printer struct {
	style
	doc *Doc
	out strings.Builder
}

func (p *printer) header(opener string, keys []string, closer string) {
	p.out.WriteString(p.gap + p.headerIndent + opener + p.key(keys) + closer + "\n")
}

// sections prints a table or an array of tables under headers. A table that holds only other sections needs none.
func (p *printer) sections(keys []string, n *jsonc.Node, models []*item) {
	if n.Kind == jsonc.Array {
		elements := lastOr(models, &item{}).items
		for _, element := range n.Children {
			p.element(keys, element, elements)
		}
		return
	}
	isPair := func(member *jsonc.Node) bool {
		return formFor(member, modelsFor(member, models), len(keys) < 2) != headed
	}
	if len(n.Children) == 0 || slices.ContainsFunc(n.Children, isPair) {
		p.header("[", keys, "]")
	}
	p.body(keys, n, models, false)
}

func (p *printer) element(keys []string, n *jsonc.Node, models []*item) {
	p.header("[[", keys, "]]")
	p.body(keys, n, models, true)
}

// body prints what follows a table's header: its pairs, and then its sub-tables.
func (p *printer) body(keys []string, table *jsonc.Node, models []*item, isElement bool) {
	var subTables []*jsonc.Node
	for _, member := range table.Children {
		own := modelsFor(member, models)
		if formFor(member, own, len(keys) < 2 || isElement && member.Kind == jsonc.Array) == headed {
			subTables = append(subTables, member)
		} else {
			p.pairs([]string{member.Key}, member, own)
		}
	}
	for _, member := range subTables {
		outer := p.style
		own := modelsFor(member, models)
		if model := lastOr(own, nil).find((*item).isHeader); model != nil {
			p.gap = p.doc.gapAbove(model)
			p.headerIndent = p.doc.indent(model.head)
			if pair := lastOr(model.entries(), nil); pair != nil {
				p.pairIndent = p.doc.indent(pair.head)
			}
		}
		p.sections(append(slices.Clip(keys), member.Key), member, own)
		p.style = outer
	}
}

// pairs prints a value as one pair, or as several with dotted keys.
func (p *printer) pairs(keys []string, n *jsonc.Node, models []*item) {
	if formFor(n, models, false) != dotted {
		p.out.WriteString(p.pairIndent + p.key(keys) + p.equals + p.value(n, lastOr(models, nil)) + "\n")
		return
	}
	for _, member := range n.Children {
		p.pairs(append(slices.Clip(keys), member.Key), member, modelsFor(member, models))
	}
}

// value spells n on one line, unless the model, which may be nil, is a tall array.
func (p *printer) value(n *jsonc.Node, model *item) string {
	switch n.Kind {
	case jsonc.String:
		return p.quote(n.Text)
	case jsonc.Scalar:
		return n.Text
	}
	opener, closer := "[", "]"
	if n.Kind == jsonc.Object {
		opener, closer = "{", "}"
	}
	if len(n.Children) == 0 {
		return opener + closer
	}
	entries := make([]string, len(n.Children))
	for i, child := range n.Children {
		entries[i] = p.value(child, nil)
		if n.Kind == jsonc.Object {
			entries[i] = p.key([]string{child.Key}) + p.equals + entries[i]
		}
	}
	if model == nil || !p.doc.isTall(model) {
		return opener + p.padding[n.Kind] + strings.Join(entries, p.comma) + p.padding[n.Kind] + closer
	}
	newline := "\n" + p.pairIndent + p.doc.stepOf(model)
	closer = "\n" + p.pairIndent + closer
	if p.doc.commaAfter(lastOr(model.items, nil)) >= 0 {
		closer = "," + closer
	}
	return opener + newline + strings.Join(entries, ","+newline) + closer
}

func (p *printer) key(keys []string) string {
	spelled := slices.Clone(keys)
	for i, key := range keys {
		if key == "" || strings.Trim(key, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-") != "" {
			spelled[i] = p.quote(key)
		}
	}
	return strings.Join(spelled, ".")
}

// quote uses only the escapes of TOML 1.0.
func (p *printer) quote(s string) string {
	if p.literal && !strings.Contains(s, "'") && !strings.ContainsFunc(s, unicode.IsControl) {
		return "'" + s + "'"
	}
	var out strings.Builder
	for _, r := range s {
		switch short := strings.IndexRune("\"\\\b\t\n\f\r", r); {
		case short >= 0:
			out.WriteString(`\` + `"\btnfr`[short:short+1])
		case unicode.IsControl(r):
			fmt.Fprintf(&out, `\u%04X`, r)
		default:
			out.WriteRune(r)
		}
	}
	return `"` + out.String() + `"`
}
