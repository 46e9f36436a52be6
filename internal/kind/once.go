package kind

import (
	"path"
	"slices"
	"strings"

	"petgen/internal/item"
	"petgen/plan/host"
)

// Hosts read each other's files. This file picks the places that give each host an item once.

// reach says where one item goes on any host, and who else finds it there.
type reach struct {
	// placeOf returns a host's own file or folder for the item, or "".
	placeOf func(h *host.Host) string
	// alsoLoads reports whether a host loads a place that is not its own.
	alsoLoads func(h *host.Host, place string) bool
	// listsOnce reports whether a host makes one item of two copies.
	listsOnce func(h *host.Host) bool
	// original is Target.Original, or "" if a host that reads it would not take it as it is.
	original string
	// home tells of the hosts that have the item already.
	home *item.Home
}

// reachOf is for the kinds whose data says all.
func (p *placing) reachOf(kind string, placeOf func(h *host.Host) string) reach {
	return reach{
		placeOf:   placeOf,
		alsoLoads: func(h *host.Host, place string) bool { return host.MatchesAny(h.Forms().AlsoLoads[kind], place) },
		listsOnce: func(h *host.Host) bool { return slices.Contains(h.Forms().ListsOnce, kind) },
		original:  p.Original,
		home:      &p.Home,
	}
}

func (r reach) loads(h *host.Host, place string) bool {
	return place != "" && (r.placeOf(h) == place || r.alsoLoads(h, place))
}

// readsOriginal reports whether a host loads the item from its source.
func (r reach) readsOriginal(h *host.Host) bool {
	return slices.Contains(r.home.Readers, h.Name) || r.loads(h, r.original)
}

// hasTwin reports whether a host has a file of the item's name that a copy would not take over.
func (r reach) hasTwin(p *placing, h *host.Host) bool {
	twin, has := r.home.Twins[h.Name]
	isPlaceOf := func(other *host.Host) bool { return twin.Path == p.Start(other).InScope(r.placeOf(other)) }
	if has && r.home.IsRoot { // several hosts may read the file that one of them gets its copy in
		getsCopy := func(other *host.Host) bool { return isPlaceOf(other) && !r.readsOriginal(other) }
		return !twin.IsSame || !isPlaceOf(h) && !slices.ContainsFunc(p.Peers, getsCopy)
	}
	return has && !isPlaceOf(h)
}

// provider returns the peer at whose place the host gets the item, or nil if it reads the original or a twin.
// doubles are the further places from which it loads the item all the same.
func (p *placing) provider(r reach) (owner *host.Host, doubles []string) {
	needsCopy := func(h *host.Host) bool { return !r.readsOriginal(h) && !r.hasTwin(p, h) }
	p.readsOriginal = r.readsOriginal(p.Host)
	if needsCopy(p.Host) {
		owner = p.Host
	}
	if p.Env.Global {
		return owner, nil // no host is known to read another's global files twice
	}
	owners := r.neededOwners(slices.DeleteFunc(slices.Clone(p.Peers), func(h *host.Host) bool { return r.placeOf(h) == "" || !needsCopy(h) }))
	served := r.placeOf(p.Host)
	switch {
	case p.readsOriginal:
		served = r.home.Original
	case owner == nil:
		served = r.home.Twins[p.Host.Name].Path
	case !slices.Contains(owners, p.Host):
		if i := slices.IndexFunc(owners, func(other *host.Host) bool { return r.loads(p.Host, r.placeOf(other)) }); i >= 0 {
			owner, served = owners[i], r.placeOf(owners[i])
		}
	}
	if r.listsOnce(p.Host) {
		return owner, nil
	}
	for _, other := range slices.Concat(owners, p.Unlike) {
		if place := r.placeOf(other); place != served && r.loads(p.Host, place) && !slices.Contains(doubles, place) {
			doubles = append(doubles, place)
		}
	}
	if doubles == nil {
		return owner, nil
	}
	return owner, append([]string{served}, doubles...)
}

// neededOwners returns those of some waiting hosts whose own places are written. A place goes if it would double the item for each host that has it.
func (r reach) neededOwners(waiting []*host.Host) []*host.Host {
	owners := waiting
	for _, candidate := range waiting {
		place := r.placeOf(candidate)
		rest := slices.DeleteFunc(slices.Clone(owners), func(h *host.Host) bool { return r.placeOf(h) == place })
		needsIt := func(h *host.Host) bool {
			isServed := slices.ContainsFunc(rest, func(other *host.Host) bool { return r.loads(h, r.placeOf(other)) })
			return r.placeOf(h) == place && r.listsOnce(h) || r.loads(h, place) && !isServed
		}
		if !slices.ContainsFunc(waiting, needsIt) {
			owners = rest
		}
	}
	return owners
}

// limitByDoubles takes those that provider returned.
func (p *placing) limitByDoubles(doubles []string, unless string) {
	if doubles != nil {
		p.limit("%s%s", LoadedFromEach(doubles), unless)
	}
}

// LoadedFromEach is the limit of an item that a host finds in several places. It names their folders, so that many items can share it.
func LoadedFromEach(places []string) string {
	var names []string
	for _, place := range places {
		if folder := path.Dir(place); folder != "." && !slices.Contains([]string{"AGENTS.md", "CLAUDE.md", "copilot-instructions.md"}, path.Base(place)) {
			place = folder
		}
		names = append(names, place)
	}
	return "it is loaded more than once, from " + strings.Join(names, " and ")
}
