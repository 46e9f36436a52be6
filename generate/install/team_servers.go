package install

import (
	"context"
	"slices"

	"petgen/internal/reconcile"
	"petgen/internal/teamfile"
)

// serverSection is "mcp" in petgen.jsonc. wanted is the server that an install gives.
type serverSection struct{ wanted *Server }

func (t team) server(name string) (teamfile.Server, bool) {
	i := slices.IndexFunc(t.Servers, func(s teamfile.Server) bool { return s.Name == name })
	if i < 0 {
		return teamfile.Server{Name: name}, false
	}
	return t.Servers[i], true
}

func (serverSection) find(r *run, _ order, instance string) *declaration {
	if s, isDeclared := r.team.server(instance); isDeclared {
		return &declaration{line: s.Line, hosts: s.Hosts}
	}
	return nil
}

func (part serverSection) declare(_ context.Context, r *run, units []rendering, hosts []string) error {
	s, isDeclared := r.team.server(units[0].instance)
	s.Hosts = hosts
	if units[0].policy.Goal == reconcile.Remove {
		return r.team.SetServer(s)
	}
	// What someone put into the file by hand may stay there.
	if isThere := isDeclared && s.Node().Equal(part.wanted.Node()); part.wanted.Literals() && !isThere {
		return usageError("%s holds a value that may be a secret, and so does not go into %s; %s", s.Name, teamfile.Name, useReference)
	}
	s.Server = part.wanted.Server
	return r.team.SetServer(s)
}

func (serverSection) undeclare(_ context.Context, r *run, units []rendering) error {
	if s, isDeclared := r.team.server(units[0].instance); isDeclared {
		return r.team.RemoveServer(s)
	}
	return nil
}

func (serverSection) carryOver(from *run, to team, unit rendering) (bool, error) {
	s, isDeclared := from.team.server(unit.instance)
	if !isDeclared {
		return false, nil
	}
	s.Hosts = to.ownHosts(from.team, s.Hosts)
	return true, to.SetServer(s)
}
