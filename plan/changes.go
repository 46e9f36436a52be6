package plan

import (
	"cmp"
	"slices"
)

// Change takes one file from the state that was read to a new one.
type Change struct {
	Path          string
	Before, After File
	Entries       []string // the names of those that changed in it
	Hosts         []string // for which they did
}

// edit records that a unit changed a file for one of its pieces.
type edit struct {
	unit  *Unit
	piece *Piece
	rank  int // the file's place in the load order, for a config
}

// TookUserText reports whether the edits so far delete or replace something that petgen could not write again.
func (s *Snapshot) TookUserText() bool { return s.tookUserText }

// Changes lists what the edits so far have changed, in the order to write it.
// The files that a config refers to are written before it, and removed after it.
func (s *Snapshot) Changes() []Change { return s.changes(s.edited, nil) }

// changes describes those of the files that differ, and names the pieces of one unit or, with nil, of all.
func (s *Snapshot) changes(files []*file, of *Unit) []Change {
	files = slices.DeleteFunc(slices.Clone(files), func(f *file) bool { return !f.isChanged() })
	slices.Reverse(files)
	slices.SortStableFunc(files, func(a, b *file) int {
		return cmp.Or(cmp.Compare(a.lastStage(), b.lastStage()), cmp.Compare(b.edits[0].rank, a.edits[0].rank))
	})
	if !s.installs {
		slices.Reverse(files)
	}
	changes := slices.Grow([]Change(nil), len(files))
	for _, f := range files {
		change := Change{Path: f.path, Before: f.before, After: f.now}
		edits := f.edits
		if of != nil {
			edits = f.byUnit[of]
		}
		named := map[string]bool{}
		for _, e := range edits {
			if !named[e.piece.Name] {
				named[e.piece.Name] = true
				change.Entries = append(change.Entries, e.piece.Name)
			}
			if !slices.Contains(change.Hosts, e.piece.Host) {
				change.Hosts = append(change.Hosts, e.piece.Host)
			}
		}
		changes = append(changes, change)
	}
	return changes
}

func (f *file) isChanged() bool {
	return f.before.Exists != f.now.Exists || f.before.Text != f.now.Text || f.before.Executable != f.now.Executable
}

// The stages in which an install writes its files.
const (
	textFiles = iota
	otherConfigs
	// A unit's first piece decides its installed parameters, so a run that is killed before this stage reads as not yet begun.
	decidingConfigs
	retiredTextFiles
)

// lastStage returns the stage of a file once all edits are made.
func (f *file) lastStage() int {
	if f.stagedEdits == len(f.edits) {
		return f.stage
	}
	f.stagedEdits = len(f.edits)
	f.stage = textFiles
	for _, e := range f.edits {
		switch {
		case e.piece.InConfig() && len(e.unit.pieces) > 0 && e.piece.Name == e.unit.pieces[0].Name:
			f.stage = decidingConfigs
			return f.stage
		case e.piece.InConfig():
			f.stage = otherConfigs
		case e.piece.Retired && !f.now.Exists && f.stage == textFiles && e.unit.snapshot.installs:
			f.stage = retiredTextFiles
		}
	}
	return f.stage
}

func (f *file) record(e edit) {
	if f.byUnit == nil {
		f.byUnit = map[*Unit][]edit{}
	}
	if f.byUnit[e.unit] == nil {
		e.unit.edited = append(e.unit.edited, f)
	}
	f.edits = append(f.edits, e)
	f.byUnit[e.unit] = append(f.byUnit[e.unit], e)
}
