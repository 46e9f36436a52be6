package cli

import (
	"cmp"
	"context"
	"errors"
	"runtime/debug"
	"slices"

	"github.com/urfave/cli/v2"

	"petgen/generate"
	"petgen/generate/install"
	"petgen/internal/gitsource"
	"petgen/internal/source"
	"petgen/plan"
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
)

// invocation is what the view of such a command needs to know of the command line.
type invocation struct {
	command      string
	options      install.Options
	showDiff     bool
	generator    string
	generatorArg string
}

func (s *session) generate(c *cli.Context) (view, error) { return s.runUnit(c, s.installer.Install) }
func (s *session) remove(c *cli.Context) (view, error)   { return s.runUnit(c, s.installer.Remove) }

func (s *session) status(c *cli.Context) (view, error) {
	if ownSwitch(c, "all") {
		return s.statusOfAll(c)
	}
	result, err := s.runUnit(c, s.installer.Status)
	if outcome, is := result.(outcomeView); is && err == nil && !s.generatorNamed {
		outcome.others = s.otherUnits(c, outcome.options)
		return outcome, nil
	}
	return result, err
}

func (s *session) statusOfAll(c *cli.Context) (view, error) {
	if s.generatorNamed || slices.ContainsFunc(c.Command.Flags, isParameterFlag) || hostsOf(c) != nil {
		return nil, usageError("--all covers everything that is installed, and so takes no generator, parameter or --host")
	}
	opts, err := options(c)
	if err != nil {
		return nil, err
	}
	s.generator, s.generatorArg = nil, ""
	result, err := s.installer.Status(c.Context, opts)
	return s.outcome(c, opts, result, err)
}

// otherUnits returns what a bare status is not about.
func (s *session) otherUnits(c *cli.Context, opts install.Options) []install.Outcome {
	all, _ := s.installer.Status(c.Context, opts) // it is only a hint
	return slices.DeleteFunc(all.Units, func(unit install.Outcome) bool { return unit.Generator == defaultGenerator || unit.Err != nil })
}

type installerCall func(context.Context, install.Options, ...install.Unit) (install.Result, error)

func (s *session) runUnit(c *cli.Context, call installerCall) (view, error) {
	opts, unit, err := s.request(c)
	if err != nil {
		return nil, err
	}
	units := s.withOtherSkills(unit)
	for _, name := range c.Args().Slice() { // only a removal takes further names
		more, err := s.unitsNamed(c, opts, name, unit)
		if err != nil {
			return nil, err
		}
		units = append(units, more...)
	}
	return s.carryOut(c, opts, func(opts install.Options) (install.Result, error) { return call(c.Context, opts, units...) })
}

// carryOut makes a call, and again once the user has agreed to a repository that is new or at a new commit.
func (s *session) carryOut(c *cli.Context, opts install.Options, call func(install.Options) (install.Result, error)) (view, error) {
	opts.Fetching = s.fetching
	opts.Writing = s.writing
	if opts.Recursive {
		opts.Fetching, opts.Writing = nil, nil // its projects run side by side, and have one count
		debug.SetGCPercent(800)                // little lives on from one project to the next, so the collector would never rest
		opts.Progress = s.progress
	}
	if ownSwitch(c, "yes") {
		opts.Accept = []string{install.AnyCommit}
	}
	result, err := call(opts)
	s.idle()
	if unconfirmed, is := errors.AsType[*install.Unconfirmed](err); is {
		if err := s.confirm(c.Context, unconfirmed); err != nil {
			return nil, err
		}
		opts.Accept = unconfirmed.Commits
		result, err = call(opts)
	}
	return s.outcome(c, opts, result, err)
}

func (s *session) sync(c *cli.Context) (view, error) {
	opts, err := options(c)
	if err != nil {
		return nil, err
	}
	return s.carryOut(c, opts, func(opts install.Options) (install.Result, error) { return s.installer.Sync(c.Context, opts) })
}

func (s *session) init(c *cli.Context) (view, error) {
	opts, err := options(c)
	if err != nil {
		return nil, err
	}
	if c.IsSet("from") {
		opts.From = cmp.Or(c.String("from"), " ")
	}
	result, err := s.installer.Init(c.Context, opts, hostsOf(c)...)
	return s.outcome(c, opts, result, err)
}

// outcome returns the view of a run, and sets the exit code that --check asks for.
func (s *session) outcome(c *cli.Context, opts install.Options, result install.Result, err error) (view, error) {
	if _, usage := errors.AsType[*generate.UsageError](err); result.Root == "" || usage && s.unloaded != nil {
		return nil, err
	}
	asked := invocation{command: s.command, options: opts, showDiff: c.Bool("dry-run"), generatorArg: source.Shown(s.generatorArg)}
	asked.generator = asked.generatorArg
	if s.generator != nil {
		asked.generator = s.generator.Name
	}
	if opts.Recursive {
		projects := newProjectsView(asked, result)
		s.check(c, slices.ContainsFunc(projects.rows, outcomeView.hasDrift))
		return projects, err
	}
	outcome := outcomeView{invocation: asked, Result: result, err: err}
	s.check(c, outcome.hasDrift())
	return outcome, err
}

func (s *session) check(c *cli.Context, drifted bool) {
	if c.Bool("check") && drifted {
		s.exit = exitDrift
	}
}

// statusOf returns the worst status of all that the views hold.
func statusOf(views ...outcomeView) plan.Status {
	var findings []plan.Finding
	for _, v := range views {
		if v.err != nil && len(v.Units) == 0 {
			return plan.Error
		}
		for _, unit := range v.Units {
			if unit.Status() == plan.Error {
				return plan.Error
			}
			findings = append(findings, unit.Findings...)
		}
	}
	return plan.Overall(findings)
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
	return commandLine(append(args, rootFlags(install.Options{Dir: asked.options.Dir})...)...)
}

// rootFlags returns the flags that bring another command to the same files.
func rootFlags(opts install.Options) []string {
	var flags []string
	if opts.Dir != "" {
		flags = append(flags, "--dir", opts.Dir)
	}
	if opts.Global {
		flags = append(flags, "--global")
	}
	if opts.FollowSymlinks {
		flags = append(flags, "--follow-symlinks")
	}
	return flags
}
