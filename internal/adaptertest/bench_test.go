package adaptertest

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"petgen/internal/testkit"
)

// BenchmarkAdapter times three processes in turn, so that a drift of the machine bears on all alike, and reports their medians.
// added/script is what the adapter takes beyond its own start and the script, as a share of the script's time.
func BenchmarkAdapter(b *testing.B) {
	// A script that blocks comes first, to show that the jobs do what they are named for.
	const keys = `"event": "before-tool", "matcher": "Write", "run": "node"`
	p := newProject(b, false).install(b, hookOf(b, keys, "process.exitCode = 2"), gemini.name)
	matching := gemini.input(before, "")
	other := gemini.input(before, `"tool_name": "glob", "tool_input": {}`)
	adapter := strings.Fields(p.line(b, gemini, gemini.nameOf(before)))
	if p.output(b, adapter, matching) == "" || p.output(b, adapter, other) != "" {
		b.Fatal("want the script to run for one input alone")
	}

	p.install(b, hookOf(b, keys, ""), gemini.name)
	jobs := []struct {
		words []string
		input string
		times []time.Duration
	}{
		{words: []string{"node", ".agents/hooks/kit-hook"}, input: matching},
		{words: adapter, input: other},
		{words: adapter, input: matching},
	}
	for b.Loop() {
		for i, job := range jobs {
			began := time.Now()
			p.output(b, job.words, job.input)
			jobs[i].times = append(job.times, time.Since(began))
		}
	}
	alone, idle, both := median(jobs[0].times), median(jobs[1].times), median(jobs[2].times)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(alone, "script-ms")
	b.ReportMetric(idle, "start-ms")
	b.ReportMetric(both, "both-ms")
	b.ReportMetric((both-idle-alone)/alone, "added/script")
}

func (p project) output(b *testing.B, words []string, input string) string {
	cmd := exec.CommandContext(b.Context(), words[0], words[1:]...)
	cmd.Dir = p.dir
	cmd.Env = []string{"HOME=" + p.home, "PATH=" + os.Getenv("PATH")}
	cmd.Stdin = strings.NewReader(strings.ReplaceAll(input, "ROOT", p.dir))
	printed, err := cmd.CombinedOutput()
	testkit.Must(b, err)
	return string(printed)
}

// median is in milliseconds.
func median(times []time.Duration) float64 {
	slices.Sort(times)
	return times[len(times)/2].Seconds() * 1000
}
