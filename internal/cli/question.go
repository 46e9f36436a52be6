package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"petgen/fsguard"
	"petgen/generate/install"
)

// movesOf plans an update, since the run that stopped to ask does not say which items change. It is nil for any other call.
func (s *session) movesOf(opts install.Options, call boundCall) []install.Outcome {
	if s.json || s.command != updateCommand && !opts.Update {
		return nil
	}
	opts.DryRun = true
	planned, _ := call(opts) // the run itself reports an error
	s.idle()
	return planned.Units
}

// confirm tells what a new or moved repository would bring and what an update would change, and asks.
func (s *session) confirm(ctx context.Context, u *install.Unconfirmed, moved []install.Outcome) error {
	if !s.json {
		s.out.line("%s", strings.Join(u.Summary, "\n"))
		s.printMoves(moved)
	}
	if s.json || !s.log.terminal || !term.IsTerminal(int(os.Stdin.Fd())) {
		return usageError("%s; read the changes (--dry-run shows them), and pass --yes to make them", u)
	}
	s.log.exact(escape(fmt.Sprintf("%s.\nMake these changes? [y/N] ", u), "\n"))
	answers := make(chan string, 1)
	go func() {
		answer, _ := bufio.NewReader(os.Stdin).ReadString('\n') // no answer is a no
		answers <- strings.ToLower(strings.TrimSpace(answer))
	}()
	select {
	case <-ctx.Done():
	case answer := <-answers:
		if answer == "y" || answer == "yes" {
			return nil
		}
	}
	return fsguard.Unchanged(errors.New("not confirmed"))
}
