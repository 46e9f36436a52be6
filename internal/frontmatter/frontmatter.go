// Package frontmatter reads the YAML at the top of a Markdown file as leniently as Claude Code does, and writes it strictly.
package frontmatter

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"petgen/internal/text"
	"petgen/plan/jsonc"
)

const fence = "---"

// Document is a Markdown file, with LF for its line ends. Its methods leave it as it is.
type Document struct {
	Body string
	// Loose means that another reader may reject the front matter as it was written, or find other fields in it.
	// String gives a form that all read alike.
	Loose bool
	// Stray holds the lines of the front matter that belong to no field. String leaves them out.
	Stray []string

	fields []field
}

type field struct {
	key   string
	value *yaml.Node
	lines string // as String writes it
	// wasUnclear marks a field whose own lines could hide another from some reader, and so are not kept.
	wasUnclear bool
}

// Parse never fails. A value that is not YAML, as when it has a bare colon, is taken as text.
func Parse(content string) Document {
	normal := text.Normalize(content)
	isFence := func(line string) bool { return strings.TrimRight(line, " \t\n") == fence }
	var lines []string
	length := 0
	for line := range strings.Lines(normal) {
		lines = append(lines, line)
		length += len(line)
		if isFence(line) == (len(lines) > 1) {
			break // there is no front matter, or this ends it
		}
	}
	onlyText := Document{Body: normal, Loose: opensFence(normal)}
	end := len(lines) - 1
	if end < 1 || !isFence(lines[end]) {
		return onlyText
	}
	fields, strict := strictFields(lines[1:end])
	var stray []string
	if !strict {
		fields, stray = looseFields(lines[1:end])
	}
	if !strict && fields == nil {
		return onlyText // the fences are two rules in the text
	}
	padded := lines[0] != fence+"\n" || strings.TrimSuffix(lines[end], "\n") != fence
	return Document{
		Body:   normal[length:],
		Loose:  !strict || padded || strings.HasPrefix(content, text.BOM) || slices.ContainsFunc(fields, func(f field) bool { return f.wasUnclear }),
		Stray:  stray,
		fields: fields,
	}
}

// ParseFields reads a YAML file as the front matter of an empty document.
func ParseFields(content string) Document {
	return Parse(fence + "\n" + strings.TrimPrefix(text.Normalize(content), fence+"\n") + "\n" + fence + "\n")
}

// opensFence reports whether some agent may take the start of a text for front matter. OpenCode even runs what follows ---js.
func opensFence(body string) bool {
	return strings.HasPrefix(strings.TrimLeft(body, " \t\n"+text.BOM), fence)
}

// otherLineBreaks end a line for the YAML library too, so past one its line numbers are not ours.
const otherLineBreaks = "\u0085\u2028\u2029"

// endsDocument reports whether a YAML reader stops at this line, and so misses the fields below it.
func endsDocument(line string) bool {
	mark := line[:min(len(line), len(fence))]
	return (mark == fence || mark == "...") && strings.IndexAny(line, " \t\n") == len(mark)
}

// strictFields reads lines that are one YAML mapping, in which no key stands twice.
func strictFields(lines []string) (fields []field, ok bool) {
	whole := strings.Join(lines, "")
	var root yaml.Node
	if slices.ContainsFunc(lines, endsDocument) || yaml.Unmarshal([]byte(whole), &root) != nil {
		return nil, false
	}
	if len(root.Content) == 0 {
		return nil, true
	}
	mapping := root.Content[0]
	if mapping.Kind != yaml.MappingNode {
		return nil, false
	}
	isUnclear := isIndirect(mapping) || strings.ContainsAny(whole, otherLineBreaks)
	if isIndirect(mapping) {
		var x expander
		if mapping = x.expand(mapping); x.isPastLimit() || len(mapping.Content) == 0 {
			return nil, false
		}
	}
	seen := map[string]bool{}
	for i := 0; i < len(mapping.Content); i += 2 {
		key := mapping.Content[i]
		if seen[key.Value] {
			return nil, false
		}
		seen[key.Value] = true
		var own []string
		if !isUnclear && mapping.Style != yaml.FlowStyle && key.Column == 1 { // otherwise they would not fit beside a new field
			end := len(lines)
			if i+2 < len(mapping.Content) {
				end = min(end, mapping.Content[i+2].Line-1)
			}
			own = lines[min(key.Line-1, end):end]
		}
		f := field{key: key.Value, value: mapping.Content[i+1], lines: strings.Join(own, "")}
		// A line inside quotes may look like a field, and is one to a reader that ends the front matter at any ---.
		hidesField := len(own) > 1 && slices.ContainsFunc(own[1:], startsAtMargin)
		if own == nil || hidesField {
			f = newField(f.key, f.value)
		}
		f.wasUnclear = isUnclear || hidesField
		fields = append(fields, f)
	}
	return fields, true
}

// startsAtMargin holds for a line that stands where a field would, and has the colon of one.
func startsAtMargin(line string) bool {
	return !strings.ContainsAny(line[:1], " \t#-") && strings.Contains(line, ":")
}

var keyLine = text.LazyRegexp(`^([A-Za-z_][\w-]*)[ \t]*:([\s\x{a0}]|$)`)

// looseFields reads each field by itself, so that a flaw in one costs no other. Of two with one key, the last counts.
func looseFields(lines []string) (fields []field, stray []string) {
	places := map[string]int{}
	for start, end := 0, 0; start < len(lines); start = end {
		end = start + 1
		found := keyLine().FindStringSubmatch(lines[start])
		if found == nil {
			if line := strings.TrimSpace(lines[start]); line != "" && !strings.HasPrefix(line, "#") {
				stray = append(stray, line)
			}
			continue
		}
		// A name has one line. The next may be a mistyped key, which must not end up in a file's name.
		isName := found[1] == "name" && strings.Trim(lines[start][len(found[0]):], " \t\n>|-") != ""
		for end < len(lines) && !isName && !keyLine().MatchString(lines[end]) && !endsDocument(lines[end]) {
			end++
		}
		read, ok := strictFields(lines[start:end])
		if !ok || len(read) != 1 {
			read = []field{looseField(found[1], strings.Join(lines[start:end], "")[len(found[0]):])}
		}
		if i, twice := places[found[1]]; twice {
			fields[i] = read[0]
			continue
		}
		places[found[1]] = len(fields)
		fields = append(fields, read[0])
	}
	return fields, stray
}

// looseField takes what follows a key for a list if each of its lines starts with a dash, and else for one text.
func looseField(key, value string) field {
	var items []string
	for line := range strings.Lines(strings.TrimSpace(value)) {
		item, isItem := strings.CutPrefix(strings.TrimSpace(line), "- ")
		if !isItem {
			return newField(key, textNode(unquoted(strings.Join(strings.Fields(value), " "))))
		}
		items = append(items, unquoted(strings.TrimSpace(item)))
	}
	return newField(key, listNode(items))
}

// unquoted drops the quotes around a text that has bare ones inside it too.
func unquoted(value string) string {
	if len(value) > 1 && strings.ContainsAny(value[:1], `"'`) && value[0] == value[len(value)-1] {
		return value[1 : len(value)-1]
	}
	return value
}

func (d Document) value(key string) *yaml.Node {
	if i := slices.IndexFunc(d.fields, func(f field) bool { return f.key == key }); i >= 0 {
		return d.fields[i].value
	}
	return &yaml.Node{}
}

// Keys lists the fields, in their order.
func (d Document) Keys() []string {
	var keys []string
	for _, f := range d.fields {
		keys = append(keys, f.key)
	}
	return keys
}

// Has reports whether a field is there with some value.
func (d Document) Has(key string) bool { return d.value(key).Kind != 0 && d.value(key).Tag != "!!null" }

// IsText reports whether a strict reader takes a field for a string, and not for a number or a list.
func (d Document) IsText(key string) bool { return d.value(key).Tag == "!!str" }

// IsTrue reports whether a field is a switch that is on, in any of the spellings that agents take.
func (d Document) IsTrue(key string) bool {
	return slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(strings.TrimSpace(d.Text(key))))
}

// Inner returns the fields of a field that is a mapping, such as metadata.
func (d Document) Inner(key string) Document {
	var inner Document
	if value := d.value(key); value.Kind == yaml.MappingNode {
		for pair := range slices.Chunk(value.Content, 2) {
			inner.fields = append(inner.fields, newField(pair[0].Value, pair[1]))
		}
	}
	return inner
}

// Text returns a field as its author meant it, or "". So [file], which YAML takes for a list, stays [file].
func (d Document) Text(key string) string {
	value := d.value(key)
	switch {
	case !d.Has(key):
		return ""
	case value.Kind == yaml.ScalarNode:
		return value.Value
	}
	_, written, _ := strings.Cut(d.fields[slices.Index(d.Keys(), key)].lines, ":")
	return strings.Join(strings.Fields(written), " ")
}

// Value returns a field as JSON in which every scalar is a string, so that a reader of settings can take it.
func (d Document) Value(key string) *jsonc.Node { return asJSON(d.value(key)) }

func asJSON(n *yaml.Node) *jsonc.Node {
	var children []*jsonc.Node
	switch n.Kind {
	case yaml.MappingNode:
		for pair := range slices.Chunk(n.Content, 2) {
			member := asJSON(pair[1])
			member.Key = pair[0].Value
			children = append(children, member)
		}
		return jsonc.NewObject(children...)
	case yaml.SequenceNode:
		for _, element := range n.Content {
			children = append(children, asJSON(element))
		}
		return jsonc.NewArray(children...)
	default:
		return jsonc.NewString(n.Value)
	}
}

// List returns a field that is a list, or a text with commas between its items. A comma inside brackets parts nothing.
// Without an item the list is nil.
func (d Document) List(key string) []string {
	var written, items []string
	if value := d.value(key); value.Kind == yaml.SequenceNode {
		for _, item := range value.Content {
			written = append(written, item.Value)
		}
	} else {
		written = splitAtCommas(d.Text(key))
	}
	for _, each := range written {
		if item := unquoted(strings.TrimSpace(each)); item != "" {
			items = append(items, item)
		}
	}
	return items
}

func splitAtCommas(list string) []string {
	if strings.HasPrefix(list, "[") && strings.HasSuffix(list, "]") {
		list = list[1 : len(list)-1] // a list that was not YAML, as [*.ts] is not
	}
	var items []string
	depth, start := 0, 0
	for i, r := range list {
		switch {
		case r == '{' || r == '(':
			depth++
		case r == '}' || r == ')':
			depth--
		case r == ',' && depth <= 0:
			items = append(items, list[start:i])
			start = i + 1
		}
	}
	return append(items, list[start:])
}

// Includes reports whether the document has each field of another, and inside a mapping each of its fields.
func (d Document) Includes(other Document) bool {
	return !slices.ContainsFunc(other.Keys(), func(key string) bool {
		if inner := other.Inner(key); inner.fields != nil {
			return !d.Inner(key).Includes(inner)
		}
		return d.Text(key) != other.Text(key)
	})
}
