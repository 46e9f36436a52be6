package generate

import (
	"maps"
	"slices"
	"strings"

	"petgen/plan"
	"petgen/plan/stamp"
)

// Any text that a user gives may be a secret. So a file's stamp withholds a value that the file does not depend on,
// as long as a later run can do without it: it then lists the parameter with no value.

// stamp adds its stamp to each whole file.
func (r renderer) stamp(pieces []plan.Piece, values plan.Values) error {
	if !slices.ContainsFunc(pieces, isStamped) {
		return nil
	}
	stamped := make([]plan.Values, len(pieces))
	for i := range pieces {
		stamped[i] = maps.Clone(values)
	}
	for _, p := range r.Parameters {
		for _, i := range r.withholders(pieces, values, p) {
			stamped[i][p.Name] = []string{}
		}
	}
	for i, piece := range pieces {
		if !isStamped(piece) {
			continue
		}
		content, err := stamp.Stamp{Generator: r.Name, Parameters: stamped[i]}.Add(piece.File, piece.Want.Text)
		if err != nil {
			return err
		}
		piece.Want.Text = content
	}
	return nil
}

func isStamped(p plan.Piece) bool { return p.Kind == plan.WholeFile && !p.Unstamped && p.Want != nil }

// withholders returns the indexes of the pieces whose stamps leave out a parameter's value.
func (r renderer) withholders(pieces []plan.Piece, values plan.Values, p *Parameter) []int {
	if p.IsLiteralSecret(values) {
		all := make([]int, len(pieces))
		for i := range all {
			all[i] = i
		}
		return all
	}
	isFreeText := p.Type == Text || p.Type == ID || p.Type == Kept
	if !isFreeText || len(values[p.Name]) == 0 || slices.Equal(values[p.Name], p.Default) {
		return nil
	}
	// A template that checks the value may refuse any other. Then only a search for the value itself can tell who uses it.
	varied, err := r.counterparts(pieces, r.Varied(values, p))
	uses := func(i int) bool {
		if err != nil {
			return prints(pieces[i].Want, values[p.Name])
		}
		return !sameContent(pieces[i].Want, varied[i].Want)
	}
	var independent []int
	standsElsewhere := values.One(p.Name) == plan.WithheldValue
	for i, piece := range pieces {
		readsIt := slices.ContainsFunc(piece.Match, func(pattern *plan.Pattern) bool { return pattern.Reads(p.Name) })
		switch {
		case !uses(i):
			independent = append(independent, i)
		case isStamped(piece), readsIt, err != nil && piece.InConfig():
			standsElsewhere = true
		}
	}
	if standsElsewhere || err == nil && r.onlyPrintedInConfig(pieces, values, p) {
		return independent
	}
	return nil
}

// onlyPrintedInConfig reports whether a run that knows just the config's values could render the pieces as they are.
func (r renderer) onlyPrintedInConfig(pieces []plan.Piece, values plan.Values, p *Parameter) bool {
	unknown := maps.Clone(values)
	unknown[p.Name] = []string{plan.WithheldValue}
	later, err := r.counterparts(pieces, unknown)
	if err != nil || r.markWithheld(later, unknown) != nil {
		return false
	}
	for i, piece := range pieces {
		if piece.Want == nil || later[i].Want == nil {
			continue
		}
		if piece.Want.Text != later[i].Want.Text || piece.InConfig() && !plan.Fits(later[i].Want.Value, piece.Want.Value) {
			return false
		}
	}
	return true
}

func sameContent(a, b *plan.Content) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Text == b.Text && a.Value.Equal(b.Value)
}

// prints reports whether any of the values stands in some content, as text or as a key.
func prints(content *plan.Content, values []string) bool {
	if content == nil {
		return false
	}
	printed := []string{content.Text}
	if content.Value != nil {
		for n := range content.Value.Descend() {
			printed = append(printed, n.Key, n.Text)
		}
	}
	return slices.ContainsFunc(values, func(value string) bool { return strings.Contains(strings.Join(printed, "\n"), value) })
}
