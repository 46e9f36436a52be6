package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"petgen/generate"
	"petgen/generate/install"
	"petgen/internal/doctor"
	"petgen/plan"
	"petgen/plan/host"
)

// allView is the examination of all that is installed. Its text only counts what is fine, since a package may have hundreds of items.
type allView struct{ doctorView }

// examineAll takes the hosts that were named, if any.
func (s *session) examineAll(c *cli.Context, opts install.Options, hosts []*host.Host) (view, error) {
	if s.generatorNamed || slices.ContainsFunc(c.Command.Flags, isParameterFlag) {
		return nil, usageError("--all examines everything that is installed, and so takes no generator or parameter")
	}
	if _, err := s.installer.Installed(c.Context, opts); err != nil {
		return nil, err
	}
	units, err := s.installedUnits(c, opts)
	if err != nil {
		return nil, err
	}
	isBuiltin := func(unit doctor.Installed) bool {
		return slices.Contains(generate.Builtins(), strings.Fields(unit.Name)[0])
	}
	others := slices.DeleteFunc(slices.Clone(units), isBuiltin)
	v := allView{doctorView{byHost: true}}
	for _, h := range hostsWith(others) {
		v.Join(doctor.NewHostExam(s.machine, h, s.machine.Abs(opts.Dir), false).CheckUnits(c.Context, others, c.Bool("probe")))
	}
	seen := map[string]bool{}
	for _, unit := range units {
		if !isBuiltin(unit) || seen[unit.Name] {
			continue
		}
		seen[unit.Name] = true
		report, err := s.examineBuiltin(c, opts, unit.Name)
		if err != nil {
			return nil, err
		}
		v.Join(report)
	}
	v.Checks = slices.DeleteFunc(v.Checks, func(check doctor.Check) bool {
		return hosts != nil && !slices.ContainsFunc(hosts, func(h *host.Host) bool { return h.Name == check.Host })
	})
	s.generator = nil // the default one is not what this is about
	return v, s.conclude(c, v.Report)
}

// examineBuiltin gives one of those the whole exam that it gets by its name.
func (s *session) examineBuiltin(c *cli.Context, opts install.Options, key string) (doctor.Report, error) {
	name, instance, _ := strings.Cut(key, " ")
	g, err := generate.Builtin(name)
	if err != nil {
		return doctor.Report{}, err
	}
	s.generator, s.generatorArg = g, name
	unit := install.Unit{Generator: g, Flags: plan.Values{}}
	if identity := g.Identity(); identity != nil {
		unit.Flags[identity.Name] = []string{instance}
	}
	return s.examineUnit(c, opts, unit)
}

func (v allView) print(t terminal) {
	if len(v.Checks) == 0 {
		t.out.line("Nothing of petgen's is installed here.")
		return
	}
	var fine, others []doctor.Check
	counts := map[string]int{}
	for _, check := range v.Checks {
		if check.Verdict != doctor.OK {
			others = append(others, check)
			continue
		}
		if counts[check.Host] == 0 {
			fine = append(fine, doctor.Check{Verdict: doctor.OK, Host: check.Host})
		}
		counts[check.Host]++
	}
	for i, check := range fine {
		fine[i].Message = fmt.Sprintf("checks passed: %d", counts[check.Host])
	}
	v.Checks = slices.Concat(fine, others)
	v.doctorView.print(t)
}

// absentView is a bare doctor's where OpenPets is not installed. Its JSON is the whole report.
type absentView struct{ doctorView }

func (absentView) print(t terminal) {
	t.out.line("OpenPets is not installed here. `petgen generate --version latest` installs it, and `petgen doctor --all` examines everything else.")
}

// isAbsent reports whether a unit is in neither the project nor the global config, and no broken file may hide it.
func (s *session) isAbsent(c *cli.Context, opts install.Options, unit install.Unit) bool {
	project, err := s.installer.Status(c.Context, install.Options{Dir: opts.Dir, FollowSymlinks: true}, unit)
	global, _ := s.installer.Status(c.Context, install.Options{Global: true, FollowSymlinks: true}, unit) // without a home there is none
	return err == nil && !slices.ContainsFunc(slices.Concat(project.Units, global.Units), func(found install.Outcome) bool {
		return found.Status() != plan.NotInstalled
	})
}
