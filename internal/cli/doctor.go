package cli

import (
	"github.com/urfave/cli/v2"

	"petgen/internal/text"
)

func (s *session) doctor(c *cli.Context) error {
	req, err := s.request(c)
	if err != nil {
		return err
	}
	install := s.commandFor("generate", req, req.Generator.Instance(req.Flags))
	report, err := s.app.Doctor(c.Context, req, install, c.Bool("probe"))
	if err != nil {
		return err
	}
	if report.Failed() {
		s.exit = exitFailed
	}
	s.doc.OK, s.doc.OpenCode = new(!report.Failed()), new(executableJSON(report.OpenCode))
	var rows [][]string
	for _, check := range report.Checks {
		s.doc.Checks = append(s.doc.Checks, checkJSON{check.Name, string(check.Verdict), check.File, check.Line, check.Message, check.Fix})
		message := check.Message
		if check.File != "" {
			message = text.Place(s.relative(check.File), check.Line) + ": " + message
		}
		if check.Fix != "" {
			message += ". Fix: " + check.Fix
		}
		rows = append(rows, []string{string(check.Verdict), check.Name, message})
	}
	if !s.json {
		s.out.table("", rows)
	}
	return nil
}
