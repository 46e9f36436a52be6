package mcpclient

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"sync"
	"syscall"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"petgen/internal/proc"
)

// Transport is a way to speak MCP over HTTP.
type Transport int

// The transports.
const (
	Either Transport = iota // streamable HTTP, and SSE if that fails
	StreamableHTTP
	SSE
)

// ErrUnauthorized is the answer of a server that wants a token, or another one.
var ErrUnauthorized = errors.New("it answered HTTP 401 Unauthorized")

// Remote is a server behind a URL.
type Remote struct {
	URL       string
	Headers   map[string]string // sent only to the URL's own scheme, host and port
	Transport Transport
	Limit     time.Duration
}

// Tools connects to the server and lists its tools.
func (r Remote) Tools(ctx context.Context) ([]string, error) {
	origin, err := url.Parse(r.URL)
	if err != nil || origin.Host == "" || origin.Scheme != "http" && origin.Scheme != "https" {
		return nil, errors.New("its URL is not a valid http or https one")
	}
	ctx, cancel := proc.WithLimit(ctx, r.Limit)
	defer cancel()
	if r.Transport == SSE { // the newest revision has no SSE
		return r.list(ctx, origin, true, protocol)
	}
	names, err := inAnyRevision(func(revision string) ([]string, error) { return r.list(ctx, origin, false, revision) })
	if err != nil && r.Transport == Either && ctx.Err() == nil {
		// If both fail, the first error is the one to show, unless the second asks for a token.
		if sseNames, sseErr := r.list(ctx, origin, true, protocol); sseErr == nil || errors.Is(sseErr, ErrUnauthorized) {
			return sseNames, sseErr
		}
	}
	return names, err
}

func (r Remote) list(ctx context.Context, origin *url.URL, overSSE bool, revision string) ([]string, error) {
	link := &link{ctx: ctx, origin: origin, headers: r.Headers}
	client := &http.Client{Transport: link}
	var transport mcp.Transport = &mcp.SSEClientTransport{Endpoint: r.URL, HTTPClient: client}
	if !overSSE {
		transport = &mcp.StreamableClientTransport{Endpoint: r.URL, HTTPClient: client, MaxRetries: -1, DisableStandaloneSSE: true}
	}
	names, err := listTools(ctx, transport, revision)
	switch {
	case err == nil:
		return names, nil
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case errors.Is(err, errOtherRevision):
		return nil, err
	case link.failure() != nil:
		return nil, link.failure()
	}
	return nil, err
}

// link adds the headers to each request, and remembers the first that failed.
type link struct {
	ctx     context.Context // the SDK sends its last request under a context of its own
	origin  *url.URL
	headers map[string]string

	mutex sync.Mutex
	first error
}

func (l *link) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancel(request.Context())
	context.AfterFunc(l.ctx, cancel)
	request = request.Clone(ctx)
	if request.URL.Scheme == l.origin.Scheme && request.URL.Host == l.origin.Host {
		for name, value := range l.headers {
			request.Header.Set(name, value)
		}
	}
	response, err := http.DefaultTransport.RoundTrip(request)

	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.first == nil && request.Method != http.MethodDelete { // a server may refuse to end a session
		l.first = describe(response, err)
	}
	return response, err
}

func (l *link) failure() error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.first
}

// describe says why a request failed, or returns nil.
func describe(response *http.Response, err error) error {
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return errors.New("its address cannot be resolved")
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return errors.New("its certificate is not trusted")
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return fmt.Errorf("it cannot be reached: %w", errno)
	}
	switch {
	case err != nil:
		return errors.New("the request failed before any HTTP answer; check the URL's scheme and the headers")
	case response.StatusCode == http.StatusUnauthorized:
		return ErrUnauthorized
	case response.StatusCode == http.StatusBadRequest:
		return refusedError{errors.New("it answered HTTP 400 Bad Request")}
	case response.StatusCode >= http.StatusBadRequest:
		return fmt.Errorf("it answered HTTP %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	return nil
}
