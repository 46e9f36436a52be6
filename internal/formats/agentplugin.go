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

// This file reads the neutral standard, Agent Plugins 1.0.

func isAgentPlugin(m *manifest) bool {
	return strings.Contains(m.text("$schema"), "agent-plugins") || strings.Contains(m.text("$schema"), "agentplugins")
}

func isFirstVersion(m *manifest) bool { return strings.Contains(m.text("$schema"), "/1.") }

func readAgentPlugin(r *reader) error {
	m, err := readManifest(r.tree, path.Join(r.root, "plugin.json"))
	if !isAgentPlugin(m) {
		return err // a plugin.json of something else says nothing
	}
	if !isFirstVersion(m) {
		return m.errorAt(m.Get("$schema"), "petgen reads version 1 of Agent Plugins; a later one needs a newer petgen")
	}
	if m.text("name") == "" {
		return m.errorAt(m.Node, `"name" is required`)
	}
	r.Name = m.text("name")
	r.Description = m.text("description")
	if skills := path.Join(r.root, "skills"); r.tree.Has(skills) {
		if err := r.addSkills(part{path: skills}); err != nil {
			return err
		}
	}
	addPortableServers(r)
	return nil
}

// addServersOfAgentPlugin is for a Claude Code plugin that is one of the standard too.
func addServersOfAgentPlugin(r *reader) {
	m, _ := readManifest(r.tree, path.Join(r.root, "plugin.json")) // an mcp.json that is then not read is named
	if isAgentPlugin(m) && isFirstVersion(m) {
		addPortableServers(r)
	}
}

func addPortableServers(r *reader) {
	if file := path.Join(r.root, "mcp.json"); !r.isNamed[file] {
		r.isNamed[file] = true
		r.addUnreadable(item.OfServer, part{path: file}, readPortableServers(r, file))
	}
}

func readPortableServers(r *reader, file string) error {
	earlier := r.Labels()
	servers, err := readManifest(r.tree, file)
	if servers == nil {
		return err
	}
	if !servers.Get("mcpServers").Is(jsonc.Object) {
		return servers.errorAt(servers.Node, `"mcpServers" is required, and must be an object`)
	}
	for _, member := range servers.Get("mcpServers").Children {
		label := item.Label{Kind: item.OfServer, Name: item.NameFor(member.Key)}
		if slices.Contains(earlier, label) {
			continue // the plugin has the same server in Claude Code's form
		}
		server, err := portableServer(member)
		r.add(Entry{Label: label, Path: file, Broken: servers.failAt(member, err), server: server})
	}
	return nil
}

func portableServer(n *jsonc.Node) (item.Server, error) {
	if !slices.Contains([]string{"stdio", "streamable-http", "sse"}, textOf(n.Get("type"))) {
		return item.Server{}, errors.New("its type must be stdio, streamable-http or sse")
	}
	server, others, err := ReadServer(n)
	others = slices.DeleteFunc(others, func(key string) bool { return key == "cwd" })
	switch {
	case err != nil:
		return item.Server{}, err
	case len(others) > 0:
		return item.Server{}, fmt.Errorf("%q is no member of a server", others[0])
	case hasVariable(n):
		return item.Server{}, errors.New("it has a ${NAME}, which is plain text in this format, and which an agent would fill in from your environment")
	case server.Transport != host.Stdio:
		return item.Server{Server: server}, nil
	}
	folders := strings.NewReplacer("${PLUGIN_ROOT}", item.PackageRoot, "${PLUGIN_DATA}", item.PackageData)
	cwd := folders.Replace(textOf(n.Get("cwd")))
	isBare := !strings.ContainsAny(server.Command, `/\ $`)
	if _, err := inside(".", server.Command); !isBare && (err != nil || !strings.HasPrefix(server.Command, "./")) {
		return item.Server{}, errors.New("its command must be a program's name, or a path in the plugin that starts with ./")
	}
	within := strings.NewReplacer(item.PackageRoot, ".", item.PackageData, ".").Replace(cmp.Or(cwd, "."))
	if _, err := inside(".", within); err != nil || !strings.HasPrefix(within, ".") {
		return item.Server{}, errors.New("its cwd must lie in the plugin, or in its folder of data")
	}
	server.Command = fromRoot(server.Command)
	server.Cwd = fromRoot(cwd)
	for i, arg := range server.Args {
		server.Args[i] = folders.Replace(arg)
	}
	server.Env = slices.DeleteFunc(server.Env, func(variable host.Pair) bool { return variable.Name == "PLUGIN_ROOT" || variable.Name == "PLUGIN_DATA" })
	for i, variable := range server.Env {
		server.Env[i].Value = folders.Replace(variable.Value)
	}
	server.Env = append(server.Env, host.Pair{Name: "PLUGIN_ROOT", Value: item.PackageRoot}, host.Pair{Name: "PLUGIN_DATA", Value: item.PackageData})
	return item.Server{Server: server, UsualCwd: item.PackageRoot}, nil
}

// hasVariable reports whether a server names a variable, other than the plugin's two folders where the standard expands those.
func hasVariable(server *jsonc.Node) bool {
	for _, member := range server.Children {
		for n := range member.Descend() {
			rest := n.Text
			if slices.Contains([]string{"args", "env", "cwd"}, member.Key) {
				rest = strings.NewReplacer("${PLUGIN_ROOT}", "", "${PLUGIN_DATA}", "").Replace(rest)
			}
			if strings.Contains(rest, "${") {
				return true
			}
		}
	}
	return false
}
