package cli

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"petgen/plan"
)

// unified returns a change as a diff for `patch -p1` or `git apply`.
func unified(c plan.Change) string {
	label := func(side string, file plan.File) string {
		if !file.Exists {
			return "/dev/null"
		}
		return diffName(side + "/" + strings.TrimPrefix(c.Path, "/"))
	}
	return udiff.Unified(label("a", c.Before), label("b", c.After), c.Before.Text, c.After.Text)
}

// diffName writes a file's name as git does, since patch ends a bare name at its first space.
func diffName(name string) string {
	switch {
	case strings.ContainsAny(name, "\"\\\t\n") || strings.HasSuffix(name, " "):
		return `"` + strings.NewReplacer(`"`, `\"`, `\`, `\\`, "\t", `\t`, "\n", `\n`).Replace(name) + `"`
	case strings.Contains(name, " "):
		return name + "\t"
	}
	return name
}

// diffColours goes by a line's first character.
var diffColours = map[byte]colour{'+': green, '-': red, '@': cyan}

// diff keeps every byte for a pipe, and is made safe and coloured for a terminal.
func (s *stream) diff(changes []plan.Change) {
	for _, c := range changes {
		if !s.terminal {
			s.exact(unified(c))
			continue
		}
		for line := range strings.Lines(unified(c)) {
			s.exact(s.paint(diffColours[line[0]], escape(strings.TrimRight(line, "\r\n"), "\t")) + "\n")
		}
	}
}
