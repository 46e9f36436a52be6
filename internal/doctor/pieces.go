package doctor

import (
	"context"
	"fmt"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"petgen/internal/text"
	"petgen/plan"
	"petgen/plan/host"
)

// Installed is a unit in one scope, as a status found it.
type Installed struct {
	Root     string
	Global   bool
	Findings []plan.Finding
	Pieces   []plan.Piece
	// Tools lists what each server must offer, by its entry's name, and Install is the command for the fixes.
	Tools   map[string][]string
	Install string
}

func (u Installed) abs(file string) string { return resolve(u.Root, filepath.FromSlash(file)) }

// CheckUnit asks whether the host will load a unit's pieces. With probe it starts the unit's servers.
func (x HostExam) CheckUnit(ctx context.Context, u Installed, probe bool) Report {
	var report Report
	for _, f := range u.Findings {
		if f.Host != x.start.Name || f.Lookalike {
			continue
		}
		check := Check{Name: f.Name, Verdict: Fail, File: u.abs(f.File), Line: f.Line, Message: f.Reason, Fix: "run " + u.Install}
		switch f.Status {
		case plan.Installed:
			report.add(x.checkEntry(ctx, u, check, probe)...)
			continue
		case plan.NotInstalled:
			check.Message = "not installed"
		case plan.NeedsUpdate:
			check.Verdict = Warn
		case plan.Error:
			check.Message, check.Fix = "its file cannot be used", f.Reason
		default:
			check.Fix += " --force"
		}
		report.add(check)
	}
	return report.of(x.start.Name)
}

// checkEntry looks at the pieces of an entry that is installed. at has the entry's name and place.
func (x HostExam) checkEntry(ctx context.Context, u Installed, at Check, probe bool) []Check {
	var checks []Check
	checked := "it is there"
	for _, p := range u.Pieces {
		if p.Host != x.start.Name || p.Name != at.Name {
			continue
		}
		var doubts []Check
		switch {
		case p.Site.Among == host.AmongServers:
			return x.checkOurServer(ctx, u, p, probe)
		case p.Site.Among == host.AmongHooks:
			checked = "it is there, with no approval to give; it was not run"
			doubts = x.checkHook(u, p)
		case p.Site.Role == "instructions" && !p.InConfig():
			checked = "it is there, and is neither hidden, cut off nor loaded twice"
			doubts = x.checkInstructions(u, p)
		case p.Site.Role == "skill" || p.Site.Role == "command":
			checked = "it is there, and has no global namesake"
			doubts = x.checkNamesake(u, p)
		}
		for _, doubt := range doubts {
			if doubt.Name == "" {
				doubt.Name, doubt.File, doubt.Line = at.Name, at.File, at.Line
			}
			checks = append(checks, doubt)
		}
	}
	if checks == nil {
		at.Verdict, at.Message, at.Fix = OK, checked, ""
		return []Check{at}
	}
	return checks
}

func (x HostExam) checkOurServer(ctx context.Context, u Installed, p plan.Piece, probe bool) []Check {
	_, launches := x.load(ctx)
	var checks []Check
	for _, l := range launches {
		isOurs := x.start.Name == host.OpenCode || slices.ContainsFunc(p.Layout.Configs(), func(file string) bool {
			return filepath.ToSlash(u.abs(file)) == l.Path
		})
		if l.Name != p.Key || !isOurs {
			continue
		}
		approvals := x.start.Approvals("mcp", l.Name, l.InProject)
		checks = append(append(checks, x.checkServer(l, approvals != nil)), approvalChecks(approvals)...)
		if probe && l.Unused == "" {
			check, tools := x.probe(ctx, l)
			check.Name = "probe"
			want := slices.Sorted(slices.Values(u.Tools[p.Name]))
			if check.Verdict == OK && want != nil && !slices.Equal(slices.Sorted(slices.Values(tools)), want) {
				check.Verdict, check.Message, check.Fix = Fail, fmt.Sprintf("the server offers %q, not %q", tools, want), "pin a version that has just those tools"
			}
			checks = append(checks, check)
		}
	}
	return checks
}

func (x HostExam) checkInstructions(u Installed, p plan.Piece) []Check {
	file := p.Path()
	if hider := x.start.Hider(file); hider != "" {
		return []Check{{Verdict: Fail, Message: "hidden: " + x.start.Title + " reads " + hider + " instead", Fix: "merge that file into this one, and delete it"}}
	}
	var checks []Check
	content := x.start.Read(filepath.ToSlash(u.abs(file))).Text
	if room, limited := x.start.Room(file); limited && !u.Global && len(content) > room {
		cut := text.ErrorAt(content, room, "").Line
		check := Check{Verdict: Warn, Message: fmt.Sprintf("%s cuts this file off at line %d, after ours", x.start.Title, cut), Fix: "shorten it"}
		if strings.Index(content, p.Markers.End) > room {
			check = Check{Verdict: Fail, Message: fmt.Sprintf("cut off: %s stops reading at line %d", x.start.Title, cut), Fix: "shorten the file, or move our block up"}
		}
		checks = append(checks, check)
	}
	for _, other := range u.Pieces {
		if other.Name == p.Name && !other.InConfig() && other.Path() != file && !u.Global && x.start.AlsoReads(other.Path()) {
			checks = append(checks, Check{
				Verdict: Warn, Message: fmt.Sprintf("loaded twice: %s also reads the copy in %s", x.start.Title, other.Path()),
				Fix: "it only costs tokens; to spare them, keep the unit for one of the two hosts",
			})
		}
	}
	return checks
}

// checkNamesake looks for a global skill or command that has the name of the project's.
func (x HostExam) checkNamesake(u Installed, p plan.Piece) []Check {
	global := x.start.Env
	global.Global = true
	name := path.Base(path.Dir(p.Site.File))
	folder, err := x.start.Skills(global)
	namesake := path.Join(folder, name, "SKILL.md")
	if p.Site.Role == "command" {
		name = strings.TrimSuffix(path.Base(p.Site.File), path.Ext(p.Site.File))
		namesake, err = x.start.Command(global, name)
	}
	if err != nil || u.Global || path.Base(namesake) != path.Base(p.Site.File) {
		return nil
	}
	file := x.start.GlobalPath(namesake)
	if !x.start.Read(file).Exists {
		return nil
	}
	return []Check{{
		Verdict: Warn, Message: fmt.Sprintf("%s has the same name, and %s may take that one instead or as well", filepath.FromSlash(file), x.start.Title),
		Fix: "remove one of the two",
	}}
}

func (x HostExam) checkHook(u Installed, p plan.Piece) []Check {
	checks := approvalChecks(x.start.Approvals("hook", "", !u.Global))
	if checks != nil {
		checks = append([]Check{{Verdict: Warn, Message: "it may wait for an approval", Fix: "see the line named approval"}}, checks...)
	}
	for _, other := range u.Pieces {
		if !u.Global && other.Site.Among == host.AmongHooks && other.Site.Key == p.Site.Key && x.start.AlsoRunsHooksOf(other.Host) {
			checks = append(checks, Check{
				Verdict: Warn, Message: fmt.Sprintf("runs twice: %s also runs the hook in %s", x.start.Title, other.Path()),
				Fix: "unless that is harmless, remove it with --host " + p.Host,
			})
		}
	}
	if !u.Global && x.start.NeedsRepositoryRoot() && x.start.InRepo > 1 {
		checks = append(checks, Check{
			Verdict: Fail, Message: "its script is looked for at the top of the git repository, and this project is below that", Fix: "install it there, with --dir",
		})
	}
	if p.Want == nil {
		return checks
	}
	program, _, _ := strings.Cut(textOf(p.Want.Value.Get("command"))+textOf(p.Want.Value.Get("bash")), " ")
	if _, err := exec.LookPath(program); err != nil && host.ShellQuote(program) == program && !strings.Contains(program, "/") {
		checks = append(checks, Check{Verdict: Fail, Message: "it needs " + program + ", which was not found", Fix: "install it, or add its folder to PATH"})
	}
	return checks
}

// Twice warns of the instructions and hooks that a host gets both from a project and globally. scopes are those of one unit.
func Twice(h *host.Host, scopes []Installed) Report {
	var report Report
	if len(scopes) < 2 {
		return report
	}
	project, global := scopes[0], scopes[1]
	for _, f := range global.Findings {
		adds := slices.ContainsFunc(global.Pieces, func(p plan.Piece) bool {
			return p.Name == f.Name && (p.Site.Role == "instructions" || p.Site.Among == host.AmongHooks)
		})
		isTwin := func(other plan.Finding) bool {
			return other.Name == f.Name && other.Host == h.Name && other.Status != plan.NotInstalled
		}
		if adds && isTwin(f) && slices.ContainsFunc(project.Findings, isTwin) {
			report.add(Check{
				Name: f.Name, Verdict: Warn, File: global.abs(f.File), Line: f.Line,
				Message: "loaded twice: this project has it too", Fix: "remove one of the two",
			})
		}
	}
	return report.of(h.Name)
}
