package cli

import (
	_ "embed"
	"slices"
	"strings"
	"text/template"

	"github.com/urfave/cli/v2"

	"petgen/generate"
	"petgen/generate/install"
	"petgen/plan/host"
	"petgen/speech"
)

// The scripts are plain lists of words and never call petgen, so pressing Tab cannot run anything.
//
//go:embed completion.tmpl
var completionScripts string

var shells = []string{"bash", "zsh", "fish"}

// completions is what the scripts know.
type completions struct {
	Commands, Generators []string
	DefaultGenerator     string
	Contexts             []completionContext
	// After holds the words that may follow a word; with none, the shell offers files.
	After map[string][]string
}

// completionContext is what may come after a command and a generator, or any generator where that is "*".
type completionContext struct {
	Command, Generator string
	Words              []string
}

// scriptView is a completion script.
type scriptView string

func (v scriptView) print(t terminal)       { t.out.exact(string(v)) }
func (v scriptView) describe(doc *document) { doc.Text = string(v) }

func (s *session) completion(c *cli.Context) (view, error) {
	shell := c.Args().First()
	if !slices.Contains(shells, shell) {
		return nil, usageError("unknown shell %q; use one of %s", shell, strings.Join(shells, ", "))
	}
	generators, err := builtins()
	if err != nil {
		return nil, err
	}
	scripts, err := template.New("").Funcs(template.FuncMap{"join": strings.Join}).Parse(completionScripts)
	if err != nil {
		return nil, err
	}
	var script strings.Builder
	if err := scripts.ExecuteTemplate(&script, shell, completionsOf(s.commands(), generators)); err != nil {
		return nil, err
	}
	return scriptView(script.String()), nil
}

func completionsOf(commands []*cli.Command, generators []*generate.Generator) completions {
	all := completions{
		Commands: commandNames(commands), Generators: generate.Builtins(), DefaultGenerator: defaultGenerator,
		After: map[string][]string{"completion": shells, "new": nil},
	}
	for _, category := range speech.Categories() {
		all.After["pick"] = append(all.After["pick"], string(category))
	}
	words := func(flags []cli.Flag) (names []string) {
		for _, flag := range flags {
			names = append(names, "--"+flag.Names()[0])
			if _, isBool := flag.(*cli.BoolFlag); !isBool {
				all.After[names[len(names)-1]] = nil
			}
		}
		return names
	}
	for _, command := range commands {
		common := slices.Concat(commandNames(command.Subcommands), words(command.Flags), []string{"--help"})
		for _, sub := range command.Subcommands {
			common = append(common, words(sub.Flags)...)
		}
		slices.Sort(common)
		common = slices.Compact(common)
		if command.ArgsUsage != takesGenerator {
			all.Contexts = append(all.Contexts, completionContext{command.Name, "*", common})
			continue
		}
		for _, g := range generators {
			own := slices.Concat(common, words(parameterFlags(command, g)))
			if g.Name == defaultGenerator {
				own = append(own, all.Generators...)
			}
			all.Contexts = append(all.Contexts, completionContext{command.Name, g.Name, own})
		}
	}
	for _, g := range generators {
		for _, p := range g.Parameters {
			if p.Type == generate.Choice {
				all.After["--"+p.Name] = p.Choices
			}
		}
	}
	all.After["--host"] = append(host.Names(), install.Detected)
	all.After["--from"] = host.Names()
	all.After["--transport"] = []string{string(host.HTTP), string(host.SSE)}
	return all
}
