//go:build released

package released

import (
	"encoding/json"
	"errors"
	"maps"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"petgen/internal/testkit"
)

const userConfig = "{\n  \"model\": \"acme/large\", // mine\n  \"plugin\": [\"other\"]\n}\n"

// v2Config has a key that only OpenCode 2 knows, which makes the chat agent a file.
const v2Config = "{\n  \"plugins\": [\"other\"] // mine\n}\n"

// machine is a folder that holds a home and a project, in which commands run.
type machine struct {
	t    *testing.T
	root string
	path string // a folder with git and nothing else, so that petgen finds no real host and no npm
}

func newMachine(t *testing.T, files testkit.Tree) machine {
	tree := merged(testkit.Tree{"home/": "", "project/": ""}, files)
	tools := testkit.Tree{"git": "-> " + testkit.Need(t, "git")}
	return machine{t, tree.OnDisk(t), tools.OnDisk(t)}
}

// words splits a line at its spaces, and puts the machine's folder in place of ROOT.
func (m machine) words(line string) []string {
	words := strings.Fields(line)
	for i, word := range words {
		words[i] = strings.ReplaceAll(word, "ROOT", m.root)
	}
	return words
}

func (m machine) command(program string, args []string) *exec.Cmd {
	cmd := exec.CommandContext(m.t.Context(), program, args...)
	cmd.Dir = filepath.Join(m.root, "project")
	cmd.Env = []string{
		"HOME=" + filepath.Join(m.root, "home"),
		"OPENCODE_TEST_MANAGED_CONFIG_DIR=" + filepath.Join(m.root, "managed"),
		"PATH=" + m.path,
		"GIT_CONFIG_NOSYSTEM=1",
	}
	return cmd
}

// isPreparation tells the lines that stand for what a user does between petgen's runs.
func isPreparation(line string) bool {
	return strings.HasPrefix(line, "git ") || strings.HasPrefix(line, "cp ")
}

// prepare carries out such a line. Commits have a fixed author and time, so that two machines get the same hashes.
func (m machine) prepare(line string) {
	m.t.Helper()
	words := m.words(line)
	cmd := m.command(words[0], words[1:])
	for _, role := range []string{"GIT_AUTHOR", "GIT_COMMITTER"} {
		cmd.Env = append(cmd.Env, role+"_NAME=Test", role+"_EMAIL=test@example.invalid", role+"_DATE=2020-01-01T00:00:00Z")
	}
	if said, err := cmd.CombinedOutput(); err != nil {
		m.t.Fatalf("%s: %v\n%s", line, err, said)
	}
}

// answer is what a command gave. In stdout, the machine's folder reads as ROOT.
type answer struct {
	exit   int
	stdout string
	stderr string
}

// run gives a command line to a version of petgen.
func (m machine) run(v version, line string) answer {
	m.t.Helper()
	var stdout, stderr strings.Builder
	cmd := m.command(v.binary, m.words(line))
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	err := cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		testkit.Must(m.t, err)
	}
	return answer{cmd.ProcessState.ExitCode(), strings.ReplaceAll(stdout.String(), m.root, "ROOT"), stderr.String()}
}

func (m machine) succeed(v version, line string) string {
	m.t.Helper()
	got := m.run(v, line)
	if got.exit != 0 {
		m.t.Fatalf("%s: petgen %s: exit %d\n%s%s", v.name, line, got.exit, got.stdout, got.stderr)
	}
	return got.stdout
}

// status returns what today's petgen says of a generator.
func (m machine) status(arguments string) string {
	m.t.Helper()
	var document struct{ Status string }
	testkit.Must(m.t, json.Unmarshal([]byte(m.succeed(today, "status --json "+arguments)), &document))
	return document.Status
}

// files returns all on the machine but what petgen and git keep for themselves.
func (m machine) files() testkit.Tree {
	files := testkit.Snapshot(m.t, m.root).Project()
	maps.DeleteFunc(files, func(name, _ string) bool { return isPrivate(name) || strings.HasPrefix(name, "repo/.git/") })
	return files
}

// isPrivate reports whether petgen may lay a file out as it likes: in .petgen, in its cache, or beside the global lock.
func isPrivate(name string) bool {
	if strings.HasSuffix(name, "/petgen.lock") {
		return false
	}
	return strings.Contains("/"+name, "/.petgen/") || strings.Contains(name, "home/.cache/") || strings.Contains(name, "home/.local/")
}
