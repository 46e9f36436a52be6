//go:build released

package released

import (
	"encoding/json"
	"errors"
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
}

func newMachine(t *testing.T, files testkit.Tree) machine {
	tree := testkit.Tree{"home/": "", "project/": ""}
	for name, content := range files {
		tree[name] = content
	}
	return machine{t, tree.OnDisk(t)}
}

// answer is what a command gave. In stdout, the machine's folder reads as ROOT.
type answer struct {
	exit   int
	stdout string
	stderr string
}

// run gives a command line to a version of petgen. Spaces part its words.
func (m machine) run(v version, line string) answer {
	m.t.Helper()
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(m.t.Context(), v.binary, strings.Fields(line)...)
	cmd.Dir = filepath.Join(m.root, "project")
	cmd.Env = []string{"HOME=" + filepath.Join(m.root, "home"), "OPENCODE_TEST_MANAGED_CONFIG_DIR=" + filepath.Join(m.root, "managed")}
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

// files returns all on the machine but petgen's backups.
func (m machine) files() testkit.Tree { return testkit.Snapshot(m.t, m.root).Project() }
