package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"petgen/plan"
	"petgen/plan/host"
)

// serverKind is the name under which a Server is reported, in place of a generator's.
const serverKind = "mcp"

// Server is an MCP server as a unit of its own. Its name is its user's consent: Remove takes whatever has that name,
// and needs nothing else. Install leaves an equal server alone, and replaces a different one only with Force.
type Server struct {
	Name string
	host.Server
}

func (s *Server) check(action action) error {
	if action == removing && s.Name != "" {
		return nil
	}
	if err := host.CheckName(s.Name); err != nil {
		return usageError("%s", err)
	}
	if err := s.Check(); err != nil {
		return usageError("the server %s is not valid: %s", s.Name, err)
	}
	return nil
}

// serverTask lowers a server to one piece for each host.
func (r *run) serverTask(unit Unit) (*task, error) {
	server := unit.Server
	t := r.newTask(unit, serverKind, server.Name)
	hosts, err := r.choose(unit.hostNames())
	if !t.declared && t.record.Declared && t.allHosts && (err == nil || unit.Hosts == nil) {
		// A declared server is one and the same on all its hosts, and stays on just those unless more are named.
		var own []chosen
		own, err = r.ownHosts(t)
		if unit.Hosts == nil && r.action == installing {
			hosts = nil
		}
		hosts = sorted(slices.Concat(own, hosts))
	}
	if err != nil {
		return nil, err
	}
	for _, h := range hosts {
		r.include(h.Host)
		piece, err := r.serverPiece(h.Host, server)
		switch {
		case err == nil:
			piece.Name = serverKind
			t.pieces = append(t.pieces, piece)
			t.hosts = append(t.hosts, h)
			if caveat := h.Caveat(server.Transport); caveat != "" {
				t.Notes = append(t.Notes, caveat)
			}
		case h.named && (!unit.inherits || !isLack(err)):
			return nil, usageError("%s", err)
		default:
			t.Notes = append(t.Notes, fmt.Sprintf("skipped %s: %s", h.Name, err))
		}
	}
	if t.pieces == nil {
		return nil, usageError("no host is left; %s", strings.Join(t.Notes, "; "))
	}
	return t, nil
}

func (r *run) serverPiece(h *host.Host, server *Server) (plan.Piece, error) {
	if r.action == removing {
		piece, err := h.Servers(r.env)
		piece.Key = server.Name
		piece.Site = plan.Site{Kind: plan.Member, Among: host.AmongServers, Key: server.Name}
		piece.ByKey = true
		return piece, err
	}
	if err := r.start(h).Clash(server.Name, server.Server); err != nil {
		return plan.Piece{}, err
	}
	return h.Server(r.env, server.Name, server.Server)
}

// alsoAffected names the hosts outside the run that lose a server too, because they share a file.
func (r *run) alsoAffected(t *task) []string {
	var notes []string
	for _, h := range detectIn(r.machine, r.scope, r.Global) {
		place, err := h.Servers(r.env)
		if err != nil || slices.ContainsFunc(t.hosts, func(own chosen) bool { return own.Host == h }) {
			continue
		}
		for _, c := range t.Changes {
			if slices.Contains(place.Layout.Configs(), c.Path) {
				notes = append(notes, fmt.Sprintf("%s reads %s too, and so loses %s as well", h.Title, c.Path, t.Instance))
			}
		}
	}
	return notes
}

// Listed is a server in a host's config, ours or not.
type Listed struct {
	Server
	Host string
	File string
	Line int
	// Err says why it cannot be read as a server.
	Err error

	extras []string
}

// Servers lists the servers of some hosts in one scope, by host. With an error it still returns those that it could read.
func (in *Installer) Servers(ctx context.Context, options Options, hosts ...string) (servers []Listed, err error) {
	req := request{action: looking, Options: options}
	scope, err := in.accept(&req)
	if err != nil {
		return nil, err
	}
	picked, err := choose(in.machine, scope, hosts)
	if err != nil {
		return nil, err
	}
	r := in.newRun(req, scope, beyondOpenCode(picked))
	err = r.open(ctx, func() error {
		servers = nil
		var failures []error
		for _, h := range picked {
			found, err := r.serversOf(h)
			servers = append(servers, found...)
			if err != nil && !slices.ContainsFunc(failures, func(other error) bool { return other.Error() == err.Error() }) {
				failures = append(failures, err)
			}
		}
		return errors.Join(failures...)
	})
	return servers, err
}

func (r *run) serversOf(h chosen) ([]Listed, error) {
	r.include(h.Host)
	place, err := h.Servers(r.env)
	if isLack(err) && !h.named {
		return nil, nil
	}
	if err != nil {
		return nil, usageError("%s", err)
	}
	members, err := r.snapshot.Members(place)
	var servers []Listed
	for _, member := range members {
		listed := Listed{Host: h.Name, File: r.shown(member.File), Line: member.Line}
		listed.Name = member.Node.Key
		listed.Server.Server, listed.Err = h.ReadServer(member.Node)
		for _, extra := range h.Extras(member.Node) {
			listed.extras = append(listed.extras, extra.Key)
		}
		servers = append(servers, listed)
	}
	return servers, err
}

// CopyServer returns one host's server so that it can be installed for others, and what its user should know of the copy.
func (in *Installer) CopyServer(ctx context.Context, options Options, from, name string) (*Server, []string, error) {
	if from == Detected {
		return nil, nil, usageError("--from takes one host's name")
	}
	servers, err := in.Servers(ctx, options, from)
	if err != nil {
		return nil, nil, err
	}
	servers = slices.DeleteFunc(servers, func(s Listed) bool { return s.Name != name })
	if len(servers) == 0 {
		return nil, nil, fmt.Errorf("%s has no server named %q in this scope; `petgen mcp list` shows what it has", from, name)
	}
	source := servers[len(servers)-1]
	if err := cmp.Or(source.Err, source.Portable()); err != nil {
		return nil, nil, &Error{File: source.File, Line: source.Line, Cause: fmt.Sprintf("%q cannot be copied: %s", name, err)}
	}
	var notes []string
	if source.Literals() {
		notes = append(notes, fmt.Sprintf("the copy of %s holds a literal value that may be a secret; ${NAME} would refer to a variable instead", name))
	}
	if source.extras != nil {
		notes = append(notes, fmt.Sprintf("the copy leaves out what only %s knows: %s", source.Host, strings.Join(source.extras, ", ")))
	}
	return &source.Server, notes, nil
}

func isLack(err error) bool {
	_, is := errors.AsType[*host.Lack](err)
	return is
}

func (unit Unit) hostNames() []string {
	if unit.Hosts == nil {
		return []string{Detected}
	}
	return unit.Hosts
}

func beyondOpenCode(hosts []chosen) bool {
	return slices.ContainsFunc(hosts, func(h chosen) bool { return h.Name != host.OpenCode })
}
