package reconcile

import (
	"slices"

	"petgen/plan"
)

// Claims tells a unit that can give way, as a package can, which places are someone else's. It is asked before Join.
type Claims struct {
	ledger   *Ledger
	recorded map[string][]claim // by address
	wanted   map[string]claim
	// pending has the units of the run that have not said yet what they want. Any other in it is settled.
	pending map[string]bool
}

type claim struct {
	unit  string
	piece *plan.Piece
}

// Claims takes the keys of the run's units.
func (l *Ledger) Claims(inRun []string) *Claims {
	c := &Claims{ledger: l, recorded: map[string][]claim{}, wanted: map[string]claim{}, pending: map[string]bool{}}
	for _, key := range inRun {
		c.pending[key] = true
	}
	for _, key := range l.Keys() {
		pieces, _ := l.Pieces(key) // Join reports a lock that names a wrong place
		for i, p := range pieces {
			if p.Kind != plan.Element && !memoryOf(p).Found {
				c.recorded[c.address(p)] = append(c.recorded[c.address(p)], claim{key, &pieces[i]})
			}
		}
	}
	return c
}

func (c *Claims) address(p plan.Piece) string { return c.ledger.scene.Snapshot.Address(p) }

// Settle notes all that a unit wants.
func (c *Claims) Settle(key string, pieces []plan.Piece) {
	c.pending[key] = false
	for i, p := range pieces {
		if p.Kind != plan.Element && p.Want != nil {
			c.wanted[c.address(p)] = claim{key, &pieces[i]}
		}
	}
}

// Rival returns the first of one item's pieces whose place holds something else, and the unit that holds it, or "" for the user.
// What is in the way of an item that the unit has there already is no rival, but an edit.
func (c *Claims) Rival(key string, item []plan.Piece) (piece *plan.Piece, unit string) {
	item = slices.DeleteFunc(slices.Clone(item), func(p plan.Piece) bool { return p.Kind == plan.Element || p.Want == nil })
	isThere := slices.ContainsFunc(item, func(p plan.Piece) bool {
		return slices.ContainsFunc(c.recorded[c.address(p)], func(holder claim) bool { return holder.unit == key })
	})
	for i, p := range item {
		address := c.address(p)
		if other, isWanted := c.wanted[address]; isWanted {
			if !isSameWant(p, *other.piece) {
				return &item[i], other.unit
			}
			continue
		}
		for _, other := range c.recorded[address] {
			isPending, isInRun := c.pending[other.unit]
			// Two that share a place may both move on in this run. The later one is then held against the earlier.
			holds := !isInRun || isPending && !isThere
			if other.unit != key && holds && !isSame(p, *other.piece) {
				return &item[i], other.unit
			}
		}
		if !isThere && c.recorded[address] == nil && c.ledger.scene.Snapshot.Unit("", "", nil).Standing(p) == plan.Foreign {
			return &item[i], ""
		}
	}
	return nil, ""
}

func isSameWant(a, b plan.Piece) bool {
	return a.Want.Value.Equal(b.Want.Value) && (a.Want.Text == b.Want.Text || a.Remember().Hashes[""] == b.Remember().Hashes[""])
}
