package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"petgen/internal/testkit"
)

// subject is a command to time. Each run gets its folder from prepare, and must end in the given exit code.
// One that fails must name a limit.
type subject struct {
	name    string
	argv    []string
	prepare func() string
	exit    int
}

func (b *bench) onConfig(config string) func() string {
	return func() string { return b.project(testkit.Tree{"opencode.jsonc": config}) }
}

// measure runs the subjects in turn, so that all meet the same load, prints a table, and returns the medians in ms.
func (b *bench) measure(title string, rounds int, subjects ...subject) []float64 {
	run := func(s subject, prefix ...string) time.Duration {
		cmd := b.command(s.prepare(), append(prefix, s.argv...)...)
		check(exec.Command("sync").Run()) // or a run would pay for flushing its own set-up
		began := time.Now()
		output, _ := cmd.CombinedOutput() // the exit code tells
		took := time.Since(began)
		if cmd.ProcessState.ExitCode() != s.exit || s.exit != 0 && !strings.Contains(string(output), "limit") {
			check(fmt.Errorf("%s: %s: %s", s.name, cmd.ProcessState, output))
		}
		return took
	}
	times := make([][]float64, len(subjects))
	for range rounds {
		for i, s := range subjects {
			times[i] = append(times[i], run(s).Seconds()*1000)
		}
	}
	fmt.Printf("\n| %s | Median | Slowest | Peak memory |\n|---|---|---|---|\n", title)
	medians, report := make([]float64, len(subjects)), filepath.Join(b.dir, "memory")
	for i, s := range subjects {
		// A child's own figure would include the memory of this program, which forked it.
		run(s, "time", "--quiet", "--format=%M", "--output="+report)
		kib := must(strconv.ParseFloat(strings.TrimSpace(string(must(os.ReadFile(report)))), 64))
		slices.Sort(times[i])
		medians[i] = times[i][rounds/2]
		fmt.Printf("| %s | %.1f ms | %.1f ms | %.1f MB |\n", s.name, medians[i], times[i][rounds-1], kib*1024/1e6)
	}
	return medians
}

// withEarlier adds the first subject again, as run by the earlier petgen if there is one.
func (b *bench) withEarlier(subjects ...subject) []subject {
	if b.earlier == "" {
		return subjects
	}
	again := subjects[0]
	again.name += ", by the earlier petgen"
	again.argv = append([]string{b.earlier}, again.argv[1:]...)
	return append(subjects, again)
}

func (b *bench) install() {
	fresh := b.onConfig(testkit.LargeConfig(12_000))
	ms := b.measure("Install into a 12 KB config", b.rounds, b.withEarlier(
		subject{name: "petgen", argv: b.petgenInstall(), prepare: fresh},
		subject{name: "add-mcp", argv: b.addMCPInstall(), prepare: fresh},
		subject{name: "petgen version", argv: []string{b.petgen, "version"}, prepare: fresh},
		subject{name: "an empty Go program", argv: []string{b.empty}, prepare: fresh})...)
	fmt.Printf("\npetgen is %.1f times as fast as add-mcp, and takes %.1f times as long as the empty program.\n", ms[1]/ms[0], ms[0]/ms[3])
}

func (b *bench) sizes() {
	var subjects []subject
	for _, kb := range []int{10, 100, 500, 1040} {
		subjects = append(subjects, subject{name: fmt.Sprintf("%d KB", kb), argv: b.petgenInstall(), prepare: b.onConfig(testkit.LargeConfig(kb * 1000))})
	}
	dense := `{"a":[` + strings.Repeat("0,", 520_000) + "0]}"
	b.measure("Install, by size of config", b.rounds/4+1, append(subjects, subject{name: "1040 KB of `0,`", argv: b.petgenInstall(), prepare: b.onConfig(dense)})...)
}

func (b *bench) manyProjects() {
	files := testkit.Tree{}
	for i := range 1000 {
		files[fmt.Sprintf("group-%d/project-%d/opencode.jsonc", i/50, i)] = testkit.LargeConfig(12_000)
	}
	root := b.project(files)
	for name := range files {
		check(b.command(filepath.Join(root, filepath.Dir(name)), b.petgenInstall()...).Run())
	}
	same := func() string { return root }
	upgrade, release := []string{b.petgen, "generate", "--recursive", "--version", ""}, 0
	b.measure("1,000 projects of 12 KB", b.rounds/4+1, b.withEarlier(
		subject{name: "status --recursive", argv: []string{b.petgen, "status", "--recursive", "--check"}, prepare: same},
		subject{name: "upgrade of all", argv: upgrade, prepare: func() string {
			release++
			upgrade[len(upgrade)-1] = fmt.Sprintf("1.0.%d", release)
			return root
		}})...)
}
