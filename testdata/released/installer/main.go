// This program uses generate/install, as someone could with the release that first exported it. It must keep compiling and
// printing the same, unedited. It works in the project that its argument names, and takes every run back.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"

	"petgen/fsguard"
	"petgen/generate"
	"petgen/generate/install"
	"petgen/plan"
	"petgen/plan/host"
)

func main() {
	ctx := context.Background()
	root := os.Args[1]
	outside := must(os.MkdirTemp("", "installer"))
	defer os.RemoveAll(outside)
	in := install.New(fsguard.OS(), root, []string{"HOME=" + filepath.Join(outside, "home")})

	builtIn(ctx, in)
	servers(ctx, in)
	team(ctx, in)
	own(ctx, in, filepath.Join(outside, "notes"))
	skills(ctx, in, filepath.Join(outside, "pack"))
	mistakes(ctx, in, outside)

	runs := must(in.Runs(ctx, install.Options{}))
	for range runs {
		must(in.Undo(ctx, install.Options{}))
	}
	fmt.Println("undone:", len(runs))
}

func builtIn(ctx context.Context, in *install.Installer) {
	pets := must(in.Load(ctx, install.Options{}, "openpets"))[0]
	unit := install.Unit{Generator: pets, Flags: plan.Values{"version": {"1.2.3"}}, Hosts: []string{"codex"}}
	pieces, _, err := in.Preview(ctx, install.Options{}, unit)
	check(err)
	fmt.Println("preview:", len(pieces), pieces[0].Name, pieces[0].Host)
	report("dry run", must(in.Install(ctx, install.Options{DryRun: true}, unit)))
	report("install", must(in.Install(ctx, install.Options{}, unit)))
	report("status", must(in.Status(ctx, install.Options{})))

	recursive := must(in.Status(ctx, install.Options{Recursive: true, Progress: func(int, int) {}}, install.Unit{Generator: pets}))
	for _, project := range recursive.Projects {
		check(project.Err)
		report("recursive", project.Result)
	}
	report("remove", must(in.Remove(ctx, install.Options{}, install.Unit{Generator: pets})))
}

func servers(ctx context.Context, in *install.Installer) {
	docs := &install.Server{
		Name:   "docs",
		Server: host.Server{Transport: host.Stdio, Command: "docs-server", Env: []host.Pair{{Name: "TOKEN", Value: "${TOKEN}"}}},
	}
	added := must(in.Install(ctx, install.Options{}, install.Unit{Server: docs, Hosts: []string{"claude"}}))
	report("add", added)
	fmt.Println("approval:", added.Approvals[0].Host)

	copied, _, err := in.CopyServer(ctx, install.Options{}, "claude", "docs")
	check(err)
	report("copy", must(in.Install(ctx, install.Options{}, install.Unit{Server: copied, Hosts: []string{"codex"}})))
	for _, listed := range must(in.Servers(ctx, install.Options{}, "claude", "codex")) {
		fmt.Println("listed:", listed.Host, listed.Name, listed.Command, listed.File, listed.Line, listed.Err)
	}
	for _, h := range must(in.Hosts(install.Options{}, install.Detected)) {
		fmt.Println("detected:", h.Name)
	}
}

func team(ctx context.Context, in *install.Installer) {
	fmt.Println("init:", paths(must(in.Init(ctx, install.Options{}, "claude", "codex"))))
	report("sync", must(in.Sync(ctx, install.Options{})))
	report("check", must(in.Sync(ctx, install.Options{Check: true})))
}

func own(ctx context.Context, in *install.Installer, dir string) {
	fmt.Println("scaffold:", slices.Contains(must(in.Scaffold(dir, 2)), "manifest.jsonc"))
	all := must(in.Load(ctx, install.Options{}, dir))
	result := must(in.Install(ctx, install.Options{}, install.Unit{Generator: all[0], Hosts: []string{"codex"}}))
	fmt.Println("own:", result.Units[0].Name(), result.Units[0].Status())
	result = must(in.Remove(ctx, install.Options{}, install.Unit{Name: "notes"}))
	fmt.Println("by name:", result.Units[0].Name(), result.Units[0].Status())

}

func skills(ctx context.Context, in *install.Installer, dir string) {
	for _, name := range []string{"lint", "ship"} {
		folder := filepath.Join(dir, "skills", name)
		check(os.MkdirAll(folder, 0o700))
		check(os.WriteFile(filepath.Join(folder, "SKILL.md"), []byte("---\nname: "+name+"\ndescription: Helps.\n---\n"), 0o600))
	}
	picked := must(install.PickSkills(must(in.Load(ctx, install.Options{}, dir)), []string{"ship"}))
	report("skill", must(in.Install(ctx, install.Options{}, install.Unit{Generator: picked[0], Hosts: []string{"claude"}})))
}

func mistakes(ctx context.Context, in *install.Installer, dir string) {
	_, err := in.LoadInstalled(ctx, install.Options{}, "absent")
	fmt.Println("no generator:", errors.Is(err, install.ErrNoGenerator))

	gate := must(generate.Builtin("command-gate"))
	_, err = in.Install(ctx, install.Options{}, install.Unit{Generator: gate, Hosts: []string{"cursor"}})
	_, isUsage := errors.AsType[*generate.UsageError](err)
	fmt.Println("unsuited:", errors.Is(err, install.ErrUnsuited), isUsage)

	agent := must(generate.Builtin("chat-agent"))
	check(os.WriteFile(filepath.Join(dir, "opencode.json"), []byte("{\n  oops\n}"), 0o600))
	_, err = in.Status(ctx, install.Options{Dir: dir, Accept: []string{install.AnyCommit}}, install.Unit{Generator: agent})
	if fault, is := errors.AsType[*install.Error](err); is {
		fmt.Println("fault:", fault.File, fault.Line)
	}
	_, isUnconfirmed := errors.AsType[*install.Unconfirmed](err)
	fmt.Println("unconfirmed:", isUnconfirmed)
}

func report(step string, result install.Result) {
	fmt.Printf("%s: written %t %v", step, result.Written, paths(result))
	for _, unit := range result.Units {
		fmt.Printf(", %s %v %s", unit.Name(), unit.Hosts, unit.Status())
	}
	fmt.Println()
}

func paths(result install.Result) []string {
	var changed []string
	for _, change := range result.Changes {
		changed = append(changed, change.Path)
	}
	slices.Sort(changed)
	return changed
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
