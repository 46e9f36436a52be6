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

// answer is the outcome of asking about one package.
type answer struct {
	latest string
	all    []string
	err    error
}

// Published returns a package's latest version, and all of them.
func (c *Client) Published(ctx context.Context, pkg string) (latest string, all []string, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.answers == nil {
		c.answers = map[string]answer{}
	}
	a, known := c.answers[pkg]
	if !known {
		a = c.ask(ctx, pkg)
		c.answers[pkg] = a
	}
	return a.latest, a.all, a.err
}

func (c *Client) ask(ctx context.Context, pkg string) answer {
	argv := []string{
		"npm", "view", pkg, "dist-tags", "versions", "--json", "--no-update-notifier",
		// Without retries, a registry that is down gives its own error and not our time limit.
		"--fetch-retries=0",
		// npm otherwise refuses even to look where package.json's devEngines names another package manager. A view installs nothing.
		"--force",
	}
	output, err := proc.Command{Argv: argv, Dir: c.Dir, Env: c.Env, Limit: limit}.Output(ctx)
	v, readable := parseView(output)
	switch {
	case v.Error.Code != "":
		err = fmt.Errorf("%s: %s", v.Error.Code, v.Error.Summary)
	case err == nil && !readable:
		err = errors.New("its answer was not the JSON expected")
	}
	if err != nil {
		return answer{err: fmt.Errorf("cannot ask npm about %s (%w); mend that, or give an exact version", pkg, err)}
	}
	return answer{latest: v.Tags.Latest, all: v.Versions}
}

// view is what `npm view --json` prints.
type view struct {
	Tags     struct{ Latest string } `json:"dist-tags"`
	Versions list[string]
	Error    struct{ Code, Summary string }
}

func parseView(output string) (v view, ok bool) {
	var views list[view]
	if json.Unmarshal([]byte(output), &views) != nil || len(views) != 1 {
		return view{}, false
	}
	return views[0], true
}

// list reads an array, or one bare item. npm 12 wraps a view in an array and earlier ones do not, and some print a lone version bare.
type list[T any] []T

func (l *list[T]) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		data = fmt.Appendf(nil, "[%s]", data)
	}
	return json.Unmarshal(data, (*[]T)(l))
}
