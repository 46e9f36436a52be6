package cli

import (
	"strings"
	"testing"

	"petgen/plan"
)

func TestNothingFromAFileControlsTheTerminal(t *testing.T) {
	const hostile = "a\x1b]0;x\x07\u202e\x9b\r"
	var printed strings.Builder
	s := &stream{raw: &printed, terminal: true}
	s.line("%s", hostile)
	s.table("", [][]string{{hostile + "\n", "ok"}})
	s.diff([]plan.Change{{Path: "f", After: plan.File{Exists: true, Text: hostile + "z\n"}}})
	if got := printed.String(); strings.Count(got, `a\x1b]0;x\a\u202e\x9b\r`) != 3 || strings.ContainsAny(got, "\x1b\x07\u202e\r") {
		t.Errorf("got %q", got)
	}
}

func TestAPipeGetsTheExactDiffAndATerminalColour(t *testing.T) {
	change := []plan.Change{{Path: "f", Before: plan.File{Exists: true, Text: "\xe9\r\n"}, After: plan.File{Exists: true, Text: "\xe9\r\nb\r\n"}}}
	var piped, coloured strings.Builder
	(&stream{raw: &piped}).diff(change)
	(&stream{raw: &coloured, terminal: true, colour: true}).diff(change)
	if want := "--- a/f\n+++ b/f\n@@ -1 +1,2 @@\n \xe9\r\n+b\r\n"; piped.String() != want || !strings.HasSuffix(coloured.String(), "\x1b[32m+b\x1b[0m\n") {
		t.Errorf("got %q and %q", piped.String(), coloured.String())
	}
}
