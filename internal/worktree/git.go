// Package worktree asks the user's git about the files of a checkout: which it ignores, which it tracks, and the sides of a conflict.
//
// Every path is absolute and real, and is judged by the repository that it lies in. With no .git above it, it is neither.
package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"petgen/internal/machine"
	"petgen/internal/proc"
)

// Git answers for one machine.
type Git struct {
	machine machine.Machine
	// workTrees has the root of the repository that each folder is in, or "".
	workTrees map[string]string
}

// New returns a Git that has asked nothing yet.
func New(m machine.Machine) *Git { return &Git{m, map[string]string{}} }

// Ignored returns those of some paths that `git add -A` passes over. They need not exist.
func (g *Git) Ignored(ctx context.Context, paths []string) (map[string]bool, error) {
	return g.ask(paths, func(workTree string, paths []string) ([]string, error) {
		return g.ignoredIn(ctx, workTree, workTree, paths)
	})
}

// IgnoredInside is Ignored for a folder that is wanted whatever git thinks of it.
// If git ignores that folder as a whole, only the rules at or below it count for what is inside.
func (g *Git) IgnoredInside(ctx context.Context, folder string, paths []string) (map[string]bool, error) {
	anyFile := filepath.Join(folder, "any-file")
	ignored, err := g.Ignored(ctx, append(slices.Clone(paths), anyFile))
	if err != nil || !ignored[anyFile] {
		return ignored, err
	}
	workTree := g.workTreeOf(folder)
	inside := slices.DeleteFunc(slices.Clone(paths), func(name string) bool {
		return !strings.HasPrefix(name, folder+string(filepath.Separator)) || g.workTreeOf(filepath.Dir(name)) != workTree
	})
	for _, name := range append(slices.Clone(inside), folder, anyFile) {
		delete(ignored, name)
	}
	stillIgnored, err := g.ignoredIn(ctx, workTree, folder, inside)
	for _, name := range stillIgnored {
		ignored[name] = true
	}
	return ignored, err
}

// Exposed returns those of some paths that `git add -A` would take, once they exist.
func (g *Git) Exposed(ctx context.Context, paths []string) (map[string]bool, error) {
	ignored, err := g.Ignored(ctx, paths)
	exposed := map[string]bool{}
	for _, name := range paths {
		if !ignored[name] && g.workTreeOf(filepath.Dir(name)) != "" {
			exposed[name] = true
		}
	}
	return exposed, err
}

// Tracked returns those of some paths that are in git's index. A folder counts if anything below it is.
func (g *Git) Tracked(ctx context.Context, paths []string) (map[string]bool, error) {
	return g.ask(paths, func(workTree string, paths []string) ([]string, error) { return g.trackedIn(ctx, workTree, paths) })
}

// ask puts one question to each repository that has some of the paths.
func (g *Git) ask(paths []string, question func(workTree string, paths []string) ([]string, error)) (map[string]bool, error) {
	byWorkTree := map[string][]string{}
	for _, name := range paths {
		if workTree := g.workTreeOf(filepath.Dir(name)); workTree != "" {
			byWorkTree[workTree] = append(byWorkTree[workTree], name)
		}
	}
	picked := map[string]bool{}
	for _, workTree := range slices.Sorted(maps.Keys(byWorkTree)) {
		answer, err := question(workTree, byWorkTree[workTree])
		if err != nil {
			return nil, err
		}
		for _, name := range answer {
			picked[name] = true
		}
	}
	return picked, nil
}

func (g *Git) workTreeOf(folder string) string {
	workTree, isKnown := g.workTrees[folder]
	switch {
	case isKnown || !filepath.IsAbs(folder):
	case g.machine.IsWorkTree(folder):
		workTree = folder
	case folder != filepath.Dir(folder):
		workTree = g.workTreeOf(filepath.Dir(folder))
	}
	g.workTrees[folder] = workTree
	return workTree
}

// ignoredIn goes by the rules at or below top. It leaves the index to a second question, since git would search it for every path.
func (g *Git) ignoredIn(ctx context.Context, workTree, top string, paths []string) ([]string, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	var stdin strings.Builder
	for _, name := range paths {
		stdin.WriteString("./" + relative(top, name) + "\x00")
	}
	args := []string{"check-ignore", "--no-index", "--stdin", "-z", "--verbose", "--non-matching"}
	if top != workTree {
		args = slices.Insert(args, 0, "--git-dir="+filepath.Join(workTree, ".git"), "--work-tree=.")
	}
	fields, err := g.run(ctx, top, stdin.String(), args...)
	const fieldsOfAnswer = 4 // the file with the rule, its line, its pattern, and the path
	if len(fields) != fieldsOfAnswer*len(paths) {
		return nil, cannotAnswer(workTree, cmp.Or(err, errors.New("its answer is incomplete")))
	}
	var matched []string
	for i, name := range paths {
		file, pattern := fields[fieldsOfAnswer*i], fields[fieldsOfAnswer*i+2]
		counts := top == workTree || filepath.IsLocal(file) && path.Base(file) == ".gitignore"
		if pattern != "" && !strings.HasPrefix(pattern, "!") && counts {
			matched = append(matched, name)
		}
	}
	tracked, err := g.trackedIn(ctx, workTree, matched)
	isTracked := map[string]bool{}
	for _, name := range tracked {
		isTracked[name] = true
	}
	return slices.DeleteFunc(matched, func(name string) bool { return isTracked[name] }), err
}

func (g *Git) trackedIn(ctx context.Context, workTree string, paths []string) ([]string, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	// A line cannot hold any number of paths, so git lists the folders at the top that they lie in.
	tops := map[string]bool{}
	for _, name := range paths {
		first, _, _ := strings.Cut(relative(workTree, name), "/")
		tops[first] = true
	}
	files, err := g.run(ctx, workTree, "", slices.AppendSeq([]string{"--literal-pathspecs", "ls-files", "-z", "--"}, maps.Keys(tops))...)
	if err != nil {
		return nil, cannotAnswer(workTree, err)
	}
	inIndex := map[string]bool{}
	for _, file := range files {
		for ; file != "." && !inIndex[file]; file = path.Dir(file) {
			inIndex[file] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(paths), func(name string) bool { return !inIndex[relative(workTree, name)] }), nil
}

func relative(folder, name string) string {
	inside, _ := filepath.Rel(folder, name) // it is below that folder
	return filepath.ToSlash(inside)
}

// run returns what git prints, field by field.
func (g *Git) run(ctx context.Context, dir, stdin string, args ...string) ([]string, error) {
	output, err := g.output(ctx, dir, stdin, args...)
	fields := strings.Split(output, "\x00")
	return fields[:len(fields)-1], err
}

// output starts no file monitor, since a downloaded folder's config could name any program as one.
func (g *Git) output(ctx context.Context, dir, stdin string, args ...string) (string, error) {
	const maxOutput = 256 << 20
	return proc.Command{
		Argv: append([]string{"git", "-c", "core.fsmonitor="}, args...), Dir: dir, Env: proc.GitEnviron(g.machine.Environ),
		Stdin: stdin, Limit: time.Minute, MaxOutput: maxOutput, Explains: true,
	}.Output(ctx)
}

func cannotAnswer(workTree string, cause error) error {
	if errors.Is(cause, exec.ErrNotFound) {
		cause = errors.New("git is not on PATH")
	}
	return fmt.Errorf("cannot ask git what it ignores in %s, and so cannot keep private files out of it: %w", workTree, cause)
}

// Staged returns each tracked file's text in git's index, by its path. The text is "" while the file has a merge conflict.
func (g *Git) Staged(ctx context.Context, files []string) (map[string]string, error) {
	tracked, err := g.Tracked(ctx, files)
	texts := map[string]string{}
	for file := range tracked {
		texts[file] = g.atStage(ctx, file, "0")
	}
	return texts, err
}

// Stages returns the three versions of a file whose merge has a conflict. One that git does not have is "".
func (g *Git) Stages(ctx context.Context, file string) (base, ours, theirs string) {
	if g.workTreeOf(filepath.Dir(file)) == "" {
		return "", "", ""
	}
	return g.atStage(ctx, file, "1"), g.atStage(ctx, file, "2"), g.atStage(ctx, file, "3")
}

func (g *Git) atStage(ctx context.Context, file, stage string) string {
	content, _ := g.output(ctx, filepath.Dir(file), "", "cat-file", "blob", ":"+stage+":./"+filepath.Base(file)) // it may lack that stage
	return content
}
