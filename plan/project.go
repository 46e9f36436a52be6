package plan

import (
	"fmt"
	"maps"
	"slices"

	"petgen/internal/text"
	"petgen/plan/jsonc"
	"petgen/plan/opencode"
)

// File is a snapshot of one path. The zero File is one that does not exist.
type File struct {
	Exists bool
	Text   string
	Link   bool  // a followed symlink, which is emptied but never deleted
	Err    error // why the file could not be read safely
}

// Change takes one file from its snapshot to a new state.
type Change struct {
	Path          string
	Before, After File
	Entries       []string // the names of those that changed in it
}

// Project is one generator's view of a scope. Install and Remove edit it in memory; after an error it must be thrown away.
type Project struct {
	scope     opencode.Scope
	generator string
	entries   []Entry

	before  map[string]File
	files   map[string]File
	touched map[string][]string // names of entries, by file
	configs []*config           // those that exist, in load order
	broken  *text.Error
}

type config struct {
	path string
	doc  *jsonc.Doc
}

// Open parses the snapshots of the entries' Files.
func Open(scope opencode.Scope, generator string, entries []Entry, files map[string]File) *Project {
	p := &Project{scope: scope, generator: generator, entries: entries, before: files, files: map[string]File{}, touched: map[string][]string{}}
	maps.Copy(p.files, files)
	for _, path := range scope.Configs() {
		err := files[path].Err
		if err == nil && files[path].Exists {
			_, err = p.load(path, files[path].Text)
		}
		if err != nil {
			p.broken = text.InFile(path, err)
			break
		}
	}
	return p
}

func (p *Project) load(path, src string) (*config, error) {
	doc, err := opencode.Parse(src)
	if err != nil {
		return nil, err
	}
	c := &config{path, doc}
	p.configs = append(p.configs, c)
	return c, nil
}

// Installed returns the parameters that our entries on disk were made with. The first entry that has one decides it.
func (p *Project) Installed() Values {
	values := Values{}
	for _, e := range slices.Backward(p.entries) {
		places, _ := p.find(e) // Classify reports errors
		if place := effective(places); place != nil {
			maps.Copy(values, place.Values)
		} else if len(places) > 0 {
			maps.Copy(values, places[0].Values) // an edited file still tells its parameters
		}
	}
	return values
}

// Err returns the first invalid or unsafe file that the entries meet.
func (p *Project) Err() error {
	for _, e := range p.entries {
		if _, err := p.find(e); err != nil {
			return err
		}
	}
	return nil
}

// Present reports whether any entry of the generator is there, edited or not.
func (p *Project) Present() bool { return slices.ContainsFunc(p.entries, p.has) }

func (p *Project) has(e Entry) bool {
	places, _ := p.find(e)
	return slices.ContainsFunc(places, func(place Place) bool { return place.Ours || place.edited })
}

// Warnings names duplicate keys on the way to our entries.
func (p *Project) Warnings() []string {
	var warnings []string
	for _, c := range p.configs {
		for _, e := range p.entries {
			for _, slot := range e.In.Shapes(c.doc.Root) {
				for depth, key := range slot {
					if all := c.doc.Root.Get(slot[:depth]...).All(key); len(all) > 1 {
						warnings = append(warnings, fmt.Sprintf("%s: %q appears %d times; OpenCode reads only this last one, and so does petgen",
							text.Place(c.path, c.doc.Line(all[len(all)-1])), key, len(all)))
					}
				}
			}
		}
	}
	slices.Sort(warnings)
	return slices.Compact(warnings)
}

// wanted returns a test of whether an entry suits the config's shape. What is written for
// OpenCode 2's shape works in the other too, so once it is there it stays.
func (p *Project) wanted() func(Entry) bool {
	shape := V1
	if slices.ContainsFunc(p.configs, func(c *config) bool { return opencode.HasV2Keys(c.doc.Root) }) ||
		slices.ContainsFunc(p.entries, func(e Entry) bool { return e.Shape == V2 && p.has(e) }) {
		shape = V2
	}
	return func(e Entry) bool { return e.Shape == "" || e.Shape == shape }
}

func (p *Project) write(e Entry, path, content string) {
	p.files[path] = File{Exists: true, Text: content, Link: p.before[path].Link}
	if !slices.Contains(p.touched[path], e.Name) {
		p.touched[path] = append(p.touched[path], e.Name)
	}
}

// discard deletes a file that holds nothing of the user's, or leaves it as empty where a link points at it.
func (p *Project) discard(e Entry, path, empty string) {
	if p.write(e, path, empty); !p.before[path].Link {
		p.files[path] = File{}
	}
}

// changes lists what differs from the snapshots, with the files that a config refers to before the configs.
// The config of the first entry goes last: that entry decides the installed parameters, so a run that is
// killed before it reads as not yet begun.
func (p *Project) changes() []Change {
	var changes []Change
	for _, path := range slices.Backward(Files(p.scope, p.entries)) {
		before, after := p.before[path], p.files[path]
		listed := slices.ContainsFunc(changes, func(c Change) bool { return c.Path == path })
		if !listed && (before.Exists != after.Exists || before.Text != after.Text) {
			changes = append(changes, Change{path, before, after, p.touched[path]})
		}
	}
	decides := func(c Change) bool {
		return slices.Contains(p.scope.Configs(), c.Path) && slices.Contains(c.Entries, p.entries[0].Name)
	}
	if i := slices.IndexFunc(changes, decides); i >= 0 {
		last := changes[i]
		changes = append(slices.Delete(changes, i, i+1), last)
	}
	return changes
}
