package cli

import (
	"fmt"
	"slices"
	"strings"

	"petgen/internal/doctor"
	"petgen/internal/item"
	"petgen/internal/text"
)

// doctorView is the checks of an exam.
type doctorView struct {
	doctor.Report
	byHost, isAboutAll bool
	// isBrief only counts what is fine, since a package may have hundreds of items.
	isBrief bool
	// isAbsent is for a bare doctor where nothing is installed. Its JSON is the whole report.
	isAbsent bool
}

func (v doctorView) exitCode() int { return exitIf(v.Failed(), exitFailed) }

func (v doctorView) describe(doc *document) {
	if v.isAboutAll {
		doc.Generator = ""
	}
	doc.OK = new(!v.Failed())
	if v.OpenCode != (doctor.Executable{}) {
		doc.OpenCode = new(executableJSON(v.OpenCode))
	}
	for _, check := range v.Checks {
		doc.Checks = append(doc.Checks, checkJSON{check.Host, check.Name, string(check.Verdict), check.File, check.Line, check.Message, check.Fix})
	}
}

func (v doctorView) print(t terminal) {
	switch {
	case v.isAbsent && v.Failed():
		t.out.line("Nothing of petgen's is installed here. `petgen generate --version latest` installs OpenPets.\n" +
			"`petgen list` shows what the agents load, and `petgen doctor --host NAME` checks one agent's servers.")
		return
	case v.isBrief && len(v.Checks) == 0:
		t.out.line("Nothing of petgen's is installed here.")
	}
	passed := slices.DeleteFunc(slices.Clone(v.Checks), func(check doctor.Check) bool { return check.Verdict != doctor.OK })
	if v.isBrief || len(passed) > screenLines {
		passed = countedByHost(passed)
	}
	rows := v.rows(t, passed)
	for _, cause := range v.Causes() {
		rows = append(rows, v.causeRow(t, cause))
	}
	t.out.table("", rows)
}

// rows has one for each check.
func (v doctorView) rows(t terminal, checks []doctor.Check) [][]string {
	var rows [][]string
	for _, check := range checks {
		rows = append(rows, v.row(check, positionOf(t, check)))
	}
	return rows
}

func (v doctorView) row(check doctor.Check, where string) []string {
	message := check.Message
	if where != "" {
		message = where + ": " + message
	}
	if check.Fix != "" {
		message += ". Fix: " + check.Fix
	}
	if !v.byHost {
		check.Host = ""
	}
	return []string{string(check.Verdict), check.Host, check.Name, message}
}

func positionOf(t terminal, check doctor.Check) string {
	if check.File == "" {
		return ""
	}
	return text.Position(t.shown("", check.File), check.Line)
}

// causeRow counts several hosts or entries in their columns, and names them after the message, so that the columns stay narrow.
func (v doctorView) causeRow(t terminal, cause doctor.Cause) []string {
	check, where := cause.Check, positionOf(t, cause.Check)
	var named []string
	if len(cause.Names) > 1 {
		noun, names := nounFor(cause.Names)
		check.Name, named = fmt.Sprintf("%d %s", len(names), noun), append(named, text.Some(names))
	}
	if len(cause.Hosts) > 1 {
		check.Host, named = fmt.Sprintf("%d agents", len(cause.Hosts)), append(named, "on "+strings.Join(cause.Hosts, ", "))
	}
	if named != nil {
		check.Message += " (" + strings.Join(named, "; ") + ")"
	}
	switch {
	case check.Verdict == doctor.Info:
		where = "" // there is nothing to mend there
	case len(cause.Files) > 1:
		where += fmt.Sprintf(" and %d more", len(cause.Files)-1)
	}
	return v.row(check, where)
}

// nounFor returns the word for several entries, and their names without their kind if they all have the same.
func nounFor(entries []string) (noun string, names []string) {
	kind := item.ParseLabel(entries[0]).Kind
	for _, entry := range entries {
		label := item.ParseLabel(entry)
		if label.Kind != kind || label.Name == "" {
			return "items", entries
		}
		names = append(names, label.Name)
	}
	return item.Noun(kind, len(names)), names
}

func countedByHost(passed []doctor.Check) []doctor.Check {
	var sums []doctor.Check
	counts := map[string]int{}
	for _, check := range passed {
		if counts[check.Host] == 0 {
			sums = append(sums, doctor.Check{Verdict: doctor.OK, Host: check.Host})
		}
		counts[check.Host]++
	}
	for i, sum := range sums {
		sums[i].Message = fmt.Sprintf("checks passed: %d", counts[sum.Host])
	}
	return sums
}
