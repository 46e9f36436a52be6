// Command bench measures petgen and add-mcp as whole processes, side by side. See docs/measurements.md.
// It needs Linux and GNU time, and works in a temporary folder with a HOME of its own.
package main

import (
	"flag"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"petgen/internal/testkit"
)

// bench holds the programs to measure, and the folder to work in.
type bench struct {
	dir                   string
	petgen, addMCP, empty string
	earlier               string // may be ""
	rounds                int
}

func main() {
	addMCP := flag.String("add-mcp", "add-mcp", "the add-mcp 2.4.0 `program`")
	configs := flag.String("configs", "", "a `folder` with corpus/ and host-corpus/, for counting what is kept")
	earlier := flag.String("earlier", "", "an earlier petgen `program`, to compare with")
	rounds := flag.Int("rounds", 41, "runs of each timed command; the median counts")
	flag.Parse()

	b := &bench{dir: must(os.MkdirTemp("", "petgen-bench")), earlier: *earlier, rounds: *rounds}
	defer func() { check(os.RemoveAll(b.dir)) }()
	b.addMCP, b.petgen = must(filepath.Abs(must(exec.LookPath(*addMCP)))), must(testkit.Build(b.dir))
	source := b.project(testkit.Tree{"empty.go": "package main\n\nfunc main() {}\n"})
	b.empty = filepath.Join(source, "empty")
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", b.empty, filepath.Join(source, "empty.go"))
	check(build.Run())

	b.install()
	b.servers()
	b.syncCheck()
	b.sizes()
	b.limits()
	b.manyProjects()
	if *configs != "" {
		b.fidelity(*configs)
	}
}

func installBy(petgen string) []string {
	return []string{petgen, "generate", "--version", "0.0.0", "--pet", "fixer"}
}

func (b *bench) addMCPInstall() []string {
	return []string{b.addMCP, "npx -y @open-pets/cli@0.0.0 mcp --pet fixer", "-a", "opencode", "-n", "openpets", "-y"}
}

// project writes files to a new folder.
func (b *bench) project(files testkit.Tree) string {
	root := must(os.MkdirTemp(b.dir, "project"))
	for name, content := range files {
		check(os.MkdirAll(filepath.Join(root, filepath.Dir(name)), 0o700))
		check(os.WriteFile(filepath.Join(root, name), []byte(content), 0o600))
	}
	return root
}

func (b *bench) command(dir string, argv ...string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = dir, []string{"HOME=" + filepath.Join(b.dir, "home"), "PATH=" + os.Getenv("PATH")}
	return cmd
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
