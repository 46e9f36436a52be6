//go:build hosts

package realhosts

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"petgen/internal/e2e/testkit"
	"petgen/internal/item"
	"petgen/plan/host"
)

// reference is Claude Code with the plugin as it is.
var reference = func() driver {
	d := claudeCode
	d.name = "reference"
	return d
}()

// verdict is what petgen says of an item.
type verdict struct{ Name, Outcome, Reason string }

// withProbes installs a plugin of some probes, or gives it to the reference. It returns petgen's coverage, and the program's further arguments.
func (s *sandbox) withProbes(probes []probe) (coverage []verdict, args []string) {
	logs := filepath.Join(s.root, "logs")
	testkit.Must(s.t, os.Mkdir(logs, 0o700))
	plugin := s.writeBelow("plugin", pluginOf(probes, logs))
	if s.host == claudeCode.host {
		args = []string{"Skill", "--output-format", "stream-json", "--verbose"} // plain output has no message for the user
	}
	if s.name == reference.name {
		s.trust()
		return nil, append(args, "--plugin-dir", plugin)
	}
	// With all hosts there, each has the others' files to trip over.
	hosts := allHosts
	if s.host == claudeCode.host {
		hosts = strings.TrimPrefix(hosts, "opencode,") // beside it, Claude Code's skills get plain paths
	}
	var document struct {
		Coverage []struct {
			verdict
			Host string
		}
	}
	testkit.Must(s.t, json.Unmarshal([]byte(s.petgen("add", plugin, "--host", hosts, "--json").stdout), &document))
	for _, c := range document.Coverage {
		if c.Host == s.host {
			coverage = append(coverage, c.verdict)
		}
	}
	s.trust("rooted")
	if exists(filepath.Join(plugin, "agents")) {
		s.acceptSubagent("subagent-variables")
	}
	return coverage, args
}

// judge holds what each probe did against what petgen said of it.
func (s seen) judge(probes []probe, coverage []verdict) {
	_, run := host.Known(s.host).Features()
	for _, p := range probes {
		did := p.didItsJob(s)
		switch isPromised := isPromised(p, coverage); {
		case s.name == reference.name && !did:
			s.t.Errorf("%s proves nothing, since it fails in the reference; its log has %.300s", p.feature, s.log(p.feature))
		case s.name == reference.name || !slices.Contains(run, p.feature):
		case isPromised && !did:
			s.t.Errorf("%s is said to work, and did not; its log has %.600s", p.feature, s.log(p.feature))
		case !isPromised && did && !slices.Contains(onlyInVersion[p.feature], s.name):
			s.t.Errorf("%s is said to be limited or left out, and works", p.feature)
		}
	}
}

// onlyInVersion has the features that just one of a host's programs has. The other shows the limit.
var onlyInVersion = map[string][]string{"stop-goes-on": {openCode2.name}, "inner-skill-files": {openCode2.name}}

func isPromised(p probe, coverage []verdict) bool {
	i := slices.IndexFunc(item.Features, func(f *item.Feature) bool { return f.Name == p.feature })
	return !slices.ContainsFunc(coverage, func(v verdict) bool {
		isOwn := v.Name == "probe-"+item.EventOf(p.event)+"-"+p.feature || v.Name == p.feature || p.event == "" && p.files == nil || v.Name == "fill"
		return isOwn && (v.Outcome == "left_out" && p.event != "" || i >= 0 && strings.Contains(v.Reason, item.Features[i].Lack))
	})
}

// loadSkill is the call by which the model reads one.
func (s *sandbox) loadSkill(name string) toolCall {
	return map[string]toolCall{
		reference.name:  {"Skill", `{"skill":"probe:%s"}`},
		claudeCode.name: {"Skill", `{"skill":"%s"}`},
		codex.name:      s.shell("cat .agents/skills/%s/SKILL.md"),
		geminiCLI.name:  {"activate_skill", `{"name":"%s"}`},
		copilotCLI.name: {"skill", `{"skill":"%s"}`},
		openCode1.name:  s.shell("cat .agents/skills/%s/SKILL.md"), // its own tool would fetch ripgrep
		openCode2.name:  {"skill", `{"id":"%s"}`},
	}[s.name].on(name)
}

var lineToRun = regexp.MustCompile(`RUN<(.*?)>`)

func TestWhatIsSaidToWorkDoesAsInClaudeCode(t *testing.T) {
	t.Parallel()
	probes := slices.Concat(hookProbes, textProbes)
	eachDriver(t, append([]driver{reference}, allDrivers...), func(t *testing.T, s *sandbox) {
		s.writeProject("web/.keep", "")
		coverage, args := s.withProbes(probes)
		tools, helper := toolboxes[strings.Replace(s.name, reference.name, claudeCode.name, 1)], "subagent-variables"
		if s.name == reference.name {
			helper = "probe:" + helper
		}
		sc := script{args: args, awaitMCP: true, subagent: &subagent{probeSubagent, tools.finish}}
		sc.calls = []toolCall{s.shell("touch chosen"), s.shell("true && A=1 touch second"), s.shell("touch original"), s.shell(failingLine), s.shell("echo $PROBED-value")}
		sc.calls = append(sc.calls, tools.read.on(filepath.Join(s.project, "absent.txt")))
		for _, name := range loadedSkills {
			sc.calls = append(sc.calls, s.loadSkill(name))
		}
		sc.calls = append(sc.calls, s.shell("cd web"), toolCall{}, tools.delegate.on(helper))
		sc.improvise = func(r request) toolCall { return s.shell(lineToRun.FindStringSubmatch(r.text + "RUN<false>")[1]) }
		result := seen{s.runWithHooks(sc), s}
		result.judge(probes, coverage)
		starts := slices.Collect(strings.Lines(result.log("server")))
		if !slices.Equal(slices.Compact(slices.Clone(starts)), []string{"Read-from-the-root Has-its-data\n"}) {
			t.Errorf("the server did not get its plugin's folders at each start: %q", starts)
		}
	})
}

// Copilot CLI expands a command only at a terminal, so its data marks none of these as run.
func TestACommandThatIsSaidToWorkDoesAsInClaudeCode(t *testing.T) {
	t.Parallel()
	eachDriver(t, []driver{reference, claudeCode, codex, geminiCLI, openCode1, openCode2}, func(t *testing.T, s *sandbox) {
		coverage, args := s.withProbes(commandProbes)
		var tr transcript
		switch s.name {
		case openCode1.name:
			tr = s.typing("one").run(script{args: []string{"two", "--command", "fill"}})
		case openCode2.name:
			tr = s.runCommandByAPI("fill", "one two")
		default:
			start := cmp.Or(map[string]string{reference.name: "/probe:fill", codex.name: "$fill"}[s.name], "/fill")
			tr = s.typing(start + " one two").run(script{args: args})
		}
		if !tr.sent("Second<") {
			t.Fatal("the command did not reach the model")
		}
		seen{tr, s}.judge(commandProbes, coverage)
	})
}

func TestOnlyAFeatureWithAProbeIsMarkedAsRun(t *testing.T) {
	for _, h := range host.All() {
		_, run := h.Features()
		probes := slices.Concat(hookProbes, textProbes)
		if h.Name != copilotCLI.host {
			probes = append(probes, commandProbes...)
		}
		for _, feature := range run {
			if !slices.Contains(strings.Split(allHosts, ","), h.Name) || !slices.ContainsFunc(probes, func(p probe) bool { return p.feature == feature }) {
				t.Errorf("%s: no probe runs %s", h.Name, feature)
			}
		}
	}
}
