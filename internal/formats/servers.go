package formats

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"petgen/internal/item"
	"petgen/plan/host"
	"petgen/plan/jsonc"
)

// ReadServer reads a server as Claude Code has it, or as READMEs print it. others names the members that it leaves out.
// Its error quotes no value.
func ReadServer(n *jsonc.Node) (server host.Server, others []string, err error) {
	if n.Kind != jsonc.Object {
		return server, nil, errors.New("a server must be an object, with a command or a url")
	}
	h := host.Known(host.ClaudeCode)
	usual := jsonc.NewObject()
	typeName := textOf(n.Get("type"))
	switch {
	case slices.Contains([]string{"streamable-http", "streamableHttp"}, typeName), typeName == "" && n.Get("url") != nil:
		typeName = string(host.HTTP)
	case typeName == "" || typeName == "local":
		typeName = string(host.Stdio)
	}
	usual.Children = append(usual.Children, jsonc.NewString(typeName).Named("type"))
	for _, member := range n.Children {
		if member.Key != "type" {
			usual.Children = append(usual.Children, member)
		}
	}
	server, err = h.ReadServer(usual)
	if err != nil {
		return server, nil, err
	}
	server.Options, others = h.ReadOptions(usual)
	if server.Transport != host.Stdio && server.URL == "" {
		return server, nil, errors.New("its URL is empty, for its user to fill in")
	}
	return server, others, cmp.Or(server.Portable(), server.Check())
}

// readServerOf is ReadServer for any host's own form.
func readServerOf(h *host.Host, n *jsonc.Node) (server host.Server, others []string, err error) {
	if h.Name == host.ClaudeCode {
		return ReadServer(n)
	}
	if server, err = h.ReadServer(n); err != nil {
		return server, nil, err
	}
	server.Options, others = h.ReadOptions(n)
	others = slices.DeleteFunc(others, func(key string) bool { return slices.Contains([]string{"enabled", "disabled", "description"}, key) })
	return server, others, cmp.Or(server.Portable(), server.Check())
}

func (r *reader) addServersOf(at part) error {
	m, err := r.objectOf(item.OfServer, at)
	if m == nil {
		return err
	}
	servers := cmp.Or(m.Get("mcpServers"), m.Node)
	if servers.Kind != jsonc.Object {
		return m.errorAt(servers, `"mcpServers" must be an object`)
	}
	for _, member := range servers.Children {
		if member.Key != "$schema" {
			r.addServer(host.Known(host.ClaudeCode), cmp.Or(at.path, path.Join(r.root, pluginFile)), member)
		}
	}
	return nil
}

func (r *reader) addServer(h *host.Host, file string, n *jsonc.Node) {
	var variables []string
	if !r.isOwn {
		n, variables = r.userConfig.fillServer(n)
	}
	server, others, err := readServerOf(h, n)
	e := Entry{Label: item.Label{Kind: item.OfServer, Name: n.Key}, Path: file, Broken: cmp.Or(host.CheckName(n.Key), err)}
	if !r.isOwn && strings.Trim(strings.ToLower(n.Key), "abcdefghijklmnopqrstuvwxyz0123456789_-") != "" {
		e.Name = item.NameFor(n.Key)
	}
	e.server = item.Server{Server: server}
	e.serverKey, e.variables = n.Key, variables
	if cwd := textOf(n.Get("cwd")); cwd != "" && !r.isOwn && server.Transport == host.Stdio { // Claude Code ignores it, so it can do without
		e.server.UsualCwd = fromRoot(cwd)
		others = slices.DeleteFunc(others, func(key string) bool { return key == "cwd" })
	}
	if len(others) > 0 {
		e.limits = append(e.limits, "petgen does not carry its "+strings.Join(others, ", "))
	}
	if e.Broken == nil && (r.isOwn || r.isSetup) && e.server.Secrets() != nil {
		e.Broken = errHoldsSecret(file, "${TOKEN}")
	}
	if !r.replaceServer(e) {
		r.add(e)
	}
}

// replaceServer puts a plugin's server in the place of an earlier one of its name, as Claude Code does, and reports whether there was one.
func (r *reader) replaceServer(e Entry) bool {
	i, isTaken := r.taken[item.Label{Kind: e.Kind, Name: strings.ToLower(e.Name)}]
	if r.isOwn || !isTaken || e.Broken != nil || r.Entries[i].serverKey != e.serverKey || r.tree.IsIgnored(e.Path) {
		return false
	}
	if earlier := r.Entries[i]; !earlier.server.Node().Equal(e.server.Node()) {
		r.Ignored = append(r.Ignored, fmt.Sprintf("the server %s of %s (a later one has its name)", e.Name, path.Base(earlier.Path)))
	}
	r.Entries[i] = e
	return true
}

// fromRoot returns a path that may be relative to the plugin's root with that root spelled out.
func fromRoot(name string) string {
	if name == "." || strings.HasPrefix(name, "./") {
		return strings.TrimSuffix(item.PackageRoot+name[len("."):], "/")
	}
	return name
}
