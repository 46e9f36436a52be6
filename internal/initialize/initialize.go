// Package initialize is `petgen init`: it describes what a scope has in a petgen.jsonc. It installs nothing.
package initialize

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/afero"

	"petgen/generate"
	"petgen/internal/homes"
	"petgen/internal/item"
	"petgen/internal/lines"
	"petgen/internal/lockfile"
	"petgen/internal/place"
	"petgen/internal/reconcile"
	"petgen/internal/report"
	"petgen/internal/resolve"
	"petgen/internal/source"
	"petgen/internal/teamfile"
	"petgen/internal/text"
	"petgen/plan/host"
)

// Request says what the file is to have.
type Request struct {
	// Hosts are the file's. Without any it takes the detected ones.
	Hosts []string
	// From, if set, names the agents whose own files are to be the source of the others', with commas between them, or is "all".
	From string
}

// File returns the changes to petgen.jsonc, and any that the lock needs for it. With From, its one unit has what a sync will carry.
func File(ctx context.Context, in lines.Input, request Request) (result report.Result, err error) {
	names, old := request.Hosts, in.Team
	if names == nil {
		names = []string{lines.Detected}
	}
	if request.From != "" {
		if request.From, err = teamfile.CheckFrom(request.From); err != nil {
			return result, generate.Usagef("--from: %s", err)
		}
		if request.Hosts == nil && old.File != nil && len(old.Hosts) > 0 {
			names = old.Hosts
		}
		if request.From != host.AllSources {
			names = append(slices.Clone(names), strings.Split(request.From, ",")...)
		}
	}
	hosts, err := lines.Choose(in.DetectingBy(holdsSomething(in.Machine.Disk)), names, lines.Required)
	team := old.File
	switch isKept := old.Stored.Exists && !in.Force; {
	case isKept && request.From != "": // which only adds to it
		err = cmp.Or(old.Err, err)
	case isKept || old.Stored.Err != nil:
		err = &text.Error{File: in.TeamPath(), Cause: fmt.Sprint(cmp.Or(old.Stored.Err, errors.New("it is there already; --force writes it anew")))}
	case err == nil:
		team, result, err = describe(ctx, in, hosts, request.From == "" && old.In(teamfile.From) == nil)
	}
	if err == nil && request.From != "" {
		team, result, err = withSource(ctx, in, team, request.From, lines.Names(hosts), result)
	}
	if err != nil {
		return report.Result{}, err
	}
	result.Changes = append(in.TeamChange(team), result.Changes...)
	return result, nil
}

// holdsSomething returns a test that is false for an empty folder, which git would not bring to a teammate.
func holdsSomething(disk afero.Fs) func(path string) bool {
	return func(path string) bool {
		isDir, err := afero.IsDir(disk, path)
		isEmpty, _ := afero.IsEmpty(disk, path) // one that cannot be listed is there
		return err == nil && (!isDir || !isEmpty)
	}
}

// placed takes some lines as far as their pieces.
func placed(ctx context.Context, in lines.Input, wanted lines.Wanted) ([]place.Unit, error) {
	resolved, err := resolve.Units(ctx, in, wanted, generate.Outside{})
	if err != nil {
		return nil, err
	}
	return place.Units(ctx, in.Project, wanted, resolved)
}

// describe returns a new file with a line for each installed unit. It leaves out, with a note, whatever may hold a secret.
func describe(ctx context.Context, in lines.Input, hosts []lines.Host, takesServers bool) (*teamfile.File, report.Result, error) {
	var result report.Result
	wanted, err := lines.Named(ctx, in, lines.Inspect, nil)
	var installed, servers []place.Unit
	if err == nil {
		installed, err = placed(ctx, in, wanted)
	}
	if err == nil && takesServers {
		servers, result.Notes, err = serversOutside(ctx, in, installed, hosts)
		result.Notes = append(result.Notes, leftBehind(ctx, in)...)
	}
	team := teamfile.New(lines.Names(hosts))
	lock := maps.Clone(in.Records.Lock)
	var edits []teamfile.Edit
	var carried []teamfile.Line
	isDeclared := map[string]bool{}
	for _, u := range slices.Concat(servers, installed) {
		if err = cmp.Or(err, u.Err); err != nil || isDeclared[u.Key()] {
			continue
		}
		line, cause := declarationOf(team, u)
		if had := lines.DeclarationOf(in, u.Line); cause != nil && had != nil { // it keeps the line that it had
			if slices.ContainsFunc(carried, had.Is) {
				continue
			}
			line, cause, carried = had.AsNew(), nil, append(carried, *had)
			if line.Hosts == nil && line.Section != teamfile.From {
				line.Hosts = team.OwnHosts(in.Team.Hosts)
			}
		}
		if cause == nil {
			edits, isDeclared[u.Key()] = append(edits, teamfile.Edit{Line: line}), true
			continue
		}
		result.Notes = append(result.Notes, fmt.Sprintf("left out %s: %s", u.Key(), cause))
		if recorded, isInLock := lock[u.Key()]; isInLock {
			recorded.Declared = false // or the next sync would take it out
			lock[u.Key()] = recorded
		}
	}
	if err != nil {
		return nil, result, err
	}
	result.Changes = in.LockChange(lock)
	team, err = team.Edited(edits...)
	return team, result, err
}

// declarationOf returns a new line for a unit, or why it cannot be described from what is installed.
func declarationOf(team *teamfile.File, u place.Unit) (teamfile.Line, error) {
	switch {
	case u.Sort == lines.Generator || u.Sort == lines.Server:
		return reconcile.Declaration(team, u)
	case u.Sort == lines.Skills && u.Declared == nil:
		return teamfile.Line{Section: teamfile.Generators, Use: u.Source.Declared, Choice: u.Choice, Hosts: team.OwnHosts(u.Served)}, nil
	case u.Source.Is(source.Server) || u.HasMany() && u.Record.Skills() == nil:
		return teamfile.Line{}, errors.New("it is no longer declared, and stays as it is")
	}
	return teamfile.Line{}, fmt.Errorf("its source, %s, is not at hand", u.Record.Source)
}

// withSource adds "from" to a file, and to the result what the first sync would copy to each agent.
func withSource(ctx context.Context, in lines.Input, team *teamfile.File, from string, hosts []string, result report.Result) (*teamfile.File, report.Result, error) {
	team, err := team.WithHosts(hosts)
	if err == nil {
		team, err = team.Edited(teamfile.Edit{Line: teamfile.Line{Section: teamfile.From, Use: from}})
	}
	if err != nil {
		return nil, result, err
	}
	line := lines.OfOwnFiles(in, team, lines.Inspect)
	if !slices.ContainsFunc(line.Hosts, func(h lines.Host) bool { return h.Name != from }) {
		return nil, result, generate.Usagef("name the agents that are to get these files, as with --host codex,opencode; `petgen hosts` lists them")
	}
	line.Record = lockfile.OwnUnit{} // so that a source which cannot be read is an error
	units, err := placed(ctx, in, lines.Wanted{Lines: []lines.Line{line}})
	if err == nil {
		err = units[0].Err
	}
	if err != nil {
		return nil, result, err
	}
	u := units[0]
	result.Units = []report.Outcome{{Generator: u.Name, Instance: u.Instance, Hosts: u.Served, Coverage: u.Coverage, Many: true}}
	result.Notes = append(result.Notes, report.LeftOut(u.Coverage)...)
	result.Limits = report.Limits(u.Coverage)
	result.NewLimits = result.Limits
	result.Notes = slices.Concat(result.Notes, u.TwinNotes, u.Selection.Notes())
	if len(u.Selection.Entries) == 0 {
		result.Notes = append(result.Notes, "there are no such files here yet; `petgen sync` carries them once there are")
	}
	return team, result, nil
}

// leftBehind names what the agents have here beside their servers, which only a source would carry.
func leftBehind(ctx context.Context, in lines.Input) []string {
	own, err := homes.Sources(ctx, in.Project, host.AllSources)
	if err != nil {
		return nil // it is only a hint
	}
	var labels []item.Label
	for _, e := range own.Entries {
		if e.Kind != item.OfServer {
			labels = append(labels, e.Label)
		}
	}
	if labels == nil {
		return nil
	}
	return []string{fmt.Sprintf("left behind, each for its own agent alone: %s. `petgen init --from all` gives those to the other agents too", report.Listed(labels))}
}
