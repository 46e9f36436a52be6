package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"petgen/fsguard"
	"petgen/generate/install"
	"petgen/internal/doctor"
	"petgen/internal/source"
	"petgen/internal/text"
	"petgen/plan"
	"petgen/plan/host"
)

type doctorView struct {
	doctor.Report
	byHost bool
}

// doctor examines one generator or, given only --host, all that those hosts have.
func (s *session) doctor(c *cli.Context, opts install.Options) (view, error) {
	unit, err := s.unitOf(c)
	if err != nil {
		return nil, err
	}
	guard, err := fsguard.Open(s.machine.Disk, s.machine.Abs(opts.Dir), fsguard.Options{FollowSymlinks: true}) // as an agent would
	if err != nil {
		return nil, err
	}
	guard.Close()
	hosts, err := s.installer.Hosts(opts, unit.Hosts...)
	if err != nil {
		return nil, err
	}
	if ownSwitch(c, "all") {
		return s.examineAll(c, opts, hosts)
	}
	var v doctorView
	if hosts != nil && !s.generatorNamed && !c.Bool("probe") {
		v.Report, err = s.examineHosts(c, opts, hosts)
		s.generator = nil // the default one is not what this is about
	} else {
		v.Report, err = s.examineUnit(c, opts, unit)
	}
	if err != nil {
		return nil, err
	}
	v.byHost = hosts != nil || slices.ContainsFunc(v.Checks, func(check doctor.Check) bool { return check.Host != host.OpenCode })
	if !s.generatorNamed && hosts == nil && v.Failed() && s.isAbsent(c, opts, unit) {
		return absentView{v}, s.conclude(c, v.Report)
	}
	return v, s.conclude(c, v.Report)
}

func (s *session) examineHosts(c *cli.Context, opts install.Options, hosts []*host.Host) (doctor.Report, error) {
	units, err := s.installedUnits(c, opts)
	var report doctor.Report
	for _, h := range hosts {
		exam := doctor.NewHostExam(s.machine, h, s.machine.Abs(opts.Dir), false)
		report.Join(exam.Run(c.Context))
		report.Join(exam.CheckUnits(c.Context, units, false))
	}
	return report, err
}

// installedUnits returns the units as they are in the project and globally. One that is in neither stands for the project.
func (s *session) installedUnits(c *cli.Context, opts install.Options, units ...install.Unit) ([]doctor.Installed, error) {
	var present, absent []doctor.Installed
	for _, scope := range []install.Options{{Dir: opts.Dir, FollowSymlinks: true}, {Global: true, FollowSymlinks: true}} {
		result, err := s.installer.Status(c.Context, scope, units...)
		if err != nil && result.Units == nil && !scope.Global && s.generator != nil {
			return nil, err
		}
		for _, outcome := range result.Units {
			asked := invocation{options: scope, generatorArg: outcome.Generator}
			if units != nil {
				asked.generatorArg, asked.generator = source.Shown(s.generatorArg), outcome.Generator
			}
			found := doctor.Installed{Name: outcome.Name(), Root: result.Root, Global: scope.Global, Findings: outcome.Findings, Pieces: outcome.Pieces}
			for _, item := range outcome.Coverage {
				found.Fares = append(found.Fares, doctor.Fare{Host: item.Host, Entry: item.Entry, Reason: item.Reason, LeftOut: item.Outcome == install.LeftOut})
			}
			found.Install = asked.commandFor(generateCommand, outcome.Instance)
			if outcome.Many {
				found.Install = commandAt(install.Options{Dir: scope.Dir}, syncCommand)
			}
			if scope.Global {
				found.Install += " --global"
			}
			if units != nil && units[0].Hosts != nil {
				found.Install += " --host " + strings.Join(outcome.Hosts, ",")
			}
			if units != nil && s.generator != nil {
				found.Tools = s.generator.Tools
			}
			switch {
			case outcome.Status() != plan.NotInstalled && outcome.Findings != nil:
				present = append(present, found)
			case !scope.Global:
				absent = append(absent, found)
			}
		}
	}
	if present == nil && absent == nil && s.unloaded != nil {
		return nil, s.unloaded
	}
	if present == nil || units == nil { // among all units, one that the lock has and the disk lacks is a failure
		return append(present, absent...), nil
	}
	return present, nil
}

// examineUnit leaves what format 1 can say of OpenCode to the exam that knows that host's layers.
func (s *session) examineUnit(c *cli.Context, opts install.Options, unit install.Unit) (report doctor.Report, err error) {
	g, dir := s.generator, s.machine.Abs(opts.Dir)
	var entries []plan.Entry
	if g != nil {
		identity := g.Identity()
		if identity != nil && identity.Default == nil && unit.Flags[identity.Name] == nil {
			return report, identity.Missing()
		}
		if identity != nil {
			unit.Flags[identity.Name] = []string{g.Instance(unit.Flags)}
		}
		entries = g.Entries(g.Instance(unit.Flags))
	}
	units, err := s.installedUnits(c, opts, s.withOtherSkills(unit)...)
	if err != nil {
		return report, err
	}
	for _, h := range hostsWith(units) {
		own := slices.Clone(units)
		if h.Name == host.OpenCode && len(entries) > 0 {
			instance := g.Instance(unit.Flags)
			exam := doctor.NewExam(s.machine, dir, g, instance)
			exam.Install = invocation{options: opts, generatorArg: s.generatorArg, generator: g.Name}.commandFor(generateCommand, instance)
			exam.Probe = c.Bool("probe")
			report.Join(exam.Run(c.Context))
			for i := range own {
				own[i].Findings = slices.DeleteFunc(slices.Clone(own[i].Findings), func(f plan.Finding) bool {
					return slices.ContainsFunc(entries, func(e plan.Entry) bool { return e.Name == f.Name })
				})
			}
		}
		report.Join(doctor.NewHostExam(s.machine, h, dir, false).CheckUnits(c.Context, own, c.Bool("probe")))
	}
	return report, nil
}

// hostsWith returns the hosts that the units have findings for, and OpenCode if there are none.
func hostsWith(units []doctor.Installed) []*host.Host {
	var names []string
	for _, unit := range units {
		for _, f := range unit.Findings {
			names = append(names, f.Host)
		}
	}
	if names == nil {
		names = []string{host.OpenCode}
	}
	slices.Sort(names)
	var hosts []*host.Host
	for _, name := range slices.Compact(names) {
		h, _ := host.Named(name) // a finding's host exists
		hosts = append(hosts, h)
	}
	return hosts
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
