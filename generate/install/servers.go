package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"petgen/plan/host"
)

// Server is an MCP server as a unit of its own. Its name is its user's consent: Remove takes whatever has that name,
// and needs nothing else. Install leaves an equal server alone, and replaces a different one only with Force.
type Server struct {
	Name string
	host.Server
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
	scope, err := in.scopeOf(req)
	if err != nil {
		return nil, err
	}
	picked, err := in.newWorkspace(scope, false).choose(hosts, required)
	if err != nil {
		return nil, err
	}
	w := in.newWorkspace(scope, beyondOpenCode(picked))
	err = w.open(ctx, req, func() error {
		servers = nil
		var failures []error
		for _, h := range picked {
			found, err := w.serversOf(h)
			servers = append(servers, found...)
			if err != nil && !slices.ContainsFunc(failures, func(other error) bool { return other.Error() == err.Error() }) {
				failures = append(failures, err)
			}
		}
		return errors.Join(failures...)
	})
	return servers, err
}

func (w *workspace) serversOf(h chosen) ([]Listed, error) {
	w.include(h.Host)
	place, err := h.Servers(w.env)
	if isLack(err) && h.need != required {
		return nil, nil
	}
	if err != nil {
		return nil, usageError("%s", err)
	}
	members, err := w.snapshot.Members(place)
	var servers []Listed
	for _, member := range members {
		listed := Listed{Host: h.Name, File: w.shown(member.File), Line: member.Line}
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
		return nil, nil, usageError("--from takes one agent's name")
	}
	servers, err := in.Servers(ctx, options, from)
	if err != nil {
		return nil, nil, err
	}
	servers = slices.DeleteFunc(servers, func(s Listed) bool { return s.Name != name })
	if len(servers) == 0 {
		return nil, nil, fmt.Errorf("%s has no server named %q in this scope; `petgen mcp list` shows what it has", from, name)
	}
	original := servers[len(servers)-1]
	if err := cmp.Or(original.Err, original.Portable()); err != nil {
		return nil, nil, &Error{File: original.File, Line: original.Line, Cause: fmt.Sprintf("%q cannot be copied: %s", name, err)}
	}
	var notes []string
	if original.Literals() {
		notes = append(notes, fmt.Sprintf("the copy of %s holds a literal value that may be a secret; ${NAME} would refer to a variable instead", name))
	}
	if original.extras != nil {
		notes = append(notes, fmt.Sprintf("the copy leaves out what only %s knows: %s", original.Host, strings.Join(original.extras, ", ")))
	}
	return &original.Server, notes, nil
}
