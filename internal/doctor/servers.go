package doctor

import (
	"context"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"petgen/internal/proc"
	"petgen/plan"
	"petgen/plan/jsonc"
	"petgen/plan/opencode"
)

// server is an MCP entry of ours that is in effect.
type server struct {
	entry  plan.Entry
	winner claim
	merged []opencode.Claim
}

// checkServers checks what the generator's MCP servers need in order to start, and with Probe starts them.
func (v *view) checkServers(ctx context.Context) []Check {
	if !slices.ContainsFunc(v.Generator.Entries(v.Instance), func(e plan.Entry) bool { return e.In.Is(opencode.MCP) }) {
		return nil
	}
	var checks []Check
	var needed []string
	for _, s := range v.servers {
		argv := v.argv(s)
		if len(argv) == 0 {
			continue
		}
		if needed = append(needed, argv[0]); argv[0] == "npx" {
			needed = append(needed, "node")
		}
		if argv[0] == "node" && len(argv) > 1 {
			checks = append(checks, v.checkBuild(argv[1]))
		}
		if v.Probe {
			checks = append(checks, v.probe(ctx, s, argv))
		}
	}
	if v.Probe && len(v.servers) == 0 {
		checks = append(checks, Check{Name: "probe", Verdict: Fail, Message: "not started: the MCP entry in effect is not petgen's own", Fix: "mend the failures above"})
	}
	return append(checkPrograms(needed), checks...)
}

func checkPrograms(needed []string) []Check {
	var checks []Check
	for _, name := range slices.Compact(slices.Sorted(slices.Values(append([]string{"node", "npx"}, needed...)))) {
		path, err := exec.LookPath(name)
		check := Check{Name: name, Verdict: OK, File: path, Message: "found"}
		if err != nil {
			check = Check{Name: name, Verdict: Warn, Message: "not found on PATH", Fix: "install it, or add its folder to PATH"}
			if slices.Contains(needed, name) {
				check.Verdict = Fail
			}
		}
		checks = append(checks, check)
	}
	return checks
}

func (v *view) checkBuild(script string) Check {
	if !filepath.IsAbs(script) {
		script = filepath.Join(v.Ancestors[0], script)
	}
	if _, err := v.Disk.Stat(script); err != nil {
		return Check{Name: "build", Verdict: Fail, File: script, Message: "missing", Fix: "build the workspace, or point the entry at another with " + v.installFix()}
	}
	return Check{Name: "build", Verdict: OK, File: script, Message: "found"}
}

func (v *view) argv(s server) []string {
	var argv []string
	if command := s.winner.Node.Get("command"); command.Is(jsonc.Array) {
		for _, word := range command.Children {
			argv = append(argv, v.substitute(word.Text))
		}
	}
	return argv
}

// substitute fills in {env:NAME}, as OpenCode does.
func (v *view) substitute(s string) string {
	return regexp.MustCompile(`\{env:[^}]+\}`).ReplaceAllStringFunc(s, func(placeholder string) string {
		for _, variable := range v.Environ {
			if value, ok := strings.CutPrefix(variable, placeholder[len("{env:"):len(placeholder)-1]+"="); ok {
				return value
			}
		}
		return ""
	})
}

func (v *view) probe(ctx context.Context, s server, argv []string) Check {
	command := proc.Command{Argv: argv, Dir: v.Ancestors[0], Env: slices.Clone(v.Environ), Limit: v.Limits.Probe}
	for _, c := range s.merged {
		if environment := c.Node.Get("environment"); environment != nil {
			for _, variable := range environment.Children {
				command.Env = append(command.Env, variable.Key+"="+v.substitute(variable.Text))
			}
		}
	}
	var tools []string
	err := command.Talk(ctx, func(stdin io.Writer, stdout io.Reader) (err error) {
		tools, err = listTools(stdin, stdout)
		return err
	})
	slices.Sort(tools)
	check, want := s.winner.check(s.entry, Fail, "", ""), slices.Sorted(slices.Values(v.Generator.Tools[s.entry.Name]))
	switch check.Name = "probe"; {
	case err != nil:
		check.Message, check.Fix = "the server failed: "+err.Error(), "run its command yourself to see why"
	case want != nil && !slices.Equal(tools, want):
		check.Message, check.Fix = fmt.Sprintf("the server offers %q, not %q", tools, want), "pin a version that has just those tools"
	default:
		check.Verdict, check.Message = OK, "the server answers, and offers "+strings.Join(tools, ", ")
	}
	return check
}
