// Package proc runs other programs within bounds: no shell, a time limit, capped output, and nothing left running.
package proc

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"
)

const maxOutput = 4 << 20

// Command is a program to run.
type Command struct {
	Argv  []string
	Dir   string
	Env   []string
	Limit time.Duration
}

// Output runs the command with no stdin and returns its stdout, with an error too if it failed.
func (c Command) Output(ctx context.Context) (string, error) {
	var output []byte
	err := c.run(ctx, nil, func(stdout io.Reader, wait func() error) (err error) {
		if output, err = io.ReadAll(stdout); err != nil {
			return err
		}
		if len(output) == maxOutput {
			return errors.New("printed more than 4 MiB")
		}
		return wait()
	})
	return string(output), err
}

// Talk runs the command for as long as converse takes.
func (c Command) Talk(ctx context.Context, converse func(stdin io.Writer, stdout io.Reader) error) error {
	childIn, stdin, err := os.Pipe()
	if err != nil {
		return err
	}
	defer closeAll(childIn, stdin)
	return c.run(ctx, childIn, func(stdout io.Reader, _ func() error) error { return converse(stdin, stdout) })
}

func (c Command) run(ctx context.Context, stdin io.Reader, use func(stdout io.Reader, wait func() error) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, c.Limit, fmt.Errorf("no answer within %s", c.Limit))
	defer cancel()
	stdout, childOut, err := os.Pipe()
	if err != nil {
		return err
	}
	defer closeAll(stdout, childOut)

	cmd := exec.CommandContext(ctx, c.Argv[0], c.Argv[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stdout, cmd.SysProcAttr = c.Dir, c.Env, stdin, childOut, ownGroup()
	cmd.Cancel = func() error { return killGroup(cmd.Process) }
	if err := cmd.Start(); err != nil {
		return err
	}
	closeAll(childOut)
	// A child that left the group could hold the pipe open for ever.
	context.AfterFunc(ctx, func() { closeAll(stdout) })

	var exit error
	exited := make(chan struct{})
	go func() {
		exit = cmd.Wait()
		_ = killGroup(cmd.Process) // most often it is empty already
		close(exited)
	}()
	err = use(io.LimitReader(stdout, maxOutput), func() error { <-exited; return exit })
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	cancel()
	<-exited
	return err
}

func closeAll(pipes ...*os.File) {
	for _, pipe := range pipes {
		_ = pipe.Close() // a second close is harmless
	}
}
