package cli

import (
	"context"

	"github.com/urfave/cli/v2"

	"petgen/fsguard"
	"petgen/generate/install"
	"petgen/internal/doctor"
	"petgen/internal/text"
)

type doctorView struct {
	doctor.Report
	byHost bool
}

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
	hosts, err := s.installer.Hosts(opts, unit.Hosts...)
	if err != nil {
		return nil, err
	}
	v := doctorView{byHost: hosts != nil}
	if hosts == nil || s.generatorNamed || c.Bool("probe") {
		v.Report, err = s.examineUnit(c, opts, unit)
		if err != nil {
			return nil, err
		}
	}
	for _, h := range hosts {
		v.Join(doctor.NewHostExam(s.machine, h, dir, false).Run(c.Context))
	}
	return v, s.conclude(c, v.Report)
}

func (s *session) examineUnit(c *cli.Context, opts install.Options, unit install.Unit) (doctor.Report, error) {
	if identity := s.generator.Identity(); identity != nil && identity.Default == nil && unit.Flags[identity.Name] == nil {
		return doctor.Report{}, identity.Missing()
	}
	exam := doctor.NewExam(s.machine, s.machine.Abs(opts.Dir), s.generator, s.generator.Instance(unit.Flags))
	exam.Install = invocation{options: opts, generatorArg: s.generatorArg}.commandFor(generateCommand, exam.Instance)
	exam.Probe = c.Bool("probe")
	return exam.Run(c.Context), nil
}

// conclude sets the exit code for a report, unless an interrupt cut it short.
func (s *session) conclude(c *cli.Context, report doctor.Report) error {
	if report.Failed() {
		s.exit = exitFailed
	}
	return context.Cause(c.Context)
}

func (v doctorView) describe(doc *document) {
	doc.OK = new(!v.Failed())
	if v.OpenCode != (doctor.Executable{}) {
		doc.OpenCode = new(executableJSON(v.OpenCode))
	}
	for _, check := range v.Checks {
		doc.Checks = append(doc.Checks, checkJSON{check.Host, check.Name, string(check.Verdict), check.File, check.Line, check.Message, check.Fix})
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
		if !v.byHost {
			check.Host = ""
		}
		rows = append(rows, []string{string(check.Verdict), check.Host, check.Name, message})
	}
	t.out.table("", rows)
}
