package reconcile

import (
	"fmt"
	"slices"

	"petgen/internal/ledger"
	"petgen/internal/lines"
	"petgen/plan"
)

// This file finds, for each wanted piece, the record that is about it.

// recall gives the spec's pieces their memories, and adds those that only the records still know.
func (j *joining) recall(spec unitSpec) []plan.Piece {
	pieces := slices.Clone(spec.Pieces)
	entries, recorded := j.accountOf(spec)
	if len(entries) == 0 && len(j.holders) == 0 && len(j.inRun) == 0 {
		return pieces
	}
	byIdentity := map[ledger.Identity]int{}
	byAddress := map[string]int{}
	for i, e := range entries {
		if spec.isAbout(e) {
			byIdentity[e.Identity()] = i
			byAddress[j.address(recorded[i])] = i
		}
	}
	current := map[ledger.Identity]bool{}
	for n, p := range pieces {
		address := j.address(p)
		other, isHeld := j.holderFor(spec, address)
		id := ledger.IdentityOf(p.Name, p.Host, p.Site)
		i, isRecorded := byIdentity[id]
		isRecorded = isRecorded && !j.partsFrom(recorded[i], p, isHeld)
		current[id] = isRecorded
		if !isRecorded {
			i, isRecorded = byAddress[address]
		}
		trusted := spec.Trust == trustAll || spec.Trust == trustWanted && !p.Retired
		switch {
		case p.Common:
			p = j.recallCommon(p, address)
		case isRecorded:
			p = entries[i].RecalledIn(p, trusted)
		case isHeld && !spec.GoesByName:
			p = other.RecalledIn(p, trusted)
		case j.inRun[address].Host != "":
			p = j.inRun[address].RecalledIn(p, trusted)
		}
		if !spec.GoesByName || spec.IsForced || p.Want == nil || p.Recorded() == nil || isAsRecorded(p) {
			pieces[n] = p
		}
	}
	for i, e := range entries {
		if spec.isAbout(e) && !current[e.Identity()] && (spec.Recording != lines.Unlisted || e.Site.Among == "") {
			p := e.RecalledIn(recorded[i], spec.Trust == trustAll)
			p.Retired = !spec.KeepsRecorded
			pieces = append(pieces, p)
		}
	}
	return pieces
}

// accountOf returns the entries that a spec goes by, and their pieces.
func (j *joining) accountOf(spec unitSpec) ([]ledger.Entry, []plan.Piece) {
	if spec.Recording != lines.Unlisted {
		return j.Accounts[spec.key()].Entries, j.recorded[spec.key()]
	}
	var entries []ledger.Entry
	var pieces []plan.Piece
	for _, e := range unlistedEntries(j.Ledger, spec.key()) {
		if !spec.covers(e.Host) {
			continue
		}
		// With the user's additions in it, the piece is theirs to replace or keep as a whole.
		if p, err := j.PieceOf(e, true); err == nil && j.Snapshot.Unit("", "", nil).Untouched(p) {
			entries = append(entries, e)
			pieces = append(pieces, p)
		}
	}
	return entries, pieces
}

func unlistedEntries(l *ledger.Ledger, key string) []ledger.Entry {
	if !l.Own[key].Unlisted {
		return nil
	}
	return ledger.OwnEntries(l.Own[key])
}

// recallCommon gives a piece that several units need the memory of whichever wrote what is there now.
func (j *joining) recallCommon(p plan.Piece, address string) plan.Piece {
	best := p
	for _, e := range j.recordsAt(p.Site.File, address) {
		if recalled := e.RecalledIn(p, true); best.Recorded() == nil || j.Snapshot.Standing(recalled) > j.Snapshot.Standing(best) {
			best = recalled
		}
	}
	return best
}

// recordsAt returns the entries that the units have of one file, without those that say the same as another.
func (j *joining) recordsAt(file, address string) []ledger.Entry {
	if known, isKnown := j.common[address]; isKnown {
		return known
	}
	var found []ledger.Entry
	seen := map[string]bool{}
	for _, key := range j.Keys() {
		for _, e := range j.Accounts[key].Entries {
			if e.Site.File != file || seen[fmt.Sprint(e.Team, e.Own)] {
				continue
			}
			seen[fmt.Sprint(e.Team, e.Own)] = true
			found = append(found, e)
		}
	}
	j.common[address] = found
	return found
}

func isAsRecorded(p plan.Piece) bool { return ledger.IsRecordedAs(p, p) }

// partsFrom reports whether an element cannot be updated where it stands: another unit shares its old value, or has its new one.
func (j *joining) partsFrom(old, wanted plan.Piece, newIsHeld bool) bool {
	if wanted.Kind != plan.Element || wanted.Want == nil || ledger.IsRecordedAs(wanted, old) {
		return false
	}
	_, oldIsHeld := j.holders[j.address(old)]
	return newIsHeld || oldIsHeld || j.wanted()[j.address(old)]
}
