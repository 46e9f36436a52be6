package app

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/afero"
	"golang.org/x/sync/errgroup"

	"petgen/generate"
	"petgen/internal/safepath"
	"petgen/plan"
	"petgen/plan/opencode"
)

// workers is well above the number of cores, because a run mostly waits for fsync.
const workers = 16

var skipped = []string{"node_modules", ".git", safepath.Store, opencode.Dir}

// runBelow runs a request in every project at or below root that has the generator's entries.
func (a *App) runBelow(ctx context.Context, req Request, root string, outside generate.Outside) []Result {
	guard, err := a.open(ctx, req.Target, root, false)
	if err != nil {
		return []Result{{Root: root, Err: err}}
	}
	guard.Close()

	var signs []string
	for _, file := range plan.Files(opencode.ProjectScope(a.Env, root), req.Generator.Entries(plan.Instance)) {
		first, _, _ := strings.Cut(file, "/")
		signs = append(signs, strings.ReplaceAll(first, plan.Instance, "*"))
	}
	projects, results := a.findProjects(ctx, root, signs)

	var (
		group errgroup.Group
		mu    sync.Mutex
		done  int
	)
	group.SetLimit(workers)
	for _, dir := range projects {
		group.Go(func() error {
			own := outside
			own.Project = dir
			found := a.runIn(ctx, req, opencode.ProjectScope(a.Env, dir), own)
			mu.Lock()
			defer mu.Unlock()
			results = append(results, found...)
			if done++; req.Progress != nil {
				req.Progress(done, len(projects))
			}
			return nil
		})
	}
	_ = group.Wait() // each project's error is in its Result
	slices.SortStableFunc(results, func(a, b Result) int { return strings.Compare(a.Root, b.Root) })
	return results
}

// findProjects returns the folders that hold a name matching one of signs, and a Result for each that it cannot read.
func (a *App) findProjects(ctx context.Context, root string, signs []string) (projects []string, unreadable []Result) {
	for pending := []string{root}; len(pending) > 0; {
		dir := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if err := context.Cause(ctx); err != nil {
			return nil, []Result{{Root: root, Err: err}}
		}
		entries, err := afero.NewIOFS(a.Disk).ReadDir(dir)
		if err != nil {
			unreadable = append(unreadable, Result{Root: dir, Err: err})
		}
		isProject := false
		for _, entry := range entries {
			isProject = isProject || slices.ContainsFunc(signs, func(sign string) bool {
				matched, _ := filepath.Match(sign, entry.Name())
				return matched || sign == entry.Name()
			})
			if entry.IsDir() && !slices.Contains(skipped, entry.Name()) { // a link is never IsDir
				pending = append(pending, filepath.Join(dir, entry.Name()))
			}
		}
		if isProject {
			projects = append(projects, dir)
		}
	}
	return projects, unreadable
}
