package install_test

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"log"
	"os"

	"petgen/fsguard"
	"petgen/generate"
	"petgen/generate/install"
)

//go:embed all:testdata/acme
var embedded embed.FS

// A program carries its own generator, and gets install, status, remove and undo.
// A real one passes its working directory and os.Environ() to New.
func Example_embed() {
	dir := orExit(os.MkdirTemp("", "project"))
	defer func() { _ = os.RemoveAll(dir) }()

	acme := orExit(generate.LoadFS("acme", orExit(fs.Sub(embedded, "testdata/acme"))))
	unit := install.Unit{Generator: acme, Hosts: []string{"claude-code", "codex"}}
	installer := install.New(fsguard.OS(), dir, nil)
	ctx, options := context.Background(), install.Options{}

	for _, change := range orExit(installer.Install(ctx, options, unit)).Changes {
		fmt.Println("wrote", change.Path)
	}
	fmt.Println("status:", orExit(installer.Status(ctx, options, unit)).Units[0].Status())
	fmt.Println("after remove:", orExit(installer.Remove(ctx, options, unit)).Units[0].Status())
	orExit(installer.Undo(ctx, options))
	fmt.Println("after undo:", orExit(installer.Status(ctx, options, unit)).Units[0].Status())
	// Output:
	// wrote AGENTS.md
	// wrote .codex/config.toml
	// wrote .mcp.json
	// wrote petgen.lock
	// status: installed
	// after remove: not_installed
	// after undo: installed
}

func orExit[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
