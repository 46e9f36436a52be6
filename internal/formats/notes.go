package formats

import (
	"cmp"
	"slices"
	"strings"

	"petgen/internal/text"
)

// Notes tells what of the package is not installed, and what the chosen items need from their user.
func (s Selection) Notes() []string {
	var notes, internal, variables []string
	if others := slices.DeleteFunc(slices.Clone(s.Ignored), func(name string) bool { return slices.Contains(s.native, name) }); len(others) > 0 {
		notes = append(notes, "petgen does not carry "+strings.Join(others, ", "))
	}
	if s.native != nil {
		notes = append(notes, "petgen does not carry "+strings.Join(s.native, ", ")+", which only Claude Code's own install gives: `"+s.nativeCommand()+"`")
	}
	for _, e := range s.Entries {
		if e.isInternal && !slices.ContainsFunc(s.Chosen, func(chosen Entry) bool { return chosen.Label == e.Label }) {
			internal = append(internal, e.Name)
		}
	}
	if internal != nil {
		notes = append(notes, "an internal skill is taken only if --skill names it: "+text.Some(internal))
	}
	for _, e := range s.Chosen {
		if e.Broken == nil && !s.isOwn {
			variables = slices.Concat(variables, e.variables, s.userConfig.variablesFor(e.text+e.hook.Command))
		}
	}
	if variables != nil {
		notes = append(notes, "some of its settings have no default; set "+strings.Join(text.Distinct(variables), ", ")+" where you start the agent")
	}
	return slices.Concat(notes, s.setupNotes(), s.Remarks)
}

func (p *Package) nativeCommand() string {
	switch {
	case p.marketplace != "":
		return "claude plugin install " + p.Name + "@" + p.marketplace
	case p.tree.Folder != "":
		return "claude --plugin-dir " + cmp.Or(p.tree.Shown(p.root), ".")
	}
	return "claude --plugin-dir CLONE"
}
