package generate

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"petgen/internal/text"
	"petgen/plan"
	"petgen/plan/jsonc"
	"petgen/plan/opencode"
	"petgen/plan/stamp"
)

const (
	renderDeadline = 2 * time.Second
	maxOutput      = 1 << 20
)

var (
	errTooSlow  = errors.New("rendering took longer than the limit of 2 s; look for an endless loop")
	errTooLarge = errors.New("the output is larger than the limit of 1 MiB; look for an endless loop")
)

// Render returns the content of each of the Entries. A required parameter without a value shows as <name>.
func (g *Generator) Render(ctx context.Context, scope opencode.Scope, values plan.Values) ([]plan.Content, error) {
	outputs, err := g.execute(ctx, g.data(values, nil))
	if err != nil {
		return nil, err
	}
	contents := make([]plan.Content, len(g.entries))
	for i, e := range g.entries {
		e.Entry = e.Named(g.Instance(values))
		if contents[i], err = g.content(e, outputs[i], scope, values); err != nil {
			return nil, err
		}
	}
	return contents, nil
}

// Missing returns a UsageError for the first required parameter that has no value, and that the output depends on.
func (g *Generator) Missing(ctx context.Context, values plan.Values, of ...Type) error {
	for _, p := range g.Parameters {
		if !p.Required || len(values[p.Name]) > 0 || !p.applies(values) || len(of) > 0 && !slices.Contains(of, p.Type) {
			continue
		}
		usual, _ := g.execute(ctx, g.data(values, nil))
		if varied, err := g.execute(ctx, g.data(values, p)); err != nil || !slices.Equal(usual, varied) {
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

// data returns what the templates see. The placeholder of varied is another than usual.
func (g *Generator) data(values plan.Values, varied *Parameter) map[string]any {
	data := map[string]any{}
	for _, p := range g.Parameters {
		from := p
		if len(values[p.Name]) == 0 && p.follows != "" {
			from = g.parameter(p.follows)
		}
		own := append([]string{}, values[from.Name]...)
		if len(own) == 0 && from.Required && from.applies(values) {
			if own = []string{"<" + from.Name + ">"}; from == varied {
				own = []string{"varied"}
			}
		}
		switch key := strings.ReplaceAll(p.Name, "-", "_"); {
		case p.Repeat:
			data[key] = own
		case p.Type == Switch:
			data[key] = slices.Contains(own, "true")
		default:
			data[key] = strings.Join(own[:min(1, len(own))], "")
		}
	}
	return data
}

// execute runs every entry's template. One cannot be stopped, so past the deadline it is left behind.
func (g *Generator) execute(ctx context.Context, data map[string]any) ([]string, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, renderDeadline, errTooSlow)
	defer cancel()
	var running atomic.Int32
	outputs, done := make([]string, len(g.entries)), make(chan error, 1)
	go func() {
		var err error
		for i := 0; i < len(outputs) && err == nil; i++ {
			running.Store(int32(i))
			outputs[i], err = g.executeOne(g.entries[i].template, data)
		}
		done <- err
	}()
	select {
	case <-ctx.Done():
		return nil, text.InFile(g.entries[running.Load()].template, context.Cause(ctx))
	case err := <-done:
		return outputs, err
	}
}

func (g *Generator) executeOne(template string, data map[string]any) (string, error) {
	if template == "" {
		return "", nil
	}
	var output cappedWriter
	switch err := g.templates.ExecuteTemplate(&output, template, data); {
	case errors.Is(err, errTooLarge):
		return "", text.InFile(template, err)
	case err != nil:
		return "", templateError(err)
	}
	return output.text.String(), nil
}

type cappedWriter struct{ text strings.Builder }

func (w *cappedWriter) Write(p []byte) (int, error) {
	if w.text.Len()+len(p) > maxOutput {
		return 0, errTooLarge
	}
	return w.text.Write(p)
}

func (g *Generator) content(e entry, output string, scope opencode.Scope, values plan.Values) (plan.Content, error) {
	if e.template == "" {
		return plan.Content{Value: jsonc.NewString(scope.Reference(e.File))}, nil
	}
	if e.InConfig() {
		doc, err := jsonc.Parse(output)
		if err == nil && doc.Blank {
			err = &text.Error{Line: 1, Cause: "there is no value"}
		}
		if err != nil {
			fault := text.InFile(e.template, err)
			fault.Cause = "the output is not JSON at this line of it: " + fault.Cause
			return plan.Content{}, fault
		}
		return plan.Content{Value: e.In.Encode(e.In.Decode(doc.Root), nil)}, nil
	}
	if output = text.Normalize(output); output != "" && !strings.HasSuffix(output, "\n") {
		output += "\n"
	}
	if e.Kind == plan.Block {
		return plan.Content{Text: output}, nil
	}
	stamped, err := stamp.Stamp{Generator: g.Name, Parameters: values}.Add(e.File, output)
	return plan.Content{Text: stamped}, err
}

// templateError takes the place out of text/template's message, which is the only way to get at it.
func templateError(err error) error {
	parts := regexp.MustCompile(`(?s)^template: (.+?):(\d+)(?::\d+)?: (?:executing ".*?" )?(.*)$`).FindStringSubmatch(err.Error())
	if parts == nil {
		return err
	}
	line, _ := strconv.Atoi(parts[2]) // digits
	return &text.Error{File: parts[1], Line: line, Cause: strings.Replace(parts[3], "map has no entry for key", "there is no parameter", 1)}
}
