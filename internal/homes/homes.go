// Package homes finds the files that people keep for their agents, and settles which of them are sources.
//
// An item's home is where a person put it. Where one name has several, the first in the order of "from" is the source, and the rest are twins.
package homes

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"petgen/internal/formats"
	"petgen/internal/project"
	"petgen/plan/host"
)

// Sources returns the items of the agents that a "from" names, each with its item.Home, and notes on all that is not carried.
func Sources(ctx context.Context, p *project.Project, from string) (*formats.Package, error) {
	order, err := orderOf(from)
	if err != nil {
		return nil, err
	}
	s, err := findUsersOwn(ctx, p)
	if err != nil {
		return nil, err
	}
	nested, nestedSkills, err := nestedFiles(ctx, s.scope)
	if err != nil {
		return nil, err
	}
	picked := newPicker(s, order)
	inPlaces := slices.DeleteFunc(s.inPlaces(), s.isStamped)
	unreadRoots := picked.unreadRoots()
	withHome := slices.Concat(unreadRoots, picked.rulesNamedAsRoots(inPlaces))
	picked.root(picked.rootFilesBeside(withHome, unreadRoots))
	if picked.entries == nil {
		inPlaces = append(inPlaces, s.lastCopiesOfRoot(withHome)...)
	}
	picked.byName(slices.Concat(s.servers(), inPlaces, s.settings()))
	picked.nested(nested)
	own, err := s.own.Package(picked.withUntouchable(), s.inTree(s.claudesSettings()))
	if err == nil {
		own.Remarks, own.UnreadRoots = slices.Concat(picked.notes(), notCarried(s.scope, s.hookFiles, nestedSkills)), unreadRoots
	}
	return own, err
}

// Servers returns the entries of those among the Sources. It has none if they cannot be read, which whoever needs them reports.
func Servers(ctx context.Context, p *project.Project, from string) []formats.Entry {
	order, _ := orderOf(from)
	s, err := findUsersOwn(ctx, p)
	if err != nil {
		return nil
	}
	picked := newPicker(s, order)
	picked.byName(s.servers())
	return picked.entries
}

// findUsersOwn returns a finder that does not see what petgen wrote.
func findUsersOwn(ctx context.Context, p *project.Project) (*finder, error) {
	s, err := openScope(ctx, p)
	if err != nil {
		return nil, err
	}
	return hideWhatIsPetgens(s)
}

// file is one home.
type file struct {
	formats.Entry
	// isShared marks one in a place that no one agent owns.
	isShared bool
	// followsSource marks a copy that was the user's before petgen, or may be the last of its text. It is a source only if no other is left.
	followsSource bool
}

// order ranks the files by the agents of a "from".
type order struct {
	hosts []string
	isAll bool
}

func orderOf(from string) (order, error) {
	hosts, err := host.SourcesNamed(strings.Split(from, ","))
	o := order{isAll: from == host.AllSources}
	for _, h := range hosts {
		o.hosts = append(o.hosts, h.Name)
	}
	return o, err
}

// rank is lower for a file that counts before another. isSource is false for one that none of the agents owns.
func (o order) rank(f file) (rank int, isSource bool) {
	first := slices.IndexFunc(o.hosts, func(name string) bool { return slices.Contains(f.Home.Owners, name) })
	switch rank = 2 * (first + 1); {
	case f.followsSource:
		rank += 2 * (len(o.hosts) + 1)
	case f.isShared && o.isAll:
		rank = 0
	case f.isShared:
		rank--
	}
	return rank, first >= 0
}

// sorted returns the sources among some files, the first that counts first, and the rest.
func (o order) sorted(files []file) (sources, others []file) {
	for _, f := range files {
		if _, isSource := o.rank(f); isSource {
			sources = append(sources, f)
		} else {
			others = append(others, f)
		}
	}
	slices.SortStableFunc(sources, func(a, b file) int {
		rankOfA, _ := o.rank(a)
		rankOfB, _ := o.rank(b)
		return cmp.Compare(rankOfA, rankOfB)
	})
	return sources, others
}
