package install

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"petgen/fsguard"
	"petgen/plan"
	"petgen/plan/host"
)

// write carries the changes out as one run or, in a dry run, checks that it could.
func (r *run) write(ctx context.Context, work fsguard.Work, changes []plan.Change, result *Result) error {
	inTheWay, waiting, others := splitSwaps(changes)
	if !r.writes() {
		result.Changes = changes
		if err := r.guard.Check(toWrite(slices.Concat(inTheWay, others))); err != nil {
			result.Changes = nil
			return err
		}
		return nil
	}
	if len(changes) == 0 && work.Memory != "" && r.action == syncing {
		return r.guard.Remember(work.Memory)
	}
	if slices.ContainsFunc(changes, isDeletion) {
		work.Stay = r.linkedFolders()
	}
	first, err := r.guard.Do(ctx, fsguard.Work{Command: work.Command, Keep: work.Keep, Stay: work.Stay, Changes: toWrite(inTheWay)})
	if err != nil {
		return err
	}
	work.Changes = toWrite(slices.Concat(waiting, others))
	for _, c := range changes {
		if c.After.Executable && !c.Before.Executable {
			work.Executable = append(work.Executable, c.Path)
		}
	}
	receipt, err := r.guard.Do(ctx, work)
	if err != nil && inTheWay != nil {
		return errors.Join(err, r.takeBack(context.WithoutCancel(ctx)))
	}
	if err != nil {
		return err
	}
	result.Changes = changes
	result.record(receipt, r.store)
	if inTheWay != nil {
		result.Notes = append(result.Notes, fmt.Sprintf("%s had to go first, to make room for %s. That was a run of its own, in %s, so going back takes two undos",
			inTheWay[0].Path, waiting[0].Path, first.Backup))
	}
	return nil
}

func isDeletion(c plan.Change) bool { return !c.After.Exists }

func (r *run) takeBack(ctx context.Context) error {
	undo, err := r.guard.PlanUndo()
	if err == nil {
		_, err = r.guard.ApplyUndo(ctx, undo)
	}
	return err
}

// linkedFolders returns the real paths of the folders that some host reaches through a link, which would dangle without them.
func (w *workspace) linkedFolders() []string {
	var folders []string
	seen := map[string]bool{}
	root := w.machine.Real(w.root())
	for _, h := range host.All() {
		for _, place := range h.Folders(w.env) {
			for ; !seen[place] && place != path.Dir(place); place = path.Dir(place) {
				seen[place] = true
				dir := resolve(w.scope.Root, place)
				inside, err := filepath.Rel(w.root(), dir)
				if physical := w.machine.Real(dir); err == nil && !strings.HasPrefix(inside, "..") && physical != dir && physical != filepath.Join(root, inside) {
					folders = append(folders, physical)
				}
			}
		}
	}
	return folders
}

// publicFiles returns those that an agent must be able to read when it runs as another user. None of them can hold a secret.
func (r *run) publicFiles(steps []step) []string {
	var files []string
	for _, s := range steps {
		for _, p := range s.View.Pieces() {
			if p.Kind == plan.WholeFile && p.Site.Role != "" {
				files = append(files, r.shown(p.Path()))
			}
		}
	}
	return files
}

func toWrite(changes []plan.Change) []fsguard.Change {
	state := func(f plan.File) fsguard.State { return fsguard.State{Exists: f.Exists, Text: f.Text} }
	converted := make([]fsguard.Change, len(changes))
	for i, c := range changes {
		converted[i] = fsguard.Change{Path: c.Path, Before: state(c.Before), After: state(c.After)}
	}
	return converted
}

func toShow(changes []fsguard.Change) []plan.Change {
	file := func(s fsguard.State) plan.File { return plan.File{Exists: s.Exists, Text: s.Text} }
	converted := make([]plan.Change, len(changes))
	for i, c := range changes {
		converted[i] = plan.Change{Path: c.Path, Before: file(c.Before), After: file(c.After)}
	}
	return converted
}

// record notes that the result's changes are on disk.
func (r *Result) record(receipt fsguard.Receipt, in store) {
	r.Written = len(r.Changes) > 0
	r.Backup = receipt.Backup
	if in.spans && r.Backup != "" {
		r.Backup = filepath.Join(in.dir, r.Backup)
	}
	if receipt.Warning != "" {
		r.Notes = append(r.Notes, receipt.Warning)
	}
}
