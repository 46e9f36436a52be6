//go:build released

package released

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"petgen/internal/testkit"
)

// version is one state of petgen's code.
type version struct {
	name   string
	source string
	binary string
}

var today version

// work is the folder in which the versions are built.
var work string

func TestMain(m *testing.M) {
	var err error
	work, err = os.MkdirTemp("", "released")
	if err == nil {
		err = buildAll()
	}
	if err == nil {
		m.Run()
	}
	if err := errors.Join(err, os.RemoveAll(work)); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func buildAll() error {
	root, err := filepath.Abs("../..")
	if err != nil {
		return err
	}
	today = version{"today", root, filepath.Join(work, "today", "petgen")}
	for _, r := range releases {
		if err := r.export(r.version().source); err != nil {
			return err
		}
		if err := r.version().build(); err != nil {
			return err
		}
	}
	return today.build()
}

// export writes the files of the released commit to dir.
func (r release) export(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	archive := filepath.Join(dir, "source.tar")
	if _, err := output(today.source, "git", "archive", "--output", archive, r.commit); err != nil {
		return err
	}
	_, err := output(dir, "tar", "-xf", archive)
	return err
}

func (v version) build() error {
	_, err := output(v.source, "env", "CGO_ENABLED=0", "go", "build", "-o", v.binary, "-trimpath", "-tags=urfave_cli_no_docs", ".")
	return err
}

// output runs a developer's tool in dir, and returns its stdout.
func output(dir, program string, args ...string) (string, error) {
	var stderr strings.Builder
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", cmd, err, &stderr)
	}
	return string(stdout), nil
}

func mustOutput(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	stdout, err := output(dir, program, args...)
	testkit.Must(t, err)
	return stdout
}
