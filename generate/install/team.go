package install

import (
	"context"
	"path/filepath"
	"slices"

	"petgen/internal/reconcile"
	"petgen/internal/teamfile"
	"petgen/internal/text"
	"petgen/plan"
)

// This file keeps petgen.jsonc in step with a command that changes a declared unit, or that was told to save one.

const useReference = "write a reference such as ${TOKEN} in its place or, if you are sure that it is none, put the value into " + teamfile.Name + " by hand"

// team is a scope's petgen.jsonc.
type team struct {
	*teamfile.File // nil where there is none, or it cannot be read
	stored         plan.File
	err            error
}

// declaration is what petgen.jsonc says of one unit.
type declaration struct {
	line   int
	hosts  []string // nil for the file's
	skills []string
	with   plan.Values
}

// isSameAs goes by the skills too, since several declarations may stand on one line.
func (d *declaration) isSameAs(other *declaration) bool {
	if d == nil || other == nil {
		return d == other
	}
	return d.line == other.line && slices.Equal(d.skills, other.skills)
}

// section is the part of petgen.jsonc that has one sort of unit. An edit goes into the file's text, and shows once that is parsed again.
type section interface {
	find(r *run, o order, instance string) *declaration
	// declare makes the file say that some units are for these hosts, which are nil for the file's own.
	// All of them have one source, and one declaration or none.
	declare(ctx context.Context, r *run, units []rendering, hosts []string) error
	undeclare(ctx context.Context, r *run, units []rendering) error
	// carryOver copies a unit's declaration into another file, and reports whether it had one.
	carryOver(from *run, to team, unit rendering) (had bool, err error)
}

// teamPath is the path of petgen.jsonc in a plan.
func (w *workspace) teamPath() string {
	if w.scope.Global {
		return filepath.ToSlash(filepath.Join(w.machine.ConfigDir(), teamfile.Name))
	}
	return teamfile.Name
}

func (w *workspace) readTeam() team {
	if !w.hasOwnFiles() {
		return team{}
	}
	t := team{stored: w.read(w.teamPath())}
	err := t.stored.Err
	if err == nil && t.stored.Exists {
		t.File, err = teamfile.Parse(t.stored.Text)
	}
	if err != nil {
		t.err = text.InFile(w.teamPath(), err)
	}
	return t
}

// declared returns petgen.jsonc as it is on disk, for a run that only reads it.
func (w *workspace) declared() team {
	if w.storedTeam == nil {
		w.storedTeam = new(w.readTeam())
	}
	return *w.storedTeam
}

// hostsOf returns the hosts of a declaration that has these of its own, and how much they are wanted.
func (t team) hostsOf(own []string) ([]string, need) {
	if own == nil {
		return t.Hosts, expected
	}
	return own, required
}

// ownHosts returns the hosts to write here for a declaration that had these in another file.
func (t team) ownHosts(other team, own []string) []string {
	if own == nil && !isSameHosts(t.Hosts, other.Hosts) {
		return other.Hosts
	}
	return own
}

// reparse makes the edits so far show.
func (t *team) reparse() (err error) {
	t.File, err = teamfile.Parse(t.String())
	return err
}

func (r *run) declarationOf(o order, instance string) *declaration {
	if r.team.File == nil || r.action == syncing {
		return nil
	}
	return o.policy.section.find(r, o, instance)
}

// teamEdit is some units that petgen.jsonc has alike, and is to have alike.
type teamEdit struct {
	units []rendering
	hosts []string // nil for the file's own, and empty for none
}

// teamChange returns the change to petgen.jsonc, or nil.
func (r *run) teamChange(ctx context.Context, steps []step) (*plan.Change, error) {
	var edits []teamEdit
	for _, s := range steps {
		if !s.policy.editsTeam {
			continue
		}
		if r.team.File == nil {
			r.team.File = teamfile.New(namesOf(s.served))
		}
		if hosts, changes := r.hostsToDeclare(s.rendering); changes {
			edits = withEdit(edits, s.rendering, hosts)
		}
	}
	for _, edit := range edits {
		if err := r.editTeam(ctx, edit); err != nil {
			return nil, err
		}
	}
	if edits == nil && r.narrow == nil || r.team.String() == r.team.stored.Text {
		return nil, nil
	}
	return &plan.Change{Path: r.teamPath(), Before: r.team.stored, After: plan.File{Exists: true, Text: r.team.String()}}, nil
}

// withEdit adds a unit to the edit of its siblings, if they have one.
func withEdit(edits []teamEdit, unit rendering, hosts []string) []teamEdit {
	for i, edit := range edits {
		first := &edit.units[0]
		isSibling := first.record.Package == nil && first.instance == unit.instance && first.source.Is(unit.source) && first.generator.Name != unit.generator.Name
		isAlike := first.declaration.isSameAs(unit.declaration)
		// Packages that go have nothing to say of their lines, so one edit takes them all.
		areDropped := first.record.Package != nil && unit.record.Package != nil && len(hosts) == 0
		if (isSibling && isAlike || areDropped) && slices.Equal(edit.hosts, hosts) && (edit.hosts == nil) == (hosts == nil) {
			edits[i].units = append(edits[i].units, unit)
			return edits
		}
	}
	return append(edits, teamEdit{[]rendering{unit}, hosts})
}

func (r *run) editTeam(ctx context.Context, edit teamEdit) error {
	part := edit.units[0].policy.section
	var err error
	if edit.hosts != nil && len(edit.hosts) == 0 {
		err = part.undeclare(ctx, r, edit.units)
	} else {
		err = part.declare(ctx, r, edit.units, edit.hosts)
	}
	if err != nil {
		return err
	}
	return r.team.reparse()
}

// hostsToDeclare returns the hosts to write for a unit; see teamEdit. changes is false for a removal from hosts that it is not declared for.
func (r *run) hostsToDeclare(unit rendering) (hosts []string, changes bool) {
	if unit.policy.Goal == reconcile.Remove {
		return r.hostsAfterRemoval(unit)
	}
	served := namesOf(unit.served)
	inherited, _ := r.choose(r.team.Hosts, expected) // the file's hosts are valid
	inherited = slices.DeleteFunc(inherited, func(h chosen) bool { return !unit.generator.IsFor(h.Host) || slices.Contains(unit.lacking, h.Name) })
	if (unit.declaration == nil || unit.declaration.hosts == nil) && slices.Equal(served, namesOf(inherited)) {
		return nil, true
	}
	return append([]string{}, served...), true
}

func (r *run) hostsAfterRemoval(unit rendering) (hosts []string, changes bool) {
	if unit.declaration == nil {
		return nil, false
	}
	declared, how := r.team.hostsOf(unit.declaration.hosts)
	hosts = []string{}
	for _, name := range declared {
		// A host of the whole file that got nothing would be required in a list of the unit's own.
		gotNothing := how == expected && unit.record.Hosts != nil && !slices.Contains(unit.record.Hosts, name)
		switch {
		case unit.covers == nil || slices.Contains(unit.covers, name):
			changes = true
		case !gotNothing:
			hosts = append(hosts, name)
		}
	}
	return hosts, changes
}
