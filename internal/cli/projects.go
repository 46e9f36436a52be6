package cli

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"petgen/internal/app"
)

// progress rewrites one line of the terminal, and clears it at the end.
func (s *session) progress(done, total int) {
	if !s.log.terminal {
		return
	}
	line := fmt.Sprintf("%d of %d folders", done, total)
	if done == total {
		line = strings.Repeat(" ", len(line))
	}
	s.log.exact(line + "\r")
}

// reportProjects prints a recursive run as one table. Any failure in it fails the run.
func (s *session) reportProjects(req app.Request, results []app.Result, showDiff bool) error {
	top := s.app.Abs(req.Dir)
	name := func(r app.Result) string {
		rel, _ := filepath.Rel(top, r.Root) // every root is below top
		return filepath.ToSlash(rel)
	}
	rows, failed := [][]string{{"PROJECT", "STATUS", "DETAIL"}}, 0
	s.doc.Root, s.doc.Status, s.doc.Projects = top, statusOf(results...), []outcome{}
	for _, r := range results {
		if r.Err != nil {
			failed++
		}
		if s.json {
			s.doc.Projects = append(s.doc.Projects, outcomeOf([]app.Result{r}, req.Action, showDiff))
			continue
		}
		label := name(r)
		if r.Instance != "" {
			label += " (" + r.Instance + ")"
		}
		rows = append(rows, []string{label, string(statusOf(r)), detail(req, r)})
		if showDiff && r.Err == nil {
			changes := slices.Clone(r.Changes)
			for i := range changes {
				changes[i].Path = path.Join(name(r), changes[i].Path)
			}
			s.out.diff(changes)
		}
	}
	switch {
	case s.json:
	case len(results) == 0:
		s.out.line("No project at or below %s has %s.", top, req.Generator.Name)
	case showDiff:
		s.log.table("", rows)
	default:
		s.out.table("", rows)
	}
	if failed > 0 {
		return fmt.Errorf("%d of %d failed; each says why above", failed, len(results))
	}
	return nil
}

func detail(req app.Request, r app.Result) string {
	if r.Err != nil {
		return strings.ReplaceAll(r.Err.Error(), "\n", ". ")
	}
	var parts []string
	for _, c := range r.Changes {
		if r.Written {
			parts = append(parts, verb(c)+" "+c.Path)
		} else {
			parts = append(parts, c.Path+" would be "+verb(c))
		}
	}
	if r.Backup != "" {
		parts = append(parts, "backup in "+r.Backup)
	}
	for _, f := range r.Findings {
		if req.Action == app.Status && f.Reason != "" && !f.Lookalike {
			parts = append(parts, f.Name+": "+f.Reason)
		}
	}
	return strings.Join(slices.Concat(parts, remarks(req, r), r.Notes), "; ")
}
