package install

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"petgen/fsguard"
	"petgen/generate"
	"petgen/internal/npm"
	"petgen/plan"
	"petgen/plan/opencode"
)

// action is what a call does, by the name of its command.
type action string

const (
	installing   action = "generate"
	looking      action = "status"
	removing     action = "remove"
	undoing      action = "undo"
	initializing action = "init"
)

// request is one call of the Installer.
type request struct {
	action action
	Options
	units []Unit
	syncs bool // the units are all that is declared
}

func (r request) writes() bool { return r.action != looking && !r.DryRun }

// explain adds the outcome to an error from before the first write.
func (r request) explain(err error) error {
	if _, usage := errors.AsType[*generate.UsageError](err); err == nil || usage || !r.writes() {
		return err
	}
	return fsguard.Unchanged(err)
}

func usageError(format string, args ...any) error {
	return &generate.UsageError{Message: fmt.Sprintf(format, args...)}
}

func (in *Installer) call(ctx context.Context, req request) (Result, error) {
	scope, err := in.accept(&req)
	if err != nil {
		return Result{}, err
	}
	outside, err := in.outside(ctx, req)
	if err != nil {
		return Result{Root: scope.Root}, req.explain(err)
	}
	if req.Recursive {
		return in.runBelow(ctx, req, scope.Root, outside)
	}
	var hint []string
	if slices.ContainsFunc(req.units, func(unit Unit) bool { return unit.Generator != nil && !unit.startsLock() }) {
		hint = in.parentHint(scope)
	}
	result, err := in.run(ctx, req, scope, outside)
	result.Notes = append(hint, result.Notes...)
	return result, err
}

// accept validates a request before anything is read, puts its flags into their final form, and returns its scope.
func (in *Installer) accept(req *request) (opencode.Scope, error) {
	switch {
	case in.machine.Disk == nil || !filepath.IsAbs(in.machine.Cwd):
		return opencode.Scope{}, usageError("an Installer needs a disk and an absolute working directory")
	case req.Global && (req.Dir != "" || req.Recursive):
		return opencode.Scope{}, usageError("--global has one fixed root, and so goes with neither --dir nor --recursive")
	case req.Recursive && req.FollowSymlinks:
		return opencode.Scope{}, usageError("--recursive follows no links; use --follow-symlinks on one project at a time")
	case req.Recursive && (req.action == undoing || req.action == initializing):
		return opencode.Scope{}, usageError("%s works on one project at a time", req.action)
	}
	req.DryRun = req.DryRun || req.Check
	req.units = slices.Clone(req.units)
	for i, unit := range req.units {
		if unit.Server != nil && unit.Generator == nil && !req.Recursive {
			if err := unit.Server.check(req.action); err != nil {
				return opencode.Scope{}, err
			}
			continue
		}
		if unit.Name != "" && unit.Generator == nil && unit.Server == nil {
			continue
		}
		flags, err := in.acceptFlags(unit)
		if err != nil {
			return opencode.Scope{}, err
		}
		if req.action == removing {
			// The other flags are taken so that the line that installed a unit can be used to remove it.
			identity := unit.Generator.Identity()
			maps.DeleteFunc(flags, func(name string, _ []string) bool { return identity == nil || name != identity.Name })
		}
		req.units[i].Flags = flags
	}
	if req.Global {
		return opencode.GlobalScope(in.machine.OpenCode())
	}
	return opencode.ProjectScope(in.machine.OpenCode(), in.machine.Abs(req.Dir)), nil
}

func (in *Installer) acceptFlags(unit Unit) (plan.Values, error) {
	if unit.Generator == nil || unit.Server != nil {
		return nil, usageError("a unit needs a generator, or else a server and a run that is not recursive")
	}
	flags := plan.Values{}
	for _, name := range slices.Sorted(maps.Keys(unit.Flags)) {
		p := parameterOf(unit.Generator, name)
		switch {
		case p == nil || p.Type == generate.Kept:
			return nil, usageError("--%s is no flag of %s", name, unit.Generator.Name)
		case len(unit.Flags[name]) == 0 && !p.Clearable():
			return nil, usageError("--%s cannot be cleared; it accepts %s", name, p.Accepts())
		}
		flags[name] = []string{}
		for _, value := range unit.Flags[name] {
			if p.Type == generate.Workspace && value != "" && (filepath.IsAbs(value) || !opencode.Windows.IsAbs(value)) {
				value = in.machine.Abs(value)
			}
			if !slices.Contains(flags[name], value) {
				flags[name] = append(flags[name], value)
			}
		}
	}
	return flags, unit.Generator.CheckFlags(flags)
}

func parameterOf(g *generate.Generator, name string) *generate.Parameter {
	if i := slices.IndexFunc(g.Parameters, func(p *generate.Parameter) bool { return p.Name == name }); i >= 0 {
		return g.Parameters[i]
	}
	return nil
}

// outside asks npm at once, if the flags call for it, so that no lock is held while it answers.
func (in *Installer) outside(ctx context.Context, req request) (generate.Outside, error) {
	project := in.machine.Abs(req.Dir)
	registry := &npm.Client{Dir: project, Env: in.machine.Environ}
	outside := generate.Outside{
		Project: project,
		Read: func(name string) (string, bool) {
			state, err := fsguard.ReadAnywhere(in.machine.Disk, name)
			return state.Text, state.Exists || err != nil // a build may well be too large to read
		},
		Published: func(pkg string) (string, []string, error) { return registry.Published(ctx, pkg) },
	}
	for _, unit := range req.units {
		if unit.Generator == nil {
			continue
		}
		for _, p := range unit.Generator.Parameters {
			if p.Type != generate.Version || !unit.Generator.AsksRegistry(unit.Flags) {
				continue
			}
			if _, _, err := outside.Published(p.Package); err != nil && unit.Flags.One(p.Name) == generate.Latest {
				return outside, err
			}
		}
	}
	return outside, nil
}
