package place

import (
	"context"
	"slices"

	"petgen/internal/homes"
	"petgen/internal/item"
	"petgen/internal/kind"
	"petgen/internal/lines"
	"petgen/internal/project"
	"petgen/internal/teamfile"
	"petgen/plan"
	"petgen/plan/host"
)

// rules are those that can keep an item of any unit from a host, or limit it there.
var rules = []func(s placer, u Unit, all []kind.Placed){leaveOutMergedServers, leaveOutUnshown, dropUnfitDenials, spareSourceServers, limitByDoubledBlocks}

// leaveOutMergedServers finds the servers that a host would merge with a global namesake, and then not start.
func leaveOutMergedServers(s placer, u Unit, all []kind.Placed) {
	for i, placed := range all {
		for _, p := range placed.Pieces {
			if u.Goal != lines.Install || p.Site.Among != host.AmongServers || p.Want == nil {
				continue
			}
			if server, _, err := host.ParseServer(p.Want.Value); err == nil {
				if clash := s.Start(host.Known(p.Host)).Clash(p.Key, server); clash != nil {
					leaveOut(&all[i], clash)
				}
			}
		}
	}
}

// leaveOutUnshown keeps a command that asks nothing at an unchanged pin from being the first to take something that runs.
func leaveOutUnshown(s placer, u Unit, all []kind.Placed) {
	isSamePin := u.Next.Pin() != "" && u.Next.Pin() == u.Record.Pin() && u.Next.Commit == u.Record.Commit
	if !isSamePin || s.wanted.TakesNew {
		return
	}
	isUnshown := Unshown(s.Project, u.Key())
	for i, placed := range all {
		if isUnshown(placed) {
			leaveOut(&all[i], conflictf("it runs something, and petgen.lock does not list it; `petgen update %s` shows what, and asks", u.Name))
		}
	}
}

// Unshown returns a test for an item that runs something, and that a unit's records do not list. No question is known to have shown it.
func Unshown(p *project.Project, key string) func(kind.Placed) bool {
	isListed := map[string]bool{}
	for _, e := range p.Ledger.Accounts[key].Entries {
		isListed[e.Name] = true
	}
	return func(placed kind.Placed) bool {
		return !isListed[placed.Entry] && placed.Kind != "" && placed.LeftOut == nil && len(placed.Pieces) > 0 && item.Runs(placed.Item) != nil
	}
}

// dropUnfitDenials is for a config that has one word where petgen would add a skill's rule, as in "permission": "allow".
func dropUnfitDenials(s placer, _ Unit, all []kind.Placed) {
	isUnfit := func(p plan.Piece) bool { return p.InConfig() && s.Snapshot.Unit("", "", []plan.Piece{p}).Err() != nil }
	for i, placed := range all {
		if placed.Kind == item.OfSkill && slices.ContainsFunc(placed.Pieces, isUnfit) {
			all[i].Pieces = slices.DeleteFunc(placed.Pieces, isUnfit)
			all[i].Limits = append(all[i].Limits, "only its user may start it, but the agent also loads Claude Code's copy, and its config takes no rule against that")
		}
	}
}

// spareSourceServers keeps any unit from changing, adopting or removing a server that is a source.
func spareSourceServers(s placer, u Unit, all []kind.Placed) {
	for i, placed := range all {
		if placed.Kind != item.OfServer || len(placed.Pieces) == 0 || u.Sort == lines.OwnFiles {
			continue
		}
		p := placed.Pieces[0]
		if file, isSource := s.sourceServers()[p.Key]; isSource && s.Real(s.FileOf(p)) == s.Real(file) {
			leaveOut(&all[i], conflictf("%s has a server of this name, and is a source, which petgen never changes; edit it there", p.Path()))
		}
	}
}

// sourceServers returns the file of each server that is a source. Without "from" there are none.
func sourceServers(ctx context.Context, p *project.Project) map[string]string {
	files := map[string]string{}
	for _, from := range p.Team.In(teamfile.From) {
		for _, e := range homes.Servers(ctx, p, from.Use) {
			files[e.Name] = e.Home.Original
		}
	}
	return files
}

// limitByDoubledBlocks tells of a block that one host has in a file of its own, while it also reads the same entry's rule for another.
func limitByDoubledBlocks(s placer, _ Unit, all []kind.Placed) {
	for i, own := range all {
		if own.Kind != string(plan.Block) || s.Global {
			continue
		}
		for _, other := range all {
			isItsRule := other.Kind == item.OfInstructions && other.Entry == own.Entry && len(other.Pieces) > 0
			if isItsRule && s.Start(host.Known(own.Host)).AlsoReads(other.Pieces[0].Path()) {
				all[i].Limits = []string{"it is loaded from " + other.Pieces[0].Path() + " too"}
			}
		}
	}
}
