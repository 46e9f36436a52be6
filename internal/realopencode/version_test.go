//go:build opencode

package realopencode

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// version is a major version of OpenCode.
type version string

const (
	v1 version = "v1"
	v2 version = "v2"
)

// eachVersion runs test once per version, each time in a new sandbox.
func eachVersion(t *testing.T, test func(t *testing.T, s *sandbox)) {
	t.Helper()
	for _, v := range []version{v1, v2} {
		t.Run(string(v), func(t *testing.T) { test(t, newSandbox(t, v)) })
	}
}

// binary fails where it could skip: a green run must mean that OpenCode ran.
func (v version) binary(t *testing.T) string {
	t.Helper()
	name := "PETGEN_OPENCODE_" + strings.ToUpper(string(v))
	path := os.Getenv(name)
	if !filepath.IsAbs(path) {
		t.Fatalf("set %s to the absolute path of the OpenCode %s binary", name, v)
	}
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return path
}
