package generate

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"petgen/internal/text"
	"petgen/plan"
	"petgen/plan/jsonc"
	"petgen/plan/opencode"
)

// Render returns the content of each of the Entries. A required parameter without a value shows as <name>.
func (g *Generator) Render(ctx context.Context, scope opencode.Scope, values plan.Values) ([]plan.Content, error) {
	pieces, err := g.RenderPieces(ctx, scope, values)
	var contents []plan.Content
	for _, p := range pieces {
		contents = append(contents, *p.Want)
	}
	return contents, err
}

// RenderPieces returns the Pieces with their content. A required parameter without a value shows as <name>.
func (g *Generator) RenderPieces(ctx context.Context, scope opencode.Scope, values plan.Values) ([]plan.Piece, error) {
	r := renderer{g, ctx, scope}
	pieces, err := r.unstamped(values)
	if err != nil {
		return nil, err
	}
	if err := r.markWithheld(pieces, values); err != nil {
		return nil, err
	}
	return pieces, r.stamp(pieces, values)
}

// renderer renders one generator in one scope, as often as it takes to learn what depends on a parameter.
type renderer struct {
	*Generator
	ctx   context.Context
	scope opencode.Scope
}

func (r renderer) unstamped(values plan.Values) ([]plan.Piece, error) {
	outputs, err := r.execute(r.ctx, values)
	if err != nil {
		return nil, err
	}
	pieces := r.Pieces(r.scope, r.Instance(values))
	for i := range pieces {
		pieces[i].Want, err = r.content(pieces[i], r.entries[i].template, outputs[i])
		if err != nil {
			return nil, err
		}
	}
	return pieces, nil
}

func (r renderer) content(p plan.Piece, template, output string) (*plan.Content, error) {
	if template == "" {
		return &plan.Content{Value: jsonc.NewString(r.scope.Reference(p.File))}, nil
	}
	if !p.InConfig() {
		output = text.Normalize(output)
		if output != "" && !strings.HasSuffix(output, "\n") {
			output += "\n"
		}
		return &plan.Content{Text: output}, nil
	}
	doc, err := opencode.Dialect().Parse(output)
	if err == nil && doc.Blank {
		err = &text.Error{Line: 1, Cause: "there is no value"}
	}
	if err != nil {
		fault := text.InFile(template, err)
		fault.Cause = "the output is not JSON at this line of it: " + fault.Cause
		return nil, fault
	}
	slot := opencode.Slot(p.In)
	return &plan.Content{Value: slot.Encode(slot.Decode(doc.Root), nil)}, nil
}

// Missing returns a UsageError for the first required parameter that has no value, and that the output depends on.
func (g *Generator) Missing(ctx context.Context, values plan.Values, of ...Type) error {
	for _, p := range g.Parameters {
		if !p.Required || len(values[p.Name]) > 0 || !p.applies(values) || len(of) > 0 && !slices.Contains(of, p.Type) {
			continue
		}
		without, withoutErr := g.execute(ctx, values)
		with, withErr := g.execute(ctx, g.Varied(values, p))
		if err := context.Cause(ctx); err != nil {
			return err
		}
		if withoutErr != nil && withErr != nil && withoutErr.Error() == withErr.Error() {
			continue // the template fails for another reason
		}
		if withoutErr != nil || withErr != nil || !slices.Equal(without, with) {
			return p.Missing()
		}
	}
	return nil
}

// Missing returns the error for a parameter that is needed and has no value.
func (p *Parameter) Missing() error {
	switch p.Type {
	case Version:
		return &UsageError{
			Message: fmt.Sprintf("--%s is needed: no version of %s is pinned here yet. Give an exact one, or let npm pick", p.Name, p.Package),
			Append:  []string{"--" + p.Name, Latest},
		}
	case Workspace:
		return &UsageError{Message: fmt.Sprintf("found no workspace at or above the project; pass --%s with %s", p.Name, p.Accepts())}
	}
	return &UsageError{Message: fmt.Sprintf("--%s is needed; it accepts %s", p.Name, p.Accepts())}
}

// Varied returns a copy of values in which one parameter has some other value. Rendering both shows what depends on it.
func (g *Generator) Varied(values plan.Values, p *Parameter) plan.Values {
	others := slices.Concat(p.Choices, []string{"varied", "other"})
	if p.Type == Version {
		others = []string{"0.0.0", "0.0.1"}
	}
	varied := plan.Values{}
	maps.Copy(varied, values)
	varied[p.Name] = slices.DeleteFunc(others, func(other string) bool { return other == values.One(p.Name) })[:1]
	return varied
}
