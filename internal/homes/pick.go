package homes

import (
	"path"
	"slices"
	"strings"
	"sync"

	"petgen/internal/formats"
	"petgen/internal/frontmatter"
	"petgen/internal/item"
	"petgen/internal/text"
	"petgen/plan/host"
)

// picker gathers the sources, and what there is to say of the other homes.
type picker struct {
	*finder
	order order
	// pointedTo counts the pointers in the root files that name each file.
	pointedTo func() map[string]int
	entries   []formats.Entry
	// untouchable is as in item.Home.
	untouchable []string
	// unread has the homes of names that no source has, and moreThanImports the files that import their source and say more.
	unread, moreThanImports []string
}

func newPicker(found *finder, by order) *picker {
	p := &picker{finder: found, order: by}
	p.pointedTo = sync.OnceValue(p.findPointedTo)
	return p
}

// byName picks among the homes that go by a name.
func (p *picker) byName(files []file) {
	sources, others := p.order.sorted(files)
	homes := map[item.Label][]int{}  // of the entries that have a name
	for i, root := range p.entries { // which some agents get as a rule
		homes[root.Label] = []int{i}
	}
	for i, f := range slices.Concat(sources, others) {
		name := nameOf(f.Entry)
		first := slices.IndexFunc(homes[name], func(n int) bool { return isTwin(p.entries[n], f.Entry) })
		switch {
		case first >= 0:
			p.addTwin(&p.entries[homes[name][first]], f)
		case i < len(sources):
			homes[name], p.entries = append(homes[name], len(p.entries)), append(p.entries, f.Entry)
		case !f.followsSource:
			p.unread = append(p.unread, f.Home.Original)
		}
	}
}

// nameOf gives commands and skills one set of names, since each is placed as the other on some agent.
func nameOf(e formats.Entry) item.Label {
	if e.Kind == item.OfCommand {
		e.Kind = item.OfSkill
	}
	return item.Label{Kind: e.Kind, Name: strings.ToLower(e.Name)}
}

// isTwin reports whether a later home of a source's name stands for the same item.
func isTwin(source, later formats.Entry) bool {
	isOfOneAgent := slices.Equal(source.Home.Owners, later.Home.Owners)
	if source.Kind == later.Kind {
		return !isOfOneAgent || later.Broken == nil
	}
	return !isOfOneAgent && source.IsForUserOnly() && later.IsForUserOnly()
}

func (p *picker) addTwin(source *formats.Entry, twin file) {
	_, isSource := p.order.rank(twin)
	switch {
	case p.physical(source.Path) == p.physical(twin.Path) && source.Kind != item.OfServer:
		source.Home.Readers = append(source.Home.Readers, twin.Home.Readers...)
	case twin.followsSource || source.Kind == item.OfServer: // its place is compared when a copy is to go there
	case isSource && !source.Home.IsRoot && p.isCopiedFrom(*source, twin.Entry):
		first := *source
		*source = twin.Entry
		source.Home.Twins = first.Home.Twins
		setTwin(source, first, true)
	default:
		setTwin(source, twin.Entry, twin.Broken == nil && wordsOf(twin.Text()) == wordsOf(source.Text()))
	}
}

// isCopiedFrom reports whether a first home shows itself to be the copy of a later one, as it may once the lock is lost.
// Either more of petgen's own pointers and imports name the later one, or only that one has a skill's rights.
func (p *picker) isCopiedFrom(first, later formats.Entry) bool {
	if first.Kind == item.OfSkill {
		return first.GainsRights() && !later.GainsRights() && p.haveSameBytes(first, later)
	}
	return first.Kind == item.OfInstructions && wordsOf(first.Text()) == wordsOf(later.Text()) &&
		p.pointedTo()[later.Home.Original] > p.pointedTo()[first.Home.Original]
}

var pointer = text.LazyRegexp("read and follow `([^`]+)`|<!-- petgen:.* -->\\s+@\\./(\\S+)")

func (p *picker) findPointedTo() map[string]int {
	named := map[string]int{}
	for _, f := range p.rootFiles() {
		content, _ := p.tree.ReadText(f.Path) // one that cannot be read names nothing
		for _, found := range pointer().FindAllStringSubmatch(content, -1) {
			named[found[1]+found[2]]++
		}
	}
	return named
}

func (p *picker) haveSameBytes(a, b formats.Entry) bool {
	ofA, _ := p.tree.ReadText(a.Path + "/" + item.SkillFile)
	ofB, err := p.tree.ReadText(b.Path + "/" + item.SkillFile)
	return err == nil && ofA == ofB
}

// wordsOf returns a text without its front matter and its layout.
func wordsOf(content string) string {
	return strings.Join(strings.Fields(frontmatter.Parse(content).Body), " ")
}

// setTwin tells a source of a twin, for each host that loads that one. Of two with one name, one that differs keeps a copy away.
// An equal twin in the host's own folder counts before one in .agents/skills, since this run may adopt that one, and the next would then choose otherwise.
func setTwin(source *formats.Entry, twin formats.Entry, isSame bool) {
	if source.Home.Twins == nil {
		source.Home.Twins = map[string]item.Twin{}
	}
	for _, name := range twin.Home.Readers {
		first, hasOne := source.Home.Twins[name]
		givesWay := first.IsSame && (!isSame || strings.HasSuffix(path.Dir(first.Path), host.SharedSkills))
		if !hasOne || givesWay && !source.Home.IsRoot && !source.IsNested() {
			source.Home.Twins[name] = item.Twin{Path: twin.Home.Original, IsSame: isSame}
		}
	}
}

// root picks among the files of instructions for the whole scope. They are one name, which one agent may keep in two files.
func (p *picker) root(files []file) {
	sources, others := p.order.sorted(files)
	var main []formats.Entry
	for next := sources; len(main) == 0 && len(next) > 0; {
		first := next[0]
		var names []string
		for ; len(next) > 0 && next[0].followsSource == first.followsSource && slices.Equal(next[0].Home.Owners, first.Home.Owners); next = next[1:] {
			names = append(names, next[0].Path)
		}
		lastCopy := ""
		if first.followsSource && !p.tree.IsLink(first.Path) {
			lastCopy = first.Path
		}
		for _, e := range p.own.Root(names, lastCopy, p.Global) {
			main = append(main, p.fileOf(e, first.Home.Owners).Entry)
		}
	}
	for i := range main {
		main[i].Home.Readers = nil // an owner of the file that imports this one may not expand that import
		p.untouchable = append(p.untouchable, main[i].Home.Original)
		for n, f := range slices.Concat(sources, others) {
			p.addRootTwin(&main[i], f, main, n < len(sources))
		}
	}
	for _, f := range others {
		if content, _ := p.tree.ReadText(f.Path); !f.followsSource && p.saysMore(f.Path) && !slices.ContainsFunc(main, func(e formats.Entry) bool { return e.IsIn(content) }) {
			p.unread = append(p.unread, f.Home.Original)
		}
	}
	p.entries = append(p.entries, main...)
}

func (p *picker) saysMore(name string) bool {
	_, saysMore := p.own.Leads(name)
	return saysMore
}

func (p *picker) addRootTwin(source *formats.Entry, f file, main []formats.Entry, isSource bool) {
	f.Home.Readers = f.Home.Owners
	content, _ := p.tree.ReadText(f.Path) // one that cannot be read differs
	imported, saysMore := p.own.Leads(f.Path)
	isMain := slices.ContainsFunc(main, func(e formats.Entry) bool { return p.physical(e.Path) == p.physical(f.Path) })
	switch {
	case p.physical(f.Path) == p.physical(source.Path):
		source.Home.Readers = append(source.Home.Readers, f.Home.Owners...)
	case slices.ContainsFunc(imported, func(name string) bool { return p.physical(name) == p.physical(source.Path) }):
		source.Home.Readers = append(source.Home.Readers, p.expanding(f)...)
		if saysMore && isSource && !isMain {
			p.moreThanImports = append(p.moreThanImports, f.Home.Original)
		}
	case isMain || formats.HoldsCopyOfRoot(content) || !saysMore && imported == nil:
	case f.followsSource || source.IsIn(text.Normalize(content)):
		setTwin(source, f.Entry, true)
	case isSource:
		setTwin(source, f.Entry, false)
		p.untouchable = append(p.untouchable, f.Home.Original)
	}
}

// expanding returns those owners of a file that send what it imports.
func (p *picker) expanding(f file) []string {
	var names []string
	for _, h := range p.hosts {
		if slices.Contains(f.Home.Owners, h.Name) && (h.Expands(f.Path) || h.Expands(path.Base(f.Path))) {
			names = append(names, h.Name)
		}
	}
	return names
}

func (p *picker) withUntouchable() []formats.Entry {
	for i := range p.entries {
		p.entries[i].Home.Untouchable = p.untouchable
	}
	return p.entries
}

func (p *picker) notes() []string {
	var notes []string
	if p.moreThanImports != nil {
		notes = append(notes, "petgen does not copy the text that stands beside the import in "+text.Some(p.moreThanImports))
	}
	if p.unread != nil {
		notes = append(notes, "petgen does not read "+text.Some(text.Distinct(p.unread))+", which other agents own; `petgen init --from all` carries those too")
	}
	return notes
}
