package cli

import (
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"petgen/internal/app"
)

func (s *session) undo(c *cli.Context) error {
	req, err := s.request(c)
	if err != nil {
		return err
	}
	if c.Bool("list") {
		return s.listRuns(c, req.Target)
	}
	r, err := s.app.Undo(c.Context, req.Target, req.DryRun, req.Force)
	switch {
	case s.json:
		s.doc.outcome = outcome{Root: r.Root, Changes: changesOf(r.Changes, req.DryRun), Written: &r.Written, Backup: r.Backup, Notes: r.Notes}
		if s.doc.Drift = changesOf(r.Drift, true); r.Run.ID != "" {
			s.doc.Run = new(runJSON(r.Run))
		}
		return err
	case err != nil:
		s.out.diff(r.Drift)
		return err
	case req.DryRun:
		s.out.diff(r.Changes)
		s.log.line("Dry run: nothing was written.")
		return nil
	}
	s.out.line("Took back run %s (%s)%s:", r.Run.ID, r.Run.Command, s.where(r.Result))
	s.listChanges(r.Result)
	if r.Backup != "" {
		s.out.line("The files as they were just now are in %s.", s.shown(r.Result, r.Backup))
	}
	s.notes(r.Notes)
	return nil
}

func (s *session) listRuns(c *cli.Context, target app.Target) error {
	runs, err := s.app.Runs(c.Context, target)
	rows := [][]string{{"RUN", "TIME", "COMMAND", "FILES"}}
	s.doc.Runs = []runJSON{}
	for _, run := range runs {
		if s.doc.Runs = append(s.doc.Runs, runJSON(run)); run.Saved {
			run.Command += " (a backup only)"
		}
		rows = append(rows, []string{run.ID, run.Time.Local().Format(time.DateTime), run.Command, strings.Join(run.Files, ", ")})
	}
	switch {
	case s.json:
	case len(runs) > 0:
		s.out.table("", rows)
	case err == nil:
		s.out.line("No run is kept here.")
	}
	return err
}
