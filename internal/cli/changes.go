package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"petgen/generate/install"
	"petgen/internal/realpath"
	"petgen/internal/report"
	"petgen/internal/text"
	"petgen/plan"
	"petgen/plan/host"
)

// This file names what a run changed.

func (t terminal) written(result report.Result, opts install.Options) {
	t.listChanges(result, opts)
	t.out.line("Backup: %s. `%s` takes this run back.", t.shown(result.Root, result.Backup), commandAt(opts, "undo"))
}

func (t terminal) listChanges(result report.Result, opts install.Options) {
	namesHosts := slices.ContainsFunc(result.Changes, func(c plan.Change) bool { return c.Hosts != nil && !slices.Equal(c.Hosts, []string{host.OpenCode}) })
	target := behindLink(result.Root, opts)
	var rows [][]string
	ofMany := filesOfMany(result.Units)
	changes := result.Changes
	if t.isTight {
		// An edit of a shared file, and a write through a link, touch what is the user's, and so keep their own rows.
		isSummed := func(c plan.Change) bool {
			return c.Hosts != nil && target(c) == "" && (c.Before.Exists != c.After.Exists || kindFolder(result.Root, c.Path) != "")
		}
		t.printSums(result.Root, slices.DeleteFunc(slices.Clone(changes), func(c plan.Change) bool { return !isSummed(c) }))
		changes = slices.DeleteFunc(slices.Clone(changes), isSummed)
	}
	folderOf := func(file string) string {
		if ofMany[file] {
			return kindFolder(result.Root, file)
		}
		return skillFolder(file)
	}
	for _, group := range byFolder(changes, folderOf) {
		first := group[0]
		name := first.Path
		behind := target(first)
		if len(group) > 1 {
			folder := folderOf(name)
			behind = strings.TrimSuffix(behind, filepath.FromSlash(strings.TrimPrefix(name, folder)))
			name = fmt.Sprintf("%s (%d files)", folder, len(group))
		}
		if behind != "" {
			name += " -> " + behind
		}
		row := []string{verb(first), name, strings.Join(first.Entries, ", "), ""}
		if t.isTight {
			row[0] = padded(row[0])
		}
		if ofMany[first.Path] {
			row[2] = "" // there are too many to name
		}
		if namesHosts && !strings.Contains(name, ".agents/package") { // otherwise the next line names the one host
			row[3] = strings.Join(hostsOfChanges(group), ", ")
		}
		rows = append(rows, row)
	}
	t.out.table("  ", rows)
}

var inSkill = text.LazyRegexp(`^(.*?/)??skills/[^/]+/`)

// skillFolder returns the folder of the skill that a file is in, with its last slash, or "".
func skillFolder(file string) string {
	if !strings.Contains(file, "skills/") {
		return ""
	}
	return inSkill().FindString(file)
}

func filesOfMany(units []install.Outcome) map[string]bool {
	files := map[string]bool{}
	for _, unit := range units {
		if !unit.Many {
			continue
		}
		for _, c := range unit.Changes {
			files[c.Path] = true
		}
	}
	return files
}

var inKindFolder = text.LazyRegexp(`^.*?/(skills|commands?|prompts|agents|rules|instructions|steering|hooks|plugins|packages|package-data)/`)

// kindFolder returns the folder in which a host keeps all the files of one kind, with its last slash, or "".
func kindFolder(root, file string) string {
	inside := strings.TrimPrefix(file, filepath.ToSlash(root))
	if folder := inKindFolder().FindString(inside); folder != "" {
		return file[:len(file)-len(inside)] + folder
	}
	return ""
}

// hostsOfChanges returns the name of each host that some changes are for, once.
func hostsOfChanges(changes []plan.Change) []string {
	var names []string
	for _, c := range changes {
		names = append(names, c.Hosts...)
	}
	return text.Distinct(names)
}

// byFolder groups the files of one folder to which the same was done. One for which folderOf returns "" stands alone.
func byFolder(changes []plan.Change, folderOf func(file string) string) [][]plan.Change {
	var groups [][]plan.Change
	places := map[string]int{}
	for _, c := range changes {
		folder := folderOf(c.Path)
		if i, isKnown := places[verb(c)+folder]; isKnown && folder != "" && !c.Before.Link {
			groups[i] = append(groups[i], c)
			continue
		}
		places[verb(c)+folder] = len(groups)
		groups = append(groups, []plan.Change{c})
	}
	return groups
}

// behindLink returns a function that gives the real file of a change which went through a link, and "" for any other.
// A link inside the project needs none of this, since its change has the real path.
func behindLink(root string, opts install.Options) func(plan.Change) string {
	if !opts.FollowSymlinks {
		return func(plan.Change) string { return "" }
	}
	physical, _ := realpath.Of(root) // without a root, each real file is named
	return func(c plan.Change) string {
		name := filepath.FromSlash(c.Path)
		if inside, err := filepath.Rel(root, name); err == nil && filepath.IsAbs(name) {
			name = inside
		}
		if c.Before.Real == filepath.Join(physical, name) {
			return ""
		}
		return c.Before.Real
	}
}

func verb(c plan.Change) string {
	switch {
	case !c.Before.Exists:
		return "created"
	case !c.After.Exists:
		return "deleted"
	}
	return "edited"
}

// hostsIn names the hosts that some changes are for.
func hostsIn(changes []plan.Change) string {
	if names := hostsOfChanges(changes); len(names) == 1 {
		return host.Known(names[0]).Title
	}
	return "your agents"
}

func (t terminal) dryRun(changes []plan.Change) {
	t.out.diff(changes)
	t.log.line("Dry run: nothing was written.")
}
