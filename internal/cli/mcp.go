package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"petgen/generate/install"
	"petgen/internal/doctor"
	"petgen/internal/text"
	"petgen/plan/host"
)

func (s *session) addServer(c *cli.Context, opts install.Options) (view, error) {
	server, err := serverOf(c)
	if err != nil {
		return nil, err
	}
	notes, err := withScope(c, &opts, server)
	if err != nil {
		return nil, err
	}
	if c.IsSet("from") {
		copied, more, err := s.installer.CopyServer(c.Context, opts, c.String("from"), server.Name)
		if err != nil {
			return nil, err
		}
		server = copied
		notes = append(notes, more...)
	}
	server.Options, err = serverOptions(c)
	if err != nil {
		return nil, err
	}
	if s.peek(true, "cwd") != nil {
		notes = append(notes, "--cwd names the project, as --dir does; --workdir sets the folder that the server starts in")
	}
	if namesAnAgent(server.Args) {
		notes = append(notes, "the --host after -- went to the server's command; put it before -- to choose the agents")
	}
	return s.installServers(c, opts, notes, server)
}

// namesAnAgent tells a --host that was meant for petgen from a server's own, which names a machine.
func namesAnAgent(args []string) bool {
	i := slices.Index(args, "--host")
	if i < 0 || i == len(args)-1 {
		return false
	}
	first, _, _ := strings.Cut(args[i+1], ",")
	_, err := host.Named(first)
	return err == nil
}

func serverOptions(c *cli.Context) (host.Options, error) {
	timeout, err := secondsOf(c)
	if c.IsSet("workdir") && c.String("workdir") == "" || c.IsSet("client-id") && c.String("client-id") == "" {
		err = usageError("--workdir and --client-id cannot be empty")
	}
	return host.Options{Cwd: c.String("workdir"), Timeout: timeout.Seconds(), Tools: listOf(c, "tool"), ClientID: c.String("client-id")}, err
}

// serverOf reads a server from the flags. No error quotes what was typed, which may be a secret.
func serverOf(c *cli.Context) (*install.Server, error) {
	server := &install.Server{Name: c.Args().First()}
	program := c.Args().Tail()
	ways := 0
	for _, isGiven := range []bool{len(program) > 0, c.IsSet("url"), c.IsSet("from")} {
		if isGiven {
			ways++
		}
	}
	switch {
	case ways != 1:
		return nil, usageError("give the server in just one way: as -- COMMAND ARG..., as a URL, or with --from AGENT")
	case c.IsSet("from") && (c.IsSet("env") || c.IsSet("header") || c.IsSet("transport")):
		return nil, usageError("--from copies a server as it is, and so goes with none of --env, --header and --transport")
	case len(program) == 1 && (c.String("transport") == string(host.HTTP) || c.String("transport") == string(host.SSE)):
		server.URL = program[0] // one that starts with a reference, or follows --
	case len(program) > 0:
		server.Transport, server.Command, server.Args = host.Stdio, program[0], program[1:]
	default:
		server.Transport, server.URL = host.HTTP, c.String("url")
	}
	if c.IsSet("transport") {
		server.Transport = host.Transport(c.String("transport"))
	}
	for _, assignment := range c.StringSlice("env") {
		name, value, found := strings.Cut(assignment, "=")
		if !found {
			return nil, usageError("--env takes NAME=VALUE; to pass a variable on, write --env 'NAME=${NAME}'")
		}
		server.Env = append(server.Env, host.Pair{Name: name, Value: value})
	}
	for _, header := range c.StringSlice("header") {
		name, value, found := strings.Cut(header, ":")
		if !found {
			return nil, usageError("--header takes 'Name: value'")
		}
		server.Headers = append(server.Headers, host.Pair{Name: name, Value: strings.Trim(value, " \t")})
	}
	return server, nil
}

func (s *session) removeServer(c *cli.Context, opts install.Options) (view, error) {
	name := c.Args().First()
	result, err := s.installer.Remove(c.Context, opts, install.Unit{Server: &install.Server{Name: name}, Hosts: hostsOf(c)})
	if err == nil && len(result.Changes) == 0 && !opts.Global {
		result.Notes = append(result.Notes, s.globalServerNote(c, name)...)
	}
	return s.outcome(c, opts, result, err)
}

// serversView is the servers of some hosts, as far as they could be read.
type serversView struct {
	servers []install.Listed
	failed  bool
}

func (s *session) listServers(c *cli.Context, opts install.Options) (view, error) {
	servers, err := s.installer.Servers(c.Context, opts, hostsOrDetected(c)...)
	return serversView{servers, err != nil}, err
}

func transportOf(server install.Listed) string { return cmp.Or(string(server.Transport), "unknown") }

func (v serversView) describe(doc *document) {
	doc.Servers = []serverJSON{}
	for _, server := range v.servers {
		doc.Servers = append(doc.Servers, serverJSON{server.Name, server.Host, server.File, server.Line, transportOf(server)})
	}
}

func (v serversView) print(t terminal) {
	rows := [][]string{{"AGENT", "SERVER", "TRANSPORT", "FILE"}}
	for _, server := range v.servers {
		rows = append(rows, []string{server.Host, server.Name, transportOf(server), text.Position(server.File, server.Line)})
	}
	switch {
	case len(v.servers) > 0:
		t.out.table("", rows)
	case !v.failed:
		t.out.line("No MCP server is configured here.")
	}
}

// probeView is one server's answer to each host's way of starting it.
type probeView struct {
	doctorView
	tools []string
}

func (s *session) checkServer(c *cli.Context, opts install.Options) (view, error) {
	hosts, err := s.installer.Hosts(opts, hostsOrDetected(c)...)
	if err != nil {
		return nil, err
	}
	timeout, err := secondsOf(c)
	if err != nil {
		return nil, err
	}
	name := c.Args().First()
	v := probeView{doctorView: doctorView{byHost: true}}
	for _, h := range hosts {
		exam := doctor.NewHostExam(s.machine, h, s.machine.Abs(opts.Dir), opts.Global)
		exam.Timeout = timeout
		report, tools := exam.Probe(c.Context, name)
		if len(report.Checks) == 0 && hostsOf(c) != nil && !slices.Contains(hostsOf(c), install.Detected) {
			report.Checks = []doctor.Check{{Host: h.Name, Name: name, Verdict: doctor.Fail, Message: "it has no such server", Fix: "add it"}}
		}
		v.Checks = append(v.Checks, report.Checks...)
		if tools != nil {
			v.tools = tools
		}
	}
	if len(v.Checks) == 0 {
		return nil, fmt.Errorf("no detected agent has a server named %q; `petgen mcp list` shows what they have", name)
	}
	return v, s.conclude(c, v.Report)
}

func (v probeView) describe(doc *document) {
	v.doctorView.describe(doc)
	doc.Tools = v.tools
}
