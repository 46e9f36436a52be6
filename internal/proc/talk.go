package proc

import (
	"context"
	"io"
	"os"
	"time"
)

// grace is how long a program gets to end by itself, first after its stdin closes and then after TERM.
const grace = 2 * time.Second

// Talk runs the command for as long as converse takes, and at most for its Limit.
// Then it closes the program's stdin, waits, sends TERM, waits again, and kills what is left.
func (c Command) Talk(ctx context.Context, converse func(ctx context.Context, stdin io.WriteCloser, stdout io.Reader) error) error {
	ctx, cancel := WithLimit(ctx, c.Limit)
	defer cancel()
	childIn, stdin, err := os.Pipe()
	if err != nil {
		return err
	}
	defer closeAll(stdin)
	p, err := c.start(ctx, childIn)
	closeAll(childIn)
	if err != nil {
		return err
	}
	defer p.kill()

	stdout, relay := io.Pipe()
	ended := make(chan struct{})
	go func() {
		_, err := io.Copy(relay, io.LimitReader(p.stdout, maxOutput))
		relay.CloseWithError(err)
		// Reading on lets the program print while it cleans up. The pipe ends only when its children have ended too.
		_, _ = io.Copy(io.Discard, p.stdout)
		<-p.exited
		close(ended)
	}()
	hangUp := func() { closeAll(stdin, stdout) }
	context.AfterFunc(ctx, hangUp)

	err = blame(ctx, converse(ctx, stdin, stdout))
	hangUp()
	if !closesInTime(ended) {
		_ = terminateGroup(p.process) // it may have ended just now
		closesInTime(ended)
	}
	return err
}

func closesInTime(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	case <-time.After(grace):
		return false
	}
}
