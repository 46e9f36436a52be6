package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"petgen/generate"
	"petgen/generate/install"
	"petgen/internal/gitsource"
	"petgen/internal/source"
	"petgen/internal/text"
	"petgen/plan/host"
)

// This file points to the command that the user may have meant, or needs next.

// commandLine returns a petgen command that can be pasted into a POSIX shell.
func commandLine(args ...string) string {
	line := "petgen"
	for _, arg := range args {
		line += " " + host.ShellQuote(arg)
	}
	return line
}

// commandAt is commandLine with the flags that bring the command to the same files.
func commandAt(opts install.Options, args ...string) string {
	if opts.Dir != "" {
		args = append(args, "--dir", opts.Dir)
	}
	if opts.Global {
		args = append(args, "--global")
	}
	if opts.FollowSymlinks {
		args = append(args, "--follow-symlinks")
	}
	return commandLine(args...)
}

// commandFor returns another command for the same generator, instance and folder, as the user named them.
func (asked invocation) commandFor(command, instance string) string {
	args := []string{command}
	if gitsource.Is(asked.generatorArg) {
		args = append(args, asked.generator)
	} else if asked.generatorArg != defaultGenerator {
		args = append(args, asked.generatorArg)
	}
	if instance != "" {
		args = append(args, "--name", instance)
	}
	return commandAt(install.Options{Dir: asked.options.Dir}, args...)
}

// serverNames returns those that the agents have in one scope.
func (s *session) serverNames(c *cli.Context, opts install.Options) []string {
	servers, _ := s.installer.Servers(c.Context, opts, hostsOrDetected(c)...) // a hint makes do with what can be read
	var names []string
	for _, server := range servers {
		names = append(names, server.Name)
	}
	return names
}

// explainRemoval rewords the refusal of a name that is not installed. The installer takes such a name for a generator's.
func (s *session) explainRemoval(c *cli.Context, opts install.Options, refusal error) error {
	if _, isUsage := errors.AsType[*generate.UsageError](refusal); !isUsage || opts.Recursive {
		return refusal
	}
	installed, err := s.installer.Installed(c.Context, opts)
	if err != nil {
		return refusal
	}
	known := generate.Builtins()
	for _, unit := range installed {
		generator, _, _ := strings.Cut(unit.Name, " ")
		known = append(known, generator)
	}
	for _, name := range append([]string{s.generatorArg}, c.Args().Slice()...) {
		from, err := source.Scope{}.Parse(name, s.cwd)
		switch {
		case err != nil || from.Folder != "" || from.IsRepository() || slices.Contains(known, name):
		case slices.Contains(s.serverNames(c, opts), name):
			return usageError("%s is a server; `%s` takes it out", name, commandAt(opts, "mcp", "remove", name))
		default:
			return usageError("nothing named %q is installed here; `%s` shows the packages and generators, and `%s` the servers",
				name, commandAt(install.Options{Dir: opts.Dir, Global: opts.Global}, "list"), commandAt(opts, "mcp", "list"))
		}
	}
	return refusal
}

// otherServersNote names the servers that a status of some units says nothing of.
func (s *session) otherServersNote(c *cli.Context, opts install.Options, units []install.Outcome) []string {
	covered := map[string]bool{}
	for _, unit := range units {
		for _, p := range unit.Pieces {
			covered[p.Key] = true
		}
	}
	others := slices.DeleteFunc(s.serverNames(c, opts), func(name string) bool { return covered[name] })
	if len(others) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("this leaves out the servers that petgen.jsonc does not declare (%s); `%s` shows them, and `%s` takes one out",
		text.Some(others), commandAt(opts, "mcp", "list"), commandAt(opts, "mcp", "remove", "NAME"))}
}

// globalServerNote is for a server that was looked for in a project in vain.
func (s *session) globalServerNote(c *cli.Context, name string) []string {
	global := install.Options{Global: true}
	if !slices.Contains(s.serverNames(c, global), name) {
		return nil
	}
	args := []string{"mcp", "remove", name}
	if hosts := hostsOf(c); hosts != nil {
		args = append(args, "--host", strings.Join(hosts, ","))
	}
	return []string{fmt.Sprintf("your global config has a server named %s; `%s` takes it out", name, commandAt(global, args...))}
}
