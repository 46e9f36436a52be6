package toml

import (
	"errors"
	"strconv"
	"strings"

	gotoml "github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"petgen/internal/text"
	"petgen/plan/jsonc"
)

// maxUnmarshalled bounds the values of a file that Unmarshal checks as a whole, since its time grows with their square.
// The builder makes the same checks, on a file of any size.
const maxUnmarshalled = 2000

const (
	definedTwice = "this key or table is already defined; keep one of the two"
	notTOML      = "this is not valid TOML"
)

// Parse reads src. Its errors have a line and column, and never quote the input.
func Parse(src string) (*Doc, error) {
	if err := text.CheckEncoding(src); err != nil {
		return nil, err
	}
	body := strings.TrimPrefix(src, text.BOM)
	d, values, err := build(body)
	if err != nil {
		return nil, err
	}
	d.bom = src[:len(src)-len(body)]
	if values > maxUnmarshalled {
		return d, nil
	}
	if err := gotoml.Unmarshal([]byte(body), new(map[string]any)); err != nil {
		refusal := &text.Error{Line: 1, Column: 1, Cause: notTOML}
		if placed, ok := errors.AsType[*gotoml.DecodeError](err); ok {
			refusal.Line, refusal.Column = placed.Position()
		}
		return nil, refusal
	}
	return d, nil
}

// builder makes the tree from the parser's expressions, of which only the syntax has been checked.
type builder struct {
	*Doc
	members map[*item]map[string]*item // of the tables that have more than maxSearched
	values  int
}

// maxSearched is how many members a table can have before an index is worth its memory.
const maxSearched = 16

func build(src string) (d *Doc, values int, err error) {
	comments, err := scan(src)
	if err != nil {
		return nil, 0, err
	}
	b := builder{Doc: &Doc{src: src, root: &item{form: headed}, comments: comments}, members: map[*item]map[string]*item{}}
	var parser unstable.Parser
	parser.Reset([]byte(src))
	section := b.root
	for parser.NextExpression() {
		var statement *item
		if expression := parser.Expression(); expression.Kind == unstable.KeyValue {
			statement, err = b.pair(section, expression)
		} else {
			statement, err = b.header(expression)
			section = statement
		}
		if err != nil {
			return nil, 0, err
		}
		b.statements = append(b.statements, statement)
	}
	if err := parser.Error(); err != nil {
		offset := len(src)
		if placed, ok := errors.AsType[*unstable.ParserError](err); ok {
			offset = min(offset, max(0, cap(parser.Data())-cap(placed.Highlight)))
		}
		return nil, 0, text.ErrorAt(src, offset, syntaxCause(err))
	}
	return b.Doc, b.values, nil
}

// syntaxCause puts the parser's complaint in our words, since its own may quote the input.
func syntaxCause(err error) string {
	for _, known := range []struct{ word, cause string }{
		{"escape", `a string has a bad escape; write a backslash as \\, or use 'single quotes'`},
		{"UTF-8", "the text is not UTF-8"},
		{"control", "a control character must be escaped"},
		{"string", "a string is not closed, or holds a character that must be escaped"},
		{"expected newline", "expected the end of the line"},
		{"table name", "a header is not closed"},
		{"expected '='", "expected = after the key"},
		{"array", "an array lacks a comma or its ]"},
		{"inline table", "an inline table lacks a comma or its }"},
		{"keyword", "expected a value; text needs quotes"},
		{"value", "expected a value; text needs quotes"},
		{"key", "expected a key"},
	} {
		if strings.Contains(err.Error(), known.word) {
			return notTOML + ": " + known.cause
		}
	}
	return notTOML
}

func (b *builder) add(parent *item, key string, kind jsonc.Kind, form form, head int) (*item, error) {
	it := &item{Node: jsonc.Node{Kind: kind, Key: key}, parent: parent, form: form, head: head, depth: parent.depth + 1}
	if isContainer(&it.Node) && it.depth >= text.MaxDepth {
		return nil, b.errorAt(it, text.TooDeep)
	}
	parent.items = append(parent.items, it)
	parent.Children = append(parent.Children, &it.Node)
	b.values++
	if parent.Kind == jsonc.Object && len(parent.items) > maxSearched {
		if b.members[parent] == nil {
			b.members[parent] = map[string]*item{}
		}
		index := b.members[parent]
		for _, member := range parent.items[len(index):] {
			index[member.Key] = member
		}
	}
	return it, nil
}

func (b *builder) member(table *item, key string) *item {
	if len(table.items) > maxSearched {
		return b.members[table][key]
	}
	return table.member(key)
}

func isContainer(n *jsonc.Node) bool { return n.Kind == jsonc.Object || n.Kind == jsonc.Array }

// follow walks all keys of an expression but the last, which it returns. The tables that it makes have the given form.
func (b *builder) follow(table *item, expression *unstable.Node, made form, head int) (*item, *unstable.Node, error) {
	keys := expression.Key()
	for keys.Next() && !keys.IsLast() {
		key := string(keys.Node().Data)
		next := b.member(table, key)
		switch {
		case next == nil:
			var err error
			next, err = b.add(table, key, jsonc.Object, made, head)
			if err != nil {
				return nil, nil, err
			}
		case next.form == inline, made == dotted && next.form != dotted:
			return nil, nil, text.ErrorAt(b.src, head, definedTwice)
		case next.form == tableArray:
			next = next.items[len(next.items)-1]
		}
		table = next
	}
	return table, keys.Node(), nil
}

func (b *builder) header(expression *unstable.Node) (*item, error) {
	brackets := 1
	if expression.Kind == unstable.ArrayTable {
		brackets = 2
	}
	head := b.skipSpacesBack(int(expression.Child().Raw.Offset)) - brackets
	parent, last, err := b.follow(b.root, expression, implicit, head)
	if err != nil {
		return nil, err
	}
	key := string(last.Data)
	table := b.member(parent, key)
	kind, form := jsonc.Object, implicit
	if expression.Kind == unstable.ArrayTable {
		kind, form = jsonc.Array, tableArray
	}
	if table == nil {
		table, err = b.add(parent, key, kind, form, head)
		if err != nil {
			return nil, err
		}
	}
	if table.form != form {
		return nil, text.ErrorAt(b.src, head, definedTwice)
	}
	if form == tableArray {
		table, err = b.add(table, "", jsonc.Object, headed, head)
		if err != nil {
			return nil, err
		}
	}
	table.form = headed
	table.head = head
	table.end = b.skipSpaces(endOf(last)) + brackets
	return table, nil
}

func endOf(n *unstable.Node) int { return int(n.Raw.Offset + n.Raw.Length) }

func (b *builder) pair(table *item, expression *unstable.Node) (*item, error) {
	head := int(expression.Raw.Offset)
	table, last, err := b.follow(table, expression, dotted, head)
	if err != nil {
		return nil, err
	}
	key := string(last.Data)
	if b.member(table, key) != nil {
		return nil, text.ErrorAt(b.src, head, definedTwice)
	}
	equals := b.skipSpaces(endOf(last))
	return b.value(table, key, expression.Value(), head, b.skipSpaces(equals+1))
}

// value is told where it starts, since the parser gives no range for an array.
func (b *builder) value(parent *item, key string, n *unstable.Node, head, start int) (*item, error) {
	it, err := b.add(parent, key, kindOf(n), inline, head)
	if err != nil {
		return nil, err
	}
	it.start, it.end = start, endOf(n)
	switch it.Kind {
	case jsonc.String:
		it.Text = string(n.Data)
		return it, nil
	case jsonc.Scalar:
		var valid bool
		it.Text, valid = scalarText(n.Kind, b.src[start:it.end])
		if !valid {
			return nil, text.ErrorAt(b.src, start, "this number or date is malformed or out of range")
		}
		return it, nil
	}
	count := 0
	for children := n.Children(); children.Next(); {
		count++
	}
	it.items = make([]*item, 0, count)
	it.Children = make([]*jsonc.Node, 0, count)
	next := b.skipGap(start + 1)
	for children := n.Children(); children.Next(); {
		var child *item
		if it.Kind == jsonc.Object {
			child, err = b.pair(it, children.Node())
		} else {
			child, err = b.value(it, "", children.Node(), next, next)
		}
		if err != nil {
			return nil, err
		}
		next = b.skipGap(child.end)
		if b.src[next] == ',' {
			next = b.skipGap(next + 1)
		}
	}
	it.end = next + 1
	return it, nil
}

func kindOf(n *unstable.Node) jsonc.Kind {
	switch n.Kind {
	case unstable.InlineTable:
		return jsonc.Object
	case unstable.Array:
		return jsonc.Array
	case unstable.String:
		return jsonc.String
	}
	return jsonc.Scalar
}

// scalarText spells a scalar as JSON would, where JSON can.
func scalarText(kind unstable.Kind, written string) (spelled string, valid bool) {
	plain := strings.TrimPrefix(strings.ReplaceAll(written, "_", ""), "+")
	switch kind {
	case unstable.Bool:
		return written, true
	case unstable.Integer:
		number, err := strconv.ParseInt(plain, 0, 64)
		if len(plain) > 1 && plain[0] == '0' {
			plain = strconv.FormatInt(number, 10)
		}
		return plain, err == nil
	case unstable.Float:
		_, err := strconv.ParseFloat(plain, 64)
		return plain, err == nil || plain == "-nan"
	}
	var date struct{ V any }
	return written, gotoml.Unmarshal([]byte("V="+written), &date) == nil
}
