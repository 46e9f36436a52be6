package mcpclient

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func expect(t *testing.T, server Server, wantTools, wantError string) {
	t.Helper()
	tools, err := server.Tools(t.Context())
	gotError := ""
	if err != nil {
		gotError = err.Error()
	}
	if strings.Join(tools, " ") != wantTools || gotError != wantError {
		t.Errorf("got %q and error %q, want %q and error %q", tools, gotError, wantTools, wantError)
	}
}

func oneTool(*http.Request) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "s", Version: "1"}, nil)
	server.AddTool(&mcp.Tool{Name: "search", InputSchema: map[string]string{"type": "object"}}, nil)
	return server
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL + "/?key=hunter2"
}

func guarded(handler http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Key") != "hunter2" {
			http.Error(w, "no key for "+r.URL.String(), http.StatusUnauthorized)
			return
		}
		handler.ServeHTTP(w, r)
	}
}

func TestRemote(t *testing.T) {
	streamable := serve(t, guarded(mcp.NewStreamableHTTPHandler(oneTool, nil)))
	sse := serve(t, guarded(mcp.NewSSEHandler(oneTool, nil)))
	moved := serve(t, http.RedirectHandler(streamable, http.StatusTemporaryRedirect).ServeHTTP)
	page := serve(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<html>hunter2") })
	closed := httptest.NewServer(nil)
	closed.Close()

	for name, c := range map[string]struct {
		url        string
		transport  Transport
		key        string
		tools, err string
	}{
		"streamable":        {streamable, StreamableHTTP, "hunter2", "search", ""},
		"SSE":               {sse, SSE, "hunter2", "search", ""},
		"falls back to SSE": {sse, Either, "hunter2", "search", ""},
		"does not":          {sse, StreamableHTTP, "hunter2", "", "it answered HTTP 400 Bad Request"},
		"wrong key":         {streamable, Either, "hunter3", "", ErrUnauthorized.Error()},
		"refused":           {closed.URL + "?hunter2", Either, "", "", "it cannot be reached: connection refused"},
		"no scheme":         {"hunter2", Either, "", "", "its URL is not a valid http or https one"},

		"headers stay with their origin": {moved, Either, "hunter2", "", ErrUnauthorized.Error()},
		"a web page":                     {page, Either, "", "", "its answer to initialize does not follow MCP 2025-11-25 or an earlier revision"},
		"a bad header": {
			streamable, Either, "hunter2\n", "", "the request failed before any HTTP answer; check the URL's scheme and the headers",
		},
	} {
		t.Run(name, func(t *testing.T) {
			server := Remote{URL: c.url, Headers: map[string]string{"X-Key": c.key}, Transport: c.transport, Limit: time.Minute}
			expect(t, server, c.tools, c.err)
		})
	}
}

func TestASilentRemoteCostsItsLimit(t *testing.T) {
	silent := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	})
	expect(t, Remote{URL: silent, Limit: 100 * time.Millisecond}, "", "no answer within 100ms")
}

// only answers each request of any other revision with the error that names its own.
func only(revision string, handler http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Mcp-Protocol-Version") == revision {
			handler.ServeHTTP(w, r)
			return
		}
		var request struct{ ID json.RawMessage }
		_ = json.NewDecoder(r.Body).Decode(&request)
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusBadRequest)
		_, _ = fmt.Fprintf(w, `{"jsonrpc": "2.0", "id": %s, "error": {"code": -32022, "message": "no", "data": {"supported": [%q]}}}`, request.ID, revision)
	}
}

func TestARemoteThatSpeaksOnlyANewerRevision(t *testing.T) {
	stateless := mcp.NewStreamableHTTPHandler(oneTool, &mcp.StreamableHTTPOptions{Stateless: true})
	for _, c := range []struct{ revision, tools, err string }{
		{"2026-07-28", "search", ""},
		{"2031-01-01", "", "it wants MCP 2031-01-01, in which petgen could not connect to it"},
		{"hunter2", "", "it answered HTTP 400 Bad Request"},
	} {
		expect(t, Remote{URL: serve(t, only(c.revision, stateless)), Limit: time.Minute}, c.tools, c.err)
	}
}

func TestAServerOfTheSDKThatIsLimitedToTheNewestRevision(t *testing.T) {
	server := mcp.NewServer(&mcp.Implementation{Name: "s"}, &mcp.ServerOptions{SupportedProtocolVersions: []string{newestProtocol}})
	server.AddTool(&mcp.Tool{Name: "search", InputSchema: map[string]string{"type": "object"}}, nil)
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true})
	expect(t, Remote{URL: serve(t, handler.ServeHTTP), Limit: time.Minute}, "search", "")
}
