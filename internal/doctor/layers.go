package doctor

import (
	"context"
	"slices"
	"time"

	"github.com/spf13/afero"

	"petgen/generate"
	"petgen/internal/machine"
	"petgen/plan/host"
	"petgen/plan/opencode"
)

// OpenCode merges many layers of config, so an entry that is in its file may still be without effect. This part of the exam reads them all.

// limits bounds the programs that a layersExam starts.
type limits struct{ version, probe time.Duration }

// defaultLimits leaves a probe time for npx to download its package.
var defaultLimits = limits{version: 15 * time.Second, probe: 20 * time.Second}

// layersExam is one generator's instance, as seen from one folder.
type layersExam struct {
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

// newLayersExam returns the exam of a generator's instance, as OpenCode would see it when started in dir.
func newLayersExam(m machine.Machine, dir string, g *generate.Generator, instance string) layersExam {
	x := layersExam{disk: m.Disk, env: m.OpenCode(), environ: m.Environ, generator: g, instance: instance, limits: defaultLimits}
	x.ancestors, x.inRepo = m.Ancestors(dir)
	return x
}

// dir is the folder that OpenCode is started in.
func (x layersExam) dir() string { return x.ancestors[0] }

// read checks the program and its configs. Where OpenCode's version cannot be told, there is a view for each.
func (x layersExam) read(ctx context.Context) (report Report, views []*view) {
	report.OpenCode = x.detect(ctx)
	report.add(report.OpenCode.check())
	for _, version := range report.OpenCode.rules() {
		v := x.viewAs(version)
		report.add(v.faults...)
		views = append(views, v)
	}
	return report, views
}

// Run makes the checks.
func (x layersExam) Run(ctx context.Context) Report {
	report, views := x.read(ctx)
	sound := !slices.ContainsFunc(views, func(v *view) bool { return Report{Checks: v.faults}.Failed() })
	var servers serverExam
	for _, v := range views {
		if sound {
			report.add(v.soundSources())
		}
		checks, inEffect := checkEntries(v)
		servers = serverExam{v, inEffect}
		report.add(slices.Concat(checks, checkPermissions(v), servers.checkEqualServers())...)
	}
	report.add(servers.checkServers(ctx)...) // by the last version alone, since a probe starts them
	return report.of(host.OpenCode)
}

// Cautions returns just the checks that find an agent of the generator loosened by another definition. It starts no program,
// and so goes by the rules of both versions. A finding that holds for only one of them says which.
func Cautions(m machine.Machine, dir string, g *generate.Generator, instance string) []Check {
	if len(layersExam{generator: g, instance: instance}.agentNames()) == 0 {
		return nil
	}
	x := newLayersExam(m, dir, g, instance)
	onV1 := checkPermissions(x.viewAs(opencode.V1))
	onV2 := checkPermissions(x.viewAs(opencode.V2))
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

func (x layersExam) installFix() string { return "run " + x.Install }
