package app

import (
	"context"
	"errors"
	"maps"
	"slices"

	"petgen/fsguard"
	"petgen/generate"
	"petgen/plan"
	"petgen/plan/opencode"
)

// job is a request at work in one scope.
type job struct {
	Request
	scope   opencode.Scope
	guard   *fsguard.Guard
	outside generate.Outside
}

func (a *App) runIn(ctx context.Context, req Request, scope opencode.Scope, outside generate.Outside) []Result {
	failed := func(err error) []Result { return []Result{{Root: scope.Root, Err: req.explain(err)}} }
	guard, err := a.open(ctx, req.Target, scope.Root, req.writes())
	if err != nil {
		return failed(err)
	}
	defer guard.Close()

	j := job{req, scope, guard, outside}
	names, err := j.instances()
	if err != nil {
		return failed(err)
	}
	if len(names) == 0 && !req.Recursive {
		return []Result{{Root: scope.Root}}
	}
	var results []Result
	for _, name := range names {
		project := j.read(name)
		if req.Recursive && !project.Present() && project.Err() == nil {
			continue
		}
		result := Result{Root: scope.Root, Instance: name}
		result.Err = j.run(ctx, project, &result)
		results = append(results, result)
	}
	return results
}

// explain adds the outcome to an error from before the first write.
func (r Request) explain(err error) error {
	if _, usage := errors.AsType[*generate.UsageError](err); err == nil || usage || !r.writes() {
		return err
	}
	return fsguard.Unchanged(err)
}

func (j job) run(ctx context.Context, project *plan.Project, result *Result) error {
	contents, err := j.plan(ctx, project, result)
	if err != nil {
		return j.explain(err)
	}
	changes := make([]fsguard.Change, len(result.Changes))
	for i, c := range result.Changes {
		changes[i] = fsguard.Change{Path: c.Path, Before: state(c.Before), After: state(c.After)}
	}
	if !j.writes() {
		return j.guard.Check(changes)
	}
	command := string(j.Action) + " " + j.Generator.Name
	if result.Instance != "" {
		command += " --name " + result.Instance
	}
	receipt, err := j.guard.Apply(ctx, command, changes)
	if err != nil {
		result.Changes = nil
		return err
	}
	if result.accept(receipt); result.Written {
		result.Findings = project.Classify(contents)
	}
	if j.Action == Remove && !result.Written {
		result.Notes = append(result.Notes, j.otherInstances(result.Instance)...)
	}
	return nil
}

func (r *Result) accept(receipt fsguard.Receipt) {
	r.Written, r.Backup = len(r.Changes) > 0, receipt.Backup
	if receipt.Warning != "" {
		r.Notes = append(r.Notes, receipt.Warning)
	}
}

// plan fills in the findings and the changes, and returns the rendered entries.
func (j job) plan(ctx context.Context, project *plan.Project, result *Result) ([]plan.Content, error) {
	flags := plan.Values{}
	maps.Copy(flags, j.Flags)
	if identity := j.Generator.Identity(); identity != nil {
		flags[identity.Name] = []string{result.Instance}
	}
	values, notes, err := j.Generator.Resolve(flags, project.Installed(), j.outside)
	if err != nil {
		return nil, err
	}
	contents, err := j.Generator.Render(ctx, j.scope, values)
	if err != nil {
		return nil, err
	}
	result.Findings, result.Notes = project.Classify(contents), project.Warnings()
	if err := project.Err(); err != nil {
		return nil, err
	}
	if j.Action != Remove {
		result.Notes = append(result.Notes, notes...)
	}
	switch j.Action {
	case Generate:
		if err = j.Generator.Missing(ctx, values); err == nil {
			result.Changes, err = project.Install(contents, j.Force)
		}
	case Remove:
		result.Changes, err = project.Remove(j.Force)
	}
	return contents, err
}

// read takes the snapshots for one instance.
func (j job) read(instance string) *plan.Project {
	entries := j.Generator.Entries(instance)
	files, seen := map[string]plan.File{}, map[string]string{}
	for _, path := range slices.Backward(plan.Files(j.scope, entries)) {
		file, err := j.guard.Read(path)
		if other, ok := seen[file.Real]; ok && other != path && file.Exists {
			continue // two links to one file: the later name stands for both
		}
		seen[file.Real] = path
		files[path] = plan.File{Exists: file.Exists, Text: file.Text, Link: file.Link, Err: err}
	}
	return plan.Open(j.scope, j.Generator.Name, entries, files)
}

func state(f plan.File) fsguard.State { return fsguard.State{Exists: f.Exists, Text: f.Text} }
