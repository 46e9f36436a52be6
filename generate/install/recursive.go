package install

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/afero"
	"golang.org/x/sync/errgroup"

	"petgen/fsguard"
	"petgen/generate"
	"petgen/internal/lockfile"
	"petgen/internal/safepath"
	"petgen/internal/teamfile"
	"petgen/plan"
	"petgen/plan/opencode"
)

// writers is well above the number of cores, because a run that writes mostly waits for fsync.
const writers = 16

var skipped = []string{"node_modules", ".git", safepath.Store, opencode.Dir}

// runBelow runs a request in every project at or below root that has its units.
func (in *Installer) runBelow(ctx context.Context, req request, root string, outside generate.Outside) (Result, error) {
	result := Result{Root: root}
	if err := guarded(ctx, in.machine, request{action: looking}, store{dir: root}, func(*fsguard.Guard) error { return nil }); err != nil {
		result.Projects = []Project{{Result{Root: root}, err}}
		return result, err
	}
	dirs, unreadable := in.findProjects(ctx, root, in.signs(req, root))
	result.Projects = unreadable

	var (
		group errgroup.Group
		mu    sync.Mutex
		done  int
	)
	group.SetLimit(runtime.GOMAXPROCS(0))
	if req.writes() {
		group.SetLimit(writers)
	}
	for _, dir := range dirs {
		if ctx.Err() != nil {
			break
		}
		group.Go(func() error {
			own := outside
			own.Project = dir
			scope := opencode.ProjectScope(in.machine.OpenCode(), dir)
			orders, _ := in.orders(req, in.sourceScope(scope)) // they were accepted, and differ only in how a source is named from here
			found, err := in.run(ctx, req, orders, scope, own)
			mu.Lock()
			defer mu.Unlock()
			if err != nil || len(found.Units) > 0 || req.action == syncing {
				result.Projects = append(result.Projects, Project{found, err})
			}
			done++
			if req.Progress != nil {
				req.Progress(done, len(dirs))
			}
			return nil
		})
	}
	_ = group.Wait() // each project keeps its own error
	slices.SortFunc(result.Projects, func(a, b Project) int { return strings.Compare(a.Root, b.Root) })
	return result, failureOf(ctx, result.Projects, len(dirs)-done)
}

// failureOf returns the one error of a recursive run, or nil.
func failureOf(ctx context.Context, projects []Project, notBegun int) error {
	failed := 0
	var unconfirmed *Unconfirmed
	for _, project := range projects {
		if project.Err != nil {
			failed++
		}
		if u, is := errors.AsType[*Unconfirmed](project.Err); is {
			unconfirmed = u
		}
	}
	switch {
	case ctx.Err() != nil && (failed > 0 || notBegun > 0 || len(projects) == 0):
		return fmt.Errorf("stopped early (%w); each project is complete or as it was, and running again finishes the rest", context.Cause(ctx))
	case unconfirmed != nil:
		return usageError("%s; read the changes (--dry-run shows them), and pass --yes to make them", unconfirmed)
	case failed > 0:
		return fmt.Errorf("%d of %d failed; each says why above", failed, len(projects))
	}
	return nil
}

// signs returns patterns for the names of which a project with the units has at least one.
func (in *Installer) signs(req request, root string) []string {
	if req.action == syncing {
		return []string{teamfile.Name}
	}
	signs := []string{lockfile.Name}
	scope := opencode.ProjectScope(in.machine.OpenCode(), root)
	for _, unit := range req.units {
		if unit.Generator == nil {
			continue
		}
		for _, e := range unit.Generator.Entries(plan.Instance) {
			for _, file := range e.Piece(plan.OpenCode(scope)).Paths() {
				first, _, _ := strings.Cut(file, "/")
				signs = append(signs, strings.ReplaceAll(first, plan.Instance, "*"))
			}
		}
	}
	if len(req.units) == 0 {
		signs = append(signs, opencode.Dir, "opencode.json*")
	}
	slices.Sort(signs)
	return slices.Compact(signs)
}

// findProjects returns the folders that hold a name matching one of signs, and those that it cannot read.
func (in *Installer) findProjects(ctx context.Context, root string, signs []string) (projects []string, unreadable []Project) {
	isGlobal := in.globalFolders()
	for pending := []string{root}; len(pending) > 0 && ctx.Err() == nil; {
		dir := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		entries, err := afero.NewIOFS(in.machine.Disk).ReadDir(dir)
		if err != nil {
			unreadable = append(unreadable, Project{Result{Root: dir}, err})
		}
		if isGlobal(dir) {
			continue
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

// globalFolders returns a test for the folders that hold a global config, by any path: a dotfile folder often is the real one.
func (in *Installer) globalFolders() func(dir string) bool {
	inUse := in.machine.OpenCode()
	withoutOverride := inUse
	withoutOverride.ConfigDir = ""
	usual := withoutOverride
	usual.XDGConfigHome = ""

	var roots []string
	var infos []os.FileInfo
	for _, env := range []opencode.Env{inUse, withoutOverride, usual} {
		scope, _ := opencode.GlobalScope(env) // without a home there is none
		if info, err := in.machine.Disk.Stat(scope.Root); err == nil && scope.Root != "" {
			roots = append(roots, scope.Root)
			infos = append(infos, info)
		}
	}
	return func(dir string) bool {
		if len(roots) == 0 || slices.Contains(roots, dir) {
			return len(roots) > 0
		}
		info, err := in.machine.Disk.Stat(dir)
		return err == nil && slices.ContainsFunc(infos, func(global os.FileInfo) bool { return os.SameFile(global, info) })
	}
}
