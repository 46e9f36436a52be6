package cli

import (
	"errors"
	"strings"

	"github.com/urfave/cli/v2"

	"petgen/generate"
	"petgen/generate/install"
	"petgen/internal/lines"
	"petgen/internal/source"
	"petgen/internal/text"
)

func addCommand() *command {
	return &command{
		name: "add", args: "SOURCE", usage: "install one on every agent, from a folder, OWNER/REPO or a git URL",
		flags: []cli.Flag{
			listFlag("plugin", "take this plugin of a marketplace; repeat it, or use commas"),
			switchFlag("all", "every plugin in a marketplace's own repository"),
			onlyFlag, listFlag("skip", "not this item, named as for --only"), skillFlag,
			switchFlag("list", "write nothing, and show what the source has"),
			hostFlag, yesFlag, dryRunFlag, checkFlag, forceFlag, globalFlag, followFlag,
		},
		subject: &subjectRule{isSource: true, withManifest: []cli.Flag{saveFlag, updateFlag}},
		run:     runAdd,
	}
}

func runAdd(in invocation) (view, error) {
	c := in.flags
	p := install.Package{Plugins: listOf(c, "plugin"), All: isOn(c, "all"), Only: listOf(c, "only"), Skip: listOf(c, "skip"), Hosts: hostsOf(c)}
	var item string
	if p.Source, item = longForm(in.machine, c.Args().First()); item != "" {
		p.Only = append(p.Only, item)
	}
	p.Only = append(p.Only, skillsOf(c)...)
	switch {
	case isOn(c, "list"):
		return listOffers(in, p)
	case in.line.subject.generator != nil:
		return addGenerator(in, p)
	case hasParameters(c):
		return nil, generate.Usagef("--%s is a generator's flag, and %s is a package", instanceFlag, source.Shown(p.Source))
	}
	ofPackages := in
	ofPackages.line.subject = subject{}
	s := style{print: printAdd, hasDrift: hasChanges, listsUnits: true}
	result, err := carryOut(ofPackages, s, func(opts install.Options) (install.Result, error) { return in.installer.Add(in.ctx(), opts, p) })
	switch {
	case errors.Is(err, source.ErrGenerator):
		return addGenerator(in, p)
	case errors.Is(err, lines.ErrSeveralPlugins):
		result, _ = listOffers(in, p) // it was just read
	}
	return result, err
}

// addGenerator is `generate --save`.
func addGenerator(in invocation, p install.Package) (view, error) {
	if p.Plugins != nil || p.All || p.Only != nil || p.Skip != nil {
		return nil, generate.Usagef("%s is a generator, and so has no plugins or items to pick from", source.Shown(p.Source))
	}
	in.options.Save = true
	result, err := runGenerate(in)
	if o, is := result.(outcome); is {
		result = addedGeneratorView{o}
	}
	return result, err
}

// addedGeneratorView has the JSON of `generate`, and says so.
type addedGeneratorView struct{ outcome }

func (v addedGeneratorView) describe(doc *document) {
	v.outcome.describe(doc)
	doc.Command = "generate"
}

func printAdd(t terminal, o outcome) {
	switch {
	case o.err != nil:
		return
	case len(o.Changes) == 0:
		t.out.line("%s is up to date%s. Nothing was written.", namesOf(o.Units), o.where(t))
	case o.options.DryRun:
		o.printPlan(t, "")
	default:
		t.out.line("%s %s%s for %s: %s.", o.headline("Added"), namesOf(o.Units), o.where(t), hostsOfUnits(o.Units), itemsOf(o.Units...))
		t.written(o.Result, o.options)
		t.out.line("Next: restart %s. `%s` checks that this will load.", hostsIn(o.Changes), commandAt(install.Options{Dir: o.options.Dir}, "doctor"))
	}
	o.printNotes(t)
}

func hostsOfUnits(units []install.Outcome) string {
	var names []string
	for _, unit := range units {
		for _, c := range unit.Coverage {
			names = append(names, c.Host)
		}
	}
	return strings.Join(text.Union(names), ", ")
}
