// Package ledger reads the two records of what petgen wrote as one.
//
// The lock is the team's: a clone brings it and a pull replaces it. The checkout's own memory is of what was written in this very folder.
package ledger

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"petgen/internal/lockfile"
	"petgen/internal/text"
	"petgen/plan"
)

// Ledger is the team's lock and the checkout's memory, read as one.
type Ledger struct {
	Scope
	// Team and Own are the two records, the second without what is no longer on disk.
	Team     lockfile.Lock
	Own      lockfile.Checkout
	Accounts map[string]Account

	keys []string
	// packages has their keys by their plugin, and all of them under "".
	packages map[string][]string
	// Forgotten tells of the pieces that only the checkout remembered, and that someone has changed since. They are the user's now.
	Forgotten []string
}

// Account is all that is recorded of one unit.
type Account struct {
	Unit    lockfile.OwnUnit // without its pieces
	Entries []Entry
}

// Entry is one piece on one host, with what each of the two records has of it.
type Entry struct {
	Name, Host string
	Site       plan.Site
	Team, Own  *plan.Memory
}

// Identity is the same for a piece in every version of its generator. An element has no key, so its entry's name serves.
type Identity struct {
	host, name, among, file, in, key, lists, start string
	kind                                           plan.Kind
}

// IdentityOf returns that of a piece.
func IdentityOf(name, host string, s plan.Site) Identity {
	if s.Kind != plan.Element {
		name = ""
	}
	return Identity{host, name, s.Among, s.File, strings.Join(s.In, "\x00"), s.Key, s.Lists, s.Start, s.Kind}
}

// Identity returns that of the entry's piece.
func (e Entry) Identity() Identity { return IdentityOf(e.Name, e.Host, e.Site) }

func entriesOf(unit lockfile.Unit, with func(e *Entry, memory *plan.Memory)) []Entry {
	var entries []Entry
	for _, piece := range unit.Pieces {
		for _, host := range piece.Hosts {
			e := Entry{Name: piece.Name, Host: host, Site: piece.Site}
			with(&e, &piece.Memory)
			entries = append(entries, e)
		}
	}
	return entries
}

// Open reads two records as one. What only the checkout remembers counts as long as it is on disk as it was written.
func Open(team lockfile.Lock, own lockfile.Checkout, scope Scope) *Ledger {
	l := &Ledger{Scope: scope, Team: team, Own: lockfile.Checkout{}, Accounts: map[string]Account{}}
	for key, unit := range team {
		entries := entriesOf(unit, func(e *Entry, memory *plan.Memory) { e.Team = memory })
		unit.Pieces = nil
		l.Accounts[key] = Account{lockfile.OwnUnit{Unit: unit}, entries}
	}
	for key, unit := range own {
		if unit.Unlisted {
			l.Own[key] = unit
		} else {
			l.addOwn(key, unit)
		}
	}
	l.keys = slices.Sorted(maps.Keys(l.Accounts))
	l.packages = map[string][]string{}
	for _, key := range l.keys {
		if p := l.Accounts[key].Unit.Package; p != nil {
			for _, name := range slices.Compact([]string{"", p.Plugin}) {
				l.packages[name] = append(l.packages[name], key)
			}
		}
	}
	return l
}

func (l *Ledger) addOwn(key string, unit lockfile.OwnUnit) {
	a, isInLock := l.Accounts[key]
	places := map[Identity]int{}
	for i, e := range a.Entries {
		places[e.Identity()] = i
	}
	var kept []Entry
	for _, e := range OwnEntries(unit) {
		i, isShared := places[e.Identity()]
		switch {
		case isShared:
			a.Entries[i].Own = e.Own
		case l.stillStands(unit, e):
			a.Entries = append(a.Entries, e)
		default:
			continue
		}
		kept = append(kept, e)
	}
	if kept == nil {
		return
	}
	unit.Pieces = nil
	if !isInLock {
		a.Unit = unit
		a.Unit.Hosts = HostsOf(kept)
	}
	if a.Unit.Source == unit.Source {
		a.Unit.Folder = unit.Folder
	}
	l.Accounts[key] = a
	unit.Pieces = PiecesOf(kept, func(e Entry) *plan.Memory { return e.Own })
	l.Own[key] = unit
}

// OwnEntries returns those of a unit in the checkout's memory.
func OwnEntries(unit lockfile.OwnUnit) []Entry {
	return entriesOf(unit.Unit, func(e *Entry, memory *plan.Memory) { e.Own = memory })
}

// stillStands is false for a piece that was adopted, since git may have put back the user's own from before that.
func (l *Ledger) stillStands(unit lockfile.OwnUnit, e Entry) bool {
	p, err := l.PieceOf(e, true)
	p.Guarded = true
	if err != nil || e.Own.Adopted && !e.Site.Local && !e.Own.Private {
		return false
	}
	view := l.Snapshot.Unit(unit.Generator, unit.Instance, []plan.Piece{p})
	if p.InConfig() && view.Err() != nil {
		return true // it will show again once the config is mended
	}
	standing := view.Standing(p)
	if standing == plan.Edited && e.Own.Private {
		return true // no lock ever had it, so the edit counts as one of any copy does
	}
	if standing == plan.Edited {
		l.Forgotten = append(l.Forgotten, fmt.Sprintf("%s: %s of %s is no longer in petgen.lock, and stays since it differs from what petgen wrote",
			p.Path(), p.Name, view))
	}
	return standing == plan.Owned
}

// PieceOf returns an entry's piece, with its memories.
func (l *Ledger) PieceOf(e Entry, trusted bool) (plan.Piece, error) {
	p, err := l.Piece(e.Host, e.Site)
	p.Name = e.Name
	return e.RecalledIn(p, trusted), err
}

// RecalledIn returns a piece with the entry's memories. Whether it is the user's is the team's to say.
func (e Entry) RecalledIn(p plan.Piece, trusted bool) plan.Piece {
	p.Memory = e.Own
	p.LockEntry = e.Team
	if e.Own != nil && e.Own.Found && e.Team != nil && !e.Team.Found {
		adopted := *e.Own
		adopted.Found = false
		adopted.Adopted = true
		p.Memory = &adopted
	}
	if e.Team != nil && (e.Team.Found || e.Own == nil && trusted) {
		p.Memory = e.Team
	}
	return p
}

// Unit returns what is recorded of a unit, without its pieces. It is zero if nothing is.
func (l *Ledger) Unit(key string) lockfile.OwnUnit { return l.Accounts[key].Unit }

// Keys returns those of the recorded units, sorted.
func (l *Ledger) Keys() []string { return slices.Clone(l.keys) }

// KeysOf returns those of one generator's instances.
func (l *Ledger) KeysOf(generator string) []string {
	start, _ := slices.BinarySearch(l.keys, generator)
	end, _ := slices.BinarySearch(l.keys, generator+"!") // which sorts just after the space before an instance
	return slices.Clone(l.keys[start:end])
}

// PackagesCalled returns the keys of the packages that are some marketplace's entry or, for "", of all packages.
func (l *Ledger) PackagesCalled(plugin string) []string { return l.packages[plugin] }

// Written returns those of a unit's Pieces that are not the user's.
func (l *Ledger) Written(key string) ([]plan.Piece, error) {
	pieces, err := l.Pieces(key)
	return slices.DeleteFunc(pieces, func(p plan.Piece) bool { return p.Recorded().Found }), err
}

// Pieces returns a unit's recorded pieces.
func (l *Ledger) Pieces(key string) ([]plan.Piece, error) {
	var pieces []plan.Piece
	for _, e := range l.Accounts[key].Entries {
		p, err := l.PieceOf(e, true)
		if _, isPlaced := err.(*text.Error); err != nil && !isPlaced { //nolint:errorlint // Only the error itself can be placed.
			err = &text.Error{File: l.LockPath, Cause: fmt.Sprintf("%s names a place that is not allowed (%s); %s", key, err, lockfile.WayOut)}
		}
		if err != nil {
			return nil, err
		}
		pieces = append(pieces, p)
	}
	return pieces, nil
}

// HostsOf returns those of some entries, sorted.
func HostsOf(entries []Entry) []string {
	var hosts []string
	for _, e := range entries {
		hosts = append(hosts, e.Host)
	}
	return text.Union(hosts)
}

// PiecesOf returns the entries as one of the records has them. It lacks those for which memory returns nil.
func PiecesOf(entries []Entry, memory func(Entry) *plan.Memory) []lockfile.Piece {
	var pieces []lockfile.Piece
	for _, e := range entries {
		if m := memory(e); m != nil {
			pieces = append(pieces, lockfile.Piece{Name: e.Name, Hosts: []string{e.Host}, Site: e.Site, Memory: *m})
		}
	}
	return pieces
}

// Scope gives a ledger the files and paths of the project, or of the global config, that a run works in.
type Scope struct {
	Snapshot *plan.Snapshot
	// Piece returns the piece at a site, without content. The error says why the site is not allowed.
	Piece func(host string, site plan.Site) (plan.Piece, error)
	// Root is the real path of the project or the home, and SourceFolder that of a recorded unit's source, or "".
	Root         string
	SourceFolder func(lockfile.OwnUnit) string
	// LockPath is the lock's path in messages.
	LockPath string
}

// IsRecordedAs reports whether what is wanted of one piece is what is recorded of another.
func IsRecordedAs(wanted, recorded plan.Piece) bool {
	memory := wanted.Remember()
	hasOtherSecret := recorded.Memory != nil && recorded.Memory.Exact != "" && memory.Exact != "" && recorded.Memory.Exact != memory.Exact
	return maps.Equal(memory.Hashes, recorded.Recorded().Hashes) && !hasOtherSecret
}
