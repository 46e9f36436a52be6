package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"petgen/generate"
	"petgen/generate/install"
	"petgen/internal/lines"
	"petgen/plan"
)

func removeCommand() *command {
	return &command{
		name: "remove", args: "[NAME...]", usage: "take out generators, packages or their items, by their names",
		flags:   []cli.Flag{hostFlag, onlyFlag, skillFlag, dryRunFlag, forceFlag, globalFlag, followFlag, recursiveFlag},
		subject: &subjectRule{hasDefault: true, takesMore: true},
		run:     runRemove,
	}
}

var removeStyle = style{print: printRemove, hasDrift: hasChanges, remark: whyLeftAlone}

func runRemove(in invocation) (view, error) {
	first, err := unitOf(in.flags, in.line.subject)
	if err != nil {
		return nil, err
	}
	units := []install.Unit{first}
	for _, name := range in.flags.Args().Tail() {
		units = append(units, install.Unit{Name: name, Hosts: first.Hosts, Only: first.Only})
	}
	result, err := carryOut(in, removeStyle, func(opts install.Options) (install.Result, error) {
		return in.installer.Remove(in.ctx(), opts, units...)
	})
	if unknown, is := errors.AsType[*lines.UnknownError](err); is {
		err = explainUnknown(in, unknown.Name)
	}
	return result, err
}

// explainUnknown refuses a name that no unit has.
func explainUnknown(in invocation, name string) error {
	opts := in.options
	if slices.Contains(serverNames(in, opts), name) {
		return generate.Usagef("%s is a server; `%s` takes it out", name, commandAt(opts, "mcp", "remove", name))
	}
	return generate.Usagef("nothing named %q is installed here; `%s` shows the packages and generators, and `%s` the servers",
		name, commandAt(install.Options{Dir: opts.Dir, Global: opts.Global}, "list"), commandAt(opts, "mcp", "list"))
}

func whyLeftAlone(opts install.Options, f plan.Finding) string {
	if f.Status != plan.Custom || opts.Force {
		return ""
	}
	return fmt.Sprintf("left alone, since %s; --force removes it", f.Reason)
}

func printRemove(t terminal, o outcome) {
	if !o.hasFailed() {
		title := o.title()
		if (o.Units[0].IsPartial || o.Units[0].Many && o.Units[0].Coverage != nil) && hasChanges(o) {
			title = "a part of " + title
		}
		printRemoval(t, o, title, t.where(o.Root))
		if !hasChanges(o) && !o.subject.isNamed {
			t.out.line("To remove something else, name it; `%s` shows what is installed.", commandAt(o.options, "list"))
		}
	}
	o.printNotes(t)
}

func printRemoval(t terminal, o outcome, title, where string) {
	switch {
	case len(o.Changes) == 0:
		t.out.line("Nothing of %s to remove%s.", title, where)
	case o.options.DryRun:
		o.printPlan(t, fmt.Sprintf("%s%s: %s. ", title, where, o.Units[0].Status()))
	default:
		t.out.line("Removed %s%s:", title, where)
		t.written(o.Result, o.options)
		t.out.line("Next: restart %s.", hostsIn(o.Changes))
	}
}
