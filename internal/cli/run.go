package cli

import (
	"cmp"
	"runtime/debug"
	"slices"

	"github.com/urfave/cli/v2"

	"petgen/internal/app"
	"petgen/plan"
)

// action returns the command that generates, removes or reports.
func (s *session) action(action app.Action) cli.ActionFunc {
	return func(c *cli.Context) error {
		req, err := s.request(c)
		if err != nil {
			return err
		}
		if req.Action = action; req.Recursive {
			debug.SetGCPercent(400) // little lives on from one project to the next, so the collector would never rest
			req.Progress = s.progress
		}
		results := s.app.Run(c.Context, req)
		if c.Bool("check") && slices.ContainsFunc(results, func(r app.Result) bool { return statusOf(r) != plan.Installed }) {
			s.exit = exitDrift
		}
		if req.Recursive {
			return s.reportProjects(req, results, c.Bool("dry-run"))
		}
		for _, r := range results {
			err = cmp.Or(err, r.Err)
		}
		if s.json {
			s.doc.outcome = outcomeOf(results, action, c.Bool("dry-run"))
			return err
		}
		for _, r := range results {
			s.report(req, r, c.Bool("dry-run"))
		}
		return err
	}
}

func statusOf(results ...app.Result) plan.Status {
	var findings []plan.Finding
	for _, r := range results {
		if findings = append(findings, r.Findings...); r.Err != nil && r.Findings == nil {
			return plan.Error
		}
	}
	return plan.Overall(findings)
}
