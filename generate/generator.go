// Package generate turns a generator and its parameters into the entries that should be on disk.
//
// A generator is a folder: a manifest.jsonc and templates. See docs/writing-a-generator.md.
// Nothing here touches the disk, the network or the environment.
package generate

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"text/template"

	"petgen/plan"
	"petgen/plan/opencode"
	"petgen/templates"
)

// Generator is a loaded manifest with its templates. It is safe for concurrent use.
type Generator struct {
	Name        string
	Description string
	Parameters  []*Parameter
	// Tools lists what the MCP server of each entry so named must offer.
	Tools map[string][]string

	builtin   bool
	manifest  string // its path, for errors
	entries   []entry
	templates *template.Template
}

type entry struct {
	plan.Entry
	template string // "" for an element that is a file's path
}

// Builtins lists the names of the built-in generators.
func Builtins() []string {
	folders, _ := templates.FS.ReadDir(".") // embedded, so it cannot fail
	names := make([]string, len(folders))
	for i, folder := range folders {
		names[i] = folder.Name()
	}
	return names
}

// Builtin loads a built-in generator.
func Builtin(name string) (*Generator, error) {
	if !slices.Contains(Builtins(), name) {
		return nil, &UsageError{Message: fmt.Sprintf("unknown generator %q; use one of %s, or a folder's path such as ./%[1]s",
			name, strings.Join(Builtins(), ", "))}
	}
	g, err := Load(name, func(file string) (string, error) {
		content, err := templates.FS.ReadFile(path.Join(name, file))
		return string(content), err
	})
	if err == nil {
		g.builtin = true
	}
	return g, err
}

// Identity returns the parameter that names an instance, or nil where there can be only one.
func (g *Generator) Identity() *Parameter {
	if p := g.parameter(identityName); p != nil && p.Type == Identity {
		return p
	}
	return nil
}

// Instance returns the name that values select, or else the default one, or else a placeholder.
func (g *Generator) Instance(values plan.Values) string {
	identity := g.Identity()
	if identity == nil {
		return ""
	}
	return slices.Concat(values[identityName], identity.Default, []string{"<name>"})[0]
}

func (g *Generator) parameter(name string) *Parameter {
	if i := slices.IndexFunc(g.Parameters, func(p *Parameter) bool { return p.Name == name }); i >= 0 {
		return g.Parameters[i]
	}
	return nil
}

// Entries says where an instance's pieces live. With plan.Instance for a name, they stand for every instance.
func (g *Generator) Entries(instance string) []plan.Entry {
	entries := make([]plan.Entry, len(g.entries))
	for i, e := range g.entries {
		entries[i] = e.Named(instance)
		entries[i].Accepts = func(name, value string) bool {
			p := g.parameter(name)
			if p == nil || p.Type == Identity && instance != plan.Instance && value != instance {
				return false
			}
			return p.fault(value) == ""
		}
	}
	return entries
}

// Pieces is Entries for a scope, as a plan takes them. They are not rendered.
func (g *Generator) Pieces(scope opencode.Scope, instance string) []plan.Piece {
	layout := plan.OpenCode(scope)
	var pieces []plan.Piece
	for _, e := range g.Entries(instance) {
		pieces = append(pieces, e.Piece(layout))
	}
	return pieces
}

//go:embed scaffold
var scaffold embed.FS

// Scaffold returns the files of a small working generator, by name, for a folder of the given name.
func Scaffold(folder string) (map[string]string, error) {
	name := strings.Trim(strings.Map(func(r rune) rune {
		if strings.ContainsRune(nameAlphabet, r) {
			return r
		}
		return '-'
	}, strings.ToLower(folder)), "-_")
	files := map[string]string{}
	err := fs.WalkDir(scaffold, "scaffold", func(file string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		content, err := scaffold.ReadFile(file)
		files[d.Name()] = string(content)
		if isName(name) && !slices.Contains(Builtins(), name) {
			files[d.Name()] = strings.Replace(string(content), "my-generator", name, 1)
		}
		return err
	})
	return files, err
}
