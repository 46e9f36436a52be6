package plan

import (
	"fmt"
	"slices"

	"petgen/internal/text"
	"petgen/plan/jsonc"
	"petgen/plan/opencode"
)

// target returns the config that a new entry goes into.
func (p *Project) target(e Entry) (string, *text.Error) {
	if c, array := p.lastArray(e, p.configs); p.scope.Global && c != nil {
		if p.scope.ReadersOf(c.path) == opencode.Both {
			return c.path, nil
		}
		if len(array.Children) > 0 {
			return "", &text.Error{File: c.path, Line: c.doc.Line(array), Cause: fmt.Sprintf(
				"OpenCode 2 does not read this file, and on OpenCode 1 a %q in a later file would hide this one; move it to %s",
				array.Key, p.scope.DefaultConfig())}
		}
	}
	usable := func(path string) bool { return p.scope.ReadersOf(path) == opencode.Both }
	for _, other := range p.entries {
		if other.InConfig() {
			places, _ := p.find(other)
			if place := effective(places); place != nil && usable(place.File) {
				return place.File, nil
			}
		}
	}
	for _, c := range p.configs {
		if usable(c.path) {
			return c.path, nil
		}
	}
	return p.scope.DefaultConfig(), nil
}

// misplaced says why OpenCode would miss an entry of ours where it stands, or returns "".
func (p *Project) misplaced(e Entry, place Place) string {
	if !e.InConfig() {
		return ""
	}
	if p.scope.ReadersOf(place.File) == opencode.Neither {
		return "OpenCode does not read this file in OPENCODE_CONFIG_DIR"
	}
	if c, array := p.lastArray(e, p.configs); p.scope.ArraysReplace() && c != nil && c != place.config {
		return fmt.Sprintf("on OpenCode 1, %q in %s hides this one", array.Key, c.path)
	}
	return ""
}

// hidesEarlier reports whether an array keeps OpenCode 1 from reading one in an earlier global file.
func (p *Project) hidesEarlier(e Entry, c *config) bool {
	earlier, _ := p.lastArray(e, p.configs[:slices.Index(p.configs, c)])
	return p.scope.Global && earlier != nil
}

// lastArray returns the last of configs that OpenCode reads and that has an Element's array, and that array.
func (p *Project) lastArray(e Entry, configs []*config) (*config, *jsonc.Node) {
	if e.Kind == Element {
		for _, c := range slices.Backward(configs) {
			if array := c.doc.Root.Get(e.In.ForNew(c.doc.Root)...); array != nil && p.scope.ReadersOf(c.path) != opencode.Neither {
				return c, array
			}
		}
	}
	return nil, nil
}
