package homes

import (
	"path"
	"slices"

	"petgen/generate"
	"petgen/internal/formats"
	"petgen/internal/item"
	"petgen/internal/kind"
	"petgen/internal/lockfile"
	"petgen/internal/migrate"
	"petgen/internal/project"
	"petgen/internal/teamfile"
	"petgen/plan"
	"petgen/plan/host"
)

// What a lock, a stamp, a marker or a built-in pattern shows to be petgen's is no source. This file keeps it out of sight.

// petgens has what petgen is known to have written, by paths of the tree.
type petgens struct {
	// isCopy has the whole files that "from" made, and isAdopted those that it took over.
	isCopy, isAdopted map[string]bool
	// copiesOfRoot has those of the first that hold a root file's text, each with that file's label.
	copiesOfRoot map[string]item.Label
	// These have servers, by their config and their name: those of "from", each with whether it was adopted, and those of other units.
	ownServers, isGiven map[[2]string]bool
	// hookFiles names the scripts of petgen's hooks.
	hookFiles []string
}

// hideWhatIsPetgens takes other units' pieces out of the tree. The copies of "from" stay in it, since a link can make one a source.
// It returns a finder that passes over those copies.
func hideWhatIsPetgens(s *scope) (*finder, error) {
	known := petgens{isCopy: map[string]bool{}, isAdopted: map[string]bool{}, ownServers: map[[2]string]bool{}, isGiven: map[[2]string]bool{}}
	known.copiesOfRoot = map[string]item.Label{}
	others := declaredBuiltins(s)
	for _, builtin := range unrecordedBuiltins(s.Project) {
		others = append(others, builtin.pieces...)
	}
	var passedOver []string
	for _, key := range s.Ledger.Keys() {
		pieces, err := s.Ledger.Written(key)
		switch {
		case err != nil:
			return nil, err
		case s.Ledger.Unit(key).Generator == lockfile.OfOwnFiles:
			passedOver = append(passedOver, known.noteCopies(s, pieces)...)
		default:
			others = append(others, pieces...)
		}
	}
	hidden := map[string]bool{}
	s.tree.Hidden, s.tree.Edited = func(name string) bool { return hidden[name] }, map[string]string{}
	var hooks []plan.Piece
	for _, piece := range others {
		switch {
		case isServer(s, piece):
			for _, config := range piece.Layout.Configs() {
				known.isGiven[[2]string{s.realInTree(config), piece.Key}] = true
			}
		case piece.Site.Among == host.AmongHooks && piece.Host == host.ClaudeCode:
			hooks = append(hooks, piece)
		case piece.Kind == plan.WholeFile:
			hidden[s.realInTree(piece.Path())] = true
			if piece.Site.Role == item.OfHook {
				known.hookFiles = append(known.hookFiles, path.Base(piece.Path()))
			}
		case piece.Kind == plan.Block:
			s.hideBlock(s.realInTree(piece.Path()), s.Snapshot.Before(piece.Path()).Text, piece.Markers)
		}
	}
	return &finder{s, formats.NewOwn(s.tree, passedOver, hooks), known}, nil
}

// isServer also holds for one that a generator spells in its host's own form.
func isServer(s *scope, piece plan.Piece) bool {
	if piece.Kind != plan.Member || piece.Site.Among != "" {
		return piece.Site.Among == host.AmongServers
	}
	place, err := host.Known(piece.Host).Servers(s.Env)
	return err == nil && slices.Equal(place.In, piece.In)
}

// declaredBuiltins returns the servers that a built-in generator's pattern shows to be its own, where the lock has lost that generator.
func declaredBuiltins(s *scope) []plan.Piece {
	var pieces []plan.Piece
	for _, line := range s.Team.In(teamfile.Generators) {
		if g, err := generate.Builtin(line.Use); err == nil && g.Identity() == nil && len(s.Ledger.KeysOf(g.Name)) == 0 {
			view := s.Snapshot.Unit(g.Name, "", nil)
			pieces = append(pieces, slices.DeleteFunc(kind.Pieces(s.Place(g.Outline("", s.hosts), s.hosts, nil)), func(piece plan.Piece) bool {
				return !isServer(s, piece) || view.Standing(piece) < plan.Edited
			})...)
		}
	}
	return pieces
}

// noteCopies returns the files and the skills' folders that are no homes.
func (known petgens) noteCopies(s *scope, pieces []plan.Piece) (passedOver []string) {
	for _, piece := range pieces {
		switch name := s.pathOf(piece.Path()); {
		case piece.Site.Among == host.AmongServers:
			for _, config := range piece.Layout.Configs() {
				known.ownServers[[2]string{s.pathOf(config), piece.Key}] = piece.WasAdopted()
			}
		case piece.Kind != plan.WholeFile:
		case piece.WasAdopted():
			known.isAdopted[name] = true
		case path.Base(name) == item.SkillFile:
			passedOver = append(passedOver, path.Dir(name))
		default:
			known.isCopy[name], passedOver = true, append(passedOver, name)
			if label := item.ParseLabel(piece.Name); formats.NamesRoot(label) {
				known.copiesOfRoot[name] = label
			}
		}
	}
	return passedOver
}

// builtin is an instance of a built-in generator, with those of its pieces that are there.
type builtin struct {
	unit   string
	pieces []plan.Piece
}

// unrecordedBuiltins finds those that are installed for OpenCode, which needs no lock.
func unrecordedBuiltins(p *project.Project) []builtin {
	if !slices.Contains(p.InUse(p.Global), host.Known(host.OpenCode)) {
		return nil
	}
	var all []builtin
	for _, name := range generate.Builtins() {
		g, err := generate.Builtin(name)
		if err != nil {
			continue // the tests load each
		}
		instances := []string{""}
		if g.Identity() != nil {
			instances, _ = migrate.Instances(p, g) // whoever needs a broken config reports it
		}
		for _, instance := range instances {
			view := migrate.Unrecorded(p, g, instance)
			pieces := slices.DeleteFunc(view.Pieces(), func(piece plan.Piece) bool { return view.Standing(piece) < plan.Edited })
			all = append(all, builtin{lockfile.Key(name, instance), pieces})
		}
	}
	return all
}
