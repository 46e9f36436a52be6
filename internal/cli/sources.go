package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/urfave/cli/v2"

	"petgen/generate"
	"petgen/generate/install"
	"petgen/internal/source"
)

// load takes the generator that a command names. Its flags are not known until then, so the few that loading needs are read ahead.
func (s *session) load(command, name string) error {
	s.generatorArg = name
	ctx := context.Background()
	if from, _ := (source.Scope{}).Parse(name, s.cwd); from.IsRepository() { // Load reports a name that is not valid
		// Each project's lock has a pin of its own, and all that a removal needs.
		inEachProject := (command == generateCommand || command == statusCommand) && s.peekSwitch("recursive") && !s.peekSwitch("update")
		if inEachProject || command == removeCommand {
			return install.ErrNoGenerator
		}
		ctx = s.signals()
	}
	all, err := s.installer.Load(ctx, s.peekOptions(), name)
	if err != nil {
		return err
	}
	s.generators, s.generator = all, all[0]
	return nil
}

// loadInstalled takes a generator that was named only as the lock has it. Most lines can do without, and then need no source.
func (s *session) loadInstalled() error {
	if s.peekSwitch("recursive") {
		return s.unloaded // each project has a lock of its own
	}
	g, err := s.installer.LoadInstalled(s.signals(), s.peekOptions(), s.generatorArg)
	if errors.Is(err, install.ErrNoGenerator) {
		return s.unloaded
	}
	if err == nil {
		s.generators, s.generator, s.unloaded = []*generate.Generator{g}, g, nil
	}
	return err
}

// pickSkills narrows a source of skills to those that --skill names.
func (s *session) pickSkills(c *cli.Context) error {
	if !isOwnFlag(c, "skill") || s.generator == nil {
		return nil
	}
	picked, err := install.PickSkills(s.generators, c.StringSlice("skill"))
	if err == nil {
		s.generators, s.generator = picked, picked[0]
	}
	return err
}

// withOtherSkills returns the unit of the first generator and, for a source of skills, one for each of the others.
func (s *session) withOtherSkills(first install.Unit) []install.Unit {
	units := []install.Unit{first}
	for _, skill := range s.generators[min(1, len(s.generators)):] {
		units = append(units, install.Unit{Generator: skill, Hosts: first.Hosts, Unpicked: first.Unpicked})
	}
	return units
}

// unitNamed returns the one that a further name on the line stands for. It shares the hosts and the items of the first.
func (s *session) unitNamed(c *cli.Context, opts install.Options, name string, first install.Unit) (install.Unit, error) {
	if !slices.Contains(generate.Builtins(), name) {
		return install.Unit{Name: name, Hosts: first.Hosts, Only: first.Only}, nil
	}
	all, err := s.installer.Load(c.Context, opts, name)
	if err != nil {
		return install.Unit{}, err
	}
	return install.Unit{Generator: all[0], Hosts: first.Hosts, Only: first.Only}, nil
}
