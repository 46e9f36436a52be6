package formats

import (
	"cmp"
	"slices"
	"strings"

	"petgen/internal/item"
)

// Selection is the chosen entries of a package, with all else that their items depend on.
type Selection struct {
	*Package
	Chosen []Entry
	// Unit is the name that the package is installed under.
	Unit string
	// Renamed tells, of each chosen item, whether its own name is taken.
	Renamed map[item.Label]bool
	// Shared is how a text names the folder .agents: from the project's root or, globally, in full.
	Shared string
	// IsVerbatim copies skills as they are, without the rest of their source.
	IsVerbatim bool
}

// Folder returns the real path, with slashes, that the paths of the entries start from. It is "" for a repository.
func (p *Package) Folder() string { return p.tree.Folder }

// Labels returns those of all the package's entries.
func (p *Package) Labels() []item.Label {
	labels := make([]item.Label, len(p.Entries))
	for i, e := range p.Entries {
		labels[i] = e.Label
	}
	return labels
}

// Spelled returns some words of a choice with each skill's own name in the place of its folder's.
func (p *Package) Spelled(words []string) []string {
	words = slices.Clone(words)
	for _, e := range p.Entries {
		if e.folderName == "" || e.folderName == e.Name {
			continue
		}
		folder := item.Label{Kind: e.Kind, Name: e.folderName}
		if i := slices.Index(words, item.Word(folder)); i >= 0 && !slices.Contains(p.Labels(), folder) {
			words[i] = item.Word(e.Label)
		}
	}
	return words
}

// Choose returns the entries that are wanted.
func (p *Package) Choose(choice item.Choice) []Entry {
	choice = item.Choice{Only: p.Spelled(choice.Only), Skip: p.Spelled(choice.Skip)}
	return slices.DeleteFunc(slices.Clone(p.Entries), func(e Entry) bool { return !e.isTakenBy(choice) })
}

// KeepingNames returns the package with each skill that is installed under its folder's name still called so.
func (p *Package) KeepingNames(installed []item.Label) *Package {
	kept := *p
	kept.Entries = slices.Clone(p.Entries)
	for i, e := range kept.Entries {
		folder := item.Label{Kind: e.Kind, Name: e.folderName}
		if e.folderName != e.Name && slices.Contains(installed, folder) && !slices.Contains(installed, e.Label) && !slices.Contains(p.Labels(), folder) {
			kept.Entries[i].Name, kept.Entries[i].folderName = e.folderName, e.Name
			kept.Entries[i].keepsText = true
		}
	}
	return &kept
}

// NameOf returns the name that an item is installed under.
func (s Selection) NameOf(label item.Label) string {
	if s.Renamed[label] || label.Kind == item.OfHook {
		return s.Unit + "-" + label.Name
	}
	return label.Name
}

// Want tells a source that is fetched on demand which files the chosen entries need, so that they come in one request.
func (s Selection) Want() {
	for _, e := range s.Chosen {
		switch {
		case e.Broken != nil:
		case strings.Contains(e.text+e.hook.Command, rootVariable) || e.Kind == item.OfServer && e.server.NeedsPackage():
			s.tree.Want(s.root)
		case e.Kind == item.OfSkill:
			if physical, _, err := s.tree.Resolve(e.Path); err == nil {
				s.tree.Want(physical)
			}
		}
	}
}

// Items returns an item for each chosen entry, and then the package's own files if any item needs those.
// inputs are the paths in the Tree, without links, of all that they were made from. The error is of a limit, or of the source as a whole.
func (s Selection) Items() (entries []item.Entry, inputs []string, err error) {
	w := newRewriter(s)
	for _, e := range s.Chosen {
		if err := w.measure(e); err != nil {
			return nil, nil, cmp.Or(s.tree.Err(), err)
		}
	}
	for _, e := range s.Chosen {
		carried := item.Carried{Item: s.unlessSecret(e, w.item(e)), Limits: e.limits, Home: e.Home, UserOnly: e.userOnly, OffBy: e.OffBy, Private: e.IsPrivate}
		entries = append(entries, item.Entry{Name: carried.Label().String(), Item: carried})
		if physical, _, err := s.tree.Resolve(e.Path); err == nil && !e.Home.IsRoot && !e.IsNested() {
			inputs = append(inputs, physical)
		}
	}
	files, err := w.ownFiles()
	if files != nil {
		entries = append(entries, item.Entry{Name: files.Label().String(), Item: *files})
	}
	if files != nil && files.Files != nil && s.hasManifest {
		inputs = append(inputs, s.root)
	}
	return entries, append(inputs, w.linked...), cmp.Or(s.tree.Err(), err)
}
