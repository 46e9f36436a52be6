package cli

import (
	"slices"

	"github.com/urfave/cli/v2"
)

// The commands that the code asks for by name.
const (
	generateCommand = "generate"
	statusCommand   = "status"
	removeCommand   = "remove"
	previewCommand  = "preview"
	syncCommand     = "sync"
	initCommand     = "init"
	testCommand     = "test"
	addCommand      = "add"
	updateCommand   = "update"
	doctorCommand   = "doctor"

	addServerCommand    = "mcp add"
	addJSONCommand      = "mcp add-json"
	removeServerCommand = "mcp remove"
)

const (
	defaultGenerator = "openpets"
	// takesGenerator, as a command's ArgsUsage, gives it a generator and that generator's flags.
	takesGenerator = "[GENERATOR]"
	// takesProgram, at the end of a command's ArgsUsage, lets a whole command line follow its arguments.
	takesProgram = "[-- COMMAND ARG...]"
)

// action carries out a command.
type action func(*cli.Context) (view, error)

// commands returns every command with its flags, apart from generators' own.
// A command takes as many arguments as its ArgsUsage has words.
func (s *session) commands() []*cli.Command {
	flag := func(name, usage string) cli.Flag {
		return &cli.BoolFlag{Name: name, Usage: usage, DisableDefaultText: true}
	}
	value := func(name, usage string, aliases ...string) cli.Flag {
		return &cli.StringFlag{Name: name, Aliases: aliases, Usage: usage}
	}
	values := func(name, usage string, aliases ...string) cli.Flag {
		return &cli.StringSliceFlag{Name: name, Aliases: aliases, Usage: usage, KeepSpace: true}
	}
	var (
		host      = values("host", "an agent to work on, or detected; repeat it, or use commas. `petgen hosts` lists them")
		env       = values("env", "a variable for the server, as K=V; ${X} in a value refers to the variable X", "e")
		url       = value("url", "the address of a remote server")
		header    = values("header", "a header for a remote server, as 'K: V'", "H")
		transport = value("transport", "stdio, or for a remote server http (the default) or sse", "t")
		scope     = value("scope", "as for `claude mcp add`: user is --global, and local goes into the project", "s")
		workdir   = value("workdir", "the folder that the server starts in")
		timeout   = value("timeout", "how many seconds the server may take")
		tool      = values("tool", "offer just this tool of the server; repeat it, or use commas")
		clientID  = value("client-id", "the OAuth client of a remote server")
		from      = value("from", "the agent to copy from: one server, or for init all of claude's files")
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
		skill     = values("skill", "take just this skill; repeatable")
		plugin    = values("plugin", "take this plugin of a marketplace; repeat it, or use commas")
		only      = values("only", "just this item: a name, a kind (instructions, skills, commands, subagents, hooks, mcp) or KIND:NAME")
		skip      = values("skip", "not this item, named as for --only")
		all       = flag("all", "everything that is installed; for add, every plugin in a marketplace's own repository")
		format    = &cli.IntFlag{Name: "format", Usage: "2 for a generator that serves every agent; 1, the default, is for OpenCode only"}
		list      = flag("list", "write nothing, and show what the source has; for undo, the runs that are kept")
		probe     = flag("probe", "start our MCP server and check its tools")
		say       = flag("say", "apply the stricter rules of the openpets_say tool too")
	)
	command := func(name, args, usage string, do action, flags ...cli.Flag) *cli.Command {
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
		command("add", "NAME "+takesProgram, "add a server: a command, a URL, or a copy --from an agent. Lines of `claude mcp add` work too", withOptions(s.addServer),
			host, env, url, header, transport, scope, workdir, timeout, tool, clientID, from, save, dryRun, check, force, global, follow),
		command("add-json", "[NAME] JSON", "add one server from its JSON, or all of an mcpServers object; - reads stdin", withOptions(s.addServersFromJSON),
			host, scope, save, dryRun, check, force, global, follow),
		command("list", "", "show each agent's servers, ours or not", withOptions(s.listServers), host, global, follow),
		command("remove", "NAME", "take out the server of just that name", withOptions(s.removeServer), host, dryRun, check, force, global, follow),
		command("check", "NAME", "start or call a server as each agent would, and list its tools", withOptions(s.checkServer), host, timeout, global, follow),
	}
	return slices.Concat(
		inCategory("OpenPets, and other generators",
			command("generate", takesGenerator, "install or update OpenPets, or another generator", withOptions(s.generate),
				host, skill, save, update, yes, dryRun, check, force, global, follow, recursive),
			command("preview", takesGenerator, "print what a generator would write; reads no config", withOptions(s.preview), host, skill, update, global),
			command("new", "DIR", "scaffold a generator of your own", s.new, format),
			command("test", takesGenerator, "try a generator's folder on every agent, in memory", withOptions(s.test), update),
			speech),
		inCategory("A server", mcp),
		inCategory("A package: a plugin, or a repository of skills",
			command("add", "SOURCE", "install one on every agent, from a folder, OWNER/REPO or a git URL", withOptions(s.add),
				plugin, all, only, skip, skill, list, host, yes, dryRun, check, force, global, follow),
			command("update", "[NAME...]", "move packages to their newest commits", withOptions(s.update), yes, dryRun, check, force, global, follow)),
		inCategory("A team",
			command("init", "", "write petgen.jsonc; --from claude makes Claude Code's files the source", withOptions(s.init), from, host, dryRun, force, global, follow),
			command("sync", "", "make the agents match petgen.jsonc", withOptions(s.sync), update, yes, dryRun, check, force, global, follow, recursive)),
		inCategory("For all of these",
			command("list", "", "show what is installed here, and the built-in generators", withOptions(s.list), global),
			command("status", takesGenerator, "say whether the files are as they should be", withOptions(s.status), host, skill, all, check, global, follow, recursive),
			command("doctor", takesGenerator, "check that the agents will really load them", withOptions(s.doctor), host, all, probe),
			command("remove", takesGenerator, "take out generators or packages, by their names", withOptions(s.remove),
				host, only, skill, dryRun, force, global, follow, recursive),
			command("undo", "", "take back the last run", withOptions(s.undo), list, dryRun, force, global, follow),
			command("hosts", "", "show the agents that petgen knows, and which are in use", withOptions(s.hosts), global),
			command("version", "", "print petgen's version", s.version),
			command("completion", "SHELL", "print the completion script for bash, zsh or fish", s.completion)),
	)
}

// inCategory gives some commands the heading that the help has them under.
func inCategory(category string, commands ...*cli.Command) []*cli.Command {
	for _, command := range commands {
		command.Category = category
	}
	return commands
}
