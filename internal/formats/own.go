package formats

import (
	"cmp"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"petgen/internal/frontmatter"
	"petgen/internal/item"
	"petgen/internal/kind"
	"petgen/internal/safepath"
	"petgen/internal/source/tree"
	"petgen/internal/text"
	"petgen/plan"
	"petgen/plan/host"
	"petgen/plan/jsonc"
)

// Own reads the files that people keep in their agents' own places, by their paths in a Tree. Package homes picks among them.
type Own struct {
	r *reader
}

// NewOwn returns a reader that passes over some files and skills' folders. givenHooks are those that petgen wrote for some unit.
func NewOwn(t *tree.Tree, passesOver []string, givenHooks []plan.Piece) Own {
	r := newReader(t, ".")
	r.isOwn, r.givenHooks = true, givenHooks
	for _, name := range passesOver {
		r.isNamed[name], r.skills[name] = true, true
	}
	return Own{r}
}

// Admit makes the reader take a file that it passed over.
func (o Own) Admit(file string) { delete(o.r.isNamed, file) }

// entries returns those that read adds. Names clash only among them.
func (o Own) entries(read func(r *reader) error) []Entry {
	o.r.Entries, o.r.taken = nil, map[item.Label]int{}
	if err := read(o.r); err != nil {
		o.r.tree.Fail(err)
	}
	return o.r.Entries
}

// Place returns the entries of one of a host's folders.
func (o Own) Place(h *host.Host, at host.Place) []Entry {
	return o.entries(func(r *reader) error { return addPlace(r, h, at) })
}

// Listed returns the entry of a file that a host's settings list as instructions.
func (o Own) Listed(h *host.Host, file string) []Entry {
	return o.entries(func(r *reader) error {
		addForeignFile(r, h, item.Label{Kind: item.OfInstructions, Name: strings.TrimSuffix(path.Base(file), path.Ext(file))}, file)
		return nil
	})
}

// Server returns the entry of a member of a host's config.
func (o Own) Server(h *host.Host, file string, member *jsonc.Node) Entry {
	return o.entries(func(r *reader) error {
		r.addServer(h, file, member)
		return nil
	})[0]
}

// Settings returns the hooks and the deny rules in Claude Code's file of settings.
// A mistake in it is one of the whole source, since that file says what is switched off.
func (o Own) Settings(file string) []Entry {
	return o.entries(func(r *reader) error {
		settings, _ := readManifest(r.tree, file) // reading its hooks reports any fault
		err := r.addHooksOf(part{path: file})
		r.addDenyRules(file, settings)
		return err
	})
}

// Nested returns the entry of a subfolder's file of instructions. Its Text is "" if the file has only petgen's blocks.
func (o Own) Nested(file string) Entry {
	content, err := o.r.readMarkdown(file)
	return Entry{Label: item.Nested{File: file}.Label(), Path: file, Broken: unreadable(err, false), text: WithoutOwnBlocks(content)}
}

// Package returns some of the entries as one. settings is Claude Code's file of them, whose switches count for that host's own items.
func (o Own) Package(entries []Entry, settings string) (*Package, error) {
	r := o.r
	r.Entries = entries
	switches, _ := readManifest(r.tree, settings) // reading its hooks has reported any fault
	applySwitches(r.tree, entries, switches)
	markPrivate(r.tree, entries)
	expandImports(r.tree, entries, true)
	return r.Package, r.tree.Err()
}

func addPlace(r *reader, h *host.Host, place host.Place) error {
	at := part{path: place.Folder}
	switch isNeutral := h.Name == host.ClaudeCode; {
	case !r.tree.Has(at.path):
		return nil
	case place.Kind == item.OfSkill && isNeutral:
		return r.addSkills(at)
	case place.Kind == item.OfSkill:
		first := len(r.Entries)
		err := r.addSkills(at)
		for i := first; i < len(r.Entries); i++ {
			readForeignSkill(r, h, &r.Entries[i])
		}
		return err
	case !isNeutral:
		return addForeignFiles(r, h, place)
	case place.Kind == item.OfCommand:
		return r.addCommands(at)
	case place.Kind == item.OfSubagent:
		return r.addSubagents(at)
	}
	return r.addMarkdown(item.OfInstructions, at, func(e *Entry, doc frontmatter.Document) {
		if doc.Has("globs") || doc.Has("applyTo") { // which Claude Code ignores
			e.text = doc.Without("globs", "applyTo").String()
		}
	})
}

// readForeignSkill takes the rights out of a skill that its own host does not give it, and finds that host's switch for the model.
func readForeignSkill(r *reader, h *host.Host, e *Entry) {
	if e.Broken != nil {
		return
	}
	read, _ := kind.Read(h, e.Label, item.SkillFile, e.text) // Markdown always reads
	e.text, e.isRewritten = read.Text, read.Text != e.text
	for _, source := range host.Sources() {
		for name, settings := range source.Forms().Commands.Beside {
			own, _ := r.tree.ReadText(path.Join(e.Path, name)) // most skills have none
			e.userOnly = e.userOnly || frontmatter.ParseFields(own).Includes(frontmatter.ParseFields(settings))
		}
	}
}

func addForeignFiles(r *reader, h *host.Host, place host.Place) error {
	if ok, err := r.isReadable(place.Kind, part{path: place.Folder}); !ok {
		return err
	}
	files := filesAt(r.tree, place.Folder, place.Suffix, map[string]bool{})
	r.tree.Want(files...)
	for _, file := range files {
		name := strings.TrimPrefix(file, place.Folder+"/")
		if hasSuffix(name, place.Suffix) {
			name = name[:len(name)-len(place.Suffix)]
		}
		addForeignFile(r, h, item.Label{Kind: place.Kind, Name: strings.ReplaceAll(name, "/", "-")}, file)
	}
	return nil
}

func addForeignFile(r *reader, h *host.Host, label item.Label, file string) {
	if r.isNamed[file] {
		return
	}
	r.isNamed[file] = true
	label.Name = item.NameFor(label.Name)
	content, err := r.readMarkdown(file)
	read := kind.Reading{Label: label}
	if err == nil {
		read, err = kind.Read(h, label, file, content)
	}
	if err != nil {
		err = text.InFile(file, err)
	}
	err = unreadable(err, label.Kind != item.OfCommand) // its name or its kind may be inside its file
	doc, written := frontmatter.Parse(read.Text), frontmatter.Parse(content)
	if slices.Contains(notItems, strings.ToLower(path.Base(file))) && label.Kind != item.OfInstructions && written.Keys() == nil {
		return
	}
	if err == nil && strings.TrimSpace(doc.Body) == "" {
		err = errors.New("its text is empty")
	}
	e := Entry{Label: read.Label, Path: file, Description: doc.Text("description"), Broken: err, text: read.Text, isOneFile: true}
	e.OffBy, e.limits = read.OffBy, append(strayLimits(written), read.Limits...)
	r.add(e)
}

// UnreadableEntry stands for all the items of a kind that a file may hold.
func UnreadableEntry(kind, file string, cause error) Entry {
	return Entry{Label: item.Label{Kind: kind, Name: path.Base(file)}, Path: file, Broken: unreadable(cause, true)}
}

// RealPathOf returns the absolute path, with no link in it, of an entry on this machine.
func (p *Package) RealPathOf(e Entry) string {
	physical, _, _ := p.tree.Resolve(e.Path) // one that leads nowhere stays as it is written
	return filepath.Join(filepath.FromSlash(p.tree.Folder), filepath.FromSlash(cmp.Or(physical, e.Path)))
}

// LiesIn reports whether a word of a choice is a path that one of a team's own items lies at or below. A path has a slash or a dot.
func (e Entry) LiesIn(word string) bool {
	return e.Home.Original != "" && strings.ContainsAny(word, "/.") && safepath.IsWithin(e.Home.Original, path.Clean(word))
}
