// Package place is the third step: it settles the names of a run's items, and then puts each item once on each host.
package place

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"
	"sync"

	"petgen/internal/item"
	"petgen/internal/kind"
	"petgen/internal/lines"
	"petgen/internal/project"
	"petgen/internal/resolve"
	"petgen/plan"
	"petgen/plan/host"
)

// Unit is one with its pieces, and with a verdict on each of its items.
type Unit struct {
	resolve.Unit
	// Served are the hosts that get something, and Lacking those that have no place for any of it.
	Served, Lacking []string
	// Placed has each entry on each served host, and Pieces all of their pieces.
	Placed   []kind.Placed
	Pieces   []plan.Piece
	Coverage []Coverage
	// Staying, in a removal, has the pieces of the hosts that it is not about.
	Staying []plan.Piece
	// Fates says, by an entry's name, what becomes of its recorded pieces once they are no longer wanted.
	Fates map[string]Fate
	// Spared has the addresses of pieces that stay just as they are, and are forgotten.
	Spared map[string]bool
	// IgnoredFiles, in a check, has the paths of the absent pieces that git ignores.
	IgnoredFiles map[string]bool
	// TwinNotes has notes on the files that share a name with a source, and differ.
	TwinNotes []string
	// Deleted has the paths of the absent copies that git still tracks.
	Deleted []string
}

// Units places each unit. What stops just one goes into its Err. The error is of two that want different things in one place.
func Units(ctx context.Context, p *project.Project, wanted lines.Wanted, resolved []resolve.Unit) ([]Unit, error) {
	s := placer{Project: p, wanted: wanted, claims: newClaims(p, resolved)}
	s.sourceServers = sync.OnceValue(func() map[string]string { return sourceServers(ctx, p) })
	units := make([]Unit, len(resolved))
	// Those with many items can give way, so they come last, when it is known what the others want.
	for _, givesWay := range []bool{false, true} {
		for i, unit := range resolved {
			if (unit.Entries != nil && unit.Selection != nil) != givesWay {
				continue
			}
			units[i] = Unit{Unit: unit}
			if unit.Err == nil {
				units[i] = s.place(ctx, units[i])
			}
			if err := cmp.Or(context.Cause(ctx), s.claims.settle(units[i])); err != nil {
				return nil, err
			}
		}
	}
	return units, nil
}

// placer has what all the units of a run share as they are placed.
type placer struct {
	*project.Project
	wanted        lines.Wanted
	claims        *claims
	sourceServers func() map[string]string
}

func (s placer) place(ctx context.Context, u Unit) Unit {
	if u.Goal == lines.Remove && u.Sort == lines.Generator {
		u = s.withStayingHosts(u)
	}
	hosts := u.Hosts
	u, native := withoutNativeHost(s, u)
	u, err := s.onHosts(ctx, u, u.Hosts)
	if err == nil && len(u.Served)+len(u.Lacking) < len(u.Hosts) {
		// A host was skipped, and the places of the others must not count on its files.
		first := u
		u, err = s.onHosts(ctx, u, slices.DeleteFunc(slices.Clone(u.Hosts), func(h lines.Host) bool { return !slices.Contains(u.Served, h.Name) }))
		u.Coverage = append(u.Coverage, slices.DeleteFunc(first.Coverage, func(c Coverage) bool { return slices.Contains(first.Served, c.Host) })...)
		u.Lacking = first.Lacking
	}
	if err == nil && u.Sort == lines.OwnFiles && s.wanted.Check {
		u.IgnoredFiles, err = absentAndIgnored(ctx, s.Project, u.Pieces)
	}
	if err == nil && u.Sort == lines.OwnFiles && !s.wanted.Check && u.Record.Generator != "" {
		u.Deleted, err = absentAndTracked(ctx, s.Project, u.Pieces)
	}
	if err != nil {
		u.Err = cmp.Or(u.Missing, err)
	}
	if native != nil {
		u.Hosts, u.Served, u.Coverage = hosts, append(u.Served, host.ClaudeCode), append(u.Coverage, native...)
	}
	u.Fates = fatesOf(s.Project, u)
	return u
}

// onHosts places a unit's entries, and then applies each rule that can keep one from a host.
func (s placer) onHosts(ctx context.Context, u Unit, hosts []lines.Host) (_ Unit, err error) {
	all := s.Place(u.Entries, lines.Plain(hosts), lines.Plain(u.Beside()))
	switch u.Sort {
	case lines.Package, lines.Skills:
		u, all, err = settleNames(s, u, all)
	case lines.OwnFiles:
		u.TwinNotes = twinNotes(u, all)
		leaveCopies(s, u, all)
	}
	if err == nil {
		u.Spared, err = keepPrivate(ctx, s.Project, u.Key(), all)
	}
	if err != nil {
		return u, err
	}
	for _, rule := range rules {
		rule(s, u, all)
	}
	kind.ShareStarts(all)
	kind.JoinPointers(all)
	if u.Sort == lines.OwnFiles {
		retirePointers(s, u, all)
		maps.Copy(u.Spared, mirrorRoot(s, u, all))
	}
	return serve(u, all, hosts)
}

// withStayingHosts turns the removal of some hosts into an install for the others, if those are served by the files that go.
func (s placer) withStayingHosts(u Unit) Unit {
	staying := u.Beside()
	isOutline := func(e item.Entry) bool { return e.State == item.Outline }
	u.Staying = kind.Pieces(s.Place(u.Entries, lines.Plain(staying), lines.Plain(u.Hosts)))
	alone := kind.Pieces(s.Place(u.Entries, lines.Plain(staying), nil))
	isSamePlace := func(a, b plan.Piece) bool { return a.Retired == b.Retired && reflect.DeepEqual(a.Site, b.Site) }
	if len(staying) < len(u.Record.Hosts) && !slices.ContainsFunc(u.Entries, isOutline) && !slices.EqualFunc(u.Staying, alone, isSamePlace) {
		u.Goal, u.Hosts, u.Covers = lines.Install, staying, nil
	}
	return u
}
