package generate

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"petgen/internal/text"
	"petgen/plan"
	"petgen/plan/host"
	"petgen/plan/jsonc"
	"petgen/plan/opencode"
)

// Target is where a generator's entries are to go.
type Target struct {
	Scope opencode.Scope
	Env   host.Env
	Hosts []*host.Host
}

// Bound is a generator with a Target.
type Bound struct {
	generator *Generator
	target    Target
}

// For binds the generator to a target.
func (g *Generator) For(target Target) Bound { return Bound{g, target} }

// Skip is an entry that a host does not get.
type Skip struct {
	Host, Entry string
	// Reason is a *host.Lack if the host has no place for that kind of entry. Otherwise it cannot express this one.
	Reason error
}

// part is one piece of an entry on one host, with the way to its content from the output of the entry's template.
type part struct {
	plan.Piece
	content func(output string) (*plan.Content, error)
}

// inexpressible marks the reason why a host cannot take a value.
type inexpressible struct{ error }

func (e entry) isFor(h *host.Host) bool {
	inOpenCodesConfig := e.InConfig() && e.config == ""
	if inOpenCodesConfig && h.Name != host.OpenCode || slices.Contains(e.except, h.Name) {
		return false
	}
	return e.hosts == nil || slices.Contains(e.hosts, h.Name)
}

// Pieces returns where an instance's pieces live, without their content. With plan.Instance for a name, they stand for every instance.
func (b Bound) Pieces(instance string) (pieces []plan.Piece, skips []Skip) {
	for _, h := range b.target.Hosts {
		for _, e := range b.generator.entriesOf(instance) {
			parts, err := b.lower(e, h)
			if err != nil {
				skips = append(skips, Skip{h.Name, e.Name, err})
			}
			for _, p := range parts {
				pieces = append(pieces, p.Piece)
			}
		}
	}
	return pieces, skips
}

// lower returns the parts of an entry on one host. The error says why the host has no place for it.
func (b Bound) lower(e entry, h *host.Host) ([]part, error) {
	if !e.isFor(h) {
		return nil, nil
	}
	l := lowering{b.target, e, h, nil, nil}
	switch e.Kind {
	case mcpKind:
		l.server()
	case instructionsKind:
		l.instructions()
	case skillKind:
		l.skill()
	case commandKind:
		l.command()
	case hookKind:
		l.hook()
	case plan.Member, plan.Element:
		l.value()
	default:
		l.text()
	}
	if l.err != nil {
		return nil, l.err
	}
	return l.parts, nil
}

// lowering gathers the parts of one entry on one host. It keeps the first error.
type lowering struct {
	Target
	entry entry
	host  *host.Host
	parts []part
	err   error
}

func (l *lowering) keep(err error) { l.err = cmp.Or(l.err, err) }

// add returns the new part's piece, for any last touches.
func (l *lowering) add(site plan.Site, content func(output string) (*plan.Content, error)) *plan.Piece {
	e := l.entry
	if e.Kind == instructionsKind || e.Kind == skillKind || e.Kind == commandKind {
		site.Role = string(e.Kind)
	}
	piece, err := l.host.Piece(l.Env, site)
	l.keep(err)
	piece.Name, piece.Shape, piece.Source = e.Name, e.Shape, cmp.Or(e.template, e.from)
	piece.Match, piece.Resembles, piece.IsValid = e.Match, e.Resembles, e.Accepts
	l.parts = append(l.parts, part{piece, content})
	return &l.parts[len(l.parts)-1].Piece
}

// textOf returns the entry's one file, or else its template's output in whole lines.
func (l *lowering) textOf(output string) string {
	if l.entry.template == "" {
		output = l.entry.assets[0].content
	}
	output = text.Normalize(output)
	if output != "" && !strings.HasSuffix(output, "\n") {
		output += "\n"
	}
	return output
}

func (l *lowering) asText(output string) (*plan.Content, error) {
	return &plan.Content{Text: l.textOf(output)}, nil
}

func (l *lowering) parse(dialect jsonc.Dialect, output string) (*jsonc.Doc, error) {
	doc, err := dialect.Parse(output)
	if err == nil && doc.Blank {
		err = &text.Error{Line: 1, Cause: "there is no value"}
	}
	if err != nil {
		fault := text.InFile(l.entry.template, err)
		fault.Cause = "the output is not JSON at this line of it: " + fault.Cause
		return nil, fault
	}
	return doc, nil
}

// asValue is the output as it is. The json function's escapes are for OpenCode, so other hosts get their strings spelled anew.
func (l *lowering) asValue(output string) (*plan.Content, error) {
	doc, err := l.parse(l.host.Dialect(), output)
	if err != nil {
		return nil, err
	}
	if l.host.Dialect().Openers == nil {
		return &plan.Content{Value: doc.Root.Respelled()}, nil
	}
	return &plan.Content{Value: doc.Root}, nil
}

func (l *lowering) server() {
	l.add(plan.Site{Kind: plan.Member, Among: host.AmongServers, Key: l.entry.Key}, func(output string) (*plan.Content, error) {
		doc, err := l.parse(jsonc.Dialect{}, output)
		if err != nil {
			return nil, err
		}
		server, fault, err := host.ParseServer(doc.Root)
		if err != nil {
			return nil, text.InFile(l.entry.template, doc.ErrorAt(fault, "at this line of the output, "+err.Error()))
		}
		// Whatever a host would drop must be found now. The rest of Check waits for Refusal, since a placeholder may stand for a URL.
		if err := server.CheckShape(); err != nil {
			return nil, &text.Error{File: l.entry.template, Line: 1, Cause: "this server is not valid: " + err.Error()}
		}
		piece, err := l.host.Server(l.Env, l.entry.Key, server)
		if err != nil {
			return nil, inexpressible{err}
		}
		return piece.Want, nil
	})
}

func (l *lowering) instructions() {
	sites, head, err := l.host.Instructions(l.Env, l.entry.Key)
	l.keep(err)
	for _, site := range sites {
		l.add(site, func(output string) (*plan.Content, error) {
			body := strings.Trim(l.textOf(output), "\n") + "\n"
			switch site.Kind {
			case plan.Element:
				return l.asPath(site.Lists), nil
			case plan.Block:
				return &plan.Content{Text: "\n" + body + "\n"}, nil // formatters want a blank line inside each marker
			}
			return &plan.Content{Text: head + body}, nil
		})
	}
}

func (l *lowering) asPath(file string) *plan.Content {
	return &plan.Content{Value: jsonc.NewString(l.Scope.Reference(file))}
}

func (l *lowering) skill() {
	folder, err := l.host.Skills(l.Env)
	l.keep(err)
	folder = path.Join(folder, l.entry.Key)
	if l.entry.template == "" && l.entry.assets[0].path != "" {
		l.copies(folder)
		return
	}
	l.add(plan.Site{Kind: plan.WholeFile, File: path.Join(folder, skillFile)}, func(output string) (*plan.Content, error) {
		if err := checkSkillFile(l.textOf(output)); err != nil {
			return nil, &text.Error{File: l.entry.template, Line: 1, Cause: err.Error()}
		}
		return l.asText(output)
	})
}

// copies adds the entry's files as they are, at or below a path.
func (l *lowering) copies(at string) {
	for _, a := range l.entry.assets {
		site := plan.Site{Kind: plan.WholeFile, File: path.Join(at, a.path)}
		l.add(site, func(string) (*plan.Content, error) { return &plan.Content{Text: a.content}, nil }).Executable = a.executable || l.entry.executable
	}
}

func (l *lowering) command() {
	file, err := l.host.Command(l.Env, l.entry.Key)
	l.keep(err)
	l.add(plan.Site{Kind: plan.WholeFile, File: file}, func(output string) (*plan.Content, error) {
		if path.Ext(file) != ".toml" {
			return l.asText(output)
		}
		converted, err := commandAsTOML(l.textOf(output))
		if err != nil {
			return nil, &text.Error{File: cmp.Or(l.entry.template, l.entry.from), Line: 1, Cause: err.Error()}
		}
		return &plan.Content{Text: converted}, nil
	})
}

func (l *lowering) hook() {
	e := l.entry
	site, err := l.host.Hook(l.Env, e.event, e.local)
	l.keep(err)
	if e.isHandler {
		l.add(site, l.asValue)
		return
	}
	script := l.host.Script(l.Env, e.scriptName())
	l.add(site, func(string) (*plan.Content, error) {
		handler, err := l.host.Handler(l.Env, e.event, script, e.interpreter)
		return &plan.Content{Value: handler}, err
	})
	// A script's line ends must be LF, or its #! line names no program.
	content := l.asText
	if e.template == "" && !strings.HasPrefix(e.assets[0].content, "#!") {
		content = func(string) (*plan.Content, error) { return &plan.Content{Text: e.assets[0].content}, nil }
	}
	l.add(plan.Site{Kind: plan.WholeFile, File: script, Stamped: e.stamped}, content).Executable = e.executable || e.interpreter == ""
}

func (l *lowering) value() {
	e := l.entry
	site := plan.Site{Kind: e.Kind, In: e.In, Key: e.Key, Lists: e.File}
	switch {
	case e.File != "":
		l.add(site, func(string) (*plan.Content, error) { return l.asPath(e.File), nil })
	case e.config == "":
		l.add(site, func(output string) (*plan.Content, error) {
			content, err := l.asValue(output)
			if err == nil {
				content.Value = e.In.Encode(e.In.Decode(content.Value), nil)
			}
			return content, err
		})
	default:
		var err error
		site.File, err = l.host.File(l.Env, e.config)
		l.keep(err)
		l.add(site, l.asValue)
	}
}

func (l *lowering) text() {
	e := l.entry
	file, err := l.host.File(l.Env, e.File)
	l.keep(err)
	if e.Kind == plan.WholeFile && e.template == "" {
		l.copies(file)
		return
	}
	l.add(plan.Site{Kind: e.Kind, File: file, Start: e.Markers.Start, End: e.Markers.End, Stamped: e.stamped}, l.asText).Executable = e.executable
}

// isInexpressible tells a value that one host cannot take from a mistake in the generator.
func isInexpressible(err error) bool {
	_, is := errors.AsType[inexpressible](err)
	return is
}
