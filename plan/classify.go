package plan

import (
	"cmp"
	"fmt"
	"strings"

	"petgen/internal/text"
	"petgen/plan/jsonc"
	"petgen/plan/opencode"
)

// Classify compares the project with the rendered entries, one Content for each Entry.
// It is the one classification behind status, Install and Remove.
func (p *Project) Classify(contents []Content) []Finding {
	var findings, lookalikes []Finding
	wanted := p.wanted()
	for i, e := range p.entries {
		if f := p.classify(e, contents[i], wanted(e)); wanted(e) || f.Status != NotInstalled {
			findings = append(findings, f)
		}
		lookalikes = append(lookalikes, p.lookalikes(e)...)
	}
	return append(byName(findings), lookalikes...)
}

func (p *Project) classify(e Entry, want Content, wanted bool) Finding {
	places, err := p.find(e)
	if err != nil {
		return Finding{Name: e.Name, Status: Error, File: err.File, Line: err.Line, Column: err.Column, Reason: err.Cause}
	}
	if len(places) == 0 {
		f := Finding{Name: e.Name, Status: NotInstalled, File: p.scope.Place(e.File)}
		if e.InConfig() {
			var refusal *text.Error
			if f.File, refusal = p.target(e); refusal != nil {
				f.File, f.Line, f.Reason = refusal.File, refusal.Line, refusal.Cause
			}
		}
		return f
	}
	ours := effective(places)
	place := cmp.Or(ours, &places[0])
	f := Finding{Name: e.Name, File: place.File, Line: place.Line}
	switch {
	case ours == nil && place.edited:
		f.Status, f.Reason = Custom, "this file was edited after petgen wrote it"
	case ours == nil:
		f.Status, f.Reason = Custom, e.describe(*place)+" is not one that petgen manages"
	case len(places) > 1:
		f.Status, f.Reason = Conflict, e.describe(*place)+" stands more than once: "+list(places)
	case !wanted && e.InConfig() && !e.merged(place.Slot.Decode(place.Node), e.In.Decode(want.Value)).Equal(e.In.Decode(want.Value)):
		f.Status, f.Reason = Custom, e.describe(*place)+" must move out of a config of this shape, and your changes to it would be lost"
	case !wanted:
		f.Status, f.Reason = NeedsUpdate, "does not suit a config of this shape"
	case p.misplaced(e, *place) != "":
		f.Status, f.Reason = NeedsUpdate, p.misplaced(e, *place)
	case !p.isCurrent(e, *place, want):
		f.Status, f.Reason = NeedsUpdate, "differs from what would be generated"
	default:
		f.Status = Installed
	}
	if ours != nil && e.InConfig() {
		f.Reason = p.withRemarks(f.Reason, *ours)
	}
	return f
}

func (p *Project) withRemarks(reason string, place Place) string {
	if _, off := place.Slot.Switch(opencode.V1, place.Node); off {
		reason += "; disabled in the config"
	}
	if p.scope.ReadersOf(place.File) == opencode.V1Only {
		reason += "; only OpenCode 1 reads this file"
	}
	return strings.TrimPrefix(reason, "; ")
}

func (p *Project) isCurrent(e Entry, place Place, want Content) bool {
	switch e.Kind {
	case Block:
		return place.block.Body == want.Text
	case WholeFile:
		return text.Normalize(p.files[place.File].Text) == want.Text
	}
	return place.Node.Equal(e.updated(place, want))
}

// updated returns what the value at a place should become.
func (e Entry) updated(place Place, want Content) *jsonc.Node {
	if !place.Ours {
		return place.Slot.Encode(e.In.Decode(want.Value), nil)
	}
	return place.Slot.Encode(e.merged(place.Slot.Decode(place.Node), e.In.Decode(want.Value)), place.Node)
}

func (p *Project) lookalikes(e Entry) []Finding {
	if e.Resembles == nil || p.broken != nil {
		return nil
	}
	var findings []Finding
	for _, c := range p.configs {
		for slot, n := range e.siblings(c.doc) {
			decoded := slot.Decode(n)
			name := decoded
			if name.Kind == jsonc.Array && len(name.Children) > 0 {
				name = name.Children[0]
			}
			if _, ours := e.owns(p.scope, decoded); !ours && e.Resembles.MatchString(name.Text) {
				findings = append(findings, Finding{
					Name: e.Name, Status: Custom, File: c.path, Line: c.doc.Line(n), Lookalike: true,
					Reason: "only resembles ours; it stays, and blocks nothing",
				})
			}
		}
	}
	return findings
}

func (e Entry) describe(place Place) string {
	switch e.Kind {
	case Member:
		return fmt.Sprintf("%q", strings.TrimPrefix(place.Slot.String()+"."+e.Key, "."))
	case Element:
		return fmt.Sprintf("this item of %q", place.Slot)
	}
	return "this " + string(e.Kind)
}

func list(places []Place) string {
	const most = 5
	var names []string
	for _, place := range places[:min(most, len(places))] {
		names = append(names, text.Place(place.File, place.Line))
	}
	if len(places) > most {
		names = append(names, fmt.Sprintf("%d more", len(places)-most))
	}
	return strings.Join(names, ", ")
}
