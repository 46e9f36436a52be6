package homes

import (
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"petgen/internal/formats"
	"petgen/internal/item"
	"petgen/internal/kind"
	"petgen/internal/project"
	"petgen/internal/text"
	"petgen/plan"
	"petgen/plan/host"
)

// This file tells what each host loads, whoever wrote it.

// Loaded is one item in one file.
type Loaded struct {
	item.Label
	File string
	// Unit is the one that wrote it, or "".
	Unit string
	// Hosts load it, and PointedTo are told to read it.
	Hosts, PointedTo []string
	// Identity is the same for all the files that stand for one item.
	Identity item.Label
	// Characters has, by host, about how much of it goes with every request.
	Characters map[string]int
}

// rootIdentity is that of all the root files, which are one name.
var rootIdentity = item.Label{Kind: item.OfInstructions, Name: "at the root"}

// lister gathers the items of one scope.
type lister struct {
	*finder
	wanted []*host.Host
	// unitOf has the unit that wrote a file, a block or a server, by the file and the marker or the name.
	unitOf map[[2]string]string
	// rootTexts has what each host gets from root files.
	rootTexts map[string][]string
	imported  map[*host.Host]map[string]bool
	all       []Loaded
}

// LoadedBy returns the items of a scope that any agent has, each with those of some hosts that load it.
func LoadedBy(ctx context.Context, p *project.Project, hosts []*host.Host) ([]Loaded, error) {
	opened, err := openScope(ctx, p)
	if err != nil {
		return nil, err
	}
	s := &finder{scope: opened, own: formats.NewOwn(opened.tree, nil, nil)}
	s.hosts = append(s.hosts, slices.DeleteFunc(slices.Clone(hosts), func(h *host.Host) bool { return slices.Contains(s.hosts, h) })...)
	nested, _, err := nestedFiles(ctx, opened)
	if err != nil {
		return nil, err
	}
	var entries []formats.Entry
	for _, f := range slices.Concat(s.allRootFiles(), s.inPlaces(), s.settings()) {
		entries = append(entries, f.Entry)
	}
	for _, folder := range slices.Sorted(maps.Keys(nested)) {
		for _, name := range nested[folder] {
			entries = append(entries, s.nestedFile(name).Entry)
		}
	}
	own, err := s.own.Package(entries, s.inTree(s.claudesSettings()))
	if err != nil {
		return nil, err
	}
	l := lister{finder: s, wanted: hosts, rootTexts: map[string][]string{}, imported: map[*host.Host]map[string]bool{}}
	hooks := l.readRecords()
	for _, e := range own.Entries {
		if e.Home.IsRoot {
			l.addRoot(e)
		} else {
			l.add(e)
		}
	}
	l.addServers()
	l.addHookFiles()
	l.markPointedTo()
	return append(l.all, hooks...), nil
}

// allRootFiles also has those of one person, and the shared files that a host writes blocks into.
func (s *finder) allRootFiles() []file {
	var files []file
	for _, h := range s.hosts {
		start := s.Start(h)
		names := slices.Concat(start.RootFiles(), start.PersonalFiles())
		if sites, _, err := h.Instructions(s.Env, ""); err == nil && sites[0].Kind == plan.Block {
			names = append(names, start.InScope(start.InPlaceOf(sites[0].File)))
		}
		for _, name := range text.Distinct(names) {
			switch i := slices.IndexFunc(files, func(f file) bool { return f.Home.Original == name }); {
			case i >= 0:
				files[i].Home.Readers = append(files[i].Home.Readers, h.Name)
			case name != "" && s.has(name):
				e := s.own.Nested(s.inTree(name))
				e.Name, e.Home.IsRoot = item.PlainName(path.Base(name)), true
				files = append(files, s.fileOf(e, []string{h.Name}))
			}
		}
	}
	return files
}

func (l *lister) isWanted(name string) bool {
	return slices.ContainsFunc(l.wanted, func(h *host.Host) bool { return h.Name == name })
}

// imports reports whether one of a host's own root files sends another file by @, in a block of petgen's or outside one.
func (l *lister) imports(h *host.Host, name string) bool {
	if l.imported[h] == nil {
		l.imported[h] = map[string]bool{}
		for _, root := range l.Start(h).RootFiles() {
			content, _ := l.tree.ReadText(l.inTree(root)) // one that is not there imports nothing
			for word := range strings.FieldsSeq(content) {
				if written, isImport := strings.CutPrefix(word, "@"); isImport && h.Expands(path.Base(root)) {
					l.imported[h][path.Join(path.Dir(l.inTree(root)), written)] = true
				}
			}
		}
	}
	return l.imported[h][name]
}

// loads reports whether a host loads an entry that is no root file.
func (l *lister) loads(h *host.Host, e formats.Entry) bool {
	isOwner := slices.Contains(e.Home.Owners, h.Name)
	switch {
	case e.Broken != nil && !errors.Is(e.Broken, formats.ErrSecret), e.OffBy != "" && isOwner:
		return false
	case e.Kind == item.OfSkill && kind.DropsSkill(h, e.Text(), path.Base(e.Path)):
		return false
	case e.IsNested() && !h.Forms().Rules.Nested.OnRead:
		return false // unless it is started in that folder
	case e.Kind == item.OfHook:
		return isOwner || h.Forms().Hooks.RunsOriginals.In(l.Global) != "" && e.OffBy == ""
	}
	if e.Kind == item.OfInstructions && l.imports(h, e.Path) {
		return true
	}
	return slices.Contains(e.Home.Readers, h.Name) || e.Kind != item.OfDeny && !e.IsNested() && l.Start(h).Borrows(e.Kind, e.Home.Original)
}

func (l *lister) add(e formats.Entry) {
	loaded := Loaded{Label: e.Label, File: e.Home.Original, Identity: e.Label, Characters: map[string]int{}}
	if e.Kind == item.OfSkill && l.tree.IsDir(e.Path) {
		loaded.File += "/" + item.SkillFile
	}
	if e.IsForUserOnly() {
		loaded.Identity.Kind = item.OfCommand
	}
	if formats.NamesRoot(e.Label) {
		loaded.Identity = rootIdentity
	}
	loaded.Unit = l.unitOf[[2]string{l.inTree(loaded.File), ""}]
	if e.IsNested() && e.Text() == "" {
		loaded.Unit = l.unitOf[[2]string{e.Path, kind.NestedMarker()}]
	}
	for _, h := range l.wanted {
		if l.loads(h, e) {
			loaded.Hosts, loaded.Characters[h.Name] = append(loaded.Hosts, h.Name), sentOf(h, e)
		}
	}
	l.all = append(l.all, loaded)
}

// sentOf returns about how many characters of an entry a host sends with every request.
func sentOf(h *host.Host, e formats.Entry) int {
	listed := len(e.Name) + len(e.Description)
	switch {
	case e.Kind == item.OfInstructions && (e.IsNested() || kind.IsScoped(e.Text())):
	case e.Kind == item.OfInstructions && h.Expands(e.Path):
		return len(e.Text())
	case e.Kind == item.OfInstructions:
		return len(e.RawText())
	case e.Kind == item.OfSubagent, e.Kind == item.OfSkill && !e.IsForUserOnly():
		return listed
	case e.Kind == item.OfCommand && strings.Contains(e.Path, ".claude/") && !item.IsForUserOnly(e.Text()): // such a command is offered to the model too
		return listed
	}
	return 0
}

var blockStart = text.LazyRegexp(`(?m)^(<!-- (?:petgen:(\S+)|(\w+):START) -->)`)

// addRoot adds a root file, and each marked block in it as an item of its own.
func (l *lister) addRoot(e formats.Entry) {
	content, _ := l.tree.ReadText(e.Path) // its entry names the fault
	loaded := Loaded{Label: e.Label, File: e.Home.Original, Unit: l.unitOf[[2]string{e.Path, ""}], Identity: rootIdentity, Characters: map[string]int{}}
	for _, h := range l.wanted {
		start := l.Start(h)
		isOwn := slices.Contains(e.Home.Readers, h.Name)
		isRead := isOwn && start.Hider(e.Home.Original) == "" || !isOwn && start.Borrows(item.OfInstructions, e.Path) && start.LocalHider(e.Path) == ""
		if !isRead && !l.imports(h, e.Path) || e.Broken != nil || e.OffBy != "" && isOwn {
			continue
		}
		loaded.Hosts = append(loaded.Hosts, h.Name)
		if !h.Forms().Rules.MergesEqual || !slices.Contains(l.rootTexts[h.Name], content) {
			loaded.Characters[h.Name] = len(content)
			if h.Expands(e.Path) || h.Expands(path.Base(e.Path)) {
				loaded.Characters[h.Name] += len(e.Text()) - len(e.RawText())
			}
		}
		l.rootTexts[h.Name] = append(l.rootTexts[h.Name], content)
	}
	blocks := blockStart().FindAllStringSubmatch(content, -1)
	if e.RawText() != "" || blocks == nil {
		l.all = append(l.all, loaded)
		loaded.Characters = nil
	}
	for _, found := range blocks {
		block := loaded
		block.Name, block.Unit = strings.ToLower(found[2]+found[3]), l.unitOf[[2]string{e.Path, found[1]}]
		if block.Identity = block.Label; formats.NamesRoot(block.Label) {
			block.Identity = rootIdentity
		}
		l.all, loaded.Characters = append(l.all, block), nil
	}
}

// markPointedTo finds the rules that a host does not load, and that its root files name.
func (l *lister) markPointedTo() {
	for _, h := range l.wanted {
		named := map[string]bool{}
		for _, content := range l.rootTexts[h.Name] {
			for i, part := range strings.Split(content, "`") {
				named[part] = named[part] || i%2 == 1
			}
		}
		for i, loaded := range l.all {
			if loaded.Kind == item.OfInstructions && named[loaded.File] && !slices.Contains(loaded.Hosts, h.Name) {
				l.all[i].PointedTo = append(l.all[i].PointedTo, h.Name)
			}
		}
	}
}
