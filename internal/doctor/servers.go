package doctor

import (
	"context"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"

	"petgen/plan/jsonc"
	"petgen/plan/opencode"
)

// server is an MCP entry of ours that is in effect.
type server struct {
	entry  entry
	winner claim
	merged []opencode.Claim
}

// serverExam checks the servers of a generator that are in effect.
type serverExam struct {
	*view
	servers []server
}

func isRemote(settings *jsonc.Node) bool { return textOf(settings.Get("type")) == "remote" }

// argv returns nothing for a remote server.
func argv(settings *jsonc.Node) []string {
	if isRemote(settings) {
		return nil
	}
	var words []string
	for _, word := range itemsOf(settings.Get("command")) {
		words = append(words, word.Text)
	}
	return words
}

// checkServers checks what the generator's MCP servers need in order to start, and with Probe starts them.
func (x serverExam) checkServers(ctx context.Context) []Check {
	if !slices.ContainsFunc(entriesOf(x.generator, x.instance), func(e entry) bool { return e.In.Is(opencode.MCP) }) {
		return nil
	}
	checks := x.checkPrograms()
	for _, s := range x.servers {
		if words := argv(x.settings(s.merged)); len(words) > 1 && words[0] == "node" {
			checks = append(checks, x.checkBuild(s, words[1]))
		}
		if x.Probe {
			checks = append(checks, x.probe(ctx, s))
		}
	}
	if x.Probe && len(x.servers) == 0 {
		checks = append(checks, Check{
			Name: "probe", Verdict: Fail, Message: "not started: the MCP entry in effect is not petgen's own", Fix: "mend the failures above",
		})
	}
	return checks
}

// asWritten reports whether a word of the server's command stands in the config, and so holds no variable's value.
func (s server) asWritten(word string) bool { return slices.Contains(argv(s.winner.Node), word) }

// checkPrograms fails for a missing program that a server needs. It only warns of node and npx where none needs them.
func (x serverExam) checkPrograms() []Check {
	found := map[string]Check{"node": checkProgram("node", "node", Warn), "npx": checkProgram("npx", "npx", Warn)}
	for _, s := range x.servers {
		settings := x.settings(s.merged)
		words := argv(settings)
		if len(words) == 0 {
			continue
		}
		name, program := words[0], words[0]
		if filepath.Base(program) != program {
			program = resolve(x.workDir(settings), program)
		}
		check := checkProgram(name, program, Fail)
		if check.Verdict == Fail && isForWindows(words) {
			check.Message = forWindowsOnly
			check.Fix = withoutCmd
		}
		if !s.asWritten(name) {
			check.Name, check.File, check.Line = "command", s.winner.Source.Path, s.winner.place.Line
		}
		found[name] = check
		if name == "npx" {
			found["node"] = checkProgram("node", "node", Fail)
		}
	}
	var checks []Check
	for _, name := range slices.Sorted(maps.Keys(found)) {
		checks = append(checks, found[name])
	}
	return checks
}

func checkProgram(name, program string, ifMissing Verdict) Check {
	path, err := exec.LookPath(program)
	if err != nil {
		return Check{Name: name, Verdict: ifMissing, Message: "not found on PATH", Fix: installIt}
	}
	return Check{Name: name, Verdict: OK, File: path, Message: "found"}
}

func (x serverExam) checkBuild(s server, script string) Check {
	check := Check{Name: "build", Verdict: OK, File: resolve(x.workDir(x.settings(s.merged)), script), Message: "found"}
	if _, err := x.disk.Stat(check.File); err != nil {
		check.Verdict, check.Message = Fail, "missing"
		check.Fix = "build the workspace, or point the entry at another with " + x.installFix()
	}
	if !s.asWritten(script) {
		check.File, check.Line = s.winner.Source.Path, s.winner.place.Line
	}
	return check
}
