package reconcile

import (
	"slices"
	"strings"

	"petgen/internal/ledger"
	"petgen/internal/lines"
	"petgen/internal/text"
	"petgen/plan"
)

// This file notes, before any edit, what the next records and the user must know of how things stood.

// survey takes the files for one machine in which this checkout has written something.
func (joined *joinedUnit) survey(snapshot *plan.Snapshot, ownLocalFiles func() map[string]bool) {
	if joined.Goal == lines.Inspect {
		return
	}
	joined.standings = map[ledger.Identity]plan.Standing{}
	all := joined.View.Pieces()
	// A file that another unit has made here since the clone is as good as absent.
	isStillToCome := func(p plan.Piece) bool {
		return !snapshot.Before(p.Prefer).Exists || p.Memory == nil && ownLocalFiles()[p.Prefer]
	}
	isKeptFromGit := func(p plan.Piece) bool {
		if len(joined.IgnoredFiles) == 0 || p.Recorded() == nil {
			return false
		}
		file := joined.where(snapshot, p).File
		return !snapshot.Before(file).Exists && joined.IgnoredFiles[file]
	}
	kept := make([]plan.Piece, 0, len(all))
	var adopted, absent []string
	for _, p := range all {
		standing := joined.View.Standing(p)
		if p.Wraps && p.Replaces == "" && standing < plan.Foreign {
			standing = plan.Equal // the file has the text already, and only the markers are new
		}
		joined.standings[ledger.IdentityOf(p.Name, p.Host, p.Site)] = standing
		switch {
		case joined.IsSync && joined.IsCheck && p.Want != nil && standing < plan.Equal && (p.Site.Local && isStillToCome(p) || isKeptFromGit(p)):
			joined.ignored = append(joined.ignored, p)
			if !p.Site.Local {
				absent = append(absent, joined.where(snapshot, p).File)
			}
			continue
		case joined.isUnverifiedListing(p, all):
			joined.noteUnproven(snapshot, p)
			continue
		case standing == plan.Equal && joined.adopts() && joined.wants(p):
			adopted = append(adopted, joined.where(snapshot, p).File)
		case standing < plan.Edited && p.Recorded() != nil && !p.Recorded().Found:
			joined.noteNotFound(snapshot, p)
		}
		kept = append(kept, p)
	}
	kept = joined.keepScriptsOfUnfoundHooks(kept)
	if len(kept) < len(all) {
		joined.View.Want(kept)
	}
	if absent != nil {
		joined.note("this checkout lacks %s, which git ignores; `petgen sync` writes such copies", text.Some(text.Distinct(absent)))
	}
	switch {
	case adopted == nil:
	case joined.TakesAdopted:
		joined.note("%s adopts what was there already in %s, and so takes it along when it goes", joined.View, text.Some(adopted))
	default:
		joined.note("%s adopts what was there already in %s: it follows its source from now on, and stays if the source or the line in petgen.jsonc goes", joined.View, text.Some(adopted))
	}
}

// noteNotFound is for a piece that a record has, and that is not on disk as ours.
func (joined *joinedUnit) noteNotFound(snapshot *plan.Snapshot, p plan.Piece) {
	isDropped := joined.Goal == lines.Remove || p.Retired && !slices.Contains(joined.Unit.Hosts, p.Host)
	switch {
	case isDropped && joined.KeepsMissed:
		isFirst := !slices.ContainsFunc(joined.missed, func(other plan.Piece) bool { return other.Host == p.Host })
		joined.missed = append(joined.missed, p)
		if isFirst {
			joined.note("%s is not in %s, and so stays in the lock. If it was installed while a variable moved "+
				"that agent's folder, set the variable and run again; --force forgets it", p.Name, p.Path())
		}
	case p.Memory == nil && (p.Retired || p.Kind == plan.Element):
		joined.noteUnproven(snapshot, p)
	}
}

// sharedHooks is the global folder of the adapter and of what it runs. It stays in sight when a host's own folder is moved.
const sharedHooks = "{shared}/hooks/"

// keepScriptsOfUnfoundHooks does not delete a hook's scripts if its entry in a config cannot be found. They count as missed too.
func (joined *joinedUnit) keepScriptsOfUnfoundHooks(pieces []plan.Piece) []plan.Piece {
	isShared := func(p plan.Piece) bool { return strings.HasPrefix(p.Site.File, sharedHooks) }
	hasLostLine := map[[2]string]bool{}
	for _, p := range joined.missed {
		if !isShared(p) {
			hasLostLine[[2]string{p.Host, p.Name}] = true
		}
	}
	spared := map[string]bool{}
	for _, p := range pieces {
		if isShared(p) && hasLostLine[[2]string{p.Host, p.Name}] && joined.View.Standing(p) >= plan.Edited {
			spared[p.Site.File] = true
			joined.missed = append(joined.missed, p)
		}
	}
	return slices.DeleteFunc(pieces, func(p plan.Piece) bool { return spared[p.Site.File] && !joined.wants(p) })
}

// noteUnproven tells of a piece that would be ours if the team's lock were taken at its word.
func (joined *joinedUnit) noteUnproven(snapshot *plan.Snapshot, p plan.Piece) {
	p.Memory = p.LockEntry
	if joined.View.Standing(p) >= plan.Edited {
		at := joined.where(snapshot, p)
		joined.note("%s: left alone, since only petgen.lock says that %s of %s is there; delete it yourself if you do not want it",
			text.Position(at.File, at.Line), p.Name, joined.View)
	}
}

func (joined *joinedUnit) where(snapshot *plan.Snapshot, p plan.Piece) plan.Finding {
	p.Retired = false
	return snapshot.Unit(joined.Unit.Generator, joined.Unit.Instance, []plan.Piece{p}).Classify()[0]
}

// isUnverifiedListing holds if only petgen.lock says that we added a path to a list, and its file is not ours. A path has no hash to prove it by.
func (joined *joinedUnit) isUnverifiedListing(p plan.Piece, all []plan.Piece) bool {
	if p.Site.Lists == "" || !p.Retired || p.Memory != nil || p.LockEntry == nil {
		return false
	}
	return !slices.ContainsFunc(all, func(file plan.Piece) bool {
		return !file.InConfig() && file.Site.File == p.Site.Lists && joined.View.Standing(file) >= plan.Edited
	})
}
