package place

import (
	"slices"
	"strings"

	"petgen/internal/formats"
	"petgen/internal/homes"
	"petgen/internal/item"
	"petgen/internal/kind"
	"petgen/internal/lines"
	"petgen/internal/text"
	"petgen/plan"
	"petgen/plan/block"
	"petgen/plan/host"
)

// Some hosts load several root files of instructions, and send those with the same bytes once.
// This file makes a copy of the root instructions a mirror: a whole file with its source's very bytes.

// mirroring is the work for one source.
type mirroring struct {
	placer
	unit     Unit
	all      []kind.Placed
	recorded filesOfRecords
	source   formats.Entry
	// bytes is the source's text after the run, and pointers the body of the block that it then has.
	bytes, pointers string
	isMirror        map[string]bool
}

// mirrorRoot returns the addresses of former mirrors that someone has added text to. They stay, and get markers.
func mirrorRoot(s placer, u Unit, all []kind.Placed) (spared map[string]bool) {
	m := mirroring{placer: s, unit: u, all: all, recorded: recordedFiles(s, u), isMirror: map[string]bool{}}
	roots := slices.DeleteFunc(slices.Clone(u.Selection.Chosen), func(e formats.Entry) bool { return !e.Home.IsRoot || e.Broken != nil || e.OffBy != "" })
	if len(roots) == 1 && !s.Global && !roots[0].IsPrivate {
		m.source = roots[0]
		m.bytes, m.pointers = m.nextText(m.source.Path)
		for _, file := range m.candidates() {
			m.mirror(file)
		}
	}
	spared = map[string]bool{}
	for i, placed := range all {
		if slices.ContainsFunc(placed.UnlessEqual, func(file string) bool { return m.nextBytes(file) != m.nextBytes(placed.UnlessEqual[0]) }) {
			all[i].Limits = append(all[i].Limits, kind.LoadedFromEach(placed.UnlessEqual))
		}
		for _, p := range placed.Pieces {
			if whole, was := m.recorded.whole[p.Path()]; was && p.Wraps && p.Kind == plan.Block {
				spared[s.Snapshot.Address(whole)] = true
			}
		}
	}
	return spared
}

// nextText returns a file with the pointers that the run gives it, and those.
func (m mirroring) nextText(file string) (content, pointers string) {
	markers := host.MarkersOf(item.ParseLabel(kind.Pointers).Name)
	before := m.Snapshot.Before(file)
	for _, p := range kind.Pieces(m.all) {
		if p.Markers == markers && p.Want != nil && m.Snapshot.Before(p.Path()).Real == before.Real {
			pointers = p.Want.Text
		}
	}
	content = before.Text
	switch found, _ := markers.Find(content); { // the run reports a marker without its pair, and a block that cannot be added
	case len(found) == 0 && pointers != "":
		content, _ = markers.Append(content, pointers)
	case len(found) == 0:
	case pointers == "":
		content = block.Remove(content, found[0])
	case !block.SameBody(found[0].Body, pointers):
		content, _ = markers.Replace(content, found[0], pointers)
	}
	return content, pointers
}

// nextBytes tells root files apart as a host will after the run. One that gets a block of text is like no other.
func (m mirroring) nextBytes(file string) string {
	getsText := func(p plan.Piece) bool { return p.Kind == plan.Block && p.Name != kind.Pointers && p.Path() == file }
	switch {
	case m.isMirror[file]:
		return text.Normalize(m.bytes)
	case slices.ContainsFunc(kind.Pieces(m.all), getsText):
		return file
	}
	content, _ := m.nextText(file)
	return text.Normalize(content)
}

// candidates returns the files that are mirrors already, or equal to the source, and those that a host would load beside the source.
func (m mirroring) candidates() []string {
	var files []string
	for _, placed := range m.all {
		if placed.Label != m.source.Label || placed.LeftOut != nil {
			continue
		}
		if twin := m.source.Home.Twins[placed.Host]; twin.IsSame {
			files = append(files, twin.Path)
		}
		for _, p := range placed.Pieces {
			if p.Kind == plan.Block && (m.isLoadedBeside(p.Path()) || m.recorded.whole[p.Path()].Name != "") {
				files = append(files, p.Path())
			}
		}
	}
	return text.Distinct(files)
}

func (m mirroring) isLoadedBeside(file string) bool {
	return slices.ContainsFunc(m.unit.Hosts, func(h lines.Host) bool {
		start := m.Start(h.Host)
		readsSource := start.AlsoReads(m.source.Path) || slices.Contains(m.source.Home.Readers, h.Name)
		return h.Forms().Rules.MergesEqual && readsSource && start.AlsoReads(file)
	})
}

// isFree reports whether a file holds nothing but the source's text, and is to hold nothing else.
func (m mirroring) isFree(file string) bool {
	before := m.Snapshot.Before(file)
	source := m.Snapshot.Before(m.source.Path)
	whole, isRecorded := m.recorded.whole[file]
	isOthers := func(name string) bool {
		_, isWanted := m.claims.wanted[m.claims.addressOfFile(plan.Piece{Kind: plan.WholeFile, File: name})]
		return isWanted
	}
	switch {
	case before.Err != nil || before.Link || before.Real == source.Real || isOthers(file) || isOthers(m.source.Path):
		return false
	case formats.WithoutOwnBlocks(source.Text) != strings.TrimSpace(m.source.RawText()) || strings.Count(m.bytes, plan.OwnMarker) > min(1, len(m.pointers)):
		return false // the source has another unit's block, or a part that is an item of its own
	case isRecorded:
		return m.Snapshot.Standing(whole) != plan.Edited || !plan.HoldsLines(before.Text, m.source.RawText())
	}
	isEqual := slices.Contains([]string{text.Normalize(source.Text), text.Normalize(m.bytes)}, text.Normalize(before.Text))
	return !before.Exists || isEqual && homes.OtherTool(m.Project) == ""
}

// mirror puts one whole file in the place of all the unit's blocks there, if the source says all that those do.
func (m mirroring) mirror(file string) {
	isInFile := func(p plan.Piece) bool { return p.Kind == plan.Block && p.Want != nil && p.Path() == file }
	for _, placed := range m.all {
		isSaid := placed.Label == m.source.Label && placed.IsVerbatim || placed.Pointer() != "" && strings.Contains(m.pointers, placed.Pointer())
		if slices.ContainsFunc(placed.Pieces, isInFile) && !isSaid {
			return
		}
	}
	if !m.isFree(file) {
		return
	}
	m.isMirror[file] = true
	hasBlocks := slices.ContainsFunc(kind.Pieces(m.all), isInFile)
	for i, placed := range m.all {
		// The piece is recorded for the same hosts whether or not the file is there yet.
		h := host.Known(placed.Host)
		isServed := m.Start(h).InPlaceOf(h.Forms().Rules.Project) == file || !hasBlocks && m.source.Home.Twins[h.Name].Path == file
		m.all[i].Pieces = slices.DeleteFunc(placed.Pieces, isInFile)
		if placed.Label != m.source.Label || !isServed || placed.LeftOut != nil {
			continue
		}
		whole, _ := m.RecordedPiece(placed.Host, plan.Site{Kind: plan.WholeFile, Role: item.OfInstructions, File: file}) // a project's path is allowed
		whole.Name, whole.Original = placed.Entry, m.source.Home.Original
		whole.Want = &plan.Content{Text: m.bytes}
		whole.Wraps = m.Snapshot.Before(file).Exists && m.recorded.whole[file].Name == ""
		m.all[i].Pieces = append(m.all[i].Pieces, whole)
	}
}
