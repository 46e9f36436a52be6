package doctor

import (
	"context"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"petgen/internal/item"
	"petgen/internal/machine"
	"petgen/internal/text"
	"petgen/plan/host"
	"petgen/plan/opencode"
)

// hostExam is all the MCP servers of one host, ours or not, as seen from one folder.
type hostExam struct {
	machine machine.Machine
	start   host.Start
	// Timeout, if set, is a probe's limit, whatever the server's own.
	Timeout time.Duration
	// servers returns the checks of the host's configs, and its servers. It reads them once.
	servers func() (Report, []launch)
}

func newHostExam(ctx context.Context, exam Exam, h *host.Host) hostExam {
	m := exam.Machine
	e := m.HostEnv(opencode.ProjectScope(m.OpenCode(), exam.Dir))
	e.Global = exam.IsGlobal
	x := hostExam{machine: m, start: m.Start(h, e, exam.Dir), Timeout: exam.Timeout}
	x.servers = sync.OnceValues(func() (Report, []launch) { return x.load(ctx) })
	return x
}

// launch is a server as its host would start or call it.
type launch struct {
	host.Loaded          // with its references filled in
	unset       []string // the variables that it refers to in vain
	unknown     error    // why it could not be filled in
	environ     []string
	dir         string
}

// checkAllServers checks the host's files, its servers and its approvals. It starts none of the servers.
func (x hostExam) checkAllServers() Report {
	var report Report
	ofConfigs, launches := x.servers()
	report.join(ofConfigs)
	for _, l := range launches {
		report.add(x.checkServerAndApprovals(l)...)
	}
	return report.of(x.start.Name)
}

func (x hostExam) checkServerAndApprovals(l launch) []Check {
	approvals := x.start.Approvals(item.OfServer, l.Name, l.InProject)
	checks := []Check{x.checkServer(l, approvals != nil)}
	if l.Err != nil || l.Unused != "" {
		return checks
	}
	return append(checks, approvalChecks(approvals, l.Name)...)
}

// waiting returns the check of an entry that may wait for an approval.
func waiting(check Check) Check {
	check.Verdict, check.Fix, check.isWaiting = Warn, "see the check named approval", true
	return check
}

func approvalChecks(approvals []host.Approval, server string) []Check {
	var checks []Check
	for _, a := range approvals {
		check := Check{Name: "approval", Verdict: Warn, Message: "not given yet", Fix: a.How, approval: a}
		if a.NamesServer() {
			check.server = server
		}
		if a.Unknown {
			check.Message = "petgen cannot tell whether it was given"
		}
		checks = append(checks, check)
	}
	return checks
}

func (x hostExam) load(ctx context.Context) (report Report, launches []launch) {
	if x.start.Name == host.OpenCode {
		return x.loadOpenCode(ctx)
	}
	configs, servers := x.start.Load()
	for _, config := range configs {
		report.add(x.checkConfig(config))
	}
	if len(configs) == 0 {
		report.add(Check{Name: "config", Verdict: Info, Message: "it has no config for MCP servers here", Fix: "`petgen mcp add` makes one"})
	}
	for _, server := range servers {
		l := launch{Loaded: server, environ: x.start.Environ(x.machine.Environ)}
		l.Server, l.unset, l.unknown = x.start.InWorkspace(server.Server, x.start.Folders[0]).Expand(x.machine.LookupEnv)
		l.dir = resolve(x.start.Folders[0], l.Server.Cwd)
		launches = append(launches, l)
	}
	return report, launches
}

func (x hostExam) checkConfig(config host.Config) Check {
	check := Check{Name: "config", Verdict: OK, File: filepath.FromSlash(config.Path), Message: "its syntax suits " + x.start.Title}
	if x.start.Ran == "" {
		check.Message += ", by that agent's docs"
	}
	switch {
	case config.Err != nil:
		fault := text.InFile(check.File, config.Err)
		check.Verdict, check.Line = Fail, fault.Line
		check.Message, check.Fix = "none of its servers can be used", fault.Cause
	case config.Doubt != nil:
		doubt := text.InFile(check.File, config.Doubt)
		check.Verdict, check.Line = Warn, doubt.Line
		check.Message, check.Fix = "it is not strict JSON", doubt.Cause
	}
	return check
}

func (l launch) check(verdict Verdict, message, fix string) Check {
	return Check{Name: l.Name, Verdict: verdict, File: filepath.FromSlash(l.Path), Line: l.Line, Message: message, Fix: fix}
}

func (x hostExam) checkServer(l launch, awaitsApproval bool) Check {
	switch {
	case l.Err != nil:
		return l.check(Fail, "invalid: "+l.Err.Error(), "mend it, or `petgen mcp remove` it")
	case l.Unused != "":
		return l.check(Warn, "not in effect: "+l.Unused, "if you want this one, change that")
	case l.unknown != nil:
		return l.check(Warn, "not checked: "+l.unknown.Error(), "try it in the agent")
	case l.unset != nil:
		return l.check(Warn, "it refers to a variable that is not set: "+strings.Join(l.unset, ", "), "set it where the agent starts")
	}
	checked := "its URL was not called"
	if l.Server.Transport == host.Stdio {
		if info, err := x.machine.Disk.Stat(l.dir); err != nil || !info.IsDir() {
			return l.check(Fail, "its working folder is missing", "make that folder, or mend its cwd")
		}
		if _, err := exec.LookPath(l.program()); err != nil {
			if isForWindows(append([]string{l.Server.Command}, l.Server.Args...)) {
				return l.check(Fail, forWindowsOnly, withoutCmd)
			}
			return l.check(Fail, "its program was not found", installIt)
		}
		checked = "its program is there, and was not started"
	}
	if awaitsApproval {
		return waiting(l.check(Warn, "it may wait for an approval; "+checked, ""))
	}
	return l.check(OK, "in effect; "+checked, "")
}

const (
	installIt      = "install it, or add its folder to PATH"
	forWindowsOnly = "it starts with cmd /c, a form that is for Windows only"
	withoutCmd     = "drop those two words, or keep this server in the global config of each Windows machine"
)

// isForWindows reports whether a command goes through the shell of Windows, on another system.
func isForWindows(argv []string) bool {
	return runtime.GOOS != "windows" && strings.TrimSuffix(strings.ToLower(argv[0]), ".exe") == "cmd" &&
		slices.ContainsFunc(argv[1:], func(word string) bool { return strings.EqualFold(word, "/c") })
}

func (l launch) program() string {
	if filepath.Base(l.Server.Command) == l.Server.Command {
		return l.Server.Command
	}
	return resolve(l.dir, l.Server.Command)
}
