// Package doctor answers "will the host load this?", by reading its config as it does. It writes nothing.
package doctor

import (
	"cmp"
	"context"
	"slices"
	"time"

	"petgen/internal/machine"
	"petgen/internal/text"
	"petgen/plan"
	"petgen/plan/host"
)

// Verdict is how a check came out.
type Verdict string

// The verdicts.
const (
	OK Verdict = "ok"
	// Info is for a limit, which is no fault.
	Info Verdict = "info"
	Warn Verdict = "warn"
	Fail Verdict = "fail"
)

// Check is one finding about one thing on one host. It never quotes a config's values.
type Check struct {
	Host    string
	Name    string
	Verdict Verdict
	File    string
	Line    int
	Message string
	Fix     string

	// cause is set where checks of one cause differ in their Message. Its words hold for all of them.
	cause string
	// approval is the step that a check asks for, and server the one that it is for, if the step names one.
	approval host.Approval
	server   string
	// isWaiting marks an entry whose only doubt is an approval, which has a check of its own.
	isWaiting bool
}

// Report is what an exam found.
type Report struct {
	OpenCode Executable
	Checks   []Check
}

// Failed reports whether any check failed.
func (r Report) Failed() bool {
	return slices.ContainsFunc(r.Checks, func(c Check) bool { return c.Verdict == Fail })
}

// MaxTimeout is the longest that a probe waits.
const MaxTimeout = 24 * time.Hour

// of marks every check as being about one host.
func (r Report) of(name string) Report {
	for i := range r.Checks {
		r.Checks[i].Host = name
	}
	return r
}

// add leaves out what the rules of the other version have found already.
func (r *Report) add(checks ...Check) {
	for _, check := range checks {
		if !slices.Contains(r.Checks, check) {
			r.Checks = append(r.Checks, check)
		}
	}
}

// join adds the checks of another report.
func (r *Report) join(other Report) {
	r.OpenCode = cmp.Or(r.OpenCode, other.OpenCode)
	r.add(other.Checks...)
}

// Exam says what to examine, for agents that are started in Dir.
type Exam struct {
	Machine machine.Machine
	Dir     string
	Units   []Installed
	// Hosts limits the exam. With nil it is of those that the units are on.
	Hosts []*host.Host
	// CoversAllServers adds the hosts' config files, and the servers that are not ours.
	CoversAllServers bool
	// Probes starts the units' servers. Timeout, if set, is the limit for that, whatever a server's own.
	Probes  bool
	Timeout time.Duration
	// IsGlobal hides the project's config.
	IsGlobal bool
}

// Examine asks of each host whether it will load the units.
func Examine(ctx context.Context, exam Exam) Report {
	var report Report
	hosts := exam.Hosts
	if !exam.CoversAllServers {
		hosts = slices.DeleteFunc(hostsWith(exam.Units), func(h *host.Host) bool { return exam.Hosts != nil && !slices.Contains(exam.Hosts, h) })
	}
	for _, h := range hosts {
		x, units := newHostExam(ctx, exam, h), exam.Units
		switch {
		case exam.CoversAllServers:
			report.join(x.checkAllServers())
		case h.Name == host.OpenCode:
			var ofLayers Report
			ofLayers, units = examineLayers(ctx, exam)
			report.join(ofLayers)
		}
		report.join(x.checkUnits(ctx, units, exam.Probes))
		if exam.CoversAllServers || slices.ContainsFunc(exam.Units, Installed.hasSkills) {
			report.add(CheckSkillBudget(exam.Machine, x.start, packagesOf(exam.Units))...)
		}
	}
	return report
}

// Probe starts or calls one host's server of some name, and returns its tools. The report is empty if the host has no such server.
func Probe(ctx context.Context, exam Exam, h *host.Host, name string) (Report, []string) {
	return newHostExam(ctx, exam, h).Probe(ctx, name)
}

// examineLayers checks the entries that OpenCode's layers can show, and returns the units with the findings that are left.
func examineLayers(ctx context.Context, exam Exam) (report Report, rest []Installed) {
	seen := map[string]bool{}
	for _, u := range exam.Units {
		var entries []entry
		if u.Generator != nil {
			entries = entriesOf(u.Generator, u.Instance)
		}
		if len(entries) > 0 && !seen[u.Name] && slices.Contains(hostsWith([]Installed{u}), host.Known(host.OpenCode)) {
			seen[u.Name] = true
			x := newLayersExam(exam.Machine, exam.Dir, u.Generator, u.Instance)
			x.Install, x.Probe = u.Install, exam.Probes
			report.join(x.Run(ctx))
		}
		u.Findings = slices.DeleteFunc(slices.Clone(u.Findings), func(f plan.Finding) bool {
			return slices.ContainsFunc(entries, func(e entry) bool { return e.Name == f.Name })
		})
		rest = append(rest, u)
	}
	return report, rest
}

// hostsWith returns the hosts that the units are on, and OpenCode if there are none.
func hostsWith(units []Installed) []*host.Host {
	var names []string
	for _, unit := range units {
		for _, f := range unit.Findings {
			names = append(names, f.Host)
		}
		for _, c := range unit.Coverage {
			if c.LeftOut == "" { // a host that reads the source itself has no finding
				names = append(names, c.Host)
			}
		}
	}
	if names == nil {
		names = []string{host.OpenCode}
	}
	var hosts []*host.Host
	for _, name := range text.Union(names) {
		hosts = append(hosts, host.Known(name))
	}
	return hosts
}
