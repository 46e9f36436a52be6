// Package homes finds the files that people keep for their agents, and settles which of them are sources.
//
// An item's home is where a person put it. Where one name has several, the first in the order of "from" is the source, and the rest are twins.
package homes

import (
	"cmp"
	"context"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"petgen/internal/formats"
	"petgen/internal/item"
	"petgen/internal/project"
	"petgen/internal/source"
	"petgen/internal/source/tree"
	"petgen/plan/host"
)

// Sources returns the items of the agents that a "from" names, each with its item.Home, and notes on all that is not carried.
func Sources(ctx context.Context, p *project.Project, from string) (*formats.Package, error) {
	order, err := orderOf(from)
	if err != nil {
		return nil, err
	}
	s, err := openScope(ctx, p)
	if err == nil {
		err = s.hideWhatIsPetgens()
	}
	if err != nil {
		return nil, err
	}
	nested, nestedSkills, err := s.nestedFiles(ctx)
	if err != nil {
		return nil, err
	}
	picked := picker{scope: s, order: order}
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
		own.Remarks, own.UnreadRoots = slices.Concat(picked.notes(), s.notCarried(nestedSkills)), unreadRoots
	}
	return own, err
}

// Servers returns the entries of those among the Sources. It has none if they cannot be read, which whoever needs them reports.
func Servers(ctx context.Context, p *project.Project, from string) []formats.Entry {
	order, _ := orderOf(from)
	s, err := openScope(ctx, p)
	if err != nil || s.hideWhatIsPetgens() != nil {
		return nil
	}
	picked := picker{scope: s, order: order}
	picked.byName(s.servers())
	return picked.entries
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

// scope is a project, or the user's global config, as one tree.
type scope struct {
	*project.Project
	tree *tree.Tree
	// top goes before a path of the tree to give that of a piece. It is "" in a project.
	top   string
	hosts []*host.Host
	own   formats.Own
	petgens
	// pointedTo counts the pointers in the root files that name each file.
	pointedTo func() map[string]int
}

func openScope(ctx context.Context, p *project.Project) (*scope, error) {
	s := &scope{Project: p, hosts: host.Sources()}
	folder := p.Real(".")
	if p.Global {
		if p.UsersClaudeFolder() == "" {
			return nil, errors.New("cannot find the agents' global config; set HOME to an absolute path")
		}
		// A person's own files may be links to anywhere, such as a folder of dotfiles.
		folder = filepath.VolumeName(p.UsersClaudeFolder()) + string(filepath.Separator)
		s.top = filepath.ToSlash(folder)
	}
	s.tree = source.FolderTree(ctx, p.Machine, folder)
	s.own, s.pointedTo = formats.NewOwn(s.tree, nil, nil), sync.OnceValue(s.findPointedTo)
	return s, nil
}

// inTree returns the tree's name for a path as a piece has it.
func (s *scope) inTree(name string) string { return strings.TrimPrefix(filepath.ToSlash(name), s.top) }

func (s *scope) has(name string) bool { return s.tree.Has(s.inTree(name)) }

// physical returns where a path of the tree leads, or the path itself if that is nowhere.
func (s *scope) physical(name string) string {
	physical, _, _ := s.tree.Resolve(name) // a file that leads nowhere is broken anyway
	return cmp.Or(physical, name)
}

// fileOf returns an entry as the home that some hosts own.
func (s *scope) fileOf(e formats.Entry, owners []string) file {
	e.Home.Original, e.Home.Owners, e.Home.Readers = s.top+e.Path, owners, slices.Clone(owners)
	definingFile := e.Path
	if e.Kind == item.OfSkill {
		definingFile = path.Join(e.Path, item.SkillFile)
	}
	return file{Entry: e, followsSource: s.isAdopted[definingFile] || s.isAdopted[e.Path]}
}
