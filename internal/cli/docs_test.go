package cli

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/afero"

	"petgen/internal/testkit"
)

var fencedBlock = regexp.MustCompile("(?ms)^```(\\w+) ?(\\S*)\n(.*?)^```$")

// TestDocExamples plays a page's code blocks in an empty folder. A block that names a file creates it, a console
// block must print what it shows, and a diff block is a file before and after the console block that follows it.
func TestDocExamples(t *testing.T) {
	for _, page := range []string{"README.md", "docs/writing-a-generator.md", "docs/format-1.md", "docs/hosts.md", "docs/teams.md"} {
		t.Run(page, func(t *testing.T) {
			markdown, err := os.ReadFile("../../" + page)
			testkit.Must(t, err)
			root, expected, consoles := testkit.Tree{".git/": ""}.OnDisk(t), testkit.Tree{}, 0
			for _, block := range fencedBlock.FindAllStringSubmatch(string(markdown), -1) {
				switch language, file, body := block[1], block[2], block[3]; {
				case language == "console":
					consoles++
					playConsole(t, root, body)
					for file, want := range expected {
						if got := testkit.Snapshot(t, root)[file]; got != want {
							t.Errorf("%s is\n%s", file, got)
						}
					}
					clear(expected)
				case language == "diff":
					testkit.Tree{file: sideOf(body, '-')}.Write(t, afero.NewOsFs(), root)
					expected[file] = sideOf(body, '+')
				case file != "":
					testkit.Tree{file: body}.Write(t, afero.NewOsFs(), root)
				}
			}
			if consoles == 0 || len(expected) > 0 {
				t.Error("the page's examples were not all run")
			}
		})
	}
}

func playConsole(t *testing.T, root, transcript string) {
	var got strings.Builder
	for line := range strings.Lines(transcript) {
		if args, ok := strings.CutPrefix(line, "$ petgen "); ok {
			cmd := exec.CommandContext(t.Context(), "petgen", shellWords(args)...) // TestMain put it first on PATH
			cmd.Dir, cmd.Env = root, []string{"HOME=" + root, "GORACE=atexit_sleep_ms=0"}
			output, _ := cmd.CombinedOutput() // the page may show a failure
			got.WriteString(line + string(output))
		}
	}
	if got.String() != transcript {
		t.Errorf("the page should show:\n%s", got.String())
	}
}

// shellWords knows only the quoting that the pages use: single quotes around a whole word.
func shellWords(line string) []string {
	words := regexp.MustCompile(`'[^']*'|\S+`).FindAllString(line, -1)
	for i, word := range words {
		words[i] = strings.Trim(word, "'")
	}
	return words
}

func sideOf(diff string, sign byte) (side string) {
	for line := range strings.Lines(diff) {
		if line[0] == ' ' || line[0] == sign {
			side += line[1:]
		}
	}
	return side
}
