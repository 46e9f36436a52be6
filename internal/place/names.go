package place

import (
	"maps"
	"slices"

	"petgen/internal/item"
	"petgen/internal/kind"
	"petgen/internal/lines"
	"petgen/internal/text"
)

// namedKinds are those whose place follows from their name alone.
var namedKinds = []string{item.OfSkill, item.OfCommand, item.OfSubagent, item.OfServer, item.OfInstructions}

// settleNames installs each item of a package whose name is taken by something different as PACKAGE-NAME.
// An item whose new name is taken too is left out, and so is one that lies in a host's folder and so must keep its name.
// all has the package's entries under their names so far.
func settleNames(s placer, u Unit, all []kind.Placed) (Unit, []kind.Placed, error) {
	selection := *u.Selection
	selection.Renamed = maps.Clone(selection.Renamed)
	hasRival := false
	atHome := itemsAtHome(s, all)
	for _, placed := range all {
		if rivalOf(s, u, placed) == nil {
			continue
		}
		hasRival = true
		if _, isOwnName := selection.Renamed[placed.Label]; isOwnName && !atHome[placed.Label] {
			selection.Renamed[placed.Label] = true
		}
	}
	if !maps.Equal(selection.Renamed, u.Selection.Renamed) {
		var err error
		if u.Entries, _, err = selection.Items(); err != nil {
			return u, nil, err
		}
		u.Selection, all = &selection, s.Place(u.Entries, lines.Plain(u.Hosts), lines.Plain(u.Beside()))
	}
	for i := 0; i < len(all) && hasRival; i++ {
		if reason := rivalOf(s, u, all[i]); reason != nil {
			leaveOut(&all[i], reason)
		}
	}
	limitUnmended(s, all)
	record := *u.Next.Package
	for label, isRenamed := range selection.Renamed {
		if isRenamed {
			record.Renamed = text.Union(record.Renamed, []string{item.Word(label)})
		}
	}
	u.Next.Package = &record
	return u, all, nil
}

// rivalOf says what holds the place of an item's name, or returns nil.
func rivalOf(s placer, u Unit, placed kind.Placed) error {
	if !slices.Contains(namedKinds, placed.Kind) || isAtHome(s, placed) {
		return nil
	}
	if piece, unit := s.claims.rival(u.Key(), placed.Pieces); piece != nil {
		return s.claims.inTheWay(*piece, unit)
	}
	return nil
}
