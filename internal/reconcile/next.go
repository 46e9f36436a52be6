package reconcile

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"petgen/internal/ledger"
	"petgen/internal/lines"
	"petgen/internal/lockfile"
	"petgen/internal/place"
	"petgen/plan"
)

// settledUnit is a unit whose View has been edited as its goal says.
type settledUnit struct {
	joinedUnit
	// Parameters are those for the records.
	Parameters plan.Values
	Coverage   []place.Coverage
}

// nextRecords returns the two records as they should be after a run.
func nextRecords(l *ledger.Ledger, units []settledUnit) (lockfile.Lock, lockfile.Checkout) {
	team := lockfile.Lock{}
	maps.Copy(team, l.Team)
	own := maps.Clone(l.Own)
	for _, s := range units {
		key := s.key()
		a, isRecorded := l.Accounts[key]
		switch {
		case s.Goal == lines.Inspect:
		case s.Recording == lines.Unlisted:
			nextUnlisted(l, s, own)
		case isRecorded || s.Goal == lines.Install && (s.Recording == lines.InLock || len(l.Team) > 0):
			unit, entries := s.next(a)
			unit.Pieces = ledger.PiecesOf(entries, func(e ledger.Entry) *plan.Memory { return e.Team })
			team[key] = unit.Unit
			staysWithoutPieces := s.Goal == lines.Install && (s.Sources != nil || s.Unit.Package != nil) || s.Goal == lines.Remove && s.hostsWithoutPieces(a) != nil
			if unit.Pieces == nil && !staysWithoutPieces {
				delete(team, key)
			}
			unit.Pieces = ledger.PiecesOf(entries, func(e ledger.Entry) *plan.Memory { return e.Own })
			own[key] = unit
			if unit.Pieces == nil {
				delete(own, key)
			}
		}
		if unit, isKnown := own[key]; isKnown && s.Goal != lines.Inspect {
			unit.Told = s.told(l.Own[key].Told)
			own[key] = unit
		}
	}
	return team, own
}

// told returns the keys of the limits that a unit has after the run. The hosts that the run is not about keep theirs.
func (s settledUnit) told(before map[string][]string) map[string][]string {
	told := map[string][]string{}
	for host, keys := range before {
		if !s.covers(host) || s.KeepsRecorded {
			told[host] = keys
		}
	}
	for _, c := range s.Coverage {
		for _, limit := range slices.Concat(c.Limits, c.Remarks) {
			if s.Goal == lines.Install && s.covers(c.Host) {
				told[c.Host] = append(told[c.Host], lockfile.LimitKey(c.Entry, limit))
			}
		}
	}
	return told
}

func nextUnlisted(l *ledger.Ledger, s settledUnit, own lockfile.Checkout) {
	if unit, isKnown := own[s.key()]; isKnown && !unit.Unlisted {
		return
	}
	unit, entries := s.next(ledger.Account{Unit: s.Unit, Entries: unlistedEntries(l, s.key())})
	entries = slices.DeleteFunc(entries, func(e ledger.Entry) bool { return e.Own.Found })
	unit.Unlisted = true
	unit.Pieces = ledger.PiecesOf(entries, func(e ledger.Entry) *plan.Memory { return e.Own })
	own[s.key()] = unit
	if unit.Pieces == nil {
		delete(own, s.key())
	}
}

// next returns a unit's account after the run.
func (s settledUnit) next(a ledger.Account) (lockfile.OwnUnit, []ledger.Entry) {
	entries := s.remaining(a.Entries)
	if s.Goal == lines.Remove || s.Unit.Hosts == nil {
		a.Unit.Hosts = append(ledger.HostsOf(entries), s.hostsWithoutPieces(a)...)
		slices.Sort(a.Unit.Hosts)
		a.Unit.Parameters, a.Unit.Package = s.Parameters, cmp.Or(s.Unit.Package, a.Unit.Package)
		// What a whole removal leaves is the user's edits. A sync must not meet them again as a line that has gone.
		a.Unit.Declared = a.Unit.Declared && (s.Goal != lines.Remove || s.Covers != nil)
		return a.Unit, entries
	}
	before := map[ledger.Identity]ledger.Entry{}
	for _, e := range a.Entries {
		before[e.Identity()] = e
	}
	memories := fileMemories{}
	for _, p := range append(s.View.Pieces(), s.ignored...) {
		if p.Shape == "" || s.View.Stands(p) {
			entries = append(entries, s.entryOf(p, memories.of(p), before[ledger.IdentityOf(p.Name, p.Host, p.Site)]))
		}
	}
	unit := s.Unit
	unit.Parameters = s.Parameters
	return unit, entries
}

// fileMemories hashes an item's file once, though several hosts get it.
// Its keys are the item's name and the file's, since a key that held the text would cost as much as the hash.
type fileMemories map[[2]string]fileMemory

// fileMemory is a memory, with the text and the recorded hash that it was made from.
type fileMemory struct {
	text, recordedHash string
	memory             plan.Memory
}

func (m fileMemories) of(p plan.Piece) plan.Memory {
	if p.Kind != plan.WholeFile || p.Secrets != nil {
		return p.Remember()
	}
	key := [2]string{p.Name, path.Base(p.File)}
	recordedHash := cmp.Or(p.Recorded(), &plan.Memory{}).Hashes[""]
	if last, isKnown := m[key]; !isKnown || last.text != p.Want.Text || last.recordedHash != recordedHash {
		m[key] = fileMemory{p.Want.Text, recordedHash, p.Remember()}
	}
	return m[key].memory
}

// hostsWithoutPieces returns the hosts outside the run that read the unit's source itself. No entry tells of those.
func (s settledUnit) hostsWithoutPieces(a ledger.Account) []string {
	var hosts []string
	withPieces := ledger.HostsOf(a.Entries)
	for _, host := range a.Unit.Hosts {
		if !s.covers(host) && !slices.Contains(withPieces, host) {
			hosts = append(hosts, host)
		}
	}
	return hosts
}

// remaining returns the entries of the other hosts, and the edited or missed ones, so that a later run can still find those.
func (s settledUnit) remaining(entries []ledger.Entry) []ledger.Entry {
	left := map[ledger.Identity]bool{}
	for _, p := range s.missed {
		left[ledger.IdentityOf(p.Name, p.Host, p.Site)] = true
	}
	for p := range s.View.All() {
		if s.Goal == lines.Remove && s.View.Edited(p) {
			left[ledger.IdentityOf(p.Name, p.Host, p.Site)] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(entries), func(e ledger.Entry) bool { return s.isAbout(e) && !left[e.Identity()] })
}

// entryOf returns the entry of a piece that is now installed.
func (s settledUnit) entryOf(p plan.Piece, team plan.Memory, before ledger.Entry) ledger.Entry {
	wasThere := s.standings[ledger.IdentityOf(p.Name, p.Host, p.Site)] == plan.Equal
	team.Found = wasThere && !s.adopts()
	own := team
	// What one machine had for itself is not the team's business, and would make the lock differ from clone to clone.
	isNewToTeam := before.Team == nil || before.Team.Found
	team.Adopted = wasThere && s.adopts() && isNewToTeam || p.LockEntry != nil && p.LockEntry.Adopted
	own.Adopted = wasThere && s.adopts() || team.Adopted || p.Memory != nil && p.Memory.Adopted
	if p.Private {
		own.Private = true
		return ledger.Entry{Name: p.Name, Host: p.Host, Site: p.Site, Team: nil, Own: &own}
	}
	return ledger.Entry{Name: p.Name, Host: p.Host, Site: p.Site, Team: &team, Own: &own}
}
