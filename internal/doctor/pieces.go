package doctor

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"petgen/generate"
	"petgen/internal/item"
	"petgen/plan"
	"petgen/plan/host"
)

// Installed is a unit in one scope, as a status found it.
type Installed struct {
	Name     string
	Root     string
	Global   bool
	Findings []plan.Finding
	Pieces   []plan.Piece
	Coverage []Coverage
	// IsPackage is false for a generator, a server, and the copies of the user's own files.
	IsPackage bool
	// Generator is nil unless the unit's is at hand.
	Generator *generate.Generator
	Instance  string
	// Install is the command for the fixes.
	Install string

	inOtherScope []plan.Finding
}

// Coverage is how an entry fares on a host.
type Coverage struct {
	Host, Entry string
	// LeftOut says why the host does not load the entry. Remarks hold for all such entries, and so limit none.
	LeftOut         string
	Limits, Remarks []string
}

// IsPresent reports whether any of the unit is there, or may be in a file that cannot be read.
func (u Installed) IsPresent() bool {
	return u.Findings != nil && plan.Overall(u.Findings) != plan.NotInstalled
}

// toolsOf returns what an entry's server must offer, or nil.
func (u Installed) toolsOf(entry string) []string {
	if u.Generator == nil {
		return nil
	}
	return u.Generator.Tools[entry]
}

func (u Installed) abs(file string) string { return resolve(u.Root, filepath.FromSlash(file)) }

// checkUnits asks whether the host will load the pieces of some units, of both scopes. With probe it starts their servers.
func (x hostExam) checkUnits(ctx context.Context, units []Installed, probe bool) Report {
	var report Report
	for _, u := range units {
		if i := slices.IndexFunc(units, func(other Installed) bool { return other.Name == u.Name && other.Global != u.Global }); i >= 0 {
			u.inOtherScope = units[i].Findings
		}
		report.join(x.checkUnit(ctx, u, probe))
	}
	return report
}

func (x hostExam) checkUnit(ctx context.Context, u Installed, probe bool) Report {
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
			if f.Cause != plan.CannotRun {
				check.Verdict = Warn
			}
		case plan.Error:
			check.Message, check.Fix = "its file cannot be used", f.Reason
		default:
			check.Fix += " --force"
		}
		report.add(check)
	}
	report.add(u.otherLimits(x.start.Name)...)
	return report.of(x.start.Name)
}

// otherLimits tells of the limits that no finding leads to: remarks, and those of an entry whose source the host reads itself.
func (u Installed) otherLimits(hostName string) []Check {
	hasFinding := map[string]bool{}
	for _, f := range u.Findings {
		hasFinding[f.Name] = hasFinding[f.Name] || f.Host == hostName
	}
	var checks []Check
	for _, c := range u.Coverage {
		if c.Host != hostName {
			continue
		}
		for _, remark := range c.Remarks {
			checks = append(checks, Check{Name: u.Name, Verdict: Info, Message: remark})
		}
		if !hasFinding[c.Entry] {
			checks = append(checks, placed(c.limitChecks(), Check{Name: c.Entry})...)
		}
	}
	return checks
}

func (c Coverage) limitChecks() []Check {
	var checks []Check
	for _, limit := range c.Limits {
		checks = append(checks, Check{Verdict: Info, Message: "limited: " + limit})
	}
	return checks
}

// checkEntry looks at the pieces of an entry that is installed. at has the entry's name and place.
func (x hostExam) checkEntry(ctx context.Context, u Installed, at Check, probe bool) []Check {
	pieces := slices.DeleteFunc(slices.Clone(u.Pieces), func(p plan.Piece) bool { return p.Host != x.start.Name || p.Name != at.Name })
	doubts, isKnown := u.shortfalls(x.start.Name, at.Name)
	if i := slices.IndexFunc(pieces, func(p plan.Piece) bool { return p.Site.Among == host.AmongServers }); i >= 0 {
		return append(x.checkOurServer(ctx, u, pieces[i], probe), placed(doubts, at)...)
	}
	role := roleOf(pieces)
	checked := "it is there"
	switch role {
	case item.OfHook:
		checked = "it is there, with no approval to give; it was not run"
		doubts = slices.Concat(doubts, x.checkHook(u, pieces), x.checkOtherScope(u, at.Name))
	case item.OfInstructions:
		checked = "it is there, and is neither hidden, cut off nor loaded twice"
		if !isKnown {
			checked = "it is there, and is neither hidden nor cut off"
			doubts = x.checkCopies(u, pieces)
		}
		doubts = append(doubts, x.checkInstructions(u, pieces)...)
	case item.OfSkill, item.OfCommand, item.OfSubagent:
		checked = "it is there, and has no global namesake"
		for _, p := range pieces {
			doubts = append(doubts, x.checkNamesake(u, p)...)
		}
	}
	if approvals := approvalChecks(x.start.Approvals(role, "", !u.Global), ""); approvals != nil {
		doubts = append(doubts, waiting(Check{Message: "it may wait for an approval"}))
		doubts = append(doubts, approvals...)
	}
	if doubts == nil {
		doubts = []Check{{Verdict: OK, Message: checked}}
	}
	return placed(doubts, at)
}

// placed gives an entry's name to the checks that have none, and its place unless they are about another file.
func placed(checks []Check, at Check) []Check {
	for i, check := range checks {
		if check.Name == "" && (check.File == "" || check.File == at.File) {
			checks[i].File, checks[i].Line = at.File, at.Line
		}
		checks[i].Name = cmp.Or(check.Name, at.Name)
	}
	return checks
}

// roleOf returns the neutral kind that an entry's pieces serve, or "".
func roleOf(pieces []plan.Piece) string {
	for _, p := range pieces {
		if role := KindOf(p); role != "" {
			return role
		}
	}
	return ""
}

// KindOf returns the neutral kind that a piece serves, or "".
func KindOf(p plan.Piece) string {
	switch p.Site.Among {
	case host.AmongServers:
		return item.OfServer
	case host.AmongHooks:
		return item.OfHook
	}
	return p.Site.Role
}

// shortfalls repeats what an install says of an entry. isKnown is false if the unit could not be rendered, as when its source is gone.
func (u Installed) shortfalls(hostName, entry string) (checks []Check, isKnown bool) {
	for _, c := range u.Coverage {
		if c.Host != hostName || c.Entry != entry {
			continue
		}
		isKnown = true
		if c.LeftOut != "" {
			checks = append(checks, Check{Verdict: Fail, Message: "not loaded: " + c.LeftOut, Fix: "mend that in its source"})
		}
		checks = append(checks, c.limitChecks()...)
	}
	return checks, isKnown
}

// checkOtherScope warns of an entry that the host gets from the same unit in the other scope too.
func (x hostExam) checkOtherScope(u Installed, entry string) []Check {
	isThere := func(f plan.Finding) bool {
		return f.Name == entry && f.Host == x.start.Name && f.Status != plan.NotInstalled
	}
	if !slices.ContainsFunc(u.inOtherScope, isThere) {
		return nil
	}
	return []Check{{Verdict: Warn, Message: "loaded twice: it is installed both globally and in this project", Fix: "remove one of the two"}}
}

func (x hostExam) checkOurServer(ctx context.Context, u Installed, p plan.Piece, probe bool) []Check {
	_, launches := x.servers()
	var checks []Check
	for _, l := range launches {
		isOurs := x.start.Name == host.OpenCode || slices.ContainsFunc(p.Layout.Configs(), func(file string) bool {
			return filepath.ToSlash(u.abs(file)) == l.Path
		})
		if l.Name != p.Key || !isOurs {
			continue
		}
		checks = append(checks, x.checkServerAndApprovals(l)...)
		if probe && l.Unused == "" {
			check, tools := x.probe(ctx, l)
			check.Name = "probe"
			want := slices.Sorted(slices.Values(u.toolsOf(p.Name)))
			if check.Verdict == OK && want != nil && !slices.Equal(slices.Sorted(slices.Values(tools)), want) {
				check.Verdict, check.Message, check.Fix = Fail, fmt.Sprintf("the server offers %q, not %q", tools, want), "pin a version that has just those tools"
			}
			checks = append(checks, check)
		}
	}
	return checks
}

// checkNamesake looks for a global skill, command or subagent that has the name of the project's.
func (x hostExam) checkNamesake(u Installed, p plan.Piece) []Check {
	namesake := x.globalPlace(p.Site)
	if u.Global || namesake == "" {
		return nil
	}
	file := x.start.GlobalPath(namesake)
	if !x.start.Read(file).Exists {
		return nil
	}
	return []Check{{
		Verdict: Warn, Message: fmt.Sprintf("%s has the same name, and %s may take that one instead or as well", filepath.FromSlash(file), x.start.Title),
		Fix: "remove one of the two", cause: "a global one has the same name, and the agent may take that one instead or as well",
	}}
}

// globalPlace returns where a project's file would be if it were global. It is "" for a file that only lies beside an item's main one.
func (x hostExam) globalPlace(site plan.Site) string {
	global := x.start.Env
	global.Global = true
	base := path.Base(site.File)
	name := strings.TrimSuffix(base, path.Ext(base))
	switch {
	case base == item.SkillFile:
		name = path.Base(path.Dir(site.File))
	case site.Role == item.OfSkill || !slices.Contains([]string{".md", ".toml"}, path.Ext(base)):
		return ""
	}
	forms := x.start.Forms()
	place := "" // it stays so on a host that has no global place
	switch {
	case site.Role == item.OfSubagent:
		place = forms.Subagents.Global
	case site.Role == item.OfCommand && forms.Commands.Skill.Global != "":
		place = path.Join(forms.Commands.Skill.Global, item.SkillFile)
	case site.Role == item.OfCommand:
		place, _ = x.start.Command(global, name)
	default:
		if folder, err := x.start.Skills(global); err == nil {
			place = path.Join(folder, name, item.SkillFile)
		}
	}
	return strings.ReplaceAll(place, "<name>", name)
}
