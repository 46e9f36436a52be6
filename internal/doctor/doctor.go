// Package doctor answers "will OpenCode load this?", by reading the config as the installed OpenCode does. It writes nothing.
package doctor

import (
	"context"
	"slices"
	"time"

	"github.com/spf13/afero"

	"petgen/generate"
	"petgen/plan/opencode"
)

// Verdict is how a check came out.
type Verdict string

// The verdicts.
const (
	OK   Verdict = "ok"
	Warn Verdict = "warn"
	Fail Verdict = "fail"
)

// Check is one line of the report. It never quotes a config's values.
type Check struct {
	Name    string
	Verdict Verdict
	File    string
	Line    int
	Message string
	Fix     string
}

// Report is what an Exam found.
type Report struct {
	OpenCode Executable
	Checks   []Check
}

// Failed reports whether any check failed.
func (r Report) Failed() bool {
	return slices.ContainsFunc(r.Checks, func(c Check) bool { return c.Verdict == Fail })
}

// Limits bounds the programs that an Exam starts.
type Limits struct{ Version, Probe time.Duration }

// DefaultLimits leaves a probe time for npx to download its package.
var DefaultLimits = Limits{Version: 5 * time.Second, Probe: 20 * time.Second}

// Exam is one generator's instance, as seen from one folder.
type Exam struct {
	Disk      afero.Fs
	Env       opencode.Env
	Environ   []string
	Ancestors []string // the folder, and those above it
	InRepo    int      // how many of them are in its git repository

	Generator *generate.Generator
	Instance  string
	Install   string // the command that installs it, for the fixes
	Probe     bool
	Limits    Limits
}

// view is an Exam as one version of OpenCode would see it.
type view struct {
	Exam
	version opencode.Version
	sources []*opencode.Source
	checks  []Check
	servers []server
}

// Run makes the checks. Where OpenCode's version cannot be told, it goes by the rules of both.
func (x Exam) Run(ctx context.Context) Report {
	report := Report{OpenCode: x.detect(ctx)}
	report.Checks = []Check{report.OpenCode.check()}
	var last *view
	for _, version := range report.OpenCode.rules() {
		last = &view{Exam: x, version: version}
		last.readSources()
		last.checkEntries()
		for _, check := range last.checks {
			if !slices.Contains(report.Checks, check) {
				report.Checks = append(report.Checks, check)
			}
		}
	}
	report.Checks = append(report.Checks, last.checkServers(ctx)...)
	return report
}

func (v *view) add(check Check) { v.checks = append(v.checks, check) }
