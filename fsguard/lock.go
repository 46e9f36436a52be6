package fsguard

import (
	"context"
	"fmt"
	"time"
)

const (
	lockWait = 15 * time.Second
	lockPoll = 5 * time.Millisecond
)

// Lock keeps other runs out until Close, and clears up after one that was killed. Call it before reading what to change.
func (g *Guard) Lock(ctx context.Context) error {
	if g.missing {
		if err := g.createRoot(); err != nil {
			return err
		}
	}
	ctx, cancel := context.WithTimeoutCause(ctx, lockWait,
		fmt.Errorf("another petgen has been writing in %s for %s; let it finish, and run again", g.root, lockWait))
	defer cancel()
	for {
		release, err := g.tryLock()
		if err != nil {
			return fmt.Errorf("cannot lock %s: %w", g.root, plain(err))
		}
		if release != nil {
			g.releases = append(g.releases, release)
			return g.recover()
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(lockPoll):
		}
	}
}
