//go:build opencode

package realopencode

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"petgen/internal/testkit"
)

// sandbox is a user's machine in a temporary folder. Its paths are absolute.
type sandbox struct {
	t       *testing.T
	version version
	root    string // holds all of the below, and the stand-ins' records
	home    string
	global  string // OpenCode's global config folder; not created
	project string // a git repository
	cwd     string // where commands start: project, until chdir
	bin     string // first on PATH; holds opencode and npx
	env     map[string]string
}

func newSandbox(t *testing.T, v version) *sandbox {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	testkit.Must(t, err)
	s := &sandbox{
		t:       t,
		version: v,
		root:    root,
		home:    filepath.Join(root, "home"),
		global:  filepath.Join(root, "home", ".config", "opencode"),
		project: filepath.Join(root, "project"),
		cwd:     filepath.Join(root, "project"),
		bin:     filepath.Join(root, "bin"),
	}
	// Only PATH is inherited, so the developer's own settings cannot leak in.
	s.env = map[string]string{
		"HOME":   s.home,
		"PATH":   s.bin + string(os.PathListSeparator) + os.Getenv("PATH"),
		"SHELL":  "/bin/sh",
		"TMPDIR": filepath.Join(root, "tmp"),

		"OPENCODE_TEST_MANAGED_CONFIG_DIR": filepath.Join(root, "managed"),

		"npm_config_offline":               "true",
		"OPENCODE_DISABLE_AUTOUPDATE":      "1",
		"OPENCODE_DISABLE_DEFAULT_PLUGINS": "1",
		"OPENCODE_DISABLE_LSP_DOWNLOAD":    "1",
		"OPENCODE_DISABLE_MODELS_FETCH":    "1",
	}
	for _, dir := range []string{s.home, s.project, s.bin, s.env["TMPDIR"]} {
		testkit.Must(t, os.MkdirAll(dir, 0o700))
	}
	testkit.Must(t, os.Symlink(v.binary(t), filepath.Join(s.bin, "opencode")))
	s.plantNpx()

	git := exec.CommandContext(t.Context(), "git", "init", "--quiet", s.project)
	git.Env = s.environ()
	if out, err := git.CombinedOutput(); err != nil {
		t.Fatalf("git init: %v\n%s", err, out)
	}
	return s
}

// petgen runs the built binary, which must succeed.
func (s *sandbox) petgen(args ...string) {
	s.t.Helper()
	if out := s.tryPetgen(args...); out.code != 0 {
		s.t.Fatalf("petgen %q: exit code %d\n%s%s", args, out.code, out.stdout, out.stderr)
	}
}

func (s *sandbox) tryPetgen(args ...string) output {
	s.t.Helper()
	return s.command(os.Getenv(isolatedEnv), args)
}

// environ is env in the form that exec.Cmd takes.
func (s *sandbox) environ() []string {
	// OpenCode believes PWD over its real working directory.
	list := []string{"PWD=" + s.cwd}
	for name, value := range s.env {
		list = append(list, name+"="+value)
	}
	return list
}

// chdir makes later commands start in a folder below the project, and creates it.
func (s *sandbox) chdir(rel string) {
	s.t.Helper()
	s.cwd = filepath.Join(s.project, rel)
	testkit.Must(s.t, os.MkdirAll(s.cwd, 0o700))
}

// writeProject writes a file below the project.
func (s *sandbox) writeProject(rel, content string) {
	s.t.Helper()
	s.write(filepath.Join(s.project, rel), content)
}

// writeGlobal writes a file below the global config folder.
func (s *sandbox) writeGlobal(rel, content string) {
	s.t.Helper()
	s.write(filepath.Join(s.global, rel), content)
}

// write writes a file at an absolute path, with its folders.
func (s *sandbox) write(path, content string) {
	s.t.Helper()
	testkit.Must(s.t, os.MkdirAll(filepath.Dir(path), 0o700))
	testkit.Must(s.t, os.WriteFile(path, []byte(content), 0o600))
}

// fakeSDKInstall makes v1 believe that its plugin SDK is installed in every
// config folder. Offline it would otherwise retry for more than a minute.
func (s *sandbox) fakeSDKInstall() {
	s.t.Helper()
	if s.version != v1 {
		return
	}
	for _, dir := range s.configFolders() {
		testkit.Must(s.t, os.MkdirAll(filepath.Join(dir, "node_modules"), 0o700))
		s.write(filepath.Join(dir, "package-lock.json"),
			`{"packages":{"":{"dependencies":{"@opencode-ai/plugin":"*"}}}}`)
	}
}

// configFolders lists the folders that v1 will read or create.
func (s *sandbox) configFolders() []string {
	dirs := []string{s.global}
	if xdg := s.env["XDG_CONFIG_HOME"]; xdg != "" {
		dirs = []string{filepath.Join(xdg, "opencode")}
	}
	if extra := s.env["OPENCODE_CONFIG_DIR"]; extra != "" {
		dirs = append(dirs, extra)
	}
	parents := []string{s.home}
	for dir := s.cwd; len(dir) > len(s.root); dir = filepath.Dir(dir) {
		parents = append(parents, dir)
	}
	for _, parent := range parents {
		dir := filepath.Join(parent, ".opencode")
		if info, err := os.Stat(dir); err == nil && info.IsDir() {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// quote returns text as a JSON string, which is a JavaScript string too.
func quote(text string) string {
	quoted, err := json.Marshal(text)
	if err != nil {
		panic(err) // every string has an encoding
	}
	return string(quoted)
}
