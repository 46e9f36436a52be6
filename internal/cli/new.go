package cli

import (
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"
)

// scaffoldView is a generator that was just made.
type scaffoldView struct {
	dir    string
	files  []string
	format int
}

func (s *session) new(c *cli.Context) (view, error) {
	format := 1
	if c.IsSet("format") {
		format = c.Int("format")
	}
	files, err := s.installer.Scaffold(c.Args().First(), format)
	if err != nil {
		return nil, err
	}
	return scaffoldView{c.Args().First(), files, format}, nil
}

func (v scaffoldView) describe(doc *document) { doc.Files = v.files }

func (v scaffoldView) print(t terminal) {
	last := len(v.files) - 1
	t.out.line("Created %s, with %s and %s.", v.dir, strings.Join(v.files[:last], ", "), v.files[last])
	dir := v.dir
	if filepath.IsLocal(dir) {
		dir = "./" + filepath.ToSlash(filepath.Clean(dir))
	}
	t.out.line("Next: `%s` shows what it renders, `%s` tries it, and `%s` installs it.",
		commandLine(previewCommand, dir), commandLine(testCommand, dir), commandLine(generateCommand, dir))
	if v.format == 1 {
		t.notes([]string{"this generator is for OpenCode only; --format 2 makes one that serves every agent"})
	}
}
