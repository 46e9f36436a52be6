package report

import (
	"context"
	"maps"
	"slices"

	"petgen/internal/lines"
	"petgen/internal/project"
	"petgen/internal/reconcile"
	"petgen/internal/safepath"
	"petgen/internal/text"
	"petgen/internal/worktree"
	"petgen/plan"
)

// MissingInClones names what git ignores and a teammate will need, in a run that gives the team something to commit.
func MissingInClones(ctx context.Context, p *project.Project, planned reconcile.Plan) []string {
	isTeamsFile := func(c plan.Change) bool { return c.Path == p.TeamPath() || c.Path == p.LockPath() }
	if p.Global || planned.Wanted.Check || !slices.ContainsFunc(planned.Changes, isTeamsFile) {
		return nil
	}
	needed, copies := map[string]string{}, map[string]string{} // by real path
	for _, u := range installing(planned.Units) {
		switch {
		case u.Err != nil || !u.IsDeclared && !u.Saves || !u.View.HasChanges():
		case u.Sort == lines.OwnFiles: // a clone may lack these, and passes its check
			maps.Copy(copies, filesOf(p, u))
		default:
			maps.Copy(needed, neededBy(p, u))
		}
	}
	var notes []string
	if names := ignoredAmong(ctx, p, needed); names != "" {
		notes = append(notes, "git ignores "+names+", which a teammate will need, so `petgen sync --check` fails in a fresh clone; change that rule, or use `git add --force`")
	}
	maps.DeleteFunc(copies, func(_, file string) bool { return p.Snapshot.Before(file).Exists }) // an earlier run has told of it
	if names := ignoredAmong(ctx, p, copies); names != "" {
		notes = append(notes, "git ignores "+names+", so a teammate has to run `petgen sync` to get the same; change that rule to commit such copies")
	}
	return notes
}

// ignoredAmong takes files by their real paths, and names a few of those that git ignores.
func ignoredAmong(ctx context.Context, p *project.Project, files map[string]string) string {
	ignored, _ := worktree.New(p.Machine).Ignored(ctx, slices.Collect(maps.Keys(files))) // a note is no reason to stop the run
	var names []string
	for physical := range ignored {
		names = append(names, files[physical])
	}
	return text.Some(text.Union(names))
}

// neededBy returns, by their real paths, the files that a clone must have for a unit to be installed there.
func neededBy(p *project.Project, u reconcile.Unit) map[string]string {
	needed := filesOf(p, u)
	needed[p.Real(p.TeamPath())], needed[p.Real(p.LockPath())] = p.TeamPath(), p.LockPath()
	if folder := p.Real(u.Source.Folder); u.Source.Folder != "" && folder != p.Real(".") && safepath.IsWithin(folder, p.Real(".")) {
		needed[folder] = u.Source.Declared
	}
	return needed
}

// filesOf returns, by their real paths, the files of a unit's pieces that are meant for the whole team.
func filesOf(p *project.Project, u reconcile.Unit) map[string]string {
	files := map[string]string{}
	for _, piece := range u.Pieces {
		switch physical := p.Snapshot.Before(piece.Path()).Real; {
		case piece.Want == nil || piece.Private || piece.Site.Local:
		case piece.Shape != "" && !u.View.Stands(piece): // it is for a config of another shape
		case piece.Kind == plan.WholeFile && physical != "": // a package has thousands, and to look for each takes time
			files[physical] = p.Shown(piece.Path())
		default:
			files[p.RealFileOf(piece)] = p.Shown(p.FileOf(piece))
		}
	}
	return files
}
