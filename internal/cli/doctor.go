package cli

import (
	"context"

	"github.com/urfave/cli/v2"

	"petgen/fsguard"
	"petgen/internal/doctor"
	"petgen/internal/text"
)

type doctorView struct{ doctor.Report }

func (s *session) doctor(c *cli.Context) (view, error) {
	opts, unit, err := s.request(c)
	if err != nil {
		return nil, err
	}
	if err := s.generator.CheckFlags(unit.Flags); err != nil {
		return nil, err
	}
	dir := s.machine.Abs(opts.Dir)
	guard, err := fsguard.Open(s.machine.Disk, dir, fsguard.Options{FollowSymlinks: true}) // as an agent would
	if err != nil {
		return nil, err
	}
	guard.Close()
	if identity := s.generator.Identity(); identity != nil && identity.Default == nil && unit.Flags[identity.Name] == nil {
		return nil, identity.Missing()
	}
	exam := doctor.NewExam(s.machine, dir, s.generator, s.generator.Instance(unit.Flags))
	exam.Install = invocation{options: opts, generatorArg: s.generatorArg}.commandFor(generateCommand, exam.Instance)
	exam.Probe = c.Bool("probe")
	report := exam.Run(c.Context)
	if err := context.Cause(c.Context); err != nil {
		return nil, err
	}
	if report.Failed() {
		s.exit = exitFailed
	}
	return doctorView{report}, nil
}

func (v doctorView) describe(doc *document) {
	doc.OK = new(!v.Failed())
	doc.OpenCode = new(executableJSON(v.OpenCode))
	for _, check := range v.Checks {
		doc.Checks = append(doc.Checks, checkJSON{check.Name, string(check.Verdict), check.File, check.Line, check.Message, check.Fix})
	}
}

func (v doctorView) print(t terminal) {
	var rows [][]string
	for _, check := range v.Checks {
		message := check.Message
		if check.File != "" {
			message = text.Position(t.shown("", check.File), check.Line) + ": " + message
		}
		if check.Fix != "" {
			message += ". Fix: " + check.Fix
		}
		rows = append(rows, []string{string(check.Verdict), check.Name, message})
	}
	t.out.table("", rows)
}
