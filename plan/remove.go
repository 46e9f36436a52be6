package plan

import "slices"

// Remove takes the unit's pieces out. Only with force does it take custom ones too, and those that were there before petgen.
func (u *Unit) Remove(force bool) error { return u.snapshot.Remove(force, u) }

// Remove is Unit.Remove for several at once.
func (s *Snapshot) Remove(force bool, units ...*Unit) error {
	present := make([][]Piece, len(units))
	toGo := make([][]Piece, len(units))
	for i, u := range units {
		present[i] = slices.DeleteFunc(slices.Clone(u.pieces), func(p Piece) bool { return !u.has(p) })
		toGo[i] = slices.DeleteFunc(slices.Clone(u.pieces), func(p Piece) bool { return (!force || p.Retired) && !u.isToGo(p) })
		if err := u.Err(); err != nil {
			return err
		}
		u.noteUnrecognised()
	}
	if err := s.dropInBulk(units, toGo); err != nil {
		return err
	}
	for i, u := range units {
		if err := u.dropAll(toGo[i], force); err != nil {
			return err
		}
	}
	for i, u := range units {
		for _, p := range present[i] {
			u.noteLeftBehind(p)
		}
	}
	return nil
}

// dropAll looks again after each drop, since a drop moves what follows it.
func (u *Unit) dropAll(pieces []Piece, customToo bool) error {
	for _, p := range pieces {
		for {
			occupants, err := u.find(p)
			if err != nil {
				return err
			}
			i := slices.IndexFunc(occupants, func(o occupant) bool { return o.isOurs() || customToo })
			if i < 0 {
				break
			}
			if err := u.drop(p, occupants[i]); err != nil {
				return err
			}
		}
	}
	return nil
}
