package cli

import (
	"runtime/debug"
	"strings"

	"github.com/urfave/cli/v2"
)

// release is set by the release build. Any other build goes by what the Go toolchain recorded.
var release string

func (s *session) version(*cli.Context) error {
	s.doc.Version = release
	if info, ok := debug.ReadBuildInfo(); ok && release == "" {
		s.doc.Version = strings.TrimPrefix(info.Main.Version, "v")
	}
	if !s.json {
		s.out.line("petgen %s", s.doc.Version)
	}
	return nil
}
