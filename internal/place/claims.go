package place

import (
	"fmt"
	"slices"

	"petgen/internal/kind"
	"petgen/internal/ledger"
	"petgen/internal/lines"
	"petgen/internal/project"
	"petgen/internal/resolve"
	"petgen/internal/text"
	"petgen/plan"
	"petgen/plan/block"
)

// claims knows whose each place is: by the records, and by what the run's units have asked for so far.
// It is the one place that finds a clash between units.
type claims struct {
	project  *project.Project
	recorded map[string][]claim // by address
	wanted   map[string]claim
	inRun    map[string]resolve.Unit
	// isSettled has the units of the run that have said what they want.
	isSettled map[string]bool
}

type claim struct {
	unit  string
	piece *plan.Piece
}

func newClaims(p *project.Project, units []resolve.Unit) *claims {
	c := &claims{p, map[string][]claim{}, map[string]claim{}, map[string]resolve.Unit{}, map[string]bool{}}
	for _, u := range units {
		c.inRun[u.Key()] = u
	}
	for _, key := range p.Ledger.Keys() {
		pieces, _ := p.Ledger.Pieces(key) // reconciling reports a lock that names a wrong place
		for i, piece := range pieces {
			if piece.Kind != plan.Element && !piece.Recorded().Found {
				c.recorded[c.address(piece)] = append(c.recorded[c.address(piece)], claim{key, &pieces[i]})
			}
		}
	}
	return c
}

func (c *claims) address(p plan.Piece) string { return c.project.Snapshot.Address(p) }

// holdsPlace is false for an element, since a list has room for any number.
func holdsPlace(p plan.Piece) bool { return p.Kind != plan.Element && p.Want != nil }

// settle notes all that a unit wants, and fails if another wants or keeps something else in one of those places.
func (c *claims) settle(u Unit) error {
	c.isSettled[u.Key()] = true
	if wantsNothing := u.Err != nil || u.Goal == lines.Remove; wantsNothing {
		return nil
	}
	for i, p := range u.Pieces {
		if !holdsPlace(p) {
			continue
		}
		address := c.address(p)
		if other, clashes := c.clashWith(u, p, address); clashes {
			return &text.Error{File: p.Path(), Cause: fmt.Sprintf("%s (%s) and %s (%s) want different things in one place; remove one of them",
				other.unit, other.piece.Name, u.Key(), p.Name)}
		}
		c.wanted[address] = claim{u.Key(), &u.Pieces[i]}
		if p.Kind == plan.Block {
			c.wanted[c.addressOfFile(p)] = c.wanted[address] // so that no unit writes the file whole
		}
	}
	return nil
}

func (c *claims) addressOfFile(p plan.Piece) string {
	p.Markers = block.Markers{}
	return c.address(p)
}

func (c *claims) clashWith(u Unit, p plan.Piece, address string) (claim, bool) {
	if u.Goal != lines.Install || p.Common {
		return claim{}, false
	}
	if other, isWanted := c.wanted[address]; isWanted && p.Shape == other.piece.Shape && !isSameWant(p, *other.piece) {
		return other, true
	}
	if p.Kind == plan.Block {
		if other, isWanted := c.wanted[c.addressOfFile(p)]; isWanted && other.piece.Kind == plan.WholeFile {
			return other, true
		}
	}
	for _, other := range c.recorded[address] {
		holder, isInRun := c.inRun[other.unit]
		stays := !isInRun || holder.Covers != nil && !slices.Contains(holder.Covers, other.piece.Host)
		// Naming a server is consent to take its place, unless a sync would meet both again.
		isTaken := u.Sort == lines.Server && !u.IsDeclared && !c.project.Ledger.Unit(other.unit).Declared
		if stays && !isTaken && !ledger.IsRecordedAs(p, *other.piece) {
			return other, true
		}
	}
	return claim{}, false
}

// rival returns the first of one item's pieces whose place holds something else, and the unit that holds it, or "" for the user.
// What is in the way of an item that the unit has given the host already is no rival, but an edit.
func (c *claims) rival(key string, pieces []plan.Piece) (piece *plan.Piece, unit string) {
	isThere := slices.ContainsFunc(pieces, func(p plan.Piece) bool {
		return holdsPlace(p) && slices.ContainsFunc(c.recorded[c.address(p)], func(holder claim) bool { return holder.unit == key && holder.piece.Host == p.Host })
	})
	for i, p := range pieces {
		if !holdsPlace(p) {
			continue
		}
		address := c.address(p)
		if other, isWanted := c.wanted[address]; isWanted {
			if !isSameWant(p, *other.piece) {
				return &pieces[i], other.unit
			}
			continue
		}
		for _, other := range c.recorded[address] {
			_, isInRun := c.inRun[other.unit]
			// Two that share a place may both move on in this run. The later one is then held against the earlier.
			holds := !isInRun || !c.isSettled[other.unit] && !isThere
			if other.unit != key && holds && !ledger.IsRecordedAs(p, *other.piece) {
				return &pieces[i], other.unit
			}
		}
		if !isThere && c.recorded[address] == nil && c.project.Snapshot.Standing(p) == plan.Foreign {
			return &pieces[i], ""
		}
	}
	return nil, ""
}

func isSameWant(a, b plan.Piece) bool {
	return a.Kind == b.Kind && a.Want.Value.Equal(b.Want.Value) && (a.Want.Text == b.Want.Text || a.Remember().Hashes[""] == b.Remember().Hashes[""])
}

// inTheWay returns the reason for an item that has a rival.
func (c *claims) inTheWay(p plan.Piece, unit string) error {
	place := c.project.FileOf(p) // a host may read several spellings of one path
	if p.InConfig() {
		place = fmt.Sprintf("%q in %s", p.Key, place)
	}
	if unit != "" {
		return fmt.Errorf("%s has another in its place", unit)
	}
	if p.Original != "" && !p.InConfig() {
		return conflictf("%s differs, and petgen did not write it; %s. Keep what you need of it in the source, delete it, and run `petgen sync`", place, kind.DiffHint(p.Original, place))
	}
	return conflictf("%s differs, and petgen did not write it; keep what you need of it in the source, delete it, and run `petgen sync`", place)
}
