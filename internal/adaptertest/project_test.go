package adaptertest

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"petgen/fsguard"
	"petgen/generate"
	"petgen/generate/install"
	"petgen/internal/testkit"
)

// script logs its input and its project, and then does what the test says.
const script = `#!/bin/sh
read -r input
printf '%s\n' "$input" >> "$LOG/inputs"
printf '%s' "$CLAUDE_PROJECT_DIR" > "$LOG/project"
eval "$REACTION"
`

const everyEvent = `"event": ["session-start", "prompt", "before-tool", "after-tool", "stop"]`

// project is a git repository with hooks installed for it. Its path and its home's have a space and an apostrophe.
type project struct {
	dir, home string
	global    bool
}

func newProject(t testing.TB, global bool) project {
	testkit.Need(t, "node")
	testkit.Need(t, "git")
	root := testkit.Tree{
		"Jo's home/": "", "Jo's work/src/": "",
		"Jo's work/.git/HEAD": "ref: refs/heads/main\n", "Jo's work/.git/objects/": "", "Jo's work/.git/refs/": "",
	}.OnDisk(t)
	return project{filepath.Join(root, "Jo's work"), filepath.Join(root, "Jo's home"), global}
}

func (p project) installer() *install.Installer {
	return install.New(fsguard.OS(), p.dir, []string{"HOME=" + p.home})
}

func (p project) install(t testing.TB, g *generate.Generator, hosts ...string) project {
	t.Helper()
	_, err := p.installer().Install(t.Context(), install.Options{Global: p.global}, install.Unit{Generator: g, Hosts: hosts})
	testkit.Must(t, err)
	return p
}

// hookOf returns a generator of one hook, whose entry has the given further keys.
func hookOf(t testing.TB, keys, content string) *generate.Generator {
	t.Helper()
	g, err := generate.LoadFS("kit", fstest.MapFS{
		"manifest.jsonc": {Data: []byte(`{"format": 2, "name": "kit", "entries": [{"name": "hook", "kind": "hook", "from": "script", ` + keys + `}]}`)},
		"script":         {Data: []byte(content)},
	})
	testkit.Must(t, err)
	return g
}

// withHook returns a project in which every agent runs the script.
func withHook(t *testing.T, keys string) project {
	return newProject(t, false).install(t, hookOf(t, keys, script), namesOf(agents)...)
}

// handler is an item of an event's list, or of a group in it.
type handler struct {
	Command string
	Hooks   []handler
}

// line returns the one that an agent's file has for an event, by the agent's name for it.
func (p project) line(t testing.TB, a agent, event string) string {
	t.Helper()
	file := filepath.Join(p.dir, a.file)
	if p.global {
		file = filepath.Join(p.home, a.globalFile)
	}
	content, err := os.ReadFile(file)
	testkit.Must(t, err)
	var config struct{ Hooks map[string][]handler }
	testkit.Must(t, json.Unmarshal(content, &config))
	handlers := config.Hooks[event]
	if len(handlers) == 1 && handlers[0].Hooks != nil {
		handlers = handlers[0].Hooks
	}
	if len(handlers) != 1 {
		t.Fatalf("want one handler for %s in:\n%s", event, content)
	}
	return handlers[0].Command
}

// call is one start of a hook's line by an agent.
type call struct {
	agent    agent
	event    string   // Claude Code's name for it
	fields   string   // the members of the input that go with the event; by default the agent's usual ones
	reaction string   // what the script does, in sh
	line     string   // by default the agent's own for the event
	shell    []string // by default sh
	folder   string   // where in the project the agent was started
	env      []string
}

// result is what the agent gets back, and what the script logged.
type result struct {
	exit           int
	stdout, stderr string
	inputs         []string
	project        string
}

func (p project) run(t *testing.T, c call) result {
	t.Helper()
	if c.line == "" {
		c.line = p.line(t, c.agent, c.agent.nameOf(c.event))
	}
	if c.shell == nil {
		c.shell = []string{testkit.Need(t, "sh"), "-c"}
	}
	log := t.TempDir()
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), c.shell[0], append(c.shell[1:], c.line)...)
	cmd.Dir = filepath.Join(p.dir, c.folder)
	cmd.Env = append([]string{"HOME=" + p.home, "PATH=" + os.Getenv("PATH"), "LOG=" + log, "REACTION=" + c.reaction}, c.env...)
	for _, name := range c.agent.variables {
		cmd.Env = append(cmd.Env, name+"="+p.dir)
	}
	cmd.Stdin = strings.NewReader(strings.ReplaceAll(c.agent.input(c.event, c.fields), "ROOT", cmd.Dir))
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	err := cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		testkit.Must(t, err)
	}
	logged := testkit.Snapshot(t, log)
	r := result{exit: cmd.ProcessState.ExitCode(), stdout: stdout.String(), stderr: stderr.String(), project: logged["project"]}
	for input := range strings.Lines(logged["inputs"]) {
		r.inputs = append(r.inputs, strings.ReplaceAll(input, p.dir, "ROOT"))
	}
	return r
}

// expect runs a call, and holds the agent's reading of the answer against what is wanted.
func (p project) expect(t *testing.T, c call, want effect) result {
	t.Helper()
	r := p.run(t, c)
	if got := c.agent.effectOf(t, c.event, r); got != want {
		t.Errorf("got %+v, want %+v\nexit %d\nstdout: %s\nstderr: %s", got, want, r.exit, r.stdout, r.stderr)
	}
	return r
}

func parallel(t *testing.T, name string, test func(t *testing.T)) {
	t.Run(name, func(t *testing.T) {
		t.Parallel()
		test(t)
	})
}
