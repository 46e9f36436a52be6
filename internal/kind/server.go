package kind

import (
	"errors"
	"slices"
	"strings"

	"petgen/internal/item"
	"petgen/internal/text"
	"petgen/plan"
	"petgen/plan/host"
	"petgen/plan/jsonc"
)

type serverItem item.Server

func (s serverItem) place(p *placing) {
	fileOf := func(h *host.Host) string {
		if place, err := h.Servers(p.Env); err == nil {
			return place.Path()
		}
		return ""
	}
	reach := p.reachOf(item.OfServer, fileOf)
	p.readsOriginal = !p.Env.Global && reach.alsoLoads(p.Host, p.Original)
	// A host's own file stays even so, since it is where that host's user looks.
	isElsewhere := func(file string) bool { return !p.Env.Global && reach.alsoLoads(p.Host, file) }
	if isElsewhere(p.Original) || slices.ContainsFunc(p.Peers, func(h *host.Host) bool { return isElsewhere(fileOf(h)) }) {
		p.limit("the agent reads .mcp.json too, and may list it twice")
	}
	if slices.Contains(p.Readers, p.Host.Name) {
		p.readsOriginal = true
		return
	}
	sharer := slices.IndexFunc(p.Peers, func(h *host.Host) bool { return p.Host.SharesServersWith(p.Env, h) && !h.HasCwd() })
	switch {
	case s.UsualCwd == "" || s.Cwd != "":
	case p.Host.HasCwd() && sharer < 0:
		s.Cwd = s.UsualCwd
	default:
		p.limit("it starts in the agent's working directory, and not in its package's folder")
	}
	s.Server = s.withFolders(p)
	piece := p.add(serverSite(s.Name), nil)
	expressed, err := p.Host.Server(p.Env, s.Name, s.Server)
	piece.Want = expressed.Want
	if piece.Want != nil {
		piece.Secrets = secretPointers(piece.Want.Value)
	}
	p.LeftOut = err
	if sharer >= 0 && err == nil && (s.Cwd != "" || s.Tools != nil) {
		p.LeftOut = errors.New(p.Host.Title + " cannot take this server: it shares " + fileOf(p.Host) + " with " + p.Peers[sharer].Title +
			", which would ignore its folder and its list of tools")
	}
	p.Limits = append(p.Limits, p.Host.Limits(s.Server)...)
	if p.Host.DependsOnStart(s.Server) {
		p.Remarks = append(p.Remarks, host.StartsAtRoot)
	}
	s.addToolRules(p)
}

// addToolRules denies all of a server's tools, and then allows the listed ones, since the last rule that matches counts.
func (s serverItem) addToolRules(p *placing) {
	in := p.Host.ToolRules()
	if s.Tools == nil || in == nil {
		return
	}
	rule := func(tool, action string) {
		p.add(plan.Site{Kind: plan.Member, In: in, Key: toolName(s.Name) + "_" + tool}, &plan.Content{Value: jsonc.NewString(action)})
	}
	rule("*", "deny")
	for _, tool := range s.Tools {
		rule(toolName(tool), "allow")
	}
}

// toolName spells a name as it stands in a tool's.
func toolName(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' {
			return r
		}
		return '_'
	}, name)
}

type anyServerItem struct{ item.AnyServer }

func (s anyServerItem) place(p *placing) { p.add(serverSite(s.Name), nil).ByKey = true }

func serverSite(name string) plan.Site {
	return plan.Site{Kind: plan.Member, Among: host.AmongServers, Key: name}
}

// secretPointers returns JSON pointers to the texts of a neutral server that hold a secret, so that no hash in the lock covers one.
func secretPointers(server *jsonc.Node) []string {
	var pointers []string
	for _, known := range item.SecretsIn(server) {
		pointers = append(pointers, plan.PointersTo(server, known.Text)...)
	}
	return text.Union(pointers)
}
