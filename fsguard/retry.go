package fsguard

import (
	"fmt"
	"time"
)

const (
	heldWait = 5 * time.Second
	heldPoll = 25 * time.Millisecond
)

// retryWhileHeld repeats a step while another program has its file open. On Windows, virus scanners and indexers briefly hold
// whatever was just written. A step that replaces a user's file must check it again each time, since the holder may be an editor.
func retryWhileHeld(step func() error) error {
	deadline := time.Now().Add(heldWait)
	for {
		err := step()
		if !isHeld(err) {
			return err
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("another program has it open, or you may not change it (%w)", plain(err))
		}
		time.Sleep(heldPoll)
	}
}
