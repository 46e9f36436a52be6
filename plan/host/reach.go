package host

import (
	"path"
	"slices"
	"strings"
)

// This file answers whether what is in a file reaches the model.

// Hider returns the file whose existence keeps the host from reading another, or "".
func (s Start) Hider(file string) string {
	for _, rule := range s.data.Hides {
		hider, _ := s.resolve(s.Env, rule.File) // without a home there is no such file
		hidden, err := s.resolve(s.Env, rule.Hidden)
		if err == nil && hidden == file && hider != "" && s.Read(s.abs(hider)).Exists {
			return hider
		}
	}
	return ""
}

// AlsoReads reports whether the host sends a project's file to the model, beside its own place for instructions.
func (s Start) AlsoReads(file string) bool {
	return s.Hider(file) == "" && slices.ContainsFunc(s.data.Instructions.AlsoReads, func(wildcard string) bool {
		matched, _ := path.Match(wildcard, file) // the tests check the wildcards
		return matched
	})
}

// Room returns how many bytes of a project's file of instructions the host reads, and false if it reads them all.
// The files of that name in the folders above, up to the repository's root, count against its limit first.
func (s Start) Room(file string) (int, bool) {
	room := s.data.Instructions.Limit
	for _, folder := range s.Folders[1:max(1, s.InRepo)] {
		room -= len(s.Read(s.Env.join(folder, file)).Text)
	}
	return max(room, 0), s.data.Instructions.Limit > 0
}

// AlsoRunsHooksOf reports whether the host runs another's hooks of a project too.
func (h *Host) AlsoRunsHooksOf(other string) bool { return h.data.Hooks.AlsoRuns == other }

// NeedsRepositoryRoot reports whether the host's hooks find their scripts only if the project is the top of its git repository.
func (h *Host) NeedsRepositoryRoot() bool { return strings.Contains(h.data.Hooks.ProjectRoot, "git ") }

// GlobalPath returns where a global site's file is, or "" without a home.
func (s Start) GlobalPath(file string) string {
	resolved, _ := s.resolve(s.Env, file)
	if s.Name == OpenCode && resolved == file {
		return s.Env.join(s.Env.OpenCodeRoot, strings.TrimPrefix(file, s.data.Folder+"/"))
	}
	return resolved
}
