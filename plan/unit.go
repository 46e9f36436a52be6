package plan

import (
	"iter"
	"slices"
	"strings"
)

// Unit is one instance of a generator in a Snapshot.
type Unit struct {
	snapshot  *Snapshot
	generator string
	instance  string
	pieces    []Piece

	edited []*file
	notes  []string
}

// Unit returns a view of the snapshot for some pieces, which need not be rendered yet.
func (s *Snapshot) Unit(generator, instance string, pieces []Piece) *Unit {
	return &Unit{snapshot: s, generator: generator, instance: instance, pieces: unsearched(pieces)}
}

// unsearched returns a copy of pieces that their caller may have changed, so that no earlier search holds for them.
func unsearched(pieces []Piece) []Piece {
	pieces = slices.Clone(pieces)
	for i := range pieces {
		pieces[i].search = &search{}
	}
	return pieces
}

// String returns the unit's name in messages.
func (u *Unit) String() string { return strings.TrimSpace(u.generator + " " + u.instance) }

// Want replaces the unit's pieces with rendered ones, and completes them from what is on disk:
// with the values that were withheld, and with the live references that the user wrote where a parameter is read.
func (u *Unit) Want(rendered []Piece) {
	u.pieces = unsearched(rendered)
	var ours []occupant
	for _, p := range u.pieces {
		if !p.InConfig() {
			continue
		}
		if o := u.inEffect(p); o != nil {
			ours = append(ours, *o)
		}
	}
	for i, p := range u.pieces {
		if p.Want == nil || p.Want.Value == nil {
			continue
		}
		value := p.quirks().revive(p.Want.Value, ours)
		if o := u.holderOfSecrets(p); o != nil && StandIns(value) != nil {
			have := o.decoded
			if p.Form == nil {
				have = p.encode(p.In, have, nil)
			}
			value = fill(value, have)
		}
		if value != p.Want.Value {
			u.pieces[i].Want = &Content{Value: value}
			u.pieces[i].search = &search{}
		}
	}
}

// holderOfSecrets returns the occupant to take withheld values from: ours, even if its user has changed something else in it.
func (u *Unit) holderOfSecrets(p Piece) *occupant {
	occupants, _ := u.find(p) // Classify reports errors
	if len(occupants) == 1 && occupants[0].standing == Edited {
		return &occupants[0]
	}
	return effective(occupants)
}

// Pieces returns a copy of the unit's pieces, as Want completed them.
func (u *Unit) Pieces() []Piece {
	pieces := slices.Clone(u.pieces)
	for i := range pieces {
		pieces[i].search = nil // or whoever keeps a piece would keep every parsed file of the snapshot
	}
	return pieces
}

// All yields the pieces without a copy of the list, which for a large package is megabytes.
func (u *Unit) All() iter.Seq[Piece] { return slices.Values(u.pieces) }

// Installed returns the parameters that our pieces on disk were made with. The first piece that has one decides it.
func (u *Unit) Installed() Values {
	values := Values{}
	for _, p := range u.pieces {
		if p.JudgedByMemory() {
			continue // it tells no parameters
		}
		occupants, _ := u.find(p) // Classify reports errors
		source := effective(occupants)
		if source == nil && len(occupants) > 0 {
			source = &occupants[0] // an edited file still tells its parameters
		}
		if source == nil {
			continue
		}
		for name, found := range source.values {
			if values[name] == nil || values.One(name) == WithheldValue {
				values[name] = found
			}
		}
	}
	return values
}

// Err returns the first invalid or unsafe file that the pieces meet.
func (u *Unit) Err() error {
	for _, p := range u.pieces {
		if _, err := u.find(p); err != nil {
			return err
		}
	}
	return nil
}

// Present reports whether any of the unit's pieces is there, edited or not.
func (u *Unit) Present() bool { return slices.ContainsFunc(u.pieces, u.has) }

// Standing returns that of the occupant of a piece's place that is most surely ours. It is zero if there is none,
// or if a file is invalid.
func (u *Unit) Standing(p Piece) Standing {
	occupants, _ := u.find(p)
	standing := absent
	for _, o := range occupants {
		standing = max(standing, o.standing)
	}
	return standing
}

// Standing returns how a piece of no particular unit stands on disk. A file's stamp proves nothing here, since it names a unit's generator.
func (s *Snapshot) Standing(p Piece) Standing { return s.Unit("", "", nil).Standing(p) }

// Stands reports whether a piece is on disk as ours.
func (u *Unit) Stands(p Piece) bool { return u.Standing(p) >= Equal }

// Edited reports whether a piece of ours is on disk, changed by its user.
func (u *Unit) Edited(p Piece) bool { return u.Standing(p) == Edited }

// Untouched reports whether a piece is on disk just as its Memory says that petgen wrote it, with nothing added.
func (u *Unit) Untouched(p Piece) bool {
	o := u.inEffect(p)
	return o != nil && p.isAsWritten(*o)
}

func (u *Unit) has(p Piece) bool { return u.Standing(p) >= Edited }

// Changes is the snapshot's Changes, for the files that this unit edited.
func (u *Unit) Changes() []Change { return u.snapshot.changes(u.edited, u) }

// HasChanges reports whether any file that the unit edited now differs from what was read.
func (u *Unit) HasChanges() bool { return slices.ContainsFunc(u.edited, (*file).isChanged) }

// bySuitability returns the pieces that suit the shape of the config, and the others.
func (u *Unit) bySuitability() (suited, unsuited []Piece) {
	if !slices.ContainsFunc(u.pieces, func(p Piece) bool { return !u.suits(p) }) {
		return u.pieces, nil
	}
	for _, p := range u.pieces {
		if u.suits(p) {
			suited = append(suited, p)
		} else {
			unsuited = append(unsuited, p)
		}
	}
	return suited, unsuited
}

func (u *Unit) suits(p Piece) bool {
	if p.Retired {
		return false
	}
	if p.Shape == "" {
		return true
	}
	configs, _ := u.snapshot.configs(p.Layout) // Classify reports errors
	return p.Shape == p.quirks().shape(configs, func(shape Shape) bool {
		return slices.ContainsFunc(u.pieces, func(other Piece) bool { return other.Shape == shape && u.has(other) })
	})
}

// isToGo reports whether what stands in a piece's place is petgen's to take out, as it is or once it was edited.
// A piece that only happens to equal ours is not.
func (u *Unit) isToGo(p Piece) bool {
	standing := u.Standing(p)
	return standing == Owned || standing == Edited
}
