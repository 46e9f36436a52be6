package formats

import (
	"path"
	"slices"
	"strings"

	"petgen/internal/item"
	"petgen/internal/text"
	"petgen/plan"
	"petgen/plan/host"
	"petgen/plan/jsonc"
	"petgen/plan/opencode"
)

// This file reads a repository that has nothing but a team's setup: the files in its agents' own places.

// hooksFolder has the scripts of a setup's hooks, which are the only files that come along with them.
const hooksFolder = ".claude/hooks"

const claudesSettings = ".claude/settings.json"

var projectsHooks = text.LazyRegexp(`(?:\$\{?CLAUDE_PROJECT_DIR\}?("?)/|(^|[\s"'])(?:\./)?)\.claude/hooks/`)

// isOnlySetup reports whether the source has some agent's folder, no part of a plugin, and no skill but in folders with a dot.
func isOnlySetup(r *reader) bool {
	hasFolder := slices.ContainsFunc(host.Sources(), func(h *host.Host) bool {
		return slices.ContainsFunc(host.Start{Host: h}.Places(), func(place host.Place) bool { return r.has(place.Folder) })
	})
	isOutside := func(e Entry) bool {
		return e.Path == r.root || !strings.HasPrefix(strings.TrimPrefix(e.Path, r.root+"/"), ".")
	}
	isPlugin := slices.ContainsFunc(append([]string{"commands", "agents", "hooks/hooks.json"}, foreignManifests...), r.has)
	return !isPlugin && !slices.ContainsFunc(r.Entries, isOutside) && hasFolder
}

// addSetup takes the first home of each name. Hooks and servers are taken only on request, since they were written for that one repository.
func addSetup(r *reader) {
	skills := len(r.Entries)
	isRead := map[host.Place]bool{}
	for _, h := range host.Sources() {
		start := host.Start{Host: h}
		for _, place := range start.Places() {
			if place.Folder = path.Join(r.root, place.Folder); place.Kind != item.OfSkill && !isRead[place] {
				isRead[place] = true
				addNew(r, func(one *reader) error { return addPlace(one, h, place) })
			}
		}
		for _, file := range h.Forms().Rules.Root.Project {
			if r.has(file) && !slices.Contains(r.rootFiles, file) {
				r.rootFiles = append(r.rootFiles, file)
			}
		}
	}
	usual := len(r.Entries)
	if at := (part{path: path.Join(r.root, claudesSettings)}); r.has(claudesSettings) && !r.isNamed[at.path] {
		addNew(r, func(one *reader) error { return one.addHooksOf(at) })
	}
	for _, h := range host.Sources() {
		addNew(r, func(one *reader) error { return addServersFor(one, h) })
	}
	for i := usual; i < len(r.Entries); i++ {
		r.Entries[i].isOnRequest = true
		r.Entries[i].hook.Command = projectsHooks().ReplaceAllString(r.Entries[i].hook.Command, "${2}$${"+rootVariable+"}${1}/"+hooksFolder+"/")
	}
	r.isSetup = len(r.Entries) > skills
	dropCopiesOfCommands(r)
	expandImports(r.tree, r.Entries, false)
}

// addServersFor takes those in a host's configs, but for a config that is read already.
func addServersFor(r *reader, h *host.Host) error {
	place, err := h.Servers(host.Env{OpenCode: plan.OpenCode(opencode.Scope{})})
	if err != nil {
		return nil //nolint:nilerr // The host keeps no servers in a project.
	}
	members, err := plan.NewSnapshot(func(name string) plan.File {
		file := path.Join(r.root, name)
		if !r.has(name) || r.isNamed[file] {
			return plan.File{}
		}
		r.isNamed[file] = true
		content, err := r.tree.ReadText(file)
		return plan.File{Exists: true, Text: content, Err: err}
	}).Members(place)
	for _, member := range members {
		if !member.Node.Get("enabled").Equal(switchedOff) {
			r.addServer(h, path.Join(r.root, member.File), member.Node)
		}
	}
	return err
}

var switchedOff = &jsonc.Node{Kind: jsonc.Scalar, Text: "false"}

// addNew adds what read finds, but for the names that are taken.
func addNew(r *reader, read func(one *reader) error) {
	one := newReader(r.tree, r.root)
	one.isNamed, one.isSetup = r.isNamed, true
	if err := read(one); err != nil {
		r.Ignored = append(r.Ignored, err.Error())
	}
	for _, e := range one.Entries {
		if !r.isTaken(item.Label{Kind: e.Kind, Name: strings.ToLower(e.Name)}) {
			r.add(e)
		}
	}
}

// dropCopiesOfCommands is for the skills that stand in for a command on some agent.
func dropCopiesOfCommands(r *reader) {
	labels := r.Labels()
	r.Entries = slices.DeleteFunc(r.Entries, func(e Entry) bool {
		return e.Kind == item.OfSkill && e.IsForUserOnly() && slices.Contains(labels, item.Label{Kind: item.OfCommand, Name: e.Name})
	})
}

// setupNotes names the parts of a setup that were not taken.
func (s Selection) setupNotes() []string {
	var notes, words []string
	for _, e := range s.Entries {
		if e.isOnRequest && !slices.ContainsFunc(s.Chosen, func(chosen Entry) bool { return chosen.Label == e.Label }) {
			words = append(words, strings.Split(item.Word(e.Label), ":")[0])
		}
	}
	if words != nil {
		notes = append(notes, "its hooks and servers are taken only if --only names them, as in --only "+strings.Join(text.Distinct(words), ","))
	}
	if s.isSetup && s.rootFiles != nil {
		notes = append(notes, "petgen does not carry "+text.Some(s.rootFiles)+", which speaks of that repository itself")
	}
	return notes
}
