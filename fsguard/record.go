package fsguard

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"petgen/internal/text"
)

const (
	recordFormat = 1
	// spanningFormat is that of a record with Roots.
	spanningFormat = 2
	recordName     = "record.json"
	// maxRecord holds for writing as for reading, so that no run is left that could not be undone.
	maxRecord = 64 * mib
)

// record describes a run. It is written before the run touches anything, and so is its journal too.
type record struct {
	Format  int       `json:"format"`
	Command string    `json:"command"`
	Time    time.Time `json:"time"`
	Roots   []Root    `json:"roots,omitempty"`
	Files   []entry   `json:"files"` // in the order written

	Created     []folder `json:"createdFolders,omitempty"` // parents first
	Emptied     []folder `json:"emptiedFolders,omitempty"` // to go if empty; deepest first
	Staged      []string `json:"stagedFolders,omitempty"`  // those of Created that are renamed into place whole
	CreatedRoot bool     `json:"createdRoot,omitempty"`
	Keep        bool     `json:"keep,omitempty"`   // see Work.Keep
	Finish      bool     `json:"finish,omitempty"` // see Work.Finish
	Store       string   `json:"store,omitempty"`  // the identity of the store that it was written in
	// Made lists the folders above a root that this run or an earlier one made. They go once a run empties them.
	Made []string `json:"madeFolders,omitempty"`

	// Undo marks the run of an undo. It cannot itself be undone, and is kept only when Forced.
	Undo   bool `json:"undo,omitempty"`
	Forced bool `json:"forced,omitempty"`
}

// kept reports whether the run stays in the store once it is over.
func (r *record) kept() bool { return !r.Undo || r.Forced }

// mayBePruned is false where the backup may be the only copy of someone's text.
func (r *record) mayBePruned() bool { return !r.Keep && !r.Forced }

// createdDeepestFirst returns the folders that the run made, in the order to remove them.
func (r *record) createdDeepestFirst() []folder {
	folders := slices.Clone(r.Created)
	slices.Reverse(folders)
	return folders
}

// entry is one file of a run. A hash is empty where the file did not exist.
type entry struct {
	Path   string  `json:"path"`
	Before string  `json:"before"`
	After  string  `json:"after"`
	Access *access `json:"access,omitempty"`
	Edit   *edit   `json:"edit,omitempty"`

	MadeExecutable bool `json:"madeExecutable,omitempty"`
	Public         bool `json:"public,omitempty"` // see Work.Public
}

// accessToGive returns that of a file's new content. usual is that of any new file in its folder.
func (e entry) accessToGive(usual *access) *access {
	want := e.Access
	switch {
	case want != nil:
	case e.Public:
		want = usual.opened(privateFile)
	default:
		want = usual
	}
	if e.MadeExecutable {
		return want.executable()
	}
	return want
}

type folder struct {
	Path   string  `json:"path"`
	Access *access `json:"access,omitempty"`

	real string // of one that the run in hand makes
}

func (s State) hash() string {
	if !s.Exists {
		return ""
	}
	return text.SHA256(s.Text)
}

// backupName names the copy of a run's i-th file. The number alone serves where the file's own name would make it too long.
func backupName(i int, file string) string {
	const longestName = 255
	if name := fmt.Sprintf("%d-%s.bak", i+1, path.Base(file)); len(name) <= longestName {
		return name
	}
	return fmt.Sprintf("%d.bak", i+1)
}

var errDamaged = errors.New("delete this run's folder to go on without it")

// readRecord treats the record as untrusted: it may have come with a clone.
func (g *Guard) readRecord(dir string) (*record, error) {
	name := path.Join(dir, recordName)
	_, state, err := g.readUpTo(name, maxRecord)
	if err != nil {
		return nil, text.InFile(name, err)
	}
	var r record
	if json.Unmarshal([]byte(state.Text), &r) != nil {
		return nil, fmt.Errorf("%s: missing or damaged; %w", name, errDamaged)
	}
	if r.Format != recordFormat && (r.Format != spanningFormat || !g.options.Spans) {
		return nil, fmt.Errorf("%s: has format %d, and this petgen reads %d; upgrade petgen", name, r.Format, recordFormat)
	}
	g.Include(r.Roots...)
	paths := slices.Clone(r.Staged)
	for _, dir := range slices.Concat(r.Created, r.Emptied) {
		if !g.isAboveARoot(dir.Path) {
			paths = append(paths, dir.Path)
		}
		dir.Access.disarm(fs.ModeSetgid | fs.ModeSticky)
	}
	for _, file := range r.Files {
		paths = append(paths, file.Path)
		file.Access.disarm(0)
	}
	for _, named := range paths {
		if err := g.checkPath(named); err != nil {
			return nil, fmt.Errorf("%s: %w; %w", name, err, errDamaged)
		}
	}
	return &r, nil
}

// disarm keeps a record from making a file with privileges. harmless names the special mode bits that may stay.
func (a *access) disarm(harmless fs.FileMode) {
	if a == nil {
		return
	}
	a.Mode &= fs.ModePerm | harmless
	maps.DeleteFunc(a.Attributes, func(name string, _ []byte) bool {
		return name != aclAttribute && name != defaultACLAttribute && !strings.HasPrefix(name, "user.")
	})
}

func (r *record) encode() (string, error) {
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	if len(r.Files) < largeRun {
		encoder.SetIndent("", "  ") // a person may read it
	}
	err := encoder.Encode(r)
	if err == nil && encoded.Len() > maxRecord {
		err = fmt.Errorf("a run of %d files is too large to record; do it in parts", len(r.Files))
	}
	return encoded.String(), err
}
