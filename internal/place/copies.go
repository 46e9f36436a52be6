package place

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"petgen/internal/formats"
	"petgen/internal/homes"
	"petgen/internal/item"
	"petgen/internal/kind"
	"petgen/internal/safepath"
	"petgen/plan"
	"petgen/plan/block"
	"petgen/plan/host"
	"petgen/plan/jsonc"
)

// One item's trouble never stops the team's own files. This file lets a copy give way to what is there.

// leaveCopies leaves out each item whose place on a host holds its source, or a copy that petgen never wrote and that differs.
func leaveCopies(s placer, u Unit, all []kind.Placed) {
	commands := map[string]string{}
	var mainFiles []formats.Entry
	for _, e := range u.Selection.Entries {
		commands[u.Selection.NameOf(e.Label)] += e.Command()
		if e.Home.IsRoot {
			mainFiles = append(mainFiles, e)
		}
	}
	c := copier{placer: s, unit: u, mainFiles: mainFiles, realPaths: map[string]string{}, usersTexts: map[string]string{}, recorded: recordedFiles(s, u)}
	otherTool := homes.OtherTool(s.Project)
	for i, placed := range all {
		if len(placed.Pieces) == 0 || placed.LeftOut != nil {
			continue
		}
		var reason error
		switch p := placed.Pieces[0]; {
		case p.InConfig() && (slices.Contains(u.Configs, c.real(p.Path())) || p.Original != "" && c.real(p.Path()) == c.real(p.Original)):
			reason = conflictf("%s leads to the source's own file, where petgen writes no copy; put a file in the link's place", p.Path())
		case c.isOriginal(p):
			all[i].Pieces = nil
		case otherTool != "" && c.hasOthersFile(placed.Pieces):
			reason = c.besideOtherTool(&all[i], otherTool)
		case placed.Kind == item.OfHook:
			reason = c.ownCopyOfHook(p, commands[placed.Name])
		default:
			reason = c.obstacle(&all[i])
		}
		if reason != nil {
			leaveOut(&all[i], reason)
		}
	}
}

// copier remembers what it learns of a file, since a thousand rules may go into one.
type copier struct {
	placer
	unit      Unit
	mainFiles []formats.Entry
	// realPaths has where each path leads, and usersTexts what each file has beside petgen's blocks.
	realPaths, usersTexts map[string]string
	recorded              filesOfRecords
}

func (c copier) real(path string) string {
	if _, isKnown := c.realPaths[path]; !isKnown {
		c.realPaths[path] = c.Real(path)
	}
	return c.realPaths[path]
}

// isOriginal holds for a piece whose place is, through some link, its very source.
func (c copier) isOriginal(p plan.Piece) bool {
	return !p.InConfig() && p.Original != "" && c.Machine.Exists(c.Abs(p.Path())) && safepath.IsWithin(c.real(p.Path()), c.real(p.Original))
}

func (c copier) obstacle(placed *kind.Placed) error {
	for i, p := range placed.Pieces {
		if p.InConfig() {
			continue
		}
		file := c.Snapshot.Before(p.Path())
		switch {
		case file.Err != nil:
			return conflictf("%s: %w", p.Path(), file.Err)
		case slices.ContainsFunc(c.OriginOf(c.unit.Instance).Folders, func(folder string) bool { return safepath.IsWithin(file.Real, folder) }):
			return conflictf("%s leads into the source's own folder, where petgen writes nothing; put a folder in the link's place", path.Dir(p.Path()))
		case p.Kind == plan.Block && p.Name != kind.Pointers:
			if err := c.fitBlock(placed, &placed.Pieces[i], file); err != nil {
				return err
			}
		}
	}
	if piece, unit := c.claims.rival(c.unit.Key(), placed.Pieces); piece != nil {
		return c.claims.inTheWay(*piece, unit)
	}
	return nil
}

// fitBlock settles a file of instructions that has text of its own. For the source's main file, that text is a copy, equal or not.
func (c copier) fitBlock(placed *kind.Placed, p *plan.Piece, file plan.File) error {
	isMain := false
	for _, e := range c.mainFiles {
		original := e.Home.Original
		if c.real(original) == file.Real {
			return conflictf("the agent reads only %s, which is a source that petgen never changes; put the rule's text there", p.Path())
		}
		isMain = isMain || original == p.Original
	}
	if _, isKnown := c.usersTexts[p.Path()]; !isKnown {
		c.usersTexts[p.Path()] = formats.WithoutOwnBlocks(file.Text)
	}
	whole, isRecordedWhole := c.recorded.whole[p.Path()]
	wasWrittenWhole := isRecordedWhole && !whole.WasAdopted()
	switch own := c.usersTexts[p.Path()]; {
	case own == "" || strings.Contains(file.Text, p.Markers.Start):
	case wasWrittenWhole && c.Snapshot.Standing(whole) != plan.Edited:
	case isMain && wasWrittenWhole && whole.Remembers(c.withoutOthersBlocks(p.Path())):
		p.Wraps, p.Replaces = true, formats.WithoutOwnBlocks(c.withoutOthersBlocks(p.Path()))
	case isMain && wasWrittenWhole && plan.HoldsLines(own, p.Want.Text): // only what stands around those lines is the user's
		p.Wraps, p.Replaces = true, p.Want.Text
		placed.Remarks = append(placed.Remarks, fmt.Sprintf("%s is a copy of %s, so the text that was added to it stays there alone; move it to %[2]s to give it to every agent", p.Path(), p.Original))
	case plan.HoldsLines(own, p.Want.Text):
		p.Wraps = true
	case isRecordedWhole: // the run tells of the edit
	case isMain && !slices.ContainsFunc(c.mainFiles, func(e formats.Entry) bool { return e.IsIn(own) }):
		return conflictf("%s has other text than %s, and petgen did not write it; %s. Keep what you need of it in %[2]s, delete it, and run `petgen sync`",
			p.Path(), p.Original, kind.DiffHint(p.Original, p.Path()))
	}
	return nil
}

// withoutOthersBlocks returns a file as it was before other units added to it.
func (c copier) withoutOthersBlocks(file string) string {
	content := c.Snapshot.Before(file).Text
	for _, markers := range c.recorded.othersBlocks[file] {
		if found, _ := markers.Find(content); len(found) > 0 { // the run reports a marker without its pair
			content = block.Remove(content, found[0])
		}
	}
	return content
}

// ownCopyOfHook returns an error if a host's file has the hook's very command already, since the hook would then run twice.
func (c copier) ownCopyOfHook(p plan.Piece, command string) error {
	if !p.InConfig() || command == "" || p.Name == kind.PathSupplier {
		return nil
	}
	if strings.Contains(c.Snapshot.Before(p.Path()).Text, jsonc.Dialect{}.Print(jsonc.NewString(command))) {
		return conflictf("%s runs this command already, with the agent's own input; delete it there, and run `petgen sync`", p.Path())
	}
	return nil
}

// filesOfRecords tells of the files that petgen has written in, by their paths.
type filesOfRecords struct {
	isMade map[string]bool
	// whole has the root files that a unit keeps as a whole.
	whole        map[string]plan.Piece
	othersBlocks map[string][]block.Markers
}

func recordedFiles(s placer, u Unit) filesOfRecords {
	files := filesOfRecords{map[string]bool{}, map[string]plan.Piece{}, map[string][]block.Markers{}}
	for _, key := range s.Ledger.Keys() {
		pieces, _ := s.Ledger.Written(key) // reconciling reports a lock that names a wrong place
		for _, p := range pieces {
			files.isMade[p.Path()] = true
			if key != u.Key() && p.Kind == plan.Block {
				files.othersBlocks[p.Path()] = append(files.othersBlocks[p.Path()], p.Markers)
			}
			if key == u.Key() && p.Kind == plan.WholeFile && formats.NamesRoot(item.ParseLabel(p.Name)) {
				files.whole[p.Path()] = p
			}
		}
	}
	return files
}

// hasOthersFile reports whether one of some pieces would go into a file that is there, and that petgen has not written in.
func (c copier) hasOthersFile(pieces []plan.Piece) bool {
	return slices.ContainsFunc(pieces, func(p plan.Piece) bool { return !c.recorded.isMade[p.Path()] && c.Snapshot.Before(c.FileOf(p)).Exists })
}

// besideOtherTool leaves a file to the tool that writes it. An item that is in it already needs nothing.
func (c copier) besideOtherTool(placed *kind.Placed, tool string) error {
	isThere := func(p plan.Piece) bool {
		return c.Snapshot.Standing(p) >= plan.Equal || p.Kind == plan.Block && plan.HoldsLines(c.Snapshot.Before(p.Path()).Text, p.Want.Text)
	}
	if slices.ContainsFunc(placed.Pieces, func(p plan.Piece) bool { return !isThere(p) }) {
		return fmt.Errorf("its file is there already, and may be made from %s", tool)
	}
	placed.Pieces = nil
	return nil
}

// retirePointers takes those out of a root file that is to have none. No record tells of the ones that came along when it was moved.
func retirePointers(s placer, u Unit, all []kind.Placed) {
	markers := host.MarkersOf(item.ParseLabel(kind.Pointers).Name)
	for _, e := range u.Selection.Chosen {
		if !e.Home.IsRoot || s.Global || !strings.Contains(s.Snapshot.Before(e.Path).Text, markers.Start) {
			continue
		}
		isThere := func(p plan.Piece) bool { return p.Name == kind.Pointers && s.Real(p.Path()) == s.Real(e.Path) }
		recorded, _ := s.Ledger.Written(u.Key()) // reconciling reports a lock that names a wrong place
		i := slices.IndexFunc(all, func(placed kind.Placed) bool { return placed.Label == e.Label && placed.LeftOut == nil })
		if i >= 0 && !slices.ContainsFunc(slices.Concat(kind.Pieces(all), recorded), isThere) {
			stale, _ := s.RecordedPiece(all[i].Host, plan.Site{Kind: plan.Block, Role: item.OfInstructions, File: e.Path, Start: markers.Start, End: markers.End}) // a project's path is allowed
			stale.Name, stale.Retired = kind.Pointers, true
			all[i].Pieces = append(all[i].Pieces, stale)
		}
	}
}
