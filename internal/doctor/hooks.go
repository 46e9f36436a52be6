package doctor

import (
	"fmt"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"petgen/internal/kind"
	"petgen/internal/text"
	"petgen/plan"
	"petgen/plan/host"
)

// checkHook asks whether a hook can start, and starts once.
func (x hostExam) checkHook(u Installed, pieces []plan.Piece) []Check {
	var checks []Check
	programs, isAdapted := x.programsOf(u, pieces)
	if !u.Global && !isAdapted { // the adapter knows when another host starts it
		checks = x.checkOtherHostsCopy(u, pieces)
	}
	if !u.Global && x.start.Forms().Hooks.OnlyAtTop && x.start.InRepo > 1 {
		checks = append(checks, Check{
			Verdict: Fail, Message: "hooks are looked for at the top of the git repository, and this project is below that", Fix: "install it there, with --dir",
		})
	}
	for _, program := range programs {
		isPlainName := host.ShellQuote(program) == program && !strings.ContainsAny(program, "/=")
		if _, err := exec.LookPath(program); err != nil && isPlainName {
			checks = append(checks, Check{Verdict: Fail, Message: "it needs " + program + ", which was not found", Fix: installIt})
		}
	}
	return checks
}

func (x hostExam) checkOtherHostsCopy(u Installed, pieces []plan.Piece) []Check {
	var checks []Check
	for _, other := range u.Pieces {
		isAtSameEvent := slices.ContainsFunc(pieces, func(p plan.Piece) bool { return p.Site.Among == host.AmongHooks && p.Site.Key == other.Site.Key })
		if other.Site.Among == host.AmongHooks && isAtSameEvent && x.start.AlsoRunsHooksOf(other.Host) {
			checks = append(checks, Check{
				Verdict: Warn, Message: fmt.Sprintf("runs twice: %s also runs the hook in %s", x.start.Title, other.Path()),
				Fix: "unless that is harmless, remove it with --host " + x.start.Name,
			})
		}
	}
	return checks
}

// programsOf returns those that a hook's line, the adapter and a script's first line start.
func (x hostExam) programsOf(u Installed, pieces []plan.Piece) (programs []string, isAdapted bool) {
	for _, p := range pieces {
		if p.Site.Among == host.AmongHooks && p.Want != nil {
			program, _, _ := strings.Cut(textOf(p.Want.Value.Get("command"))+textOf(p.Want.Value.Get("bash")), " ")
			programs = append(programs, program)
		}
		if p.Kind != plan.WholeFile {
			continue
		}
		content := x.start.Read(filepath.ToSlash(u.abs(p.Path()))).Text
		if needed, isDefinition := kind.ProgramsOf(content, runtime.GOOS); isDefinition {
			isAdapted = true
			programs = append(programs, needed...)
		}
		firstLine, _, _ := strings.Cut(content, "\n")
		if words := strings.Fields(firstLine); p.Executable && runtime.GOOS != "windows" && startsByEnv(words) {
			programs = append(programs, words[1])
		}
	}
	// A host that has plugins runs the adapter itself.
	if isAdapted && x.start.Forms().Hooks.Plugin == "" {
		programs = append(programs, "node")
	}
	return text.Union(programs), isAdapted
}

// startsByEnv reports whether the words of a first line are like #!/usr/bin/env python3.
func startsByEnv(words []string) bool {
	return len(words) == 2 && strings.HasPrefix(words[0], "#!") && path.Base(words[0]) == "env"
}
