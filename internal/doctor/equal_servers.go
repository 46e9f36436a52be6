package doctor

import (
	"fmt"
	"slices"
	"strings"

	"petgen/internal/text"
	"petgen/plan"
	"petgen/plan/jsonc"
	"petgen/plan/opencode"
)

// checkEqualServers warns of each server that runs, under another key, what a server of ours runs.
func (x serverExam) checkEqualServers() []Check {
	var checks []Check
	for _, s := range x.servers {
		if x.version.DisabledBy(s.merged) != nil {
			continue
		}
		for _, rivals := range x.serverClaims() {
			index := x.version.Winner(rivals)
			if index < 0 {
				continue
			}
			other := rivals[index]
			merged := x.version.Merged(rivals, index)
			if x.version.DisabledBy(merged) != nil || !x.runsTheSame(x.settings(s.merged), x.settings(merged)) || x.isGenerated(other) {
				continue
			}
			checks = append(checks, Check{
				Name: s.entry.Name, Verdict: Warn, File: other.Source.Path, Line: other.Source.Doc.Line(other.Node),
				Message: fmt.Sprintf("server %q runs the same as our %q, so it would start twice", other.Node.Key, s.entry.Key),
				Fix:     "remove one of the two",
			})
		}
	}
	return checks
}

// isGenerated reports whether a server is an entry of the generator, in this instance or another.
func (x serverExam) isGenerated(c opencode.Claim) bool {
	scope := opencode.ProjectScope(x.env, x.dir())
	for i, form := range entriesOf(x.generator, plan.Instance) {
		instance := x.instance
		if prefix, suffix, named := strings.Cut(form.Key, plan.Instance); named {
			instance = strings.TrimSuffix(strings.TrimPrefix(c.Node.Key, prefix), suffix)
		}
		places := entriesOf(x.generator, instance)[i].in(scope).FindIn(c.Source.Doc)
		if form.Kind == plan.Member && slices.ContainsFunc(places, func(p plan.Occupant) bool { return p.Node == c.Node && p.Ours }) {
			return true
		}
	}
	return false
}

// runsTheSame reports whether another server has our URL or our command, or runs a package that the generator pins.
func (x serverExam) runsTheSame(ours, other *jsonc.Node) bool {
	if isRemote(ours) || isRemote(other) {
		return ours.Get("url").Equal(other.Get("url"))
	}
	for _, p := range x.generator.Parameters {
		if p.Package != "" && slices.Contains(plainCommand(other), p.Package) {
			return true
		}
	}
	return slices.Equal(plainCommand(ours), plainCommand(other))
}

// plainCommand leaves out npx's -y and the versions of packages, which do not make a server another one.
func plainCommand(settings *jsonc.Node) []string {
	withVersion := text.Regexp(`^((?:@[\w.-]+/)?[\w.-]+)@(?:latest|next|[~^]?\d[\w.+-]*)$`)
	var words []string
	for _, word := range argv(settings) {
		if word != "-y" && word != "--yes" {
			words = append(words, withVersion.ReplaceAllString(word, "$1"))
		}
	}
	return words
}
