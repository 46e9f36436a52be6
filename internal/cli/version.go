package cli

import (
	"runtime/debug"
	"strings"

	"github.com/urfave/cli/v2"
)

// release is set by the release build. Any other build goes by what the Go toolchain recorded.
var release string

type versionView string

func (v versionView) describe(doc *document) { doc.Version = string(v) }
func (v versionView) print(t terminal)       { t.out.line("petgen %s", v) }

func (s *session) version(*cli.Context) (view, error) {
	if info, ok := debug.ReadBuildInfo(); ok && release == "" {
		return versionView(strings.TrimPrefix(info.Main.Version, "v")), nil
	}
	return versionView(release), nil
}
