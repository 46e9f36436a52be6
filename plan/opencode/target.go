package opencode

import (
	"fmt"
	"slices"

	"petgen/plan/jsonc"
)

// Config is one of a scope's config files that exists.
type Config struct {
	Path  string
	Root  *jsonc.Node
	Fixed bool // a link brings it in from a place where it cannot be changed
}

// hiddenBy says which of the later global files hides an array, or returns "".
// On OpenCode 1 the last of them to have the array replaces it in all the others, even with [].
func hiddenBy(later []Config, slot Slot) string {
	for _, c := range slices.Backward(later) {
		if c.Root.Get(slot...) != nil {
			return fmt.Sprintf("on OpenCode 1, %q in %s hides this one", slot, c.Path)
		}
	}
	return ""
}

// Target returns the config that a new value goes into. configs are in load order, and ours are those that hold the same
// generator's other values. Where no file will do, it returns the file and the array that stand in the way, and the reason.
func (s Scope) Target(configs []Config, ours []string, in Slot, container jsonc.Kind) (path string, obstacle *jsonc.Node, reason string) {
	// An item in an earlier global file than the last with its array would be hidden. One in a later file would hide that array.
	if last, array := s.lastArray(configs, in); s.Global && container == jsonc.Array && array != nil {
		c := configs[last]
		switch {
		case s.ReadersOf(c.Path) != Both && len(array.Children) > 0:
			return c.Path, array, fmt.Sprintf(
				"OpenCode 2 does not read this file, and on OpenCode 1 a %q in a later file would hide this one; move it to %s",
				array.Key, s.DefaultConfig())
		case s.isUsable(c) || len(array.Children) > 0:
			return c.Path, nil, ""
		}
		configs = configs[last+1:]
	}
	usable := slices.DeleteFunc(slices.Clone(configs), func(c Config) bool { return !s.isUsable(c) })
	for _, path := range ours {
		if slices.ContainsFunc(usable, func(c Config) bool { return c.Path == path }) {
			return path, nil, ""
		}
	}
	if len(usable) > 0 {
		return usable[0].Path, nil, ""
	}
	return s.DefaultConfig(), nil, ""
}

func (s Scope) isUsable(c Config) bool { return s.ReadersOf(c.Path) == Both && !c.Fixed }

// Misses says why OpenCode would miss a value in a slot of the config at index, or returns "".
func (s Scope) Misses(configs []Config, index int, slot Slot) string {
	c := configs[index]
	switch {
	case s.ReadersOf(c.Path) == Neither:
		return "OpenCode does not read this file in OPENCODE_CONFIG_DIR"
	case s.ArraysReplace() && c.Root.Get(slot...).Is(jsonc.Array):
		return hiddenBy(configs[index+1:], slot)
	}
	return ""
}

// HidesEarlier reports whether the array in the config at index keeps OpenCode 1 from reading one in an earlier global file.
func (s Scope) HidesEarlier(configs []Config, index int, in Slot) bool {
	_, earlier := s.lastArray(configs[:index], in)
	return s.Global && earlier.Is(jsonc.Array)
}

// lastArray returns the last of the configs that OpenCode reads and that has a slot's container, by index, and that container.
func (s Scope) lastArray(configs []Config, in Slot) (int, *jsonc.Node) {
	for i, c := range slices.Backward(configs) {
		if array := c.Root.Get(in.ForNew(c.Root)...); array != nil && s.ReadersOf(c.Path) != Neither {
			return i, array
		}
	}
	return 0, nil
}
