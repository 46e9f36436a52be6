//go:build opencode

package realopencode

import (
	"context"
	"encoding/json"
	"errors"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"petgen/internal/testkit"
)

// commandLimit is generous: a run takes seconds on an idle machine.
const commandLimit = 2 * time.Minute

// output is what a finished command left.
type output struct {
	stdout, stderr string
	code           int
}

// command runs program, a path, in the sandbox. env is added for this command only.
func (s *sandbox) command(program string, args []string, env ...string) output {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), commandLimit)
	defer cancel()

	// Files, because a pipe stays open as long as any child lives.
	stdout, stderr := s.captureFile(), s.captureFile()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = s.cwd
	cmd.Env = append(s.environ(), env...)
	cmd.Stdout, cmd.Stderr = stdout, stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	testkit.Must(s.t, cmd.Start())
	waitErr := cmd.Wait()
	if err := unix.Kill(-cmd.Process.Pid, unix.SIGKILL); !errors.Is(err, unix.ESRCH) {
		testkit.Must(s.t, err)
	}

	out := output{s.captured(stdout), s.captured(stderr), cmd.ProcessState.ExitCode()}
	if out.code < 0 {
		s.t.Fatalf("%s: %v\n%s%s", cmd, errors.Join(waitErr, ctx.Err()), out.stdout, out.stderr)
	}
	return out
}

func (s *sandbox) captureFile() *os.File {
	s.t.Helper()
	file, err := os.CreateTemp(s.root, "output")
	testkit.Must(s.t, err)
	return file
}

func (s *sandbox) captured(file *os.File) string {
	s.t.Helper()
	testkit.Must(s.t, file.Close())
	data, err := os.ReadFile(file.Name())
	testkit.Must(s.t, err)
	return string(data)
}

// script describes one conversation.
type script struct {
	agent string // empty for the default agent
	calls []toolCall
	// awaitMCP holds the model's first answer until the stand-in npx has listed
	// its tools. v2 does not wait for that, so only later requests offer them.
	awaitMCP bool
}

// event is one line of `opencode run --format json`.
type event struct {
	Type string `json:"type"`
	Part struct {
		Text  string `json:"text"`
		Tool  string `json:"tool"`
		State struct {
			Status   string          `json:"status"`
			Output   string          `json:"output"`
			Error    string          `json:"error"`
			Metadata json.RawMessage `json:"metadata"`
		} `json:"state"`
	} `json:"part"`
}

// transcript is both sides of a conversation.
type transcript struct {
	output
	events   []event
	requests []request
}

// last is the final request, which repeats the whole conversation.
func (tr transcript) last() request {
	return tr.requests[len(tr.requests)-1]
}

// run plays a script, and fails the test unless OpenCode follows it to the end.
func (s *sandbox) run(sc script) transcript {
	s.t.Helper()
	tr := s.tryRun(sc)
	if len(tr.requests) == 0 || len(tr.last().results) != len(sc.calls) || tr.code != 0 {
		s.t.Fatalf("OpenCode left the script after %d requests, with exit code %d\n%s%s",
			len(tr.requests), tr.code, tr.stdout, tr.stderr)
	}
	return tr
}

// tryRun is run for a conversation that may stop early or never start.
func (s *sandbox) tryRun(sc script) transcript {
	s.t.Helper()
	s.fakeSDKInstall()
	m := &model{t: s.t, calls: sc.calls}
	if sc.awaitMCP {
		m.hold = s.mcpWaiter()
	}
	server := httptest.NewServer(m)
	defer server.Close()

	// A title spares the model a request to invent one.
	args := []string{"run", "--title", "test", "--format", "json"}
	if s.version == v2 {
		args = append(args, "--standalone") // or it leaves a daemon
	}
	if sc.agent != "" {
		args = append(args, "--agent", sc.agent)
	}
	// The model is configured through the environment: the files are under test.
	out := s.command(filepath.Join(s.bin, "opencode"), append(args, "go"),
		"OPENCODE_CONFIG_CONTENT="+modelConfig(server.URL))

	tr := transcript{output: out, requests: m.received()}
	for line := range strings.Lines(out.stdout) {
		if strings.HasPrefix(line, "{") {
			var e event
			testkit.Must(s.t, json.Unmarshal([]byte(line), &e))
			tr.events = append(tr.events, e)
		}
	}
	return tr
}
