package toml

import (
	"slices"
	"strings"

	"petgen/plan/jsonc"
)

// Insert adds a copy of child to a container, ahead of the child at index.
// In a table the index holds only among pairs: they stand above all sub-tables, and a new sub-table goes below the last.
func (d *Doc) Insert(container *jsonc.Node, index int, child *jsonc.Node) error {
	it, err := d.locate(container)
	if err != nil {
		return err
	}
	return d.insert(it, index, child.Named(child.Key))
}

// AppendAll adds copies of many children to the end of a container. Sections after sections take one edit for all.
func (d *Doc) AppendAll(container *jsonc.Node, children []*jsonc.Node) error {
	table, err := d.locate(container)
	if err != nil {
		return err
	}
	keys := table.keysFrom(nil)
	last := lastOr(table.items, table)
	isNoSection := func(child *jsonc.Node) bool {
		return child.Kind != jsonc.Object || unwritable(child, int(table.depth)+1) != ""
	}
	if table.Kind != jsonc.Object || last.form != headed || slices.ContainsFunc(children, isNoSection) {
		return d.appendEach(keys, children)
	}
	models := []*item{last}
	p := d.printer(last, table)
	table.Children = slices.Clone(table.Children)
	for _, child := range children {
		p.sections(append(slices.Clone(keys), child.Key), child, models)
		table.Children = append(table.Children, child.Named(child.Key))
	}
	return d.apply(table, []splice{d.putSections(d.belowTable(table), p)})
}

// appendEach looks the container up for each child, since an edit replaces its node.
func (d *Doc) appendEach(keys []string, children []*jsonc.Node) error {
	for _, child := range children {
		container := d.Tree().Get(keys...)
		if err := d.Insert(container, len(container.Children), child); err != nil {
			return err
		}
	}
	return nil
}

func (d *Doc) insert(container *item, index int, child *jsonc.Node) error {
	switch cause := unwritable(child, int(container.depth)+1); {
	case cause != "":
		return d.errorAt(container, cause)
	case !isContainer(&container.Node), index < 0, index > len(container.items):
		return d.errorAt(container, "there is no such place in this value")
	case container.member(child.Key) != nil:
		return d.errorAt(container.member(child.Key), "this key is already defined")
	case container.form == tableArray && child.Kind != jsonc.Object:
		return d.errorAt(container, "an array of [[tables]] can hold only tables")
	}
	var splices []splice
	switch {
	case container.owner().form == inline:
		splices = d.insertEntry(container, index, child)
	case container.form == tableArray:
		splices = []splice{d.insertElement(container, index, child)}
	default:
		splices = []splice{d.insertMember(container, index, child)}
	}
	container.Children = slices.Insert(slices.Clone(container.Children), index, child)
	return d.apply(container, splices)
}

// insertMember adds to a table that is not in braces.
func (d *Doc) insertMember(table *item, index int, child *jsonc.Node) splice {
	models := modelsIn(table, child)
	keys := table.keysFrom(nil)
	form := formFor(child, models, len(keys) < 2 && table.form != dotted || table.form == implicit || inTableArray(table, child))
	if form == headed {
		p := d.printer(lastOr(models, table), table)
		p.sections(append(keys, child.Key), child, models)
		return d.putSections(d.belowTable(table), p)
	}

	near := table
	if child.Kind == jsonc.Object {
		near = lastOr(models, table)
	}
	p := d.printer(near, table)
	pairs := table.entries()
	previous := previousEntry(table, index)
	if len(pairs) > 0 {
		p.pairIndent = d.indent(pairs[0].head)
	} else if table == d.root {
		p.pairIndent = ""
	}
	if previous != nil {
		p.pairIndent = d.indent(previous.head)
	}
	if table.form == implicit {
		p.header("[", keys, "]")
	}
	p.pairs(append(table.keysFrom(table.owner()), child.Key), child, models)
	lines := p.out.String()

	switch {
	case table.form == implicit:
		// Below the sub-tables, where Remove knows the header for one that was needed only for its pairs.
		return d.putSections(d.belowTable(table), p)
	case previous != nil:
		return d.putLines(d.nextLine(previous.end), lines)
	case len(pairs) > 0:
		return d.putLines(d.aboveComments(pairs[0]), lines)
	case table != d.root:
		return d.putLines(d.nextLine(table.end), lines)
	case len(d.statements) > 0:
		return d.putLines(d.aboveComments(d.statements[0]), lines+p.gap)
	}
	return d.putLines(d.aboveBlanks(len(d.src)), lines)
}

// previousEntry returns the last entry that belongs to the children before index, or nil.
func previousEntry(container *item, index int) *item {
	earlier := item{Node: jsonc.Node{Kind: container.Kind}, items: container.items[:index]}
	return lastOr(earlier.entries(), nil)
}

func lastOr(items []*item, otherwise *item) *item {
	if len(items) == 0 {
		return otherwise
	}
	return items[len(items)-1]
}

func inTableArray(table *item, child *jsonc.Node) bool {
	return child.Kind == jsonc.Array && table.parent != nil && table.parent.form == tableArray
}

// insertElement adds a [[table]].
func (d *Doc) insertElement(array *item, index int, child *jsonc.Node) splice {
	p := d.printer(array.items[max(0, index-1)], array)
	p.element(array.keysFrom(nil), child, array.items)
	if index > 0 {
		return d.putSections(d.belowTable(array.items[index-1]), p)
	}
	line := d.aboveComments(array.items[0])
	if above := d.aboveBlanks(line); above > 0 {
		return d.putSections(above, p)
	}
	return d.putLines(line, strings.TrimLeft(p.out.String(), "\n")+p.gap)
}

func (d *Doc) putSections(at int, p *printer) splice {
	if at == 0 {
		return d.putLines(at, strings.TrimLeft(p.out.String(), "\n"))
	}
	return d.putLines(at, p.out.String())
}

// belowTable returns where a header can follow all of a table: past the comments that close its last section,
// and short of those that belong to the next.
func (d *Doc) belowTable(table *item) int {
	next := len(d.statements)
	if table != d.root {
		next = d.statementIndex(d.lastInSection(lastOr(table.parts(), nil))) + 1
	}
	if next == len(d.statements) {
		return d.aboveBlanks(len(d.src))
	}
	line := d.nextLine(d.statements[next-1].end)
	limit := d.aboveComments(d.statements[next])
	for line < limit && d.isCommentLine(line) {
		line = d.nextLine(line)
	}
	return line
}

// insertEntry adds to what is in braces or brackets.
func (d *Doc) insertEntry(container *item, index int, child *jsonc.Node) []splice {
	owner := container.owner()
	p := d.printer(owner, owner.parent)
	entry := p.value(child, nil)
	if container.Kind == jsonc.Object {
		entry = p.key(append(container.keysFrom(owner), child.Key)) + p.equals + entry
	}
	entries := owner.entries()
	if len(entries) == 0 {
		return []splice{d.firstEntry(owner, entry, p)}
	}
	position := slices.Index(entries, previousEntry(container, index)) + 1
	if position == 0 {
		position = slices.Index(entries, container.entries()[0])
	}
	if position < len(entries) {
		next := entries[position]
		if d.startsLine(next.head) {
			return []splice{d.putLines(d.aboveComments(next), d.indent(next.head)+entry+",\n")}
		}
		return []splice{put(next.head, entry+p.comma)}
	}
	last := entries[position-1]
	if !d.standsAlone(last) || d.commaAfter(last) >= d.endWithComma(last) {
		return []splice{put(last.end, p.comma+entry)}
	}
	line := d.indent(last.head) + entry
	at := d.nextLine(last.end)
	if d.commaAfter(last) >= 0 {
		return []splice{d.putLines(at, line+",\n")}
	}
	return []splice{put(last.end, ","), d.putLines(at, line+"\n")}
}

func (d *Doc) firstEntry(owner *item, entry string, p *printer) splice {
	closer := owner.end - 1
	if d.startsLine(closer) {
		return d.putLines(d.lineStart(closer), d.indent(closer)+p.step+entry+",\n")
	}
	if closer > owner.start+1 {
		return put(owner.start+1, d.indent(closer)+entry)
	}
	padding := p.padding[owner.Kind]
	return put(closer, padding+entry+padding)
}
