package install

import (
	"context"

	"petgen/internal/teamfile"
)

// fromSection is "from" in petgen.jsonc, which only its user takes out.
type fromSection struct{}

var errFromStays = usageError(`the copies of Claude Code's files follow %s; edit its "hosts" or "skip", or delete its "from", and run `+"`petgen sync`", teamfile.Name)

func (fromSection) find(r *run, _ order, _ string) *declaration {
	if r.team.From == nil {
		return nil
	}
	return &declaration{line: r.team.From.Line}
}

func (fromSection) declare(context.Context, *run, []rendering, []string) error { return errFromStays }

func (fromSection) undeclare(context.Context, *run, []rendering) error { return errFromStays }

func (fromSection) carryOver(from *run, to team, _ rendering) (bool, error) {
	if from.team.From == nil {
		return false, nil
	}
	return true, to.SetFrom(*from.team.From, nil)
}
