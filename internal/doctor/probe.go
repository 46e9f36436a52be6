package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"petgen/internal/mcpclient"
	"petgen/internal/proc"
	"petgen/plan/host"
	"petgen/plan/jsonc"
	"petgen/plan/opencode"
)

// This file starts or calls a server, and asks for its tools.

// Probe starts or calls one server as the host would, and lists its tools. It returns no check if the host has no such server.
func (x hostExam) Probe(ctx context.Context, name string) (Report, []string) {
	report, launches := x.servers()
	report.Checks = slices.DeleteFunc(slices.Clone(report.Checks), func(c Check) bool { return c.Verdict != Fail || c.Name != "config" })
	launches = slices.DeleteFunc(slices.Clone(launches), func(l launch) bool { return l.Name != name })
	if len(launches) == 0 {
		return report.of(x.start.Name), nil
	}
	l := launches[len(launches)-1]
	if inEffect := slices.IndexFunc(launches, func(l launch) bool { return l.Unused == "" }); inEffect >= 0 {
		l = launches[inEffect]
	}
	check, tools := x.probe(ctx, l)
	report.add(check)
	return report.of(x.start.Name), tools
}

func (x hostExam) probe(ctx context.Context, l launch) (Check, []string) {
	if check := x.checkServer(l, false); check.Verdict != OK {
		check.Verdict = Fail
		return check, nil
	}
	limit := defaultLimits.probe
	if x.start.TimesTheStart() {
		limit = cmp.Or(l.timeout(), limit)
	}
	tools, err := l.client(cmp.Or(x.Timeout, limit)).Tools(ctx)
	switch {
	case errors.Is(err, proc.ErrNoAnswer):
		return l.check(Fail, "the server failed: "+err.Error(), takeLonger), nil
	case errors.Is(err, mcpclient.ErrUnauthorized):
		return l.check(Fail, "the server wants a token or a sign-in", "check its headers; a sign-in made in the agent is not petgen's to use"), nil
	case err != nil && l.Server.Transport == host.Stdio:
		return l.check(Fail, "the server failed: "+err.Error(), "run its command yourself to see why"), nil
	case err != nil:
		return l.check(Fail, "the server failed: "+err.Error(), "check its URL and headers"), nil
	case len(tools) == 0:
		tools = []string{} // nil would mean no answer
	}
	return l.check(OK, answersWith(tools), ""), tools
}

func answersWith(tools []string) string {
	return "the server answers, and offers " + cmp.Or(strings.Join(tools, ", "), "no tools")
}

const takeLonger = "if it is just slow, try `petgen mcp check` with --timeout SECONDS, and give the server a time-out of its own"

// timeout returns the server's own, or 0.
func (l launch) timeout() time.Duration {
	return time.Duration(min(l.Server.Timeout, MaxTimeout.Seconds()) * float64(time.Second))
}

func (l launch) client(limit time.Duration) mcpclient.Server {
	if l.Server.Transport == host.Stdio {
		environ := slices.Clone(l.environ)
		for _, variable := range l.Server.Env {
			environ = append(environ, variable.Name+"="+variable.Value)
		}
		return mcpclient.Stdio{Argv: append([]string{l.program()}, l.Server.Args...), Env: environ, Dir: l.dir, Limit: limit}
	}
	remote := mcpclient.Remote{URL: l.Server.URL, Headers: map[string]string{}, Transport: mcpclient.StreamableHTTP, Limit: limit}
	for _, header := range l.Server.Headers {
		remote.Headers[header.Name] = header.Value
	}
	switch {
	case l.AnyRemote:
		remote.Transport = mcpclient.Either
	case l.Server.Transport == host.SSE:
		remote.Transport = mcpclient.SSE
	}
	return remote
}

// probe asks a server of ours for its tools, and compares them with those that the generator names.
func (x serverExam) probe(ctx context.Context, s server) Check {
	settings := x.settings(s.merged)
	tools, err := x.client(settings).Tools(ctx)
	slices.Sort(tools)
	want := slices.Sorted(slices.Values(x.generator.Tools[s.entry.Name]))

	check := Check{Name: "probe", Verdict: Fail, File: s.winner.Source.Path, Line: s.winner.place.Line}
	switch {
	case errors.Is(err, mcpclient.ErrUnauthorized) && signsIn(settings):
		check.Verdict, check.Message = Warn, "the server wants a sign-in, so its tools were not listed"
		check.Fix = "sign in with opencode mcp auth, unless you have"
	case err != nil && isRemote(settings):
		check.Message, check.Fix = "the server failed: "+err.Error(), "check its url and headers"
	case err != nil:
		check.Message, check.Fix = "the server failed: "+err.Error(), "run its command yourself to see why"
	case want != nil && !slices.Equal(tools, want):
		check.Message, check.Fix = fmt.Sprintf("the server offers %q, not %q", tools, want), "pin a version that has just those tools"
	default:
		check.Verdict, check.Message = OK, answersWith(tools)
	}
	return check
}

// signsIn reports whether a remote server's token comes from OpenCode's OAuth, which petgen does not read.
func signsIn(settings *jsonc.Node) bool {
	return textOf(settings.Get("oauth")) != "false" && !slices.ContainsFunc(opencode.Members(settings.Get("headers")),
		func(header *jsonc.Node) bool { return strings.EqualFold(header.Key, "Authorization") })
}
