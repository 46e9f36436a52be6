package cli

import (
	"fmt"
	"strings"
	"time"
)

// patience is how long a step may take before a terminal is told that it is still going.
const patience = time.Second

// ticker rewrites one line of a terminal while a slow step goes on. The zero ticker shows nothing.
type ticker struct {
	stop, stopped chan struct{}
}

// busy ends any earlier step, and starts one.
func (s *session) busy(format string, args ...any) {
	s.idle()
	if !s.log.terminal {
		return
	}
	step := escape(fmt.Sprintf(format, args...), "")
	t := ticker{make(chan struct{}), make(chan struct{})}
	s.ticker = t
	go func() {
		defer close(t.stopped)
		shown := ""
		for seconds := 1; ; seconds++ {
			select {
			case <-time.After(patience):
				shown = fmt.Sprintf("%s ... %d s", step, seconds)
				s.log.exact(shown + "\r")
			case <-t.stop:
				if shown != "" {
					s.log.exact(strings.Repeat(" ", len(shown)) + "\r")
				}
				return
			}
		}
	}()
}

// idle ends the step, and clears its line. Call it before anything else is printed.
func (s *session) idle() {
	if s.ticker.stop != nil {
		close(s.ticker.stop)
		<-s.ticker.stopped
		s.ticker = ticker{}
	}
}

func (s *session) fetching(source string) { s.busy("Fetching %s", source) }
func (s *session) writing(files int)      { s.busy("Writing %d files", files) }

// progress rewrites one line of the terminal, and clears it at the end.
func (t terminal) progress(done, total int) {
	if !t.log.terminal {
		return
	}
	line := fmt.Sprintf("%d of %d folders", done, total)
	if done == total {
		line = strings.Repeat(" ", len(line))
	}
	t.log.exact(line + "\r")
}
