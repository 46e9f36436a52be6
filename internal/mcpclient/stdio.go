package mcpclient

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"petgen/internal/proc"
)

// Stdio is a server that runs as a child process.
type Stdio struct {
	Argv  []string
	Env   []string // all of its environment
	Dir   string
	Limit time.Duration // for its answers; it gets up to 4 s more to end
}

// Tools starts the server, lists its tools and ends it.
func (s Stdio) Tools(ctx context.Context) ([]string, error) {
	if len(s.Argv) == 0 {
		return nil, errors.New("its command is empty")
	}
	if info, err := os.Stat(s.Dir); s.Dir != "" && (err != nil || !info.IsDir()) {
		return nil, errors.New("its working folder is missing")
	}
	return inAnyRevision(func(revision string) ([]string, error) { return s.list(ctx, revision) })
}

func (s Stdio) list(ctx context.Context, revision string) ([]string, error) {
	var names []string
	command := proc.Command{Argv: s.Argv, Dir: s.Dir, Env: s.Env, Limit: s.Limit}
	err := command.Talk(ctx, func(ctx context.Context, stdin io.WriteCloser, stdout io.Reader) (err error) {
		messages := &messageReader{lines: bufio.NewReader(stdout)}
		names, err = listTools(ctx, &mcp.IOTransport{Reader: io.NopCloser(messages), Writer: stdin}, revision)
		return err
	})
	return names, withoutPath(err)
}

func withoutPath(err error) error {
	if failure, ok := errors.AsType[*exec.Error](err); ok {
		err = &fs.PathError{Err: failure.Err}
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("it cannot be started: %w", failure.Err)
	}
	return err
}

// messageReader passes over the log lines that some servers print among their messages, at which the SDK would hang up.
type messageReader struct {
	lines   *bufio.Reader
	pending bytes.Buffer
}

func (r *messageReader) Read(p []byte) (int, error) {
	for r.pending.Len() == 0 {
		line, err := r.lines.ReadBytes('\n')
		if err != nil {
			return 0, err
		}
		if _, err := jsonrpc.DecodeMessage(line); err == nil {
			r.pending.Write(bytes.TrimSpace(line))
			r.pending.WriteByte('\n')
		}
	}
	return r.pending.Read(p)
}
