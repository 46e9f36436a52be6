package cli

import (
	"fmt"
	"path/filepath"
	"strings"

	"petgen/internal/app"
	"petgen/internal/text"
	"petgen/plan"
)

// report prints one result in words.
func (s *session) report(req app.Request, r app.Result, showDiff bool) {
	subject := strings.TrimSpace(req.Generator.Name + " " + r.Instance)
	switch {
	case req.Action == app.Status && (r.Err == nil || r.Findings != nil):
		s.out.line("%s%s: %s", subject, s.where(r), statusOf(r))
		s.out.table("  ", findingRows(r))
	case r.Err != nil:
	case len(r.Changes) == 0 && req.Action == app.Generate:
		s.out.line("%s is up to date%s. Nothing was written.", subject, s.where(r))
	case len(r.Changes) == 0:
		s.out.line("Nothing of %s to remove%s.", subject, s.where(r))
	case showDiff:
		s.out.diff(r.Changes)
		s.log.line("Dry run: nothing was written.")
	case req.DryRun:
		s.out.line("%s%s: %s. Without --check, these would be:", subject, s.where(r), statusOf(r))
		s.listChanges(r)
	default:
		s.reportWritten(req, r, subject)
	}
	s.notes(append(remarks(req, r), r.Notes...))
}

func (s *session) reportWritten(req app.Request, r app.Result, subject string) {
	done, next := "Removed", "restart OpenCode."
	if req.Action == app.Generate {
		done, next = "Installed", fmt.Sprintf("restart OpenCode. `%s` checks that it will load this.", s.commandFor("doctor", req, r.Instance))
	}
	s.out.line("%s %s%s:", done, subject, s.where(r))
	s.listChanges(r)
	s.out.line("Backup: %s. `%s` takes this run back.", s.shown(r, r.Backup), commandLine(append([]string{"undo"}, targetFlags(req.Target)...)...))
	s.out.line("Next: %s", next)
}

// remarks returns what the findings have to say beyond the run's own success.
func remarks(req app.Request, r app.Result) []string {
	var notes []string
	for _, f := range r.Findings {
		switch {
		case req.Action == app.Status || r.Err != nil || f.Lookalike:
		case req.Action == app.Remove && f.Status == plan.Custom && !req.Force:
			notes = append(notes, fmt.Sprintf("%s: left alone, since %s; --force removes it", text.Place(f.File, f.Line), f.Reason))
		case req.Action == app.Generate && f.Status == plan.Installed && f.Reason != "":
			notes = append(notes, fmt.Sprintf("%s: %s: %s", text.Place(f.File, f.Line), f.Name, f.Reason))
		}
	}
	return notes
}

func findingRows(r app.Result) [][]string {
	var rows [][]string
	for _, f := range r.Findings {
		if f.Status == plan.Error {
			f.Reason = "" // it follows on stderr, once
		}
		rows = append(rows, []string{f.Name, string(f.Status), text.Place(f.File, f.Line, f.Column), f.Reason})
	}
	return rows
}

func (s *session) listChanges(r app.Result) {
	var rows [][]string
	for _, c := range r.Changes {
		rows = append(rows, []string{verb(c), c.Path, strings.Join(c.Entries, ", ")})
	}
	s.out.table("  ", rows)
}

// notes go to stderr, so that a diff on stdout stays a diff.
func (s *session) notes(notes []string) {
	for _, note := range notes {
		s.log.line("Note: %s.", note)
	}
}

// where names the root unless it is the working directory.
func (s *session) where(r app.Result) string {
	if r.Root == s.app.Cwd {
		return ""
	}
	return " in " + r.Root
}

// shown returns a path in a result's root as the user can type it.
func (s *session) shown(r app.Result, path string) string {
	return s.relative(filepath.Join(r.Root, path))
}

func (s *session) relative(path string) string {
	if rel, err := filepath.Rel(s.app.Cwd, path); err == nil && filepath.IsLocal(rel) {
		return rel
	}
	return path
}

// commandFor returns another command for the same generator, instance and folder, as the user named them.
func (s *session) commandFor(command string, req app.Request, instance string) string {
	args := []string{command}
	if s.generatorArg != defaultGenerator {
		args = append(args, s.generatorArg)
	}
	if instance != "" {
		args = append(args, "--name", instance)
	}
	return commandLine(append(args, targetFlags(app.Target{Dir: req.Dir})...)...)
}

func targetFlags(t app.Target) []string {
	var flags []string
	if t.Dir != "" {
		flags = append(flags, "--dir", t.Dir)
	}
	if t.Global {
		flags = append(flags, "--global")
	}
	if t.FollowSymlinks {
		flags = append(flags, "--follow-symlinks")
	}
	return flags
}
