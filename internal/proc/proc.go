// Package proc runs other programs within bounds: no shell, a time limit, capped output, and nothing left running.
package proc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"
)

const maxOutput = 4 << 20

// Command is a program to run.
type Command struct {
	Argv  []string
	Dir   string
	Env   []string
	Limit time.Duration

	// These are for Output and Stream.
	Stdin     string
	MaxOutput int // in whole MiB; 4 MiB if it is 0
	// Explains puts the program's own complaint on stderr into the error. The caller must know that to be fit for showing.
	Explains bool
}

// ErrNoAnswer is in the error of whatever took longer than its limit.
var ErrNoAnswer = errors.New("no answer")

// WithLimit returns a context that ends after limit, with a cause that a user can read.
func WithLimit(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, limit, fmt.Errorf("%w within %s", ErrNoAnswer, limit))
}

// Complaint is the error of a command that Explains: what it wrote to stderr. Its text is the first line of that.
type Complaint string

func (c Complaint) Error() string {
	first, _, _ := strings.Cut(string(c), "\n")
	return first
}

// Output runs the command and returns its stdout, with an error too if it failed.
func (c Command) Output(ctx context.Context) (string, error) {
	limit := cmp.Or(c.MaxOutput, maxOutput)
	var output strings.Builder
	err := c.Stream(ctx, func(stdout io.Reader) error {
		_, err := io.Copy(&output, io.LimitReader(stdout, int64(limit)))
		if output.Len() == limit {
			return fmt.Errorf("printed more than %d MiB", limit>>20)
		}
		return err
	})
	return output.String(), err
}

// Stream runs the command and gives its stdout to read, which must bound it, and must either reach its end or fail.
func (c Command) Stream(ctx context.Context, read func(stdout io.Reader) error) error {
	ctx, cancel := WithLimit(ctx, c.Limit)
	defer cancel()
	var stdin io.Reader
	if c.Stdin != "" {
		stdin = strings.NewReader(c.Stdin)
	}
	p, err := c.start(ctx, stdin)
	if err != nil {
		return err
	}
	defer p.kill()
	// The program's children could hold the pipe open after it has ended.
	go func() {
		<-p.exited
		_ = killGroup(p.process) // most often it is empty already
	}()
	context.AfterFunc(ctx, p.kill)

	err = read(p.stdout)
	if err == nil {
		<-p.exited
		err = p.exit
		if complaint := strings.TrimSpace(p.stderr.String()); err != nil && complaint != "" {
			err = Complaint(complaint)
		}
	}
	return blame(ctx, err)
}

// blame prefers the reason for which ctx ended to the error that this caused.
func blame(ctx context.Context, err error) error {
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// child is a started program, in a process group of its own.
type child struct {
	process *os.Process
	stdout  *os.File
	stderr  beginning
	exited  chan struct{}
	exit    error // set before exited closes
}

// beginning keeps the start of what is written to it.
type beginning struct{ strings.Builder }

func (b *beginning) Write(p []byte) (int, error) {
	const most = 16 << 10 // a login banner can come before the cause
	b.Builder.Write(p[:min(len(p), max(0, most-b.Len()))])
	return len(p), nil
}

func (c Command) start(ctx context.Context, stdin io.Reader) (*child, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	stdout, childOut, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer closeAll(childOut)
	cmd := exec.Command(c.Argv[0], c.Argv[1:]...)
	cmd.Dir = c.Dir
	cmd.Env = c.Env
	cmd.Stdin = stdin
	cmd.Stdout = childOut
	cmd.SysProcAttr = ownGroup()
	p := &child{stdout: stdout, exited: make(chan struct{})}
	if c.Explains {
		cmd.Stderr = &p.stderr
	}
	cmd.WaitDelay = time.Second // a child of the program's could hold stdin or stderr open
	err = quoteForBatch(cmd)
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		closeAll(stdout)
		return nil, err
	}
	p.process = cmd.Process
	go func() {
		p.exit = cmd.Wait()
		close(p.exited)
	}()
	return p, nil
}

// kill ends the whole group. It closes stdout too, which a process that left the group could hold open for ever.
func (p *child) kill() {
	_ = killGroup(p.process) // it may be empty already
	_ = p.process.Kill()     // the program itself may have left the group
	<-p.exited
	closeAll(p.stdout)
}

func closeAll(pipes ...io.Closer) {
	for _, pipe := range pipes {
		_ = pipe.Close() // a second close is harmless
	}
}
