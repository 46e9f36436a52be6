package generate

import (
	"cmp"
	"slices"

	"petgen/internal/kind"
	"petgen/plan"
	"petgen/plan/host"
	"petgen/plan/opencode"
)

// Target is where a generator's entries are to go.
type Target struct {
	Scope opencode.Scope
	Env   host.Env
	Hosts []*host.Host
}

// Bound is a generator with a Target.
type Bound struct {
	generator *Generator
	target    Target
}

// For binds the generator to a target.
func (g *Generator) For(target Target) Bound { return Bound{g, target} }

// Skip is an entry that a host does not get.
type Skip struct {
	Host, Entry string
	// Reason is a *host.Lack if the host has no place for that kind of entry. Otherwise it cannot express this one.
	Reason error
}

// Placed is how one entry fares on one host.
type Placed struct {
	Host, Entry string
	kind.Placement
}

func piecesOf(all []Placed) (pieces []plan.Piece, skips []Skip) {
	for _, placed := range all {
		pieces = append(pieces, placed.Pieces...)
		if placed.LeftOut != nil {
			skips = append(skips, Skip{placed.Host, placed.Entry, placed.LeftOut})
		}
	}
	return pieces, skips
}

func (e entry) isFor(h *host.Host) bool {
	inOpenCodesConfig := e.InConfig() && e.config == ""
	if inOpenCodesConfig && h.Name != host.OpenCode || slices.Contains(e.except, h.Name) {
		return false
	}
	return e.hosts == nil || slices.Contains(e.hosts, h.Name)
}

// source is the file that the entry's content comes from.
func (e entry) source() string { return cmp.Or(e.template, e.from) }

// Pieces returns where an instance's pieces live, without their content. With plan.Instance for a name, they stand for every instance.
func (b Bound) Pieces(instance string) (pieces []plan.Piece, skips []Skip) {
	var all []Placed
	entries := b.generator.entriesOf(instance)
	for _, h := range b.target.Hosts {
		for _, e := range entries {
			if e.isFor(h) {
				all = append(all, b.places(e, h))
			}
		}
	}
	return piecesOf(all)
}

// places returns an entry's pieces without their content. Only a host's lack of a place leaves it out, since it has no value yet.
func (b Bound) places(e entry, h *host.Host) Placed {
	placed, _ := b.place(e, h, output{}) // an entry that cannot be read has no pieces, and Render says why
	if placed.Pieces != nil {
		placed.LeftOut = nil
	}
	for i := range placed.Pieces {
		placed.Pieces[i].Want = nil
		placed.Pieces[i].Retired = false
	}
	return placed
}

func (b Bound) place(e entry, h *host.Host, out output) (Placed, error) {
	item, err := e.item(h, out)
	if err != nil {
		return Placed{}, err
	}
	placement := kind.Place(item, kind.Target{Scope: b.target.Scope, Env: b.target.Env, Host: h})
	for i := range placement.Pieces {
		piece := &placement.Pieces[i]
		piece.Name = e.Name
		piece.Shape = e.Shape
		piece.Source = e.source()
		piece.Match = e.Match
		piece.Resembles = e.Resembles
		piece.IsValid = e.Accepts
	}
	return Placed{h.Name, e.Name, placement}, nil
}
