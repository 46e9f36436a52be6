// Package kind turns an item, which is the same for every host, into its pieces on one host. Each kind of item has one file.
//
// It is pure, and knows a host only through that host's data.
package kind

import (
	"cmp"

	"petgen/plan"
	"petgen/plan/host"
	"petgen/plan/opencode"
)

// Item is one thing that a unit gives its hosts. One that still lacks its content tells where its pieces would be.
type Item interface {
	place(p *placing)
}

// Target is one of a unit's hosts, in some scope.
type Target struct {
	Scope opencode.Scope
	Env   host.Env
	Host  *host.Host
}

// Placement is how an item fares on a host.
type Placement struct {
	Pieces []plan.Piece
	// Limits says in what ways the item does less here than its author meant.
	Limits []string
	// LeftOut says why the host does not get the item. It is a *host.Lack if there is no place for its kind.
	// Otherwise the host cannot express this one, and the Pieces are retired, since an earlier version may stand there.
	LeftOut error
}

// Place returns an item's pieces on a host.
func Place(item Item, on Target) Placement {
	p := &placing{Target: on}
	item.place(p)
	if p.noPlace != nil {
		return Placement{LeftOut: p.noPlace}
	}
	if p.LeftOut == nil {
		return p.Placement
	}
	for i := range p.Pieces {
		p.Pieces[i].Want = nil
		p.Pieces[i].Retired = true
	}
	return Placement{Pieces: p.Pieces, LeftOut: p.LeftOut}
}

// placing gathers a Placement.
type placing struct {
	Target
	Placement
	noPlace error
}

// need keeps the first reason why the host has no place for the item.
func (p *placing) need(err error) { p.noPlace = cmp.Or(p.noPlace, err) }

// add returns the new piece, for any last touches.
func (p *placing) add(site plan.Site, want *plan.Content) *plan.Piece {
	piece, err := p.Host.Piece(p.Env, site)
	p.need(err)
	piece.Want = want
	p.Pieces = append(p.Pieces, piece)
	return &p.Pieces[len(p.Pieces)-1]
}

func (p *placing) addFile(role, file, content string) *plan.Piece {
	return p.add(plan.Site{Kind: plan.WholeFile, Role: role, File: file}, &plan.Content{Text: content})
}

// leaveOut tells of files that did not come along with an item.
func (p *placing) leaveOut(files []string) {
	for _, file := range files {
		p.Limits = append(p.Limits, "left out "+file)
	}
}
