package report

import (
	"fmt"
	"slices"
	"strings"

	"petgen/generate"
	"petgen/internal/doctor"
	"petgen/internal/item"
	"petgen/internal/kind"
	"petgen/internal/lines"
	"petgen/internal/project"
	"petgen/internal/reconcile"
	"petgen/internal/teamfile"
	"petgen/internal/text"
	"petgen/plan"
	"petgen/plan/host"
	"petgen/plan/opencode"
)

// advisers each return what the user would not expect of a unit that went through.
var advisers = []func(p *project.Project, u reconcile.Unit, o Outcome) []string{
	equalServers, idleFlags, escapedFlags, cautions, earlierAdvice, sharedServers, sparedServers, ignoredParts, originDoubles,
}

// earlierAdvice passes on what the steps before the plan had to say.
func earlierAdvice(_ *project.Project, u reconcile.Unit, o Outcome) []string {
	if len(o.Changes) == 0 {
		return slices.Concat(u.Advice, u.IfUnchanged)
	}
	return u.Advice
}

func equalServers(_ *project.Project, u reconcile.Unit, _ Outcome) []string {
	if u.Goal != lines.Install || u.HasMany() {
		return nil
	}
	return u.View.EqualServers()
}

// givenFlags names the parameters that an install has a flag for, in the manifest's order.
func givenFlags(u reconcile.Unit) []string {
	if u.Goal != lines.Install || u.Generator == nil {
		return nil
	}
	var names []string
	for _, p := range u.Generator.Parameters {
		if u.Flags[p.Name] != nil && p.Type != generate.Identity {
			names = append(names, p.Name)
		}
	}
	return names
}

// idleFlags names the flags that did not reach some member, because updates leave that member to the user.
func idleFlags(_ *project.Project, u reconcile.Unit, _ Outcome) []string {
	var notes []string
	for _, flag := range givenFlags(u) {
		var varied []plan.Piece
		for _, placed := range u.Placed {
			varied = append(varied, placed.Varied[flag]...)
		}
		for _, member := range u.View.Unapplied(varied) {
			notes = append(notes, fmt.Sprintf("--%s changed nothing in %q: the generator's match does not name that member, "+
				"so it is yours once written. Edit it there, or remove it and generate it again", flag, member))
		}
	}
	return notes
}

// escapedFlags names the flags that look like a reference to a variable or a file, and went into a config as text.
func escapedFlags(_ *project.Project, u reconcile.Unit, _ Outcome) []string {
	dialect := opencode.Dialect()
	var notes []string
	for _, flag := range givenFlags(u) {
		escaped := slices.ContainsFunc(u.Flags[flag], func(value string) bool {
			return dialect.Inert(value) != value && slices.ContainsFunc(u.View.Pieces(), func(piece plan.Piece) bool {
				return piece.InConfig() && piece.Want != nil && piece.Host == host.OpenCode && holdsAsText(piece, value)
			})
		})
		if escaped {
			notes = append(notes, fmt.Sprintf("--%s was written as plain text, so OpenCode will not substitute the {env: or {file: in it. "+
				"To make it a reference, write it so in the config; updates keep that", flag))
		}
	}
	return notes
}

func holdsAsText(piece plan.Piece, value string) bool {
	for n := range piece.Want.Value.Descend() {
		if strings.Contains(n.Text, value) && opencode.Dialect().Placeholders(n) == nil {
			return true
		}
	}
	return false
}

// cautions passes on what doctor would hold against a generator that is now installed, as far as that needs no program to be run.
func cautions(p *project.Project, u reconcile.Unit, o Outcome) []string {
	isOnDisk := o.Status() == plan.Installed // doctor reads the disk
	if u.Goal != lines.Install || u.Generator == nil || !isOnDisk || !slices.Contains(u.Served, host.OpenCode) {
		return nil
	}
	var notes []string
	for _, check := range doctor.Cautions(p.Machine, p.StartDir(), u.Generator, u.Instance) {
		notes = append(notes, fmt.Sprintf("%s: %s; %s", text.Position(check.File, check.Line), check.Message, check.Fix))
	}
	return notes
}

// sharedServers names the hosts outside a removal that lose a server too, because they share a file.
func sharedServers(p *project.Project, u reconcile.Unit, o Outcome) []string {
	if u.Sort != lines.Server || u.Goal != lines.Remove {
		return nil
	}
	var notes []string
	for _, h := range p.InUse(p.Global) {
		place, err := h.Servers(p.Env)
		if err != nil || slices.Contains(u.Served, h.Name) {
			continue
		}
		for _, c := range o.Changes {
			if slices.Contains(place.Layout.Configs(), c.Path) {
				notes = append(notes, fmt.Sprintf("%s reads %s too, and so loses %s as well", h.Title, c.Path, u.Instance))
			}
		}
	}
	return notes
}

// sparedServers names those that a removal leaves, because they are a source.
func sparedServers(_ *project.Project, u reconcile.Unit, _ Outcome) []string {
	var notes []string
	for _, c := range u.Coverage {
		if u.Goal == lines.Remove && c.Kind == item.OfServer && c.CanBeSettled() {
			notes = append(notes, fmt.Sprintf("%s stays: %s", c.Name, c.Reason()))
		}
	}
	return text.Distinct(notes)
}

// ignoredParts names what a package has beside its items, when the unit is new or is looked at.
func ignoredParts(_ *project.Project, u reconcile.Unit, o Outcome) []string {
	if u.Entries == nil || u.Sort == lines.OwnFiles || len(o.Changes) == 0 && u.Goal != lines.Inspect || o.Updates {
		return nil
	}
	return notCarried(u)
}

func notCarried(u reconcile.Unit) []string {
	if u.Selection == nil {
		return nil
	}
	var notes []string
	for _, note := range u.Selection.Notes() {
		notes = append(notes, u.Key()+": "+note)
	}
	return notes
}

// originDoubles tells of the rules that Claude Code gets a second time, from the file that is written for another host.
func originDoubles(p *project.Project, u reconcile.Unit, o Outcome) []string {
	for _, c := range o.Changes {
		if u.Sort != lines.OwnFiles || u.Instance != host.ClaudeCode || strings.Contains(c.Path, "/") {
			continue
		}
		isCopy := slices.ContainsFunc(u.Pieces, func(piece plan.Piece) bool {
			return piece.Want != nil && piece.Path() == c.Path && piece.Name != kind.Pointers
		})
		if isCopy && p.Start(host.Known(host.ClaudeCode)).AlsoReads(c.Path) {
			return []string{fmt.Sprintf("Claude Code reads %s too, and so gets its rules twice; a CLAUDE.md, even a short one, keeps it from that", c.Path)}
		}
	}
	return nil
}

// returnedFiles names the files that someone deleted, and that come back as copies.
func returnedFiles(u reconcile.Unit) []string {
	if u.Deleted == nil {
		return nil
	}
	return []string{fmt.Sprintf(`%s was deleted, and comes back as a copy; to be rid of an item, delete its source or name it under "skip" in %s`,
		text.Some(u.Deleted), teamfile.Name)}
}
