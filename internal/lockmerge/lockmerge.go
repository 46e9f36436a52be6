// Package lockmerge settles a merge conflict in petgen.lock, by unit and by piece.
package lockmerge

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"

	"petgen/internal/ledger"
	"petgen/internal/lockfile"
	"petgen/internal/project"
	"petgen/internal/source"
	"petgen/internal/text"
	"petgen/internal/worktree"
	"petgen/plan"
)

// Settle returns the lock that a stored one with conflict markers stands for. It goes by git's three stages, and without them keeps both sides.
func Settle(ctx context.Context, p *project.Project, sources *source.Reader, stored project.Records) (lockfile.Lock, error) {
	conflicted, memory := stored.LockFile.Text, stored.Memory
	base, ours, theirs := worktree.New(p.Machine).Stages(ctx, p.Real(p.LockPath()))
	if ours == "" || theirs == "" {
		base = ""
		ours, theirs = sidesOf(conflicted)
	}
	baseLock, _ := lockfile.Parse(base) // without a base, nothing counts as deleted
	ourLock, ourErr := lockfile.Parse(ours)
	theirLock, theirErr := lockfile.Parse(theirs)
	if cmp.Or(ourErr, theirErr) != nil {
		return nil, &text.Error{File: p.LockPath(), Line: text.ConflictLine(conflicted), Cause: "a side of this merge conflict is damaged; " + lockfile.WayOut}
	}
	m := merger{ctx, p, sources}
	lock, err := merge(baseLock, ourLock, theirLock, m.unit)
	if err != nil {
		return nil, text.InFile(p.LockPath(), err)
	}
	for key, unit := range lock {
		ourPieces, theirPieces, ownPieces := piecesOf(ourLock[key]), piecesOf(theirLock[key]), piecesOf(memory[key].Unit)
		pieces := piecesOf(unit)
		// If just one side wrote a server, and something else is in its place, the merge took the other side's config.
		maps.DeleteFunc(pieces, func(id ledger.Identity, piece lockfile.Piece) bool {
			isOneSided := ourPieces[id].Hosts == nil || theirPieces[id].Hosts == nil
			return isOneSided && piece.Kind == plan.Member && ownPieces[id].Hosts == nil && m.standingOf(piece) == plan.Edited
		})
		unit.Pieces = slices.Collect(maps.Values(pieces))
		lock[key] = unit
	}
	return lock, nil
}

// sidesOf splits a text at its conflict markers. Each unit and piece gets a comma, since either side may lack one where they meet.
func sidesOf(conflicted string) (ours, theirs string) {
	var our, their strings.Builder
	side := io.MultiWriter(&our, &their)
	markers := map[string]io.Writer{"<<<<<<<": &our, "|||||||": io.Discard, "=======": &their, ">>>>>>>": side}
	for line := range strings.SplitSeq(text.Normalize(conflicted), "\n") {
		marker, _, _ := strings.Cut(line, " ")
		switch {
		case markers[marker] != nil:
			side = markers[marker]
		case strings.HasPrefix(line, "    ") && strings.HasSuffix(line, "}"):
			_, _ = io.WriteString(side, line+",\n") // a Builder cannot fail
		default:
			_, _ = io.WriteString(side, line+"\n")
		}
	}
	return our.String(), their.String()
}

// merge takes each value from the side that changed it, and asks settle if both did. What one side changed outlives its deletion by the other.
func merge[K comparable, V lockfile.Unit | lockfile.Piece](base, ours, theirs map[K]V, settle func(base, ours, theirs V) (V, error)) (map[K]V, error) {
	merged := map[K]V{}
	maps.Copy(merged, theirs)
	maps.Copy(merged, ours)
	for key := range merged {
		our, isOurs := ours[key]
		their, isTheirs := theirs[key]
		isUnchanged := reflect.DeepEqual(merged[key], base[key])
		var err error
		switch {
		case isOurs != isTheirs && isUnchanged:
			delete(merged, key)
		case isOurs != isTheirs || reflect.DeepEqual(their, our) || reflect.DeepEqual(their, base[key]):
		case isUnchanged:
			merged[key] = their
		default:
			merged[key], err = settle(base[key], our, their)
		}
		if err != nil {
			return nil, err
		}
	}
	return merged, nil
}

type merger struct {
	ctx     context.Context
	project *project.Project
	sources *source.Reader
}

// unit settles one that both sides changed.
func (m merger) unit(base, ours, theirs lockfile.Unit) (lockfile.Unit, error) {
	merged, other := ours, theirs
	isTheirsNewer, err := m.isTheirsNewer(base, ours, theirs)
	if err != nil {
		return merged, err
	}
	if isTheirsNewer {
		merged, other = theirs, ours
	}
	merged.Hosts, merged.Declared = text.Union(ours.Hosts, theirs.Hosts), ours.Declared || theirs.Declared
	if merged.Package != nil && other.Package != nil {
		both := *merged.Package
		both.Renamed, both.Only = text.Union(both.Renamed, other.Package.Renamed), text.Union(both.Only, other.Package.Only)
		merged.Package = &both
	}
	pieces, err := merge(piecesOf(base), piecesOf(ours), piecesOf(theirs), m.piece)
	merged.Pieces = slices.Collect(maps.Values(pieces))
	return merged, err
}

// isTheirsNewer goes by the pin that moved. Of two that moved it takes the descendant, and otherwise fails.
func (m merger) isTheirsNewer(base, ours, theirs lockfile.Unit) (bool, error) {
	repository, was, our, their := ours.Source, base.Commit, ours.Commit, theirs.Commit
	if our == their && ours.Package != nil {
		repository, was, our, their = ours.Package.Repository, base.Pin(), ours.Pin(), theirs.Pin()
	}
	switch {
	case our == their:
		return ours.Source == base.Source && theirs.Source != base.Source, nil
	case our == was || their == was:
		return our == was, nil
	}
	from := m.project.Names.InLock("", repository, "")
	if leads, err := m.sources.IsAncestor(m.ctx, from, our, their); leads || err != nil {
		return true, err
	}
	if leads, err := m.sources.IsAncestor(m.ctx, from, their, our); leads || err != nil {
		return false, err
	}
	return false, fmt.Errorf("the two sides of this merge pin %s at %s and at %s, and neither follows from the other; "+
		"take one side, as with `git checkout --ours -- %s`, and run `petgen sync`", ours.Key(), text.ShortCommit(our), text.ShortCommit(their), lockfile.Name)
}

// piece takes the side that describes what is on disk.
func (m merger) piece(_, ours, theirs lockfile.Piece) (lockfile.Piece, error) {
	if m.standingOf(theirs) >= plan.Equal {
		return theirs, nil
	}
	return ours, nil
}

// standingOf says whose the thing in a piece's place is, if the piece's record is true.
func (m merger) standingOf(piece lockfile.Piece) (standing plan.Standing) {
	onDisk, err := m.project.RecordedPiece(piece.Hosts[0], piece.Site)
	if err != nil {
		return standing // the sync reports a place that is not allowed
	}
	onDisk.Memory, onDisk.Guarded = &piece.Memory, true
	return m.project.Snapshot.Standing(onDisk)
}

// piecesOf has one piece for each host.
func piecesOf(unit lockfile.Unit) map[ledger.Identity]lockfile.Piece {
	pieces := map[ledger.Identity]lockfile.Piece{}
	for _, piece := range unit.Pieces {
		for _, name := range piece.Hosts {
			piece.Hosts = []string{name}
			pieces[ledger.IdentityOf(piece.Name, name, piece.Site)] = piece
		}
	}
	return pieces
}
