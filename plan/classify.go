package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"petgen/internal/text"
	"petgen/plan/block"
	"petgen/plan/jsonc"
	"petgen/plan/stamp"
)

// Classify compares the snapshot with the unit's pieces. It is the one classification behind status, Install and Remove.
func (u *Unit) Classify() []Finding {
	var findings, lookalikes []Finding
	for _, p := range u.pieces {
		suits := u.suits(p)
		f := u.classify(p, suits)
		f.Host = p.Host
		if suits || f.Status != NotInstalled && (!p.Retired || u.isToGo(p)) {
			findings = append(findings, f)
		}
		lookalikes = append(lookalikes, u.lookalikes(p)...)
	}
	return append(folded(findings), lookalikes...)
}

func (u *Unit) classify(p Piece, suits bool) Finding {
	occupants, err := u.find(p)
	if err != nil {
		return Finding{Name: p.Name, Status: Error, File: err.File, Line: err.Line, Column: err.Column, Reason: err.Cause}
	}
	if len(occupants) == 0 {
		return u.notInstalled(p)
	}
	ours := effective(occupants)
	o := *cmp.Or(ours, &occupants[0])
	f := Finding{Name: p.Name, File: o.path, Line: o.line}
	switch {
	case o.standing == Edited && p.Kind != WholeFile:
		f.Status, f.Reason = Custom, p.describe(o)+" was changed after petgen wrote it"
	case o.standing == Edited:
		f.Status, f.Reason = Custom, "this file was edited after petgen wrote it"
	case ours == nil && p.JudgedByMemory():
		f.Status, f.Reason = Custom, p.describe(o)+" is there already, and differs"
	case ours == nil:
		f.Status, f.Reason = Custom, p.describe(o)+" is not one that petgen manages"
	case o.better != "":
		f.Status, f.Reason = NeedsUpdate, "names the file in another home folder"
	case len(occupants) > 1:
		f.Status, f.Reason = Conflict, p.describe(o)+" stands more than once: "+positionsOf(occupants)
	case !p.Retired && suits && p.cannotRun(o):
		f.Status, f.Cause = NeedsUpdate, CannotRun
		f.Reason = "has CRLF line ends, with which it cannot run; a .gitattributes with `* text=auto eol=lf` keeps git from adding them"
	default:
		f.Status, f.Reason = u.compare(p, o, suits)
	}
	switch {
	case p.Original != "" && o.standing == Edited:
		f.Reason, f.Cause = f.Reason+", and is a copy: make the change in "+p.Original, EditedCopy
	case p.Original != "" && f.Status == NeedsUpdate && f.Cause != CannotRun:
		f.Reason = "its source, " + p.Original + ", has changed"
	}
	if ours != nil && p.InConfig() {
		reasons := append([]string{f.Reason}, p.quirks().remarks(o)...)
		f.Reason = strings.TrimPrefix(strings.Join(reasons, "; "), "; ")
	}
	return f
}

// notInstalled tells where a piece that is not there would go.
func (u *Unit) notInstalled(p Piece) Finding {
	if !p.InConfig() {
		return Finding{Name: p.Name, Status: NotInstalled, File: p.filePath()}
	}
	path, refusal := u.target(p)
	if refusal != nil {
		return Finding{Name: p.Name, Status: NotInstalled, File: refusal.File, Line: refusal.Line, Reason: refusal.Cause}
	}
	return Finding{Name: p.Name, Status: NotInstalled, File: path}
}

// compare judges the one occupant of a piece's place, which is ours.
func (u *Unit) compare(p Piece, o occupant, suits bool) (Status, string) {
	misplaced := u.misplaced(p, o)
	switch {
	case p.Retired:
		return NeedsUpdate, "is no longer wanted"
	case !suits && p.InConfig() && p.Want != nil && !p.merged(o).Equal(p.wantedValue()):
		return Custom, p.describe(o) + " must move out of a config of this shape, and your changes to it would be lost"
	case !suits:
		return NeedsUpdate, "does not suit a config of this shape"
	case misplaced != "":
		return NeedsUpdate, misplaced
	case p.ByKey: // whatever it holds will do
	case p.Want == nil:
		return Installed, "as it was written; not compared with its template"
	case !p.isCurrent(o):
		return NeedsUpdate, "differs from what would be generated"
	case p.Executable && !o.file.now.Executable:
		return NeedsUpdate, "is not executable"
	case len(p.misordered(o)) > 0:
		return NeedsUpdate, "its rules are in another order, in which one overrides another"
	}
	return Installed, ""
}

// cannotRun holds for a hook's script that a shell reads, or that starts by its first line.
func (p Piece) cannotRun(o occupant) bool {
	servesHook := p.Site.Role == "hook" || p.Site.Role == "package"
	if p.Kind != WholeFile || !servesHook || p.Want != nil && strings.Contains(p.Want.Text, "\r\n") {
		return false
	}
	startsByItself := (p.Executable || p.Want == nil && o.file.now.Executable) && strings.HasPrefix(o.file.now.Text, "#!")
	isScript := startsByItself || strings.HasSuffix(p.File, ".sh") || strings.HasSuffix(p.File, ".bash")
	return isScript && strings.Contains(o.file.now.Text, "\r\n")
}

func (p Piece) isCurrent(o occupant) bool {
	switch p.Kind {
	case Block:
		return block.SameBody(o.block.Body, p.Want.Text)
	case WholeFile:
		if p.Unstamped {
			return p.isWantedFile(o) && !p.cannotRun(o)
		}
		return stamp.Unchanged(o.file.now.Text, p.Want.Text) && !p.cannotRun(o)
	}
	return o.node.Equal(p.updated(o))
}

// updated returns what an occupant's value should become.
func (p Piece) updated(o occupant) *jsonc.Node {
	switch {
	case o.better != "":
		return jsonc.NewString(o.better)
	case !o.isOurs():
		return p.encode(o.slot, p.wantedValue(), nil)
	}
	return p.encode(o.slot, p.merged(o), o.node)
}

func (u *Unit) lookalikes(p Piece) []Finding {
	if p.Resembles == nil {
		return nil
	}
	configs, _ := u.snapshot.configs(p.Layout) // classify reports errors
	var findings []Finding
	for o := range p.neighbours(configs) {
		name := o.decoded
		if name.Kind == jsonc.Array && len(name.Children) > 0 {
			name = name.Children[0]
		}
		if !o.isOurs() && p.Resembles.MatchString(name.Text) {
			findings = append(findings, Finding{
				Name: p.Name, Host: p.Host, Status: Custom, File: o.path, Line: o.file.doc.Line(o.node), Lookalike: true,
				Reason: "only resembles ours; it stays, and blocks nothing",
			})
		}
	}
	return findings
}

func (p Piece) describe(o occupant) string {
	switch p.Kind {
	case Member:
		return fmt.Sprintf("%q", strings.Join(append(slices.Clone(o.slot), p.Key), "."))
	case Element:
		return fmt.Sprintf("this item of %q", strings.Join(o.slot, "."))
	}
	return "this " + string(p.Kind)
}

func positionsOf(occupants []occupant) string {
	const most = 5
	var names []string
	for _, o := range occupants[:min(most, len(occupants))] {
		names = append(names, text.Position(o.path, o.line))
	}
	if len(occupants) > most {
		names = append(names, fmt.Sprintf("%d more", len(occupants)-most))
	}
	return strings.Join(names, ", ")
}
