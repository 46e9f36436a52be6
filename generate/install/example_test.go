package install_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/spf13/afero"

	"petgen/generate"
	"petgen/generate/install"
	"petgen/plan"
)

// project returns an Installer for a project in memory. A real program passes fsguard.OS(), os.Getwd() and os.Environ().
func project(config string) *install.Installer {
	disk := afero.NewMemMapFs()
	if err := afero.WriteFile(disk, "/project/opencode.json", []byte(config), 0o600); err != nil {
		log.Fatal(err)
	}
	return install.New(disk, "/project", nil)
}

func ExampleInstaller_Install() {
	pets, _ := generate.Builtin("openpets")
	unit := install.Unit{Generator: pets, Flags: plan.Values{"version": {"4.0.0"}}}
	result, err := project("{}").Install(context.Background(), install.Options{}, unit)
	if err != nil {
		log.Fatal(err)
	}
	for _, change := range result.Changes {
		fmt.Println(change.Path, change.Entries)
	}
	// Output:
	// .opencode/openpets.md [instructions]
	// opencode.json [mcp instructions plugin]
}

func ExampleError() {
	agent, _ := generate.Builtin("chat-agent")
	_, err := project("{\n  oops\n}").Status(context.Background(), install.Options{}, install.Unit{Generator: agent})
	if fault, ok := errors.AsType[*install.Error](err); ok {
		fmt.Println(fault.File, fault.Line)
	}
	// Output: opencode.json 2
}
