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
	"petgen/internal/source"
	"petgen/plan"
)

// invocation is what the view of such a command needs to know of the command line.
type invocation struct {
	command      string
	options      install.Options
	showDiff     bool
	generator    string
	generatorArg string
}

func (s *session) generate(c *cli.Context, opts install.Options) (view, error) {
	return s.runUnit(c, opts, s.installer.Install)
}

func (s *session) remove(c *cli.Context, opts install.Options) (view, error) {
	result, err := s.runUnit(c, opts, s.installer.Remove)
	return result, s.explainRemoval(c, opts, err)
}

func (s *session) status(c *cli.Context, opts install.Options) (view, error) {
	if ownSwitch(c, "all") {
		return s.statusOfAll(c, opts)
	}
	result, err := s.runUnit(c, opts, s.installer.Status)
	if outcome, is := result.(outcomeView); is && err == nil && !s.generatorNamed {
		outcome.others = s.otherUnits(c, outcome.options)
		return outcome, nil
	}
	return result, err
}

func (s *session) statusOfAll(c *cli.Context, opts install.Options) (view, error) {
	if s.generatorNamed || slices.ContainsFunc(c.Command.Flags, isParameterFlag) || hostsOf(c) != nil {
		return nil, usageError("--all covers everything that is installed, and so takes no generator, parameter or --host")
	}
	s.generator, s.generatorArg = nil, ""
	result, err := s.installer.Status(c.Context, opts)
	if err == nil && !opts.Recursive {
		result.Notes = append(result.Notes, s.otherServersNote(c, opts, result.Units)...)
	}
	return s.outcome(c, opts, result, err)
}

// otherUnits returns what a bare status is not about.
func (s *session) otherUnits(c *cli.Context, opts install.Options) []install.Outcome {
	all, _ := s.installer.Status(c.Context, opts) // it is only a hint
	return slices.DeleteFunc(all.Units, func(unit install.Outcome) bool { return unit.Generator == defaultGenerator || unit.Err != nil })
}

type installerCall func(context.Context, install.Options, ...install.Unit) (install.Result, error)

// boundCall is a call of the installer that lacks only its options, so that it can be made again with others.
type boundCall func(install.Options) (install.Result, error)

func (s *session) runUnit(c *cli.Context, opts install.Options, call installerCall) (view, error) {
	unit, err := s.unitOf(c)
	if err != nil {
		return nil, err
	}
	units := s.withOtherSkills(unit)
	for _, name := range c.Args().Slice() { // only a removal takes further names
		other, err := s.unitNamed(c, opts, name, unit)
		if err != nil {
			return nil, err
		}
		units = append(units, other)
	}
	return s.carryOut(c, opts, func(opts install.Options) (install.Result, error) { return call(c.Context, opts, units...) })
}

// carryOut makes a call, and again once the user has agreed to a repository that is new or at a new commit.
func (s *session) carryOut(c *cli.Context, opts install.Options, call boundCall) (view, error) {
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
		if err := s.confirm(c.Context, unconfirmed, s.movesOf(opts, call)); err != nil {
			return nil, err
		}
		opts.Accept = unconfirmed.Commits
		result, err = call(opts)
	}
	return s.outcome(c, opts, result, err)
}

func (s *session) sync(c *cli.Context, opts install.Options) (view, error) {
	return s.carryOut(c, opts, func(opts install.Options) (install.Result, error) { return s.installer.Sync(c.Context, opts) })
}

func (s *session) init(c *cli.Context, opts install.Options) (view, error) {
	if c.IsSet("from") {
		opts.From = cmp.Or(c.String("from"), " ") // so that an empty one is refused, and not taken for none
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
		s.exitOnDrift(c, slices.ContainsFunc(projects.rows, outcomeView.hasDrift))
		return projects, err
	}
	outcome := outcomeView{invocation: asked, Result: result, err: err}
	s.exitOnDrift(c, outcome.hasDrift())
	return outcome, err
}

func (s *session) exitOnDrift(c *cli.Context, drifted bool) {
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
