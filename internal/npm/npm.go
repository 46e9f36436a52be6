// Package npm asks the user's own npm about packages, so that their registry settings hold.
package npm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"petgen/internal/proc"
)

const limit = 30 * time.Second

// Client asks once for each package. It is safe for concurrent use.
type Client struct {
	Dir string // whose .npmrc applies
	Env []string

	mu      sync.Mutex
	answers map[string]answer
}

type answer struct {
	Tags     struct{ Latest string } `json:"dist-tags"`
	Versions versions
	Error    struct{ Code, Summary string }

	err error
}

// versions is a list, which npm prints as a bare string where it has one item.
type versions []string

func (v *versions) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = fmt.Appendf(nil, "[%s]", data)
	}
	return json.Unmarshal(data, (*[]string)(v))
}

// Published returns a package's latest version, and all of them.
func (c *Client) Published(ctx context.Context, pkg string) (latest string, all []string, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	a, known := c.answers[pkg]
	if !known {
		if a = c.ask(ctx, pkg); c.answers == nil {
			c.answers = map[string]answer{}
		}
		c.answers[pkg] = a
	}
	return a.Tags.Latest, a.Versions, a.err
}

func (c *Client) ask(ctx context.Context, pkg string) (a answer) {
	// Without retries, a registry that is down gives its own error and not our time limit.
	argv := []string{"npm", "view", pkg, "dist-tags", "versions", "--json", "--fetch-retries=0", "--no-update-notifier"}
	output, err := proc.Command{Argv: argv, Dir: c.Dir, Env: c.Env, Limit: limit}.Output(ctx)
	switch unreadable := json.Unmarshal([]byte(output), &a); {
	case a.Error.Code != "":
		err = fmt.Errorf("%s: %s", a.Error.Code, a.Error.Summary)
	case err == nil && unreadable != nil:
		err = errors.New("its answer was not the JSON expected")
	}
	if err != nil {
		a.err = fmt.Errorf("cannot ask npm about %s (%w); mend that, or give an exact version", pkg, err)
	}
	return a
}
