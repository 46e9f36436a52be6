package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"petgen/fsguard"
	"petgen/generate"
	"petgen/internal/npm"
	"petgen/plan/opencode"
)

// action is what a call does, by the name of its command.
type action string

const (
	installing   action = "generate"
	syncing      action = "sync"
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
	// narrow, if set, makes a sync be about some lines of petgen.jsonc, which it may edit first. name is then the run's.
	narrow func(context.Context, *run) (part, error)
	name   string
	// fetches marks one that may name a repository which that file does not have yet.
	fetches bool
}

func (r request) writes() bool { return r.action != looking && !r.DryRun && !r.Check }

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

// onlyLooking returns a request that reads the same scope, and takes no lock.
func (r request) onlyLooking() request {
	return request{action: looking, Options: Options{Dir: r.Dir, Global: r.Global, FollowSymlinks: r.FollowSymlinks, Fetching: r.Fetching}}
}

func (in *Installer) call(ctx context.Context, req request) (Result, error) {
	scope, orders, err := in.accept(req)
	if err != nil {
		return Result{}, err
	}
	outside, err := in.outside(ctx, req, orders)
	if err != nil {
		return Result{Root: scope.Root}, req.explain(err)
	}
	if req.Recursive {
		return in.runBelow(ctx, req, scope.Root, outside)
	}
	var hint []string
	if slices.ContainsFunc(orders, func(o order) bool { return o.policy.hintsAtParent }) {
		hint = in.parentHint(scope)
	}
	result, err := in.run(ctx, req, orders, scope, outside)
	result.Notes = append(hint, result.Notes...)
	return result, err
}

// accept validates a request before anything is read.
func (in *Installer) accept(req request) (opencode.Scope, []order, error) {
	scope, err := in.scopeOf(req)
	if err != nil {
		return scope, nil, err
	}
	orders, err := in.orders(req, in.sourceScope(scope))
	return scope, orders, err
}

func (in *Installer) scopeOf(req request) (opencode.Scope, error) {
	switch {
	case in.machine.Disk == nil || !filepath.IsAbs(in.machine.Cwd):
		return opencode.Scope{}, usageError("an Installer needs a disk and an absolute working directory")
	case req.Global && (req.Dir != "" || req.Recursive):
		return opencode.Scope{}, usageError("--global has one fixed root, and so goes with neither --dir nor --recursive")
	case req.Recursive && req.FollowSymlinks:
		return opencode.Scope{}, usageError("--recursive follows no links; use --follow-symlinks on one project at a time")
	case req.Recursive && (req.action == undoing || req.action == initializing || req.narrow != nil):
		return opencode.Scope{}, usageError("%s works on one project at a time", cmp.Or(req.name, string(req.action)))
	case req.Global:
		return opencode.GlobalScope(in.machine.OpenCode())
	}
	return opencode.ProjectScope(in.machine.OpenCode(), in.machine.Abs(req.Dir)), nil
}

// outside asks npm at once, if the flags call for it, so that no lock is held while it answers.
func (in *Installer) outside(ctx context.Context, req request, orders []order) (generate.Outside, error) {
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
	for _, o := range orders {
		if o.generator == nil || !o.generator.AsksRegistry(o.flags) {
			continue
		}
		for _, p := range o.generator.Parameters {
			if p.Type != generate.Version {
				continue
			}
			if _, _, err := outside.Published(p.Package); err != nil && o.flags.One(p.Name) == generate.Latest {
				return outside, err
			}
		}
	}
	return outside, nil
}
