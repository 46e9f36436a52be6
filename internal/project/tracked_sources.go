package project

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"petgen/internal/ledger"
	"petgen/internal/lockfile"
	"petgen/internal/safepath"
	"petgen/internal/teamfile"
	"petgen/internal/worktree"
	"petgen/plan"
	"petgen/plan/host"
)

// One pull can drop a unit and make its copy the source of another. This file keeps the checkout's memory from calling that source a copy.

// withoutTrackedFiles forgets the files that only this checkout calls copies, if git tracks them in a source's place.
func (p *Project) withoutTrackedFiles(ctx context.Context, memory lockfile.Checkout) (lockfile.Checkout, error) {
	doubted := map[string]string{} // the real path of each site's file
	places := sync.OnceValue(p.sourcePlaces)
	for key, unit := range memory {
		isInLock := map[string]bool{}
		for _, piece := range p.Records.Lock[key].Pieces {
			isInLock[piece.File] = true
		}
		for _, piece := range unit.Pieces {
			if piece.Kind != plan.WholeFile || isInLock[piece.File] || p.Global {
				continue
			}
			if file := p.Real(piece.File); slices.ContainsFunc(places(), func(place string) bool { return safepath.IsWithin(file, place) }) && p.Machine.Exists(file) {
				doubted[piece.File] = file
			}
		}
	}
	tracked, err := worktree.New(p.Machine).Tracked(ctx, slices.Collect(maps.Values(doubted)))
	kept := lockfile.Checkout{}
	for key, unit := range memory {
		unit.Pieces = slices.DeleteFunc(slices.Clone(unit.Pieces), func(piece lockfile.Piece) bool { return piece.Kind == plan.WholeFile && tracked[doubted[piece.File]] })
		kept[key] = unit
	}
	return kept, err
}

// sourcePlaces returns the real paths of the folders that petgen.jsonc takes items from.
func (p *Project) sourcePlaces() []string {
	var places []string
	for _, line := range p.Team.In(teamfile.Packages, teamfile.Generators) {
		if folder := p.SourceOfLine(line).Folder; folder != "" {
			places = append(places, p.Machine.Real(folder))
		}
	}
	for _, from := range p.Team.In(teamfile.From) {
		places = append(places, p.homeFolders(from.Use)...)
	}
	return places
}

// withoutTrackedServers forgets the servers that only this checkout calls copies, if git has them in a config that "from" reads.
// Where the lock is lost, it forgets only those that a sync would remove. For any other, nothing but the memory can tell a copy from its source.
func (p *Project) withoutTrackedServers(ctx context.Context, memory lockfile.Checkout) (lockfile.Checkout, error) {
	if p.Global || len(p.Team.In(teamfile.From)) == 0 {
		return memory, nil
	}
	configs := sync.OnceValues(func() (map[string]plan.Document, error) { return p.stagedSourceConfigs(ctx) })
	kept := maps.Clone(memory)
	for key, unit := range memory {
		hasServer := slices.ContainsFunc(unit.Pieces, func(piece lockfile.Piece) bool { return piece.Among == host.AmongServers })
		if unit.Unlisted || !hasServer || !p.Records.LockFile.Exists && !p.hasLostItsLine(unit) {
			continue
		}
		isInLock := map[ledger.Identity]bool{}
		for _, e := range ledger.OwnEntries(lockfile.OwnUnit{Unit: p.Records.Lock[key]}) {
			isInLock[e.Identity()] = true
		}
		var copies []ledger.Entry
		for _, e := range ledger.OwnEntries(unit) {
			if e.Site.Among == host.AmongServers && !isInLock[e.Identity()] {
				staged, err := configs()
				if err != nil {
					return nil, err
				}
				if p.standsIn(staged, e) {
					continue
				}
			}
			copies = append(copies, e)
		}
		unit.Pieces = ledger.PiecesOf(copies, func(e ledger.Entry) *plan.Memory { return e.Own })
		kept[key] = unit
	}
	return kept, nil
}

// hasLostItsLine reports whether a unit was declared, and no line of petgen.jsonc can stand for it now.
func (p *Project) hasLostItsLine(unit lockfile.OwnUnit) bool {
	return unit.Declared && !slices.ContainsFunc(p.Team.Lines, func(line teamfile.Line) bool {
		switch {
		case unit.Package != nil:
			return p.MayDeclare(line, unit)
		case line.Section == teamfile.Servers:
			return unit.Key() == lockfile.Key(lockfile.OfServer, line.Use)
		case line.Section == teamfile.From:
			return unit.Generator == lockfile.OfOwnFiles
		}
		return p.SourceOfLine(line).IsVersionOf(p.SourceOf(unit))
	})
}

// stagedSourceConfigs returns, by their real paths, the configs that "from" reads servers in, as git's index has them.
func (p *Project) stagedSourceConfigs(ctx context.Context) (map[string]plan.Document, error) {
	layouts := map[string]plan.Layout{}
	for _, from := range p.Team.In(teamfile.From) {
		hosts, _ := host.SourcesNamed(strings.Split(from.Use, ",")) // petgen.jsonc was checked
		for _, h := range hosts {
			if place, err := h.Servers(p.Env); err == nil {
				for _, config := range place.Layout.Configs() {
					layouts[p.Real(config)] = place.Layout
				}
			}
		}
	}
	texts, err := worktree.New(p.Machine).Staged(ctx, slices.Collect(maps.Keys(layouts)))
	docs := map[string]plan.Document{}
	for file, content := range texts {
		if doc, err := layouts[file].Parse(content); err == nil {
			docs[file] = doc
		}
	}
	return docs, err
}

// standsIn reports whether one of some configs has a server at an entry's site.
func (p *Project) standsIn(configs map[string]plan.Document, e ledger.Entry) bool {
	piece, err := p.RecordedPiece(e.Host, e.Site)
	return err == nil && slices.ContainsFunc(piece.Layout.Configs(), func(config string) bool {
		doc, isThere := configs[p.Real(config)]
		return isThere && piece.FindIn(doc) != nil
	})
}
