package formats

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"petgen/internal/item"
	"petgen/internal/safepath"
	"petgen/internal/source/tree"
	"petgen/plan"
)

// reader gathers the entries of one Package. Its methods read one kind of item each, in whatever format they lie.
// A format is a function that calls them for its own places.
type reader struct {
	*Package
	givenHooks []plan.Piece // see Own
	taken      map[item.Label]int
	skills     map[string]bool // by their folders
	// hooksNamed counts the hooks that would have each name.
	hooksNamed   map[string]int
	markdownSize int64
	// isNamed has the paths that a manifest names, or that were read for servers.
	isNamed map[string]bool
}

func newReader(t *tree.Tree, root string) *reader {
	return &reader{Package: &Package{tree: t, root: root}, taken: map[item.Label]int{}, skills: map[string]bool{}, hooksNamed: map[string]int{}, isNamed: map[string]bool{}}
}

// add takes an entry, unless the same one is there already. Of two with one name, the second is broken.
func (r *reader) add(e Entry) {
	if e.Broken == nil && (e.Kind != item.OfServer || !r.isOwn) { // the name of one's own server is only a key in a config
		e.Broken = checkName(e.Name)
	}
	if !r.isOwn && r.tree.IsIgnored(e.definingFile()) {
		e.Broken = tree.ErrIgnored
	}
	folded := item.Label{Kind: e.Kind, Name: strings.ToLower(e.Name)}
	i, isTaken := r.taken[folded]
	switch {
	case e.Broken != nil:
	case !isTaken:
		r.taken[folded] = len(r.Entries)
	case r.Entries[i].Name == e.Name && (r.Entries[i].Path == e.Path || e.text != "" && r.Entries[i].text == e.text):
		return
	default:
		e.Broken = fmt.Errorf("%s has the same name as %s, or one that differs only by case", e.Path, r.Entries[i].Path)
	}
	r.Entries = append(r.Entries, e)
}

const maxName = 128

// checkName refuses a name that could not be a file's on every platform.
func checkName(name string) error {
	switch {
	case name == "" || safepath.Check(name) != nil || strings.Contains(name, "/"):
		return errors.New("its name cannot be that of a file; letters, digits and - suit every agent")
	case len(name) > maxName:
		return fmt.Errorf("its name is longer than %d characters", maxName)
	}
	return safepath.CheckPortable(name)
}

func (r *reader) isTaken(label item.Label) bool {
	_, isTaken := r.taken[label]
	return isTaken
}

// part is one value of a manifest's key: a path, or an object that stands for a file.
type part struct {
	*manifest
	path string // "" for an object
}

// addUnreadable adds a broken entry for a part that gave an error, so that it costs only its own items.
func (r *reader) addUnreadable(of string, at part, err error) {
	if err == nil {
		return
	}
	file, name := at.path, path.Base(at.path)
	if file == "" {
		file, name = path.Join(r.root, pluginFile), path.Base(at.file)
	}
	r.add(Entry{Label: item.Label{Kind: of, Name: name}, Path: file, Broken: unreadable(err, true)})
}

var errMissing = errors.New("the manifest names it, but it is not there")

// isReadable adds a broken entry for a part that is no path to something that is there.
func (r *reader) isReadable(of string, at part) (bool, error) {
	if at.path == "" {
		return false, at.errorAt(at.Node, "expected a path here")
	}
	err := unreadable(r.tree.ProblemWith(at.path), true)
	if !r.tree.Has(at.path) {
		err = errMissing
	}
	if err != nil {
		r.add(Entry{Label: item.Label{Kind: of, Name: path.Base(at.path)}, Path: at.path, Broken: err})
	}
	return err == nil, nil
}

// objectOf returns the object that a part is, or names. It is nil for a file that is empty, or missing and then noted.
func (r *reader) objectOf(of string, at part) (*manifest, error) {
	if at.path == "" {
		return at.manifest, nil
	}
	if ok, err := r.isReadable(of, at); !ok {
		return nil, err
	}
	if at.manifest != nil && r.tree.IsDir(at.path) {
		return nil, at.errorAt(at.Node, "this path must name a file, and not a folder")
	}
	if ext := path.Ext(at.path); ext == ".mcpb" || ext == ".dxt" {
		r.noteNative(path.Base(at.path))
		return nil, nil
	}
	return readManifest(r.tree, at.path)
}
