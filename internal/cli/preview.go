package cli

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/urfave/cli/v2"

	"petgen/plan"
	"petgen/plan/host"
	"petgen/plan/jsonc"
	"petgen/plan/toml"
)

func previewCommand() *command {
	return &command{
		name: "preview", args: "[GENERATOR]", usage: "print what a generator would write; reads no config",
		flags:   []cli.Flag{hostFlag, skillFlag, updateFlag, globalFlag},
		subject: &subjectRule{hasDefault: true, needsManifest: true},
		run:     runPreview,
	}
}

// previewView is a generator's rendered pieces.
type previewView struct {
	pieces []plan.Piece
	notes  []string
}

func runPreview(in invocation) (view, error) {
	in.line.subject.isPinned = false // no instance is looked up
	unit, err := unitOf(in.flags, in.line.subject)
	if err != nil {
		return nil, err
	}
	preview, err := in.installer.Preview(in.ctx(), in.options, unit)
	if err != nil {
		return nil, err
	}
	return previewView{preview.Pieces, preview.Notes}, nil
}

func (v previewView) describe(doc *document) {
	for _, p := range v.pieces {
		doc.Pieces = append(doc.Pieces, pieceOf(p))
	}
	doc.Notes = v.notes
}

func (v previewView) print(t terminal) {
	conditions := map[plan.Shape]string{plan.V1: ", unless it has OpenCode 2's keys", plan.V2: ", where the config has OpenCode 2's keys"}
	for i, p := range v.pieces {
		where := p.Path()
		if inOpenCodesConfig(p) {
			where = "the config"
		}
		if p.Host != host.OpenCode {
			where += ", for " + p.Host
		}
		if i > 0 {
			t.out.line("")
		}
		shown := strings.TrimSuffix(pieceText(p), "\n")
		if p.Common {
			shown = "(petgen's own, and the same for every generator; --json has its text)"
		}
		t.out.line("# %s, in %s%s\n%s", p.Name, where, conditions[p.Shape], shown)
	}
	t.notes(v.notes)
}

func inOpenCodesConfig(p plan.Piece) bool {
	return p.InConfig() && p.Host == host.OpenCode && p.Site.File == ""
}

// pieceText shows a piece with what surrounds it: its markers, or its way from the config's root.
func pieceText(p plan.Piece) string {
	switch {
	case p.Kind == plan.Block:
		return p.Markers.Start + "\n" + p.Want.Text + p.Markers.End + "\n"
	case p.Kind == plan.WholeFile && !utf8.ValidString(p.Want.Text):
		return fmt.Sprintf("(%d bytes that are no text)", len(p.Want.Text))
	case p.Kind == plan.WholeFile:
		return p.Want.Text
	}
	value := jsonc.NewObject(p.Spelled().Named(p.Key))
	if p.Kind == plan.Element {
		value = jsonc.NewArray(p.Grouped(p.Spelled()))
	}
	for _, key := range slices.Backward(p.In) {
		value = jsonc.NewObject(value.Named(key))
	}
	if asTOML, err := toml.Print(value); path.Ext(p.Path()) == ".toml" && err == nil {
		return asTOML
	}
	return printValue(p, value)
}

func printValue(p plan.Piece, value *jsonc.Node) string {
	return host.Known(p.Host).Dialect().Print(value)
}

func pieceOf(p plan.Piece) pieceJSON {
	piece := pieceJSON{Host: p.Host, Name: p.Name, Kind: p.Kind, Shape: p.Shape, In: p.In, Key: p.Key}
	if !inOpenCodesConfig(p) {
		piece.File = p.Path()
	}
	switch {
	case !p.InConfig():
		piece.Text = pieceText(p)
	case json.Valid([]byte(printValue(p, p.Spelled()))):
		piece.Value = json.RawMessage(printValue(p, p.Spelled()))
	default: // it has an unquoted {env:X}
		piece.Text = printValue(p, p.Spelled())
	}
	return piece
}
