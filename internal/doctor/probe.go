package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"petgen/internal/mcpclient"
	"petgen/plan/jsonc"
	"petgen/plan/opencode"
)

// probe asks a server of ours for its tools, and compares them with those that the generator names.
func (v *view) probe(ctx context.Context, s server) Check {
	settings := v.settings(s.merged)
	tools, err := v.client(settings).Tools(ctx)
	slices.Sort(tools)
	want := slices.Sorted(slices.Values(v.Generator.Tools[s.entry.Name]))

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
	case len(tools) == 0:
		check.Verdict, check.Message = OK, "the server answers, and offers no tools"
	default:
		check.Verdict, check.Message = OK, "the server answers, and offers "+strings.Join(tools, ", ")
	}
	return check
}

func (v *view) client(settings *jsonc.Node) mcpclient.Server {
	l := launch{environ: v.Environ, dir: v.workDir(settings)}
	l.AnyRemote = v.version == opencode.V1
	l.Server, _ = filledServer(settings) // the client reports an empty command
	return l.client(cmp.Or(l.timeout(), v.Limits.Probe))
}

// signsIn reports whether a remote server's token comes from OpenCode's OAuth, which petgen does not read.
func signsIn(settings *jsonc.Node) bool {
	return textOf(settings.Get("oauth")) != "false" && !slices.ContainsFunc(opencode.Members(settings.Get("headers")),
		func(header *jsonc.Node) bool { return strings.EqualFold(header.Key, "Authorization") })
}
