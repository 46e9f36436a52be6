package kind

import (
	"petgen/plan"
	"petgen/plan/host"
)

// Server is an MCP server.
type Server struct {
	Name string
	host.Server
}

func (s Server) place(p *placing) {
	piece := p.add(serverSite(s.Name), nil)
	expressed, err := p.Host.Server(p.Env, s.Name, s.Server)
	piece.Want = expressed.Want
	p.LeftOut = err
	if caveat := p.Host.Caveat(s.Transport); caveat != "" {
		p.Limits = append(p.Limits, caveat)
	}
}

// AnyServer stands for whatever server has its name, whoever wrote it. It can be looked for and removed.
type AnyServer struct{ Name string }

func (s AnyServer) place(p *placing) { p.add(serverSite(s.Name), nil).ByKey = true }

func serverSite(name string) plan.Site {
	return plan.Site{Kind: plan.Member, Among: host.AmongServers, Key: name}
}
