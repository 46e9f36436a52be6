package homes

import (
	"path"
	"slices"
	"strings"

	"petgen/internal/item"
	"petgen/internal/kind"
	"petgen/internal/text"
	"petgen/plan"
	"petgen/plan/host"
)

// This file tells which servers and hooks each host loads.

// serversOf returns those of the scope. OpenCode's configs are not data, and so are read as a run reads them.
func (l *lister) serversOf(h *host.Host) (servers []host.Loaded) {
	if h.Name != host.OpenCode {
		_, servers = l.Start(h).Load()
		return slices.DeleteFunc(servers, func(server host.Loaded) bool { return server.InProject == l.Global })
	}
	_, members, _ := l.Members(h) // doctor tells of a config that cannot be read
	for _, member := range members {
		name := member.Node.Key
		servers = append(servers, host.Loaded{Name: name, Path: l.top + l.pathOf(member.File), Unused: l.Start(h).SwitchFor(item.OfServer, name, member.Node)})
	}
	return servers
}

func (l *lister) addServers() {
	places := map[[2]string]int{}
	for _, h := range l.hosts {
		for _, server := range l.serversOf(h) {
			name := strings.TrimPrefix(l.inTree(server.Path), l.tree.Folder+"/")
			key := [2]string{name, server.Name}
			if _, isKnown := places[key]; !isKnown {
				label := item.Label{Kind: item.OfServer, Name: server.Name}
				places[key], l.all = len(l.all), append(l.all, Loaded{Label: label, File: l.top + name, Unit: l.unitOf[key], Identity: label})
			}
			if loaded := &l.all[places[key]]; server.Unused == "" && server.Err == nil && l.isWanted(h.Name) {
				loaded.Hosts = append(loaded.Hosts, h.Name)
			}
		}
	}
	for key, i := range places {
		for _, h := range l.wanted {
			if l.Start(h).Borrows(item.OfServer, key[0]) {
				l.all[i].Hosts = text.Union(l.all[i].Hosts, []string{h.Name})
			}
		}
	}
}

// addHookFiles adds the files with hooks that petgen cannot tell apart: one item for each.
func (l *lister) addHookFiles() {
	places := map[string]int{}
	for _, h := range l.wanted {
		if h.Name == host.ClaudeCode {
			continue
		}
		for _, name := range hooksOf(l.scope, h, l.hookFiles) {
			if l.unitOf[[2]string{l.inTree(name), ""}] != "" {
				continue
			}
			if _, isKnown := places[name]; !isKnown {
				label := item.Label{Kind: item.OfHook, Name: path.Base(name)}
				places[name], l.all = len(l.all), append(l.all, Loaded{Label: label, File: name, Identity: label})
			}
			l.all[places[name]].Hosts = append(l.all[places[name]].Hosts, h.Name)
		}
	}
}

// readRecords fills unitOf, and returns petgen's hooks, which only the records tell apart.
func (l *lister) readRecords() (hooks []Loaded) {
	l.unitOf = map[[2]string]string{}
	note := func(unit string, piece plan.Piece) {
		var files []string
		switch piece.Kind {
		case plan.Element: // it has no key, and would stand for its whole config
		case plan.Member:
			files = piece.Layout.Configs()
		default:
			files = []string{piece.Path()}
		}
		for _, name := range files {
			l.unitOf[[2]string{l.pathOf(name), piece.Markers.Start + piece.Key}] = unit
		}
	}
	for _, view := range unrecordedBuiltins(l.Project) {
		for _, piece := range view.pieces {
			note(view.unit, piece)
		}
	}
	for _, key := range l.Ledger.Keys() {
		pieces, _ := l.Ledger.Written(key) // any other command reports a lock that names a wrong place
		places := map[string]int{}
		for _, piece := range pieces {
			note(key, piece)
			if piece.Site.Role == item.OfHook && !piece.InConfig() {
				l.hookFiles = append(l.hookFiles, path.Base(piece.Path()))
			}
			isHook := piece.Site.Among == host.AmongHooks || piece.Site.Role == item.OfHook && !piece.Common
			if !isHook || piece.Name == kind.PathSupplier || strings.HasSuffix(piece.Site.File, "/run.cjs") {
				continue
			}
			if _, isKnown := places[piece.Name]; !isKnown {
				label := item.ParseLabel(piece.Name)
				if label.Name == "" || label.Kind != item.OfDeny && label.Kind != item.OfHook {
					label = item.Label{Kind: item.OfHook, Name: key}
				}
				identity := item.Label{Kind: label.Kind, Name: strings.TrimPrefix(label.Name, "claude-")}
				places[piece.Name], hooks = len(hooks), append(hooks, Loaded{Label: label, File: l.Shown(piece.Path()), Unit: key, Identity: identity})
			}
			if hook := &hooks[places[piece.Name]]; l.isWanted(piece.Host) {
				hook.Hosts = text.Union(hook.Hosts, []string{piece.Host})
			}
		}
	}
	return hooks
}
