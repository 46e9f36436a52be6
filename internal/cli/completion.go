package cli

import (
	_ "embed"
	"slices"
	"strings"
	"text/template"

	"github.com/urfave/cli/v2"

	"petgen/generate"
	"petgen/internal/lines"
	"petgen/internal/text"
	"petgen/plan/host"
	"petgen/speech"
)

func completionCommand() *command {
	return &command{name: "completion", args: "SHELL", usage: "print the completion script for bash, zsh or fish", run: runCompletion}
}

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

func runCompletion(in invocation) (view, error) {
	shell := in.flags.Args().First()
	if !slices.Contains(shells, shell) {
		return nil, generate.Usagef("unknown shell %q; use one of %s", shell, strings.Join(shells, ", "))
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
	if err := scripts.ExecuteTemplate(&script, shell, completionsOf(commands(), generators)); err != nil {
		return nil, err
	}
	return scriptView(script.String()), nil
}

func completionsOf(commands []*command, generators []*generate.Generator) completions {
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
		common := slices.Concat(commandNames(command.subcommands), words(command.allFlags()), []string{"--help"})
		for _, sub := range command.subcommands {
			common = append(common, words(sub.allFlags())...)
		}
		common = text.Union(common)
		if command.subject == nil || command.subject.isSource {
			all.Contexts = append(all.Contexts, completionContext{command.name, "*", common})
			continue
		}
		for _, g := range generators {
			own := slices.Concat(common, words(parameterFlags(g, *command.subject)))
			if g.Name == defaultGenerator {
				own = append(own, all.Generators...)
			}
			all.Contexts = append(all.Contexts, completionContext{command.name, g.Name, own})
		}
	}
	for _, g := range generators {
		for _, p := range g.Parameters {
			if p.Type == generate.Choice {
				all.After["--"+p.Name] = p.Choices
			}
		}
	}
	all.After["--host"] = append(host.Names(), lines.Detected)
	all.After["--from"] = host.Names()
	all.After["--transport"] = []string{string(host.HTTP), string(host.SSE)}
	return all
}
