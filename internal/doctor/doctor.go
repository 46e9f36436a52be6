// Package doctor answers "will the host load this?", by reading its config as it does. It writes nothing.
package doctor

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/spf13/afero"

	"petgen/generate"
	"petgen/internal/machine"
	"petgen/plan/host"
	"petgen/plan/jsonc"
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
	Host    string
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

// limits bounds the programs that an Exam starts.
type limits struct{ version, probe time.Duration }

// defaultLimits leaves a probe time for npx to download its package.
var defaultLimits = limits{version: 15 * time.Second, probe: 20 * time.Second}

// MaxTimeout is the longest that a probe waits.
const MaxTimeout = 24 * time.Hour

// Exam is one generator's instance, as seen from one folder.
type Exam struct {
	Install string // the command that installs it, for the fixes
	Probe   bool

	generator *generate.Generator
	instance  string
	limits    limits

	disk      afero.Fs
	env       opencode.Env
	environ   []string
	ancestors []string // the folder, and those above it
	inRepo    int      // how many of them are in its git repository
}

// NewExam returns the exam of a generator's instance, as OpenCode would see it when started in dir.
func NewExam(m machine.Machine, dir string, g *generate.Generator, instance string) Exam {
	x := Exam{disk: m.Disk, env: m.OpenCode(), environ: m.Environ, generator: g, instance: instance, limits: defaultLimits}
	x.ancestors, x.inRepo = m.Ancestors(dir)
	return x
}

// dir is the folder that OpenCode is started in.
func (x Exam) dir() string { return x.ancestors[0] }

// view is an Exam as one version of OpenCode would see it.
type view struct {
	Exam
	version opencode.Version
	checks  []Check

	sources    []*opencode.Source              // as they are written
	filled     map[*opencode.Source]*jsonc.Doc // each with its placeholders filled in
	dropped    map[*jsonc.Node]bool            // the values of filled that hold something for which OpenCode drops an entry
	agents     []definition
	agentFiles int
	servers    []server
}

// viewAs reads all that a version reads.
func (x Exam) viewAs(version opencode.Version) *view {
	v := &view{Exam: x, version: version, filled: map[*opencode.Source]*jsonc.Doc{}, dropped: map[*jsonc.Node]bool{}}
	v.readSources()
	return v
}

func (v *view) add(check Check) { v.checks = append(v.checks, check) }

// Run makes the checks. Where OpenCode's version cannot be told, it goes by the rules of both.
func (x Exam) Run(ctx context.Context) Report {
	report := Report{OpenCode: x.detect(ctx)}
	report.add(report.OpenCode.check())
	var views []*view
	for _, version := range report.OpenCode.rules() {
		views = append(views, x.viewAs(version))
	}
	for _, v := range views {
		report.add(v.checks...)
	}
	sound := !slices.ContainsFunc(views, func(v *view) bool { return Report{Checks: v.checks}.Failed() })
	for _, v := range views {
		if sound {
			report.add(v.soundSources())
		}
		v.checkEntries()
		report.add(v.checks...)
		report.add(v.checkPermissions()...)
		report.add(v.checkTwins()...)
	}
	report.add(views[len(views)-1].checkServers(ctx)...)
	return report.of(host.OpenCode)
}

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

// Join adds the checks of another report.
func (r *Report) Join(other Report) {
	r.OpenCode = cmp.Or(r.OpenCode, other.OpenCode)
	r.add(other.Checks...)
}

// Cautions returns just the checks that find an agent of the generator loosened by another definition. It starts no program,
// and so goes by the rules of both versions. A finding that holds for only one of them says which.
func (x Exam) Cautions() []Check {
	if len(x.agentNames()) == 0 {
		return nil
	}
	onV1 := x.viewAs(opencode.V1).checkPermissions()
	onV2 := x.viewAs(opencode.V2).checkPermissions()
	var cautions []Check
	for _, check := range onV1 {
		if !slices.Contains(onV2, check) {
			check.Message += ", on OpenCode 1"
		}
		cautions = append(cautions, check)
	}
	for _, check := range onV2 {
		if !slices.Contains(onV1, check) {
			check.Message += ", on OpenCode 2"
			cautions = append(cautions, check)
		}
	}
	return cautions
}
