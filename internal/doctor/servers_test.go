//go:build unix

package doctor

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"petgen/generate"
	"petgen/internal/e2e/testkit"
	"petgen/plan/opencode"
)

// serverGenerator owns each server that matches a pattern, under the name of an instance. The default one is "a".
func serverGenerator(t *testing.T, pattern string) *generate.Generator {
	files := map[string]string{
		"server.tmpl": `{"type": "local", "command": ["unused"]}`,
		"manifest.jsonc": `{"format": 1, "name": "server", "description": "A server",
			"parameters": [{"name": "name", "type": "identity", "default": "a", "help": "its key"}],
			"entries": [{"name": "mcp", "kind": "member", "in": "mcp", "key": "my-{name}", "template": "server.tmpl",
				"match": [{"value": ` + pattern + `}]}]}`,
	}
	g, err := generate.LoadFS("server", testkit.Tree(files).FS())
	testkit.Must(t, err)
	return g
}

// echoServer offers one tool, whose name tells what the server was given.
const echoServer = `read -r request
echo '{"jsonrpc":"2.0","id":1,"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}}}}'
read -r note; read -r request
echo '{"jsonrpc":"2.0","id":2,"result":{"tools":[{"name":"'"$1 $2 $A $B $INHERITED ${PWD##*/}"'"}]}}'`

func TestTheProbeStartsTheServerAsOpenCodeWould(t *testing.T) {
	f := newFixture(t, serverGenerator(t, `{"type": "local"}`), testkit.Tree{
		"p/work/server.sh": echoServer, "p/.opencode/word": " from-file\n",
		"p/opencode.json": `{"mcp": {"my-a": {"type": "local", "command": ["x"], "environment": {"A": "hidden", "B": "merged"}}}}`,
		"p/.opencode/opencode.json": `{"mcp": {"my-a": {"type": "local", "cwd": "work",
			"command": ["sh", "server.sh", "{env:WORD}", "\u007benv:WORD}"], "environment": {"A": "{file:word}"}}}}`,
	})
	f.Probe, f.environ = true, []string{"WORDS=other", "WORD=from-env", "INHERITED=kept", "A=replaced"}
	const offers = "ok p/.opencode/opencode.json:1: the server answers, and offers "
	f.expect(opencode.V1, "probe", offers+"from-env {env:WORD} from-file merged kept work")
	f.expect(opencode.V2, "probe", offers+"from-env {env:WORD} from-file  kept work")
}

func TestAProgramFromAVariableIsNotQuoted(t *testing.T) {
	f := newFixture(t, serverGenerator(t, `{"type": "local"}`), testkit.Tree{
		"p/opencode.json": `{"mcp": {"my-a": {"type": "local", "command": ["{env:PROGRAM}"]}}}`,
	})
	f.Probe, f.environ = true, []string{"PROGRAM=./hunter2"}
	f.expect(opencode.V1, "command", "fail p/opencode.json:1: not found on PATH")
	f.expect(opencode.V1, "probe", "fail p/opencode.json:1: the server failed: it cannot be started: no such file or directory")
}

func TestTheProbeAsksARemoteServer(t *testing.T) {
	toolless := mcp.NewServer(&mcp.Implementation{Name: "s"}, nil)
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return toolless }, nil)
	remote := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer hunter2" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		handler.ServeHTTP(w, r)
	}))
	defer remote.Close()
	for headers, want := range map[string]string{
		`{"Authorization": "Bearer {env:KEY}"}`: "ok p/opencode.json:1: the server answers, and offers no tools",
		`{"Authorization": "Basic {env:KEY}"}`:  "fail p/opencode.json:1: the server failed: it answered HTTP 401 Unauthorized",
		`{}`:                                    "warn p/opencode.json:1: the server wants a sign-in, so its tools were not listed",
	} {
		f := newFixture(t, serverGenerator(t, `{"type": "remote"}`), testkit.Tree{
			"p/opencode.json": `{"mcp": {"my-a": {"type": "remote", "url": "` + remote.URL + `?k={env:KEY}", "headers": ` + headers + `}}}`,
		})
		f.Probe, f.environ = true, []string{"KEY=hunter2"}
		f.expect(opencode.V1, "probe", want)
	}
}

func TestOurServerUnderAnotherKey(t *testing.T) {
	const inEffect = "ok p/opencode.json:1: in effect"
	twice := []string{inEffect, `warn p/opencode.jsonc:1: server "pets" runs the same as our "openpets", so it would start twice`}
	for other, want := range map[string][]string{
		pets: twice,
		`"type": "local", "command": ["bunx", "@open-pets/cli@latest", "mcp", "--pet", "a"]`: twice,
		`"type": "local", "command": ["npx", "-y", "@open-pets/cli-extras", "mcp"]`:          {inEffect},
		pets + `, "enabled": false`: {inEffect},
	} {
		f := newFixture(t, builtin(t, "openpets"), testkit.Tree{
			"p/opencode.json": `{"mcp": {"openpets": {` + pets + `}}}`, "p/opencode.jsonc": `{"mcp": {"pets": {` + other + `}}}`,
		})
		f.expect(opencode.V1, "mcp", want...)
		f.expect(opencode.V2, "mcp", want...)
	}
}

func TestAnotherInstanceIsNoEqualServer(t *testing.T) {
	const server = `{"type": "local", "command": ["sh", "s"]}`
	f := newFixture(t, serverGenerator(t, `{"type": "local"}`), testkit.Tree{
		"p/opencode.json": `{"mcp": {"my-a": ` + server + `, "my-b": ` + server + `, "theirs": ` + server + `}}`,
	})
	f.expect(opencode.V1, "mcp",
		"ok p/opencode.json:1: in effect", `warn p/opencode.json:1: server "theirs" runs the same as our "my-a", so it would start twice`)
}
