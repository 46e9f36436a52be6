package cli

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"petgen/generate"
	"petgen/internal/app"
	"petgen/plan"
	"petgen/plan/jsonc"
)

func (s *session) preview(c *cli.Context) error {
	req, err := s.request(c)
	if err != nil {
		return err
	}
	pieces, notes, err := s.app.Preview(c.Context, req)
	if s.json {
		for _, p := range pieces {
			s.doc.Pieces = append(s.doc.Pieces, pieceOf(p))
		}
		s.doc.Notes = notes
		return err
	}
	for i, p := range pieces {
		where := p.File
		if p.InConfig() {
			where = "the config"
		}
		if i > 0 {
			s.out.line("")
		}
		when := map[plan.Shape]string{plan.V1: ", unless it has OpenCode 2's keys", plan.V2: ", where the config has OpenCode 2's keys"}[p.Shape]
		s.out.line("# %s, in %s%s\n%s", p.Name, where, when, strings.TrimSuffix(pieceText(p), "\n"))
	}
	s.notes(notes)
	return err
}

// pieceText shows a piece with what surrounds it: its markers, or its way from the config's root.
func pieceText(p app.Piece) string {
	switch p.Kind {
	case plan.Block:
		return p.Markers.Start + "\n" + p.Text + p.Markers.End + "\n"
	case plan.WholeFile:
		return p.Text
	}
	value := jsonc.NewObject(p.Value.Named(p.Key))
	if p.Kind == plan.Element {
		value = jsonc.NewArray(p.Value)
	}
	for _, key := range slices.Backward(p.In) {
		value = jsonc.NewObject(value.Named(key))
	}
	return value.String()
}

func pieceOf(p app.Piece) pieceJSON {
	piece := pieceJSON{Name: p.Name, Kind: p.Kind, Shape: p.Shape, In: p.In, Key: p.Key}
	switch {
	case !p.InConfig():
		piece.File, piece.Text = p.File, pieceText(p)
	case json.Valid([]byte(p.Value.String())):
		piece.Value = json.RawMessage(p.Value.String())
	default: // it has an unquoted {env:X}
		piece.Text = p.Value.String()
	}
	return piece
}

func builtins() ([]*generate.Generator, error) {
	var all []*generate.Generator
	for _, name := range generate.Builtins() {
		g, err := generate.Builtin(name)
		if err != nil {
			return nil, err
		}
		all = append(all, g)
	}
	return all, nil
}

func (s *session) list(*cli.Context) error {
	all, err := builtins()
	for i, g := range all {
		described := generatorJSON{Name: g.Name, Description: g.Description}
		var rows [][]string
		for _, p := range flagged(g) {
			described.Parameters = append(described.Parameters, parameterJSON{p.Name, string(p.Type), p.Help, p.Accepts(), p.Default, p.Required, p.Repeat})
			rows = append(rows, []string{"--" + p.Name, describe(p)})
		}
		if s.doc.Generators = append(s.doc.Generators, described); !s.json {
			s.out.line("%s%s: %s", strings.Repeat("\n", min(i, 1)), g.Name, g.Description)
			s.out.table("  ", rows)
		}
	}
	return err
}

func (s *session) new(c *cli.Context) (err error) {
	dir := c.Args().First()
	if s.doc.Files, err = s.app.New(dir); err != nil || s.json {
		return err
	}
	s.out.line("Created %s, with %s.", dir, strings.Join(s.doc.Files, " and "))
	if filepath.IsLocal(dir) {
		dir = "./" + filepath.ToSlash(filepath.Clean(dir))
	}
	s.out.line("Next: `%s` shows what it renders, and `%s` installs it.", commandLine("preview", dir), commandLine("generate", dir))
	return nil
}
