package cli

import (
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"petgen/generate"
)

// A flag that is newer than format 1 is not among these: there a parameter keeps its name.
func TestNoGeneratorCanTakeOneOfTheReleasedFlags(t *testing.T) {
	for name := range strings.FieldsSeq("dir cwd C json dry-run check force global follow-symlinks recursive list probe help h") {
		_, err := generate.Load("gen", func(string) (string, error) {
			return fmt.Sprintf(`{"format": 1, "name": "g", "parameters": [{"name": %q}]}`, name), nil
		})
		if err == nil || !strings.Contains(err.Error(), `: "name" `) {
			t.Errorf("--%s: %v", name, err)
		}
	}
}

var (
	privateWord = regexp.MustCompile(`(?i)\b(hosts?|pieces?|units?|specs?|sites?|ledgers?|policy|policies)\b`)
	// releasedName is a flag or a command that has such a word, and must keep it.
	releasedName = regexp.MustCompile(`--[a-z-]+|petgen\s+hosts|(?m)^  hosts  `)
)

func TestHelpFitsEightyColumnsAndHasNoPrivateWord(t *testing.T) {
	lines := [][]string{{}, {"list"}}
	for _, command := range (&session{}).commands() {
		lines = append(lines, []string{command.Name, "--help"})
		for _, sub := range command.Subcommands {
			lines = append(lines, []string{command.Name, sub.Name, "--help"})
		}
	}
	for _, name := range generate.Builtins() {
		lines = append(lines, []string{"generate", name, "--help"})
	}
	for _, args := range lines {
		cmd := exec.CommandContext(t.Context(), "petgen", args...) // TestMain put it first on PATH
		cmd.Env = []string{"GORACE=atexit_sleep_ms=0"}
		output, err := cmd.Output()
		if err != nil || len(output) == 0 {
			t.Errorf("%q printed nothing: %v", args, err)
		}
		if found := privateWord.FindAllString(releasedName.ReplaceAllString(string(output), ""), -1); found != nil {
			t.Errorf("%q says %q", args, found)
		}
		for line := range strings.SplitSeq(string(output), "\n") {
			if utf8.RuneCountInString(line) > helpWidth {
				t.Errorf("%q: %s", args, line)
			}
		}
	}
}
