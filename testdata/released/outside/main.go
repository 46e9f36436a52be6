// This program uses petgen as a library, as someone could with the release. It must keep compiling and printing the same, unedited.
// It installs OpenPets in the project that its argument names, removes it, and takes both runs back.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"

	"petgen/fsguard"
	"petgen/generate"
	"petgen/plan"
	"petgen/plan/jsonc"
	"petgen/plan/opencode"
	"petgen/speech"
)

type workspace struct {
	generator *generate.Generator
	scope     opencode.Scope
	guard     *fsguard.Guard
}

func main() {
	ctx := context.Background()
	root := os.Args[1]
	w := workspace{
		generator: must(generate.Builtin("openpets")),
		scope:     opencode.ProjectScope(opencode.Env{Platform: opencode.PlatformOf(root)}, root),
		guard:     must(fsguard.Open(fsguard.OS(), root, fsguard.Options{})),
	}
	defer w.guard.Close()
	check(w.guard.Lock(ctx))

	flags := plan.Values{"version": {"1.2.3"}, "pet": {"fixer"}}
	values, _, err := w.generator.Resolve(flags, w.open().Installed(), generate.Outside{Project: root})
	check(err)
	check(w.generator.Missing(ctx, values))
	contents := must(w.generator.Render(ctx, w.scope, values))
	report := func(step string) {
		project := w.open()
		fmt.Printf("%s: %s, pet %q\n", step, plan.Overall(project.Classify(contents)), project.Installed().One("pet"))
	}

	report("at first")
	w.apply(ctx, "install", must(w.open().Install(contents, false)))
	report("install")
	config := must(opencode.Parse(must(w.guard.Read("opencode.json")).Text))
	fmt.Println("package:", config.Root.Get("mcp", "openpets", "command").Children[2].Text)
	w.apply(ctx, "remove", must(w.open().Remove(false)))
	report("remove")
	for range must(w.guard.Runs()) {
		undo := must(w.guard.PlanUndo())
		must(w.guard.ApplyUndo(ctx, undo))
		report("undo " + undo.Run.Command)
	}

	doc := must(jsonc.Parse(`["a" /* mine */]`))
	check(doc.Append(doc.Root, jsonc.NewString("b")))
	fmt.Println("jsonc:", doc)

	phrase := must(speech.Pick(speech.Success, func(int) int { return 0 }))
	refusesPath := errors.Is(speech.Validate("see /tmp"), speech.Path)
	fmt.Println("speech:", speech.Validate(phrase), speech.Validate("Fixed the tokenizer"), refusesPath)
	fmt.Println("rules:", len(speech.Rules()))
}

func (w workspace) open() *plan.Project {
	entries := w.generator.Entries("")
	files := map[string]plan.File{}
	for _, path := range plan.Files(w.scope, entries) {
		file, err := w.guard.Read(path)
		files[path] = plan.File{Exists: file.Exists, Text: file.Text, Link: file.Link, Err: err}
	}
	return plan.Open(w.scope, w.generator.Name, entries, files)
}

func (w workspace) apply(ctx context.Context, command string, planned []plan.Change) {
	var changes []fsguard.Change
	for _, change := range planned {
		changes = append(changes, fsguard.Change{
			Path:   change.Path,
			Before: fsguard.State{Exists: change.Before.Exists, Text: change.Before.Text},
			After:  fsguard.State{Exists: change.After.Exists, Text: change.After.Text},
		})
	}
	fmt.Println("backup:", must(w.guard.Apply(ctx, command, changes)).Backup)
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
