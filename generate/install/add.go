package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"petgen/internal/contents"
	"petgen/internal/gitsource"
	"petgen/internal/source"
	"petgen/internal/teamfile"
	"petgen/internal/text"
)

// Each command of this file edits petgen.jsonc in memory, and then syncs the lines that it is about.

// Package is what to take of a plugin, a marketplace or a repository of skills.
type Package struct {
	// Source is as for Load.
	Source string
	// Plugins picks some of a marketplace's, and All those that lie in its own repository.
	Plugins []string
	All     bool
	// Only and Skip hold names, kinds such as "skills", or KIND:NAME.
	Only, Skip []string
	Hosts      []string
}

// ErrGenerator is in the error of Add for a source that is a generator. Install with Save is for that.
var ErrGenerator = contents.ErrGenerator

// ErrSeveralPlugins is in the error of Add for a marketplace of which nothing was picked.
var ErrSeveralPlugins = errors.New("it has several plugins")

// Add declares packages in petgen.jsonc, which it starts if there is none, and installs them, in one run.
// For one that is declared already, Only adds to its items, Skip takes away, and Hosts are added.
func (in *Installer) Add(ctx context.Context, options Options, p Package) (Result, error) {
	for _, word := range slices.Concat(p.Only, p.Skip) {
		if err := contents.CheckWord(word); err != nil {
			return Result{}, usageError("%s", err)
		}
	}
	narrow := func(ctx context.Context, r *run) (part, error) { return r.declarePackages(ctx, p) }
	return in.call(ctx, request{action: syncing, Options: options, narrow: narrow, name: "add " + source.Shown(p.Source), fetches: gitsource.Is(p.Source)})
}

// picked is one package of a source that a command is about.
type picked struct {
	line teamfile.Package
	*contents.Package
}

func (r *run) declarePackages(ctx context.Context, p Package) (part, error) {
	from, err := r.names.Parse(p.Source, r.machine.Cwd)
	if err != nil {
		return part{}, err
	}
	all, notes, err := r.pick(ctx, from, p)
	if err != nil {
		return part{}, err
	}
	hosts, err := r.hostsForNew(p.Hosts)
	if err != nil {
		return part{}, err
	}
	isPicked := map[string]bool{}
	err = r.team.Batch(func() error {
		for _, each := range all {
			isPicked[each.line.Plugin] = true
			line := r.team.lineAfter(each, p, hosts)
			line.Source = from.Declared
			if len(all) == 1 && !slices.ContainsFunc(line.Of(each.Package), isUsable) {
				return nothingToInstall(from, line.Of(each.Package))
			}
			if err := r.team.SetPackage(line); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil {
		err = r.team.reparse()
	}
	if err != nil {
		return part{}, err
	}
	lines := slices.DeleteFunc(slices.Clone(r.team.Packages), func(line teamfile.Package) bool { return line.Source != from.Declared || !isPicked[line.Plugin] })
	return part{packages: lines, notes: notes}, nil
}

// lineAfter returns a package's line with what was asked for added to it.
func (t team) lineAfter(each picked, p Package, hosts []string) teamfile.Package {
	line := each.line
	asked := contents.Choice{Only: known(each.Package, p.Only), Skip: known(each.Package, p.Skip)}
	if line.Line == 0 {
		line.Choice = asked
		line.Hosts = t.ownHostsFor(hosts)
		return line
	}
	if p.Hosts != nil {
		had, _ := t.hostsOf(line.Hosts)
		line.Hosts = t.ownHostsFor(distinct(slices.Concat(had, hosts)))
	}
	line.Choice = line.Then(asked, each.Package)
	return line
}

func isUsable(e contents.Entry) bool { return e.Broken == nil }

func nothingToInstall(from source.Source, chosen []contents.Entry) error {
	var reasons []string
	for _, e := range chosen {
		reasons = append(reasons, fmt.Sprintf("%s %s: %s", e.Kind, e.Name, e.Broken))
	}
	if reasons == nil {
		return usageError("this choice leaves nothing of %s to install; `petgen remove` takes a package out", from.Declared)
	}
	return fmt.Errorf("nothing of %s can be installed: %s", from.Declared, text.Some(reasons))
}

// known returns those of some words that pick something in a package, or nil. A kind counts always, since an update may bring one.
func known(p *contents.Package, words []string) []string {
	var kept []string
	for _, word := range words {
		if len(p.Unknown([]string{word})) == 0 || slices.Contains(contents.KindWords, word) {
			kept = append(kept, word)
		}
	}
	return kept
}

// hostsForNew returns the hosts for a new line, and starts petgen.jsonc if there is none.
func (r *run) hostsForNew(named []string) ([]string, error) {
	if named == nil && r.team.File != nil && len(r.team.Hosts) > 0 {
		return r.team.Hosts, nil
	}
	if named == nil {
		named = []string{Detected}
	}
	hosts, err := r.choose(named, required)
	if err == nil && r.team.File == nil {
		r.team.File = teamfile.New(namesOf(hosts))
	}
	return namesOf(hosts), err
}

// ownHostsFor returns what a line must say to be for some hosts.
func (t team) ownHostsFor(hosts []string) []string {
	if isSameHosts(hosts, t.Hosts) {
		return nil
	}
	return hosts
}

// declaredLine returns the line of a source's plugin, or a new one.
func (r *run) declaredLine(from source.Source, plugin string, isOnlyOne bool) teamfile.Package {
	for i := 0; r.team.File != nil && i < len(r.team.Packages); i++ {
		line := r.team.Packages[i]
		isSamePlugin := line.Plugin == plugin || isOnlyOne || line.Plugin == "" && r.recordOf(line).Package != nil && r.recordOf(line).Package.Plugin == plugin
		if isSamePlugin && r.sourceOfPackage(line).IsVersionOf(from) {
			return line
		}
	}
	return teamfile.Package{Source: from.Declared, Plugin: plugin}
}

// pick returns the packages of a source that were asked for. The notes tell of those that a sweep passes over.
func (r *run) pick(ctx context.Context, from source.Source, p Package) (all []picked, notes []string, err error) {
	if r.team.err != nil {
		return nil, nil, r.team.err
	}
	catalog, err := r.catalogFor(ctx, from, r.recordOf(r.declaredLine(from, cmp.Or(p.Plugins...), false)))
	if err != nil {
		return nil, nil, err
	}
	offers, isSweep, err := offersFor(catalog, from, p)
	if err != nil {
		return nil, nil, err
	}
	passed := map[string][]string{}
	unknown := slices.Concat(p.Only, p.Skip)
	for _, offer := range offers {
		pass := func(reason string) { passed[reason] = append(passed[reason], offer.Name) }
		if isSweep && offer.Remote != nil {
			pass("a plugin in another repository is taken only by --plugin")
			continue
		}
		if isSweep && offer.Broken != nil {
			pass(offer.Broken.Error())
			continue
		}
		line := r.declaredLine(from, offer.Name, len(catalog.Offers) == 1)
		opened, err := r.openPackage(ctx, catalog, offer, r.recordOf(line))
		if err != nil {
			return nil, nil, err
		}
		unknown = opened.Unknown(unknown)
		wanted := contents.Choice{Only: p.Only, Skip: p.Skip}.Of(opened.Package)
		switch {
		case len(opened.Entries) == 0 && !isSweep:
			return nil, nil, noItems(from, offer, opened.Ignored)
		case len(opened.Entries) == 0:
			pass("there is no item of a kind that petgen carries")
		case len(wanted) > 0 || len(offers) == 1 || line.Line > 0 && p.Only == nil:
			all = append(all, picked{line, opened.Package})
		}
	}
	unknown = slices.DeleteFunc(unknown, func(word string) bool {
		return slices.Contains(contents.KindWords, word) && !slices.Contains(p.Only, word)
	})
	for _, reason := range slices.Sorted(maps.Keys(passed)) {
		notes = append(notes, fmt.Sprintf("passed over %s: %s", text.Some(passed[reason]), reason))
	}
	switch {
	case len(unknown) > 0:
		return nil, nil, usageError("%s has no %s; `petgen add %[1]s --list` shows what it has", from.Declared, strings.Join(unknown, ", "))
	case all == nil:
		return nil, nil, fmt.Errorf("%s has nothing to install; %s", from.Declared, strings.Join(notes, "; "))
	}
	return all, notes, nil
}

func noItems(from source.Source, offer contents.Offer, ignored []string) error {
	if ignored != nil {
		return fmt.Errorf("%s has only what petgen does not carry: %s", cmp.Or(offer.Name, from.Declared), strings.Join(ignored, ", "))
	}
	return fmt.Errorf("%s has no plugin, marketplace or skill; a skill is a folder with a SKILL.md", cmp.Or(offer.Name, from.Declared))
}

// offersFor returns those that are named or, in a sweep, all that there are.
func offersFor(catalog *source.Catalog, from source.Source, p Package) (offers []contents.Offer, isSweep bool, err error) {
	for _, name := range distinct(slices.Clone(p.Plugins)) {
		offer, err := offerNamed(catalog, from, name)
		if err != nil {
			return nil, false, err
		}
		offers = append(offers, offer)
	}
	switch {
	case offers != nil && !p.All:
		return offers, false, nil
	case offers != nil:
		return nil, false, usageError("--all takes every plugin, and so does not go with --plugin")
	case len(catalog.Offers) == 1:
		return catalog.Offers, false, nil
	case p.All || p.Only != nil:
		return catalog.Offers, true, nil
	}
	return nil, false, several{usageError("%s has %d plugins; pick some with --plugin, or take those in its repository with --all", from.Declared, len(catalog.Offers))}
}

type several struct{ error }

func (s several) Unwrap() []error { return []error{s.error, ErrSeveralPlugins} }
