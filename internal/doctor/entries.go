package doctor

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"petgen/internal/text"
	"petgen/plan"
	"petgen/plan/opencode"
)

// claim is what one source says of an entry.
type claim struct {
	opencode.Claim
	place plan.Occupant
}

func (c claim) check(e entry, verdict Verdict, message, fix string) Check {
	return Check{Name: e.Name, Verdict: verdict, File: c.Source.Path, Line: c.place.Line, Message: message, Fix: fix}
}

func (c claim) String() string { return text.Position(c.Source.Path, c.place.Line) }

// entryExam finds whether each entry of a generator is in effect.
type entryExam struct {
	*view
	checks  []Check
	servers []server
}

func (x *entryExam) add(check Check) { x.checks = append(x.checks, check) }

// checkEntries also returns the generator's servers that are in effect.
func checkEntries(v *view) ([]Check, []server) {
	x := entryExam{view: v}
	entries := entriesOf(x.generator, x.instance)
	for _, e := range entries {
		if x.hasStandIn(e, entries) {
			continue
		}
		if e.InConfig() {
			x.checkConfigEntry(e)
		} else {
			x.checkFileEntry(e)
		}
	}
	return x.checks, x.servers
}

// hasStandIn reports whether an absent entry for one shape of config is covered by the entry for the other shape.
// Where both are absent, the one for version 1 is reported.
func (x *entryExam) hasStandIn(e entry, entries []entry) bool {
	return e.Shape != "" && !x.present(e) && slices.ContainsFunc(entries, func(other entry) bool {
		return other.Name == e.Name && other.Shape != e.Shape && (x.present(other) || other.Shape == plan.V1)
	})
}

func (x *entryExam) checkConfigEntry(e entry) {
	var live, ignored []claim
	var contest []opencode.Claim
	for _, c := range x.claims(e) {
		if x.ignores(c.Claim) != "" {
			ignored = append(ignored, c)
		} else {
			live = append(live, c)
			contest = append(contest, c.Claim)
		}
	}
	index := x.version.Winner(contest)
	for _, c := range ignored {
		verdict := Warn
		if index < 0 {
			verdict = Fail
		}
		x.add(c.check(e, verdict, "ignored: "+x.ignores(c.Claim), "move it to where it is read, or delete it"))
	}
	if index < 0 {
		if len(ignored) == 0 {
			x.add(Check{Name: e.Name, Verdict: Fail, Message: "in no config that OpenCode reads here", Fix: x.installFix()})
		}
		return
	}

	winner := live[index]
	merged := x.version.Merged(contest, index)
	x.add(x.judge(e, winner, merged))
	for _, c := range live {
		if c.Node != winner.Node && c.place.Ours {
			x.add(x.judgeLoser(e, c, winner))
		}
	}
	if winner.place.Ours {
		x.checkPins(e, winner)
		if e.In.Is(opencode.MCP) {
			x.servers = append(x.servers, server{e, winner, merged})
		}
	}
}

// judge describes the claim that is in effect.
func (x *entryExam) judge(e entry, winner claim, merged []opencode.Claim) Check {
	disabler := x.version.DisabledBy(merged)
	switch {
	case !winner.place.Ours:
		fix := "delete it, or " + x.installFix() + " --force in its folder"
		return winner.check(e, Fail, "the entry in effect is a custom one, not petgen's", fix)
	case disabler != nil:
		place := text.Position(disabler.Source.Path, disabler.Source.Doc.Line(disabler.Node))
		return winner.check(e, Fail, "disabled by "+place, "switch it on there")
	case e.File != "" && !x.leadsTo(winner.Node.Text, e.File):
		return winner.check(e, Fail, "names a file that is missing, which OpenCode skips in silence", x.installFix())
	case x.version.Limits(winner.Claim) != "":
		return winner.check(e, Warn, "in effect, but "+x.version.Limits(winner.Claim), `rename "plugins" to "plugin", or use OpenCode 2`)
	}
	return winner.check(e, OK, "in effect", "")
}

// judgeLoser fails an entry of this very project that has no effect, since that is what its user would never guess.
func (x *entryExam) judgeLoser(e entry, loser, winner claim) Check {
	if e.File != "" || loser.Slot.Decode(loser.Node).Equal(winner.Slot.Decode(winner.Node)) {
		return loser.check(e, Warn, "duplicated by "+winner.String(), "remove one of the two")
	}
	verdict := Warn
	for _, config := range opencode.ProjectScope(x.env, x.dir()).Configs() {
		if loser.Source.Path == filepath.Join(x.dir(), config) {
			verdict = Fail
		}
	}
	return loser.check(e, verdict, "shadowed by "+winner.String(), "remove the one that you do not want")
}

func (x *entryExam) checkPins(e entry, winner claim) {
	for _, p := range x.generator.Parameters {
		for _, report := range p.Reports {
			pin := winner.place.Values.One(p.Name)
			if report.Covers(pin) && report.FailsOn == x.version {
				fix := x.installFix() + " --" + p.Name + " " + cmp.Or(report.Try, "VERSION")
				x.add(winner.check(e, Warn, fmt.Sprintf("%s@%s %s", p.Package, pin, report.Text), fix))
			}
		}
	}
}

func (x *entryExam) checkFileEntry(e entry) {
	paths := x.files(e)
	if len(paths) == 0 {
		x.add(Check{Name: e.Name, Verdict: Fail, Message: fmt.Sprintf("our %s is not in %s", e.Kind, e.File), Fix: x.installFix()})
		return
	}
	x.add(Check{Name: e.Name, Verdict: OK, File: paths[0], Message: fmt.Sprintf("our %s is there", e.Kind)})
	for _, path := range paths[1:] {
		x.add(Check{Name: e.Name, Verdict: Warn, File: path, Message: "duplicates " + paths[0], Fix: "remove one of the two"})
	}
}
