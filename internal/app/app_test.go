package app

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/afero"
	"github.com/tailscale/hujson"

	"petgen/fsguard"
	"petgen/generate"
	"petgen/internal/testkit"
	"petgen/plan"
	"petgen/plan/opencode"
)

// world is an App whose working directory is a project, and whose HOME is inside that.
type world struct {
	*App
	t *testing.T
}

func newWorld(t *testing.T, disk afero.Fs, root string) world {
	env := opencode.Env{Platform: opencode.PlatformOf(root), Home: filepath.Join(root, "home")}
	return world{&App{Disk: disk, Cwd: root, Env: env}, t}
}

func inMemory(t *testing.T, files testkit.Tree) world {
	disk := afero.NewMemMapFs()
	files.Write(t, disk, "/project")
	return newWorld(t, disk, "/project")
}

func onDisk(t *testing.T, files testkit.Tree) world {
	return newWorld(t, fsguard.OS(), files.OnDisk(t))
}

func (w world) tree() testkit.Tree { return testkit.ReadTree(w.t, w.Disk, w.Cwd) }

// request reads a short form of a command line: "generate openpets pet=fixer pet= force". An empty value clears.
func (w world) request(line string) Request {
	w.t.Helper()
	words := strings.Fields(line)
	g, err := w.Load(words[1])
	testkit.Must(w.t, err)
	req := Request{Action: Action(words[0]), Generator: g, Flags: plan.Values{}}
	for _, word := range words[2:] {
		switch name, value, isParameter := strings.Cut(word, "="); {
		case isParameter && value == "":
			req.Flags[name] = []string{}
		case isParameter:
			req.Flags[name] = append(req.Flags[name], value)
		default:
			*map[string]*bool{"force": &req.Force, "global": &req.Global, "recursive": &req.Recursive}[word] = true
		}
	}
	return req
}

func (w world) try(line string) Result { return w.Run(w.t.Context(), w.request(line))[0] }

func (w world) run(line string) Result {
	w.t.Helper()
	result := w.try(line)
	if result.Err != nil {
		w.t.Fatalf("%s: %v", line, result.Err)
	}
	return result
}

func (w world) expectStatus(line string, want plan.Status) {
	w.t.Helper()
	if result := w.run("status " + line); plan.Overall(result.Findings) != want {
		w.t.Fatalf("status %s: %+v, want %s", line, result.Findings, want)
	}
}

// expectNoWrite runs a line, and checks that it neither changed nor backed up anything.
func (w world) expectNoWrite(line string) {
	w.t.Helper()
	before := w.tree()
	if w.run(line).Written {
		w.t.Fatalf("%s wrote again", line)
	}
	w.tree().Expect(w.t, before, line+", a second time")
}

func builtin(t *testing.T, name string) *generate.Generator {
	g, err := generate.Builtin(name)
	testkit.Must(t, err)
	return g
}

// decode reads JSONC without petgen's own reader, so that it can judge that one.
func decode[T any](t *testing.T, src string) (value T) {
	t.Helper()
	standard, err := hujson.Standardize([]byte(strings.TrimPrefix(src, "\ufeff") + "\n"))
	testkit.Must(t, err)
	testkit.Must(t, json.Unmarshal(standard, &value))
	return value
}
