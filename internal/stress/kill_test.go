//go:build stress

package stress

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"petgen/internal/testkit"
)

// trial is a run to kill: the tree that it starts from, and the project that it should end in.
type trial struct {
	line            string
	start, complete testkit.Tree
	runs            string // as listed at the start
	took            time.Duration
}

func trials(t *testing.T) []trial {
	root := testkit.Tree{"opencode.jsonc": testkit.LargeConfig(12_000)}.OnDisk(t)
	var all []trial
	for _, line := range []string{"generate --version 1.0.0", "generate --version 2.0.0", "remove", "undo", "undo", "undo"} {
		tr := trial{line: line, start: testkit.Snapshot(t, root), runs: run(t, root, "undo --list")}
		began := time.Now()
		run(t, root, line)
		tr.took, tr.complete = time.Since(began), testkit.Snapshot(t, root).Project()
		all = append(all, tr)
	}
	return all
}

// check confirms that each file is wholly old or wholly new, and that the next run finishes and clears up.
// It reports whether the run was cut off part way.
func (tr trial) check(t *testing.T, root, when string) (partway bool) {
	t.Helper()
	left := testkit.Snapshot(t, root)
	for _, tree := range []testkit.Tree{tr.start.Project(), tr.complete} {
		for name := range tree {
			is := func(other testkit.Tree) bool {
				_, exists := left[name]
				_, should := other[name]
				return exists == should && left[name] == other[name]
			}
			if !is(tr.start) && !is(tr.complete) {
				t.Fatalf("%s, %s: %s is neither old nor new", tr.line, when, name)
			}
		}
	}
	next := tr.line
	if next == "undo" && run(t, root, "undo --list") != tr.runs {
		next = "remove tool --name absent" // it was through; another undo would take back the run before
	}
	run(t, root, next)
	after := testkit.Snapshot(t, root)
	after.Project().Expect(t, tr.complete, tr.line+", "+when)
	if len(after.Temps()) > 0 {
		t.Fatalf("%s, %s: the next run left %q", tr.line, when, after.Temps())
	}
	return len(left.Temps()) > 0
}

func TestKilledAtEachCall(t *testing.T) {
	strace, log, kills := testkit.Need(t, "strace"), filepath.Join(t.TempDir(), "log"), map[string]int{}
	for _, tr := range trials(t) {
		for _, call := range []string{"write", "fsync", "renameat", "mkdirat", "unlinkat"} {
			// traced returns how many of the calls were made. strace counts per thread, so a kill can come late.
			traced := func(root string, options ...string) (calls int, killed bool) {
				err := command(root, tr.line, append([]string{strace, "-f", "-o", log, "-e", "trace=" + call}, options...)...).Run()
				trace, readErr := os.ReadFile(log)
				testkit.Must(t, readErr)
				// The Go runtime wakes itself with writes of its own.
				return strings.Count(string(trace), " "+call+"(") - strings.Count(string(trace), `"\1\0\0\0\0\0\0\0"`), err != nil
			}
			total, _ := traced(tr.start.OnDisk(t))
			hit := map[int]bool{}
			for attempt := 0; len(hit) < total; attempt++ {
				if attempt == 50*total {
					t.Fatalf("%s: of %d %s calls, hit only %v", tr.line, total, call, hit)
				}
				root := tr.start.OnDisk(t)
				calls, killed := traced(root, "-e", fmt.Sprintf("inject=%s:signal=KILL:when=%d", call, 1+attempt%(total+2)))
				tr.check(t, root, fmt.Sprintf("killed at %s %d", call, calls))
				if killed && calls > 0 {
					hit[calls] = true
				}
			}
			kills[call] += total
		}
	}
	t.Logf("kills: %v", kills)
	if slices.Contains(slices.Collect(maps.Values(kills)), 0) {
		t.Error("some kind of call was never seen")
	}
}

// signalAtRandom returns how many of its runs left something for the next to clear up.
func signalAtRandom(t *testing.T, signal syscall.Signal, count int, inspect func(tr trial, root string)) (partway int) {
	all, random := trials(t), rand.New(rand.NewPCG(1, 2))
	for i := range count {
		tr := all[i%len(all)]
		root := tr.start.OnDisk(t)
		cmd := command(root, tr.line)
		testkit.Must(t, cmd.Start())
		delay := time.Duration(random.Int64N(int64(tr.took)))
		for began := time.Now(); time.Since(began) < delay; { // Sleep is too coarse
			runtime.Gosched()
		}
		testkit.Must(t, cmd.Process.Signal(signal))
		_ = cmd.Wait()
		inspect(tr, root)
		if tr.check(t, root, fmt.Sprint(signal, " after ", delay)) {
			partway++
		}
	}
	return partway
}

func TestKilledAtRandomMoments(t *testing.T) {
	partway := signalAtRandom(t, syscall.SIGKILL, 1000, func(trial, string) {})
	t.Logf("1000 kills, %d of them in the middle of writing", partway)
	if partway == 0 {
		t.Error("no kill came while it was writing")
	}
}

func TestCtrlCLeavesNoHalfDoneRun(t *testing.T) {
	outcomes := map[string]int{}
	partway := signalAtRandom(t, syscall.SIGINT, 300, func(tr trial, root string) {
		if left := testkit.Snapshot(t, root); left.Diff(tr.start) == "" {
			outcomes["as it began"]++
		} else {
			outcomes["complete"]++
			left.Project().Expect(t, tr.complete, tr.line+", interrupted")
		}
	})
	t.Logf("300 interrupts: %v", outcomes)
	if partway > 0 {
		t.Errorf("%d left temp files", partway)
	}
}
