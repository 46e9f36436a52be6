package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"petgen/fsguard"
	"petgen/internal/lockfile"
	"petgen/internal/teamfile"
	"petgen/plan"
	"petgen/plan/host"
	"petgen/plan/opencode"
)

// Init writes a scope's petgen.jsonc from what is installed: its units, and the servers of the hosts. Without hosts it takes the
// detected ones. It leaves out, with a note, whatever may hold a secret. The first Sync then adopts it all.
func (in *Installer) Init(ctx context.Context, options Options, hosts ...string) (Result, error) {
	req := request{action: initializing, Options: options}
	scope, err := in.accept(&req)
	if err != nil {
		return Result{}, err
	}
	r := in.newRun(req, scope, true)
	result := Result{Root: r.root()}
	err = r.open(ctx, func() error {
		result = Result{Root: r.root()}
		change, err := r.initialFile(ctx, Unit{Hosts: hosts}.hostNames(), &result)
		if err != nil {
			return r.explain(err)
		}
		return r.write(ctx, fsguard.Work{Command: string(initializing), Keep: change.Before.Exists}, []plan.Change{change}, &result)
	})
	return result, err
}

func (r *run) initialFile(ctx context.Context, names []string, result *Result) (plan.Change, error) {
	change := plan.Change{Path: r.teamPath(), Before: r.read(r.teamPath())}
	if change.Before.Err != nil || change.Before.Exists && !r.Force {
		return change, &Error{File: change.Path, Cause: fmt.Sprint(cmp.Or(change.Before.Err, errors.New("it is there already; --force writes it anew")))}
	}
	hosts, err := r.choose(names)
	if err == nil {
		err = r.readLock()
	}
	if err != nil {
		return change, err
	}
	looker := *r
	looker.action = looking
	units, err := looker.tasks(ctx)
	if err != nil {
		return change, err
	}
	units = slices.DeleteFunc(units, func(t *task) bool { return t.record.Source == serverSource })
	for _, t := range units {
		if err := looker.render(ctx, t); err != nil {
			return change, err
		}
	}
	servers, err := r.serversOutside(units, hosts, result)
	if err != nil {
		return change, err
	}
	r.team = teamfile.New((&task{hosts: hosts}).hostNames())
	for _, t := range slices.Concat(servers, units) {
		err := fmt.Errorf("its source, %s, is not at hand", t.record.Source)
		if !t.fromLock {
			err = r.declare(t)
		}
		if err != nil {
			result.Notes = append(result.Notes, fmt.Sprintf("left out %s: %s", t.unit, err))
		}
		r.team, err = teamfile.Parse(r.team.String())
		if err != nil {
			return change, err
		}
	}
	change.After = plan.File{Exists: true, Text: r.team.String()}
	return change, nil
}

// serversOutside returns a task for each server that belongs to no unit, and that is the same on all the hosts that have it.
func (r *run) serversOutside(units []*task, hosts []chosen, result *Result) ([]*task, error) {
	var tasks []*task
	doubts := map[string]error{}
	for _, h := range hosts {
		h.named = false // one without this scope has no servers in it
		listed, err := r.serversOf(h)
		if err != nil {
			return nil, err
		}
		for _, s := range listed {
			if slices.ContainsFunc(units, func(t *task) bool { return t.hasServer(s.Name) }) {
				continue
			}
			i := slices.IndexFunc(tasks, func(t *task) bool { return t.Instance == s.Name })
			if i < 0 {
				i = len(tasks)
				tasks = append(tasks, r.newTask(Unit{Server: &s.Server}, serverKind, s.Name))
			}
			tasks[i].hosts = sorted(append(tasks[i].hosts, h))
			doubts[s.Name] = cmp.Or(doubts[s.Name], s.Err, s.Portable(), host.CheckName(s.Name), s.Check())
			if doubts[s.Name] == nil && !s.Node().Equal(tasks[i].server.Node()) {
				doubts[s.Name] = errors.New("it differs between the hosts; `petgen mcp add --from` makes them alike")
			}
		}
	}
	return slices.DeleteFunc(tasks, func(t *task) bool {
		if doubts[t.Instance] != nil {
			result.Notes = append(result.Notes, fmt.Sprintf("left out %s: %s", t.unit, doubts[t.Instance]))
		}
		return doubts[t.Instance] != nil
	}), nil
}

func (t *task) hasServer(name string) bool {
	isIt := func(site plan.Site) bool {
		return site.Key == name && (site.Among == host.AmongServers || opencode.MCP.Is(site.In) && site.File == "")
	}
	return slices.ContainsFunc(t.pieces, func(p plan.Piece) bool { return isIt(p.Site) }) ||
		slices.ContainsFunc(t.record.Pieces, func(p lockfile.Piece) bool { return isIt(p.Site) })
}
