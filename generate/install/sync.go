package install

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"petgen/generate"
	"petgen/internal/lockfile"
	"petgen/internal/teamfile"
	"petgen/internal/text"
	"petgen/plan"
)

// Sync makes a scope match its petgen.jsonc, in one run. That file beats what is installed: a parameter that it lacks has its default,
// and a unit that it no longer has goes. What it never declared is left alone.
func (in *Installer) Sync(ctx context.Context, options Options) (Result, error) {
	return in.call(ctx, request{action: installing, Options: options, syncs: true})
}

// teamPath is the path of petgen.jsonc in a plan.
func (r *run) teamPath() string {
	if r.Global {
		return filepath.ToSlash(filepath.Join(r.machine.ConfigDir(), teamfile.Name))
	}
	return teamfile.Name
}

// readTeam returns nil for a file that is not there.
func (r *run) readTeam() (*teamfile.File, plan.File, error) {
	if r.Global && !r.store.spans {
		return nil, plan.File{}, nil
	}
	file := r.read(r.teamPath())
	var team *teamfile.File
	err := file.Err
	if err == nil && file.Exists {
		team, err = teamfile.Parse(file.Text)
	}
	if err != nil {
		return nil, file, text.InFile(r.teamPath(), err)
	}
	return team, file, nil
}

// declaredUnits loads what a scope's file declares. It holds no lock, since a source may have to be fetched.
func (in *Installer) declaredUnits(ctx context.Context, options Options) ([]Unit, error) {
	var team *teamfile.File
	r, err := in.look(ctx, options, func(r *run) (err error) {
		team, _, err = r.readTeam()
		if team != nil && len(team.Generators) > 0 {
			return r.readLock() // for the pins
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if team == nil {
		return nil, fmt.Errorf("there is no %s; `petgen init` writes one", r.teamPath())
	}
	var units []Unit
	declare := func(unit Unit, hosts []string, line int) {
		unit.declared = &Error{File: r.teamPath(), Line: line}
		unit.Hosts = hosts
		if hosts == nil {
			unit.Hosts, unit.inherits = team.Hosts, true
		}
		units = append(units, unit)
	}
	for _, s := range team.Servers {
		declare(Unit{Server: &Server{s.Name, s.Server}}, s.Hosts, s.Line)
	}
	l := loader{in, options, r.teamFolder(), r.lock, false}
	lines := map[string]int{}
	for _, use := range team.Generators {
		at := Error{File: r.teamPath(), Line: use.Line}
		generators, err := l.load(ctx, use.Source, use.Skills)
		if err != nil {
			return nil, placed(at, err)
		}
		for _, g := range generators {
			flags, err := in.declaredFlags(g, team, use, at)
			if err != nil {
				return nil, err
			}
			key := lockfile.Key(g.Name, g.Instance(flags))
			if line, twice := lines[key]; twice {
				return nil, placed(at, fmt.Errorf("%s is declared on line %d too", key, line))
			}
			lines[key] = use.Line
			declare(Unit{Generator: g, Flags: flags}, use.Hosts, use.Line)
		}
	}
	return units, nil
}

func (r *run) teamFolder() string { return filepath.Dir(resolve(r.scope.Root, r.teamPath())) }

func (in *Installer) declaredFlags(g *generate.Generator, team *teamfile.File, use teamfile.Use, at Error) (plan.Values, error) {
	flags := plan.Values{}
	for _, name := range slices.Sorted(maps.Keys(use.With)) {
		one, err := in.acceptFlags(Unit{Generator: g, Flags: plan.Values{name: use.With[name]}})
		p := parameterOf(g, name)
		switch {
		case p == nil:
			err = fmt.Errorf("%s has no parameter %q", g.Name, name)
		case err != nil:
		case p.IsLiteralSecret(one):
			err = fmt.Errorf("%q is a secret, and this file is for committing; give a reference such as ${KEY}", name)
		case p.Type == generate.Version && one.One(name) == generate.Latest:
			err = fmt.Errorf("%q must be an exact version, so that everyone gets the same", name)
		}
		if err != nil {
			at.Line = team.LineOf(use, name)
			return nil, placed(at, err)
		}
		flags[name] = one[name]
	}
	return flags, nil
}

// placed makes a mistake that has no place of its own one of the line that declares the unit. It then is no mistake of usage.
func placed(at Error, err error) error {
	if _, hasPlace := errors.AsType[*Error](err); hasPlace || err == nil {
		return err
	}
	at.Cause = err.Error()
	if usage, is := errors.AsType[*generate.UsageError](err); is && strings.HasPrefix(usage.Message, "--") {
		at.Cause += `. In this file a flag goes in "with", without its dashes`
	}
	return &at
}

// undeclaredTasks returns one for each unit that the file had and no longer has. All its pieces are retired.
func (r *run) undeclaredTasks(declared []*task) []*task {
	keys := map[string]bool{}
	for _, t := range declared {
		keys[lockfile.Key(t.Generator, t.Instance)] = true
	}
	var tasks []*task
	for _, key := range slices.Sorted(maps.Keys(r.lock)) {
		if stored := r.lock[key]; stored.Declared && !keys[key] {
			t := r.newTask(Unit{}, stored.Generator, stored.Instance)
			t.fromLock, t.undeclared = true, true
			tasks = append(tasks, t)
		}
	}
	return tasks
}

// excuse takes the pieces of a file for one machine out of a check, where that file is absent, as it is in a fresh clone.
func (r *run) excuse(t *task) {
	if !r.syncs || !r.Check {
		return
	}
	isExcused := func(p plan.Piece) bool {
		return p.Site.Local && p.Want != nil && !r.read(p.Prefer).Exists && !t.unit.Stands(p)
	}
	t.excused = slices.DeleteFunc(t.unit.Pieces(), func(p plan.Piece) bool { return !isExcused(p) })
	if len(t.excused) > 0 {
		t.unit.Want(slices.DeleteFunc(t.unit.Pieces(), isExcused))
	}
}
