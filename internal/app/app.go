// Package app runs petgen's commands. For a generator the flow is always the same:
//
//	read (fsguard) -> recognise (plan) -> resolve and render (generate) -> changes (plan) -> write (fsguard)
package app

import (
	"context"
	"path/filepath"

	"github.com/spf13/afero"

	"petgen/fsguard"
	"petgen/generate"
	"petgen/internal/npm"
	"petgen/plan"
	"petgen/plan/opencode"
)

// App is the world that a command runs in.
type App struct {
	Disk    afero.Fs
	Cwd     string // physical
	Env     opencode.Env
	Environ []string // for the programs that we start
}

// Target says where to work.
type Target struct {
	Dir            string // "" for the working directory
	Global         bool
	FollowSymlinks bool
}

// Action is what to do with a generator.
type Action string

// The actions.
const (
	Generate Action = "generate"
	Status   Action = "status"
	Remove   Action = "remove"
)

// Request is one command line.
type Request struct {
	Target
	Action    Action
	Generator *generate.Generator
	Flags     plan.Values
	DryRun    bool
	Force     bool
	Recursive bool
	// Progress, if set, is told of each project that a recursive run finishes.
	Progress func(done, total int)
}

func (r Request) writes() bool { return r.Action != Status && !r.DryRun }

// Result is the outcome for one instance of a generator in one scope.
type Result struct {
	Root     string
	Instance string
	// Findings describes the disk as the command leaves it.
	Findings []plan.Finding
	Changes  []plan.Change
	Written  bool
	Backup   string
	Notes    []string
	Err      error
}

// Run carries out a request. It returns a Result for each instance, in each project.
func (a *App) Run(ctx context.Context, req Request) []Result {
	scope, err := a.scope(req.Target)
	if err != nil {
		return []Result{{Err: err}}
	}
	outside, err := a.outside(ctx, req)
	if err != nil {
		return []Result{{Root: scope.Root, Err: req.explain(err)}}
	}
	if req.Recursive {
		return a.runBelow(ctx, req, scope.Root, outside)
	}
	hint := a.parentHint(scope)
	results := a.runIn(ctx, req, scope, outside)
	results[0].Notes = append(hint, results[0].Notes...)
	return results
}

// Abs resolves a path from the command line.
func (a *App) Abs(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(a.Cwd, name)
}

func (a *App) scope(t Target) (opencode.Scope, error) {
	if t.Global {
		return opencode.GlobalScope(a.Env)
	}
	return opencode.ProjectScope(a.Env, a.Abs(t.Dir)), nil
}

// open returns a guard that the caller must close, locked if it is for writing.
func (a *App) open(ctx context.Context, t Target, root string, write bool) (*fsguard.Guard, error) {
	guard, err := fsguard.Open(a.Disk, root, fsguard.Options{FollowSymlinks: t.FollowSymlinks, MayBeMissing: t.Global})
	if err != nil || !write {
		return guard, err
	}
	if err := guard.Lock(ctx); err != nil {
		guard.Close()
		return nil, err
	}
	return guard, nil
}

// outside asks npm at once, if the flags call for it, so that no lock is held while it answers.
func (a *App) outside(ctx context.Context, req Request) (generate.Outside, error) {
	registry := &npm.Client{Dir: a.Abs(req.Dir), Env: a.Environ}
	outside := generate.Outside{
		Project: a.Abs(req.Dir),
		Read: func(name string) (string, bool) {
			state, err := fsguard.ReadAnywhere(a.Disk, name)
			return state.Text, state.Exists || err != nil // a build may well be too large to read
		},
		Published: func(pkg string) (string, []string, error) { return registry.Published(ctx, pkg) },
	}
	for _, p := range req.Generator.Parameters {
		if p.Type == generate.Version && req.Generator.AsksRegistry(req.Flags) {
			if _, _, err := outside.Published(p.Package); err != nil && req.Flags.One(p.Name) == generate.Latest {
				return outside, err
			}
		}
	}
	return outside, nil
}
