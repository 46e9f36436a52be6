package fsguard

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"time"

	"petgen/internal/safepath"
	"petgen/internal/text"
)

const (
	recordFormat = 1
	recordName   = "record.json"
)

// record describes a run. It is written before the run touches anything, and so is its journal too.
type record struct {
	Format  int       `json:"format"`
	Command string    `json:"command"`
	Time    time.Time `json:"time"`
	Files   []entry   `json:"files"` // in the order written

	Created     []folder `json:"createdFolders,omitempty"` // parents first
	Emptied     []folder `json:"emptiedFolders,omitempty"` // to go if empty; deepest first
	CreatedRoot bool     `json:"createdRoot,omitempty"`

	// Undo marks the run of an undo. It cannot itself be undone, and is kept only when Forced.
	Undo   bool `json:"undo,omitempty"`
	Forced bool `json:"forced,omitempty"`
}

// kept reports whether the run stays in the store once it is over.
func (r *record) kept() bool { return !r.Undo || r.Forced }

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
}

type folder struct {
	Path   string  `json:"path"`
	Access *access `json:"access,omitempty"`
}

func (s State) hash() string {
	if !s.Exists {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(s.Text)))
}

// backupName names the copy of a run's i-th file.
func backupName(i int, file string) string { return fmt.Sprintf("%d-%s.bak", i+1, path.Base(file)) }

var errDamaged = errors.New("delete this run's folder to go on without it")

// readRecord treats the record as untrusted: it may have come with a clone.
func (g *Guard) readRecord(dir string) (*record, error) {
	name := path.Join(dir, recordName)
	_, state, err := g.read(name)
	if err != nil {
		return nil, text.InFile(name, err)
	}
	var r record
	if json.Unmarshal([]byte(state.Text), &r) != nil {
		return nil, fmt.Errorf("%s: missing or damaged; %w", name, errDamaged)
	}
	if r.Format != recordFormat {
		return nil, fmt.Errorf("%s: has format %d, and this petgen reads %d; upgrade petgen", name, r.Format, recordFormat)
	}
	var paths []string
	for _, dir := range slices.Concat(r.Created, r.Emptied) {
		paths = append(paths, dir.Path)
	}
	for _, file := range r.Files {
		if paths = append(paths, file.Path); file.Access != nil {
			file.Access.Mode &= fs.ModePerm // no record gets to make a setuid file
		}
	}
	for _, named := range paths {
		if err := safepath.Check(named); err != nil {
			return nil, fmt.Errorf("%s: %w; %w", name, err, errDamaged)
		}
	}
	return &r, nil
}
