package cli

import (
	"github.com/urfave/cli/v2"
)

const (
	defaultGenerator = "openpets"
	// takesGenerator, as a command's ArgsUsage, gives it a generator and that generator's flags.
	takesGenerator = "[GENERATOR]"
)

// commands returns every command and every flag, apart from generators' own.
// A command takes as many arguments as its ArgsUsage has words.
func (s *session) commands() ([]*cli.Command, []cli.Flag) {
	flag := func(name, usage string) cli.Flag {
		return &cli.BoolFlag{Name: name, Usage: usage, DisableDefaultText: true}
	}
	value := func(name, usage string) cli.Flag { return &cli.StringFlag{Name: name, Usage: usage} }
	values := func(name, usage string) cli.Flag {
		return &cli.StringSliceFlag{Name: name, Usage: usage, KeepSpace: true}
	}
	var (
		host      = values("host", "a coding agent to work on, or detected; repeat it, or use commas. `petgen hosts` lists them")
		env       = values("env", "a variable for the server, as K=V; ${X} in a value refers to the variable X")
		url       = value("url", "the address of a remote server")
		header    = values("header", "a header for a remote server, as 'K: V'")
		transport = value("transport", "http (the default) or sse, for a remote server")
		from      = value("from", "copy the server from this host's config")
		timeout   = value("timeout", "how many seconds the server may take")
		dir       = &cli.StringFlag{Name: "dir", Aliases: []string{"cwd", "C"}, Usage: "the project's root, in place of the working directory"}
		json      = flag("json", "print one JSON document, for failures too")
		dryRun    = flag("dry-run", "print the diff and write nothing")
		check     = flag("check", "write nothing, and exit 3 if anything would change")
		force     = flag("force", "go on past a custom entry, a conflict or a later edit")
		global    = flag("global", "work on your global config, not a project's")
		follow    = flag("follow-symlinks", "work on a link's target, and keep the link")
		recursive = flag("recursive", "work on every project below that has this generator's entries")
		save      = flag("save", "declare it in petgen.jsonc too")
		update    = flag("update", "move a repository's pin to its newest commit; for test, write the golden files anew")
		yes       = flag("yes", "install from a new or moved repository without asking")
		skill     = values("skill", "take just this skill of a folder of skills; repeatable")
		all       = flag("all", "cover everything that is installed")
		format    = &cli.IntFlag{Name: "format", Usage: "2 for a generator that serves every agent; 1, the default, is for OpenCode only"}
		list      = flag("list", "show the runs that are kept")
		probe     = flag("probe", "start our MCP server and check its tools")
		say       = flag("say", "apply the stricter rules of the openpets_say tool too")
	)
	command := func(name, args, usage string, do func(*cli.Context) (view, error), flags ...cli.Flag) *cli.Command {
		return &cli.Command{
			Name: name, ArgsUsage: args, Args: args != "", Usage: usage, Flags: append(flags, dir, json), HideHelpCommand: true,
			Action: func(c *cli.Context) (err error) {
				s.result, err = do(c)
				return err
			},
			OnUsageError: func(_ *cli.Context, err error, _ bool) error { return usageError("%s", err) },
		}
	}
	speech := command("speech", "", "check or pick a message for the pet", nil)
	speech.Subcommands = []*cli.Command{
		command("check", "TEXT", "say whether a message is safe to show; exit 1 if not", s.speechCheck, say),
		command("pick", "CATEGORY", "print a phrase for an occasion", s.speechPick),
	}
	mcp := command("mcp", "", "add, list, remove or try an MCP server, in any agent", nil)
	mcp.Subcommands = []*cli.Command{
		command("add", "NAME "+takesProgram, "add a server: a command, a --url, or a copy --from a host", s.addServer,
			host, env, url, header, transport, from, save, dryRun, check, force, global, follow),
		command("list", "", "show each host's servers, ours or not", s.listServers, host, global, follow),
		command("remove", "NAME", "take out the server of just that name", s.removeServer, host, dryRun, check, force, global, follow),
		command("check", "NAME", "start or call a server as each host would, and list its tools", s.checkServer, host, timeout, global, follow),
	}
	return []*cli.Command{
			command("generate", takesGenerator, "install or update a generator's entries", s.generate,
				host, skill, save, update, yes, dryRun, check, force, global, follow, recursive),
			command("preview", takesGenerator, "print the rendered pieces; reads no config", s.preview, host, skill, update, global),
			command("status", takesGenerator, "classify what is on disk; writes nothing", s.status, host, skill, all, check, global, follow, recursive),
			command("remove", takesGenerator, "take out what a generator owns", s.remove, host, skill, dryRun, force, global, follow, recursive),
			command("sync", "", "make the agents match petgen.jsonc", s.sync, update, yes, dryRun, check, force, global, follow, recursive),
			command("init", "", "write petgen.jsonc from what is installed", s.init, host, dryRun, force, global, follow),
			command("undo", "", "take back the last run", s.undo, list, dryRun, force, global, follow),
			command("doctor", takesGenerator, "check that an agent will really load its project and global config", s.doctor, host, probe),
			mcp,
			command("hosts", "", "show the agents that petgen knows, and which are in use", s.hosts, global),
			command("list", "", "show the built-in generators and their parameters", s.list),
			command("new", "DIR", "scaffold a generator of your own", s.new, format),
			command("test", takesGenerator, "try a generator's folder on every host, in memory", s.test, update),
			speech,
			command("version", "", "print petgen's version", s.version),
			command("completion", "SHELL", "print the completion script for bash, zsh or fish", s.completion),
		}, []cli.Flag{
			dir, json, dryRun, check, force, global, follow, recursive, list, probe, say, all, format,
			host, env, url, header, transport, from, timeout, save, update, yes, skill,
		}
}
