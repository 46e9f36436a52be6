package cli

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"petgen/generate/install"
	"petgen/internal/realpath"
	"petgen/plan"
	"petgen/plan/host"
)

// This file names what a run changed.

func (t terminal) written(result install.Result, opts install.Options) {
	t.listChanges(result, opts)
	undo := commandLine(append([]string{"undo"}, rootFlags(opts)...)...)
	t.out.line("Backup: %s. `%s` takes this run back.", t.shown(result.Root, result.Backup), undo)
}

func (t terminal) listChanges(result install.Result, opts install.Options) {
	namesHosts := slices.ContainsFunc(result.Changes, func(c plan.Change) bool { return c.Hosts != nil && !slices.Equal(c.Hosts, []string{host.OpenCode}) })
	target := behindLink(result.Root, opts)
	var rows [][]string
	for _, group := range bySkill(result.Changes) {
		first := group[0]
		name := first.Path
		behind := target(first)
		if len(group) > 1 {
			folder := skillFolder(name)
			behind = strings.TrimSuffix(behind, filepath.FromSlash(strings.TrimPrefix(name, folder)))
			name = fmt.Sprintf("%s (%d files)", folder, len(group))
		}
		if behind != "" {
			name += " -> " + behind
		}
		row := []string{verb(first), name, strings.Join(first.Entries, ", "), ""}
		if namesHosts { // otherwise the next line names the one host
			row[3] = strings.Join(first.Hosts, ", ")
		}
		rows = append(rows, row)
	}
	t.out.table("  ", rows)
}

var inSkill = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(.*?/)??skills/[^/]+/`) })

// skillFolder returns the folder of the skill that a file is in, with its last slash, or "".
func skillFolder(file string) string {
	if !strings.Contains(file, "skills/") {
		return ""
	}
	return inSkill().FindString(file)
}

// bySkill groups the files of one skill to which the same was done. Any other file stands alone.
func bySkill(changes []plan.Change) [][]plan.Change {
	var groups [][]plan.Change
	places := map[string]int{}
	for _, c := range changes {
		folder := skillFolder(c.Path)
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
