package doctor

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"petgen/internal/text"
	"petgen/plan"
	"petgen/plan/host"
	"petgen/plan/jsonc"
	"petgen/plan/opencode"
)

// loadOpenCode is load for the one host whose rules are code. Without a version it goes by those of both, and of the last for servers.
func (x hostExam) loadOpenCode(ctx context.Context) (report Report, launches []launch) {
	report, views := newLayersExam(x.machine, x.start.Folders[0], nil, "").read(ctx)
	v := views[len(views)-1]
	if !slices.ContainsFunc(report.Checks, func(c Check) bool { return c.Name == "config" && c.Verdict == Fail }) {
		report.add(v.soundSources())
	}
	if x.start.Env.Global {
		v.sources = slices.DeleteFunc(v.sources, func(source *opencode.Source) bool {
			return !strings.HasPrefix(source.Path, x.start.Env.OpenCodeRoot)
		})
	}
	for _, name := range v.serverNames() {
		launches = append(launches, x.launchesOf(v, name)...)
	}
	return report, launches
}

// launchesOf returns the server of a name that is in effect, or else says why none is.
func (x hostExam) launchesOf(v *view, name string) []launch {
	claims := v.claims(entry{plan.Piece{Kind: plan.Member, Key: name}, opencode.MCP})
	at := func(c opencode.Claim) launch {
		loaded := host.Loaded{Name: name, Path: c.Source.Path, Line: c.Source.Doc.Line(c.Node), AnyRemote: v.version == opencode.V1}
		return launch{Loaded: loaded, environ: v.environ}
	}
	var launches []launch
	var contest []opencode.Claim
	for _, c := range claims {
		l := at(c.Claim)
		l.Unused = v.ignores(c.Claim)
		if l.Unused != "" {
			launches = append(launches, l)
		} else {
			contest = append(contest, c.Claim)
		}
	}
	winner := v.version.Winner(contest)
	if winner < 0 {
		return launches
	}
	merged := v.version.Merged(contest, winner)
	l := at(contest[winner])
	if disabler := v.version.DisabledBy(merged); disabler != nil {
		l.Unused = "switched off by " + text.Position(disabler.Source.Path, disabler.Source.Doc.Line(disabler.Node))
	}
	settings := v.settings(merged)
	l.dir = v.workDir(settings)
	l.Server, l.Err = filledServer(settings)
	if written, err := x.start.ReadServer(contest[winner].Node); err == nil {
		_, l.unset, _ = written.Expand(x.machine.LookupEnv)
	}
	return append(launches, l)
}

// filledServer reads an OpenCode server whose placeholders are filled in already.
func filledServer(settings *jsonc.Node) (host.Server, error) {
	pairs := func(key string) (found []host.Pair) {
		for _, member := range opencode.Members(settings.Get(key)) {
			found = append(found, host.Pair{Name: member.Key, Value: member.Text})
		}
		return found
	}
	options := host.Options{Timeout: startTimeout(settings)}
	if isRemote(settings) {
		return host.Server{Transport: host.HTTP, URL: textOf(settings.Get("url")), Headers: pairs("headers"), Options: options}, nil
	}
	words := argv(settings)
	if len(words) == 0 {
		return host.Server{Transport: host.Stdio}, errors.New("its command is empty")
	}
	return host.Server{Transport: host.Stdio, Command: words[0], Args: words[1:], Env: pairs("environment"), Options: options}, nil
}

// startTimeout returns a server's own in seconds, or 0. The shape of version 2 has one for each phase.
func startTimeout(settings *jsonc.Node) float64 {
	value := cmp.Or(settings.Get("timeout", "startup"), settings.Get("timeout"))
	milliseconds, err := strconv.ParseFloat(textOf(value), 64)
	if err != nil || !value.Is(jsonc.Scalar) {
		return 0
	}
	return max(milliseconds, 0) / 1000
}
