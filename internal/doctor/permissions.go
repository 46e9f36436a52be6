package doctor

import (
	"fmt"
	"slices"
	"strings"

	"petgen/internal/text"
	"petgen/plan/opencode"
)

// checkPermissions fails each definition through which an agent of ours may do what our own rules deny, or ask about.
func checkPermissions(v *view) []Check {
	var checks []Check
	for _, name := range v.agentNames() {
		checks = append(checks, checkLoosened(v, name)...)
	}
	return checks
}

func checkLoosened(v *view, name string) []Check {
	all, ours := v.definitions(name)
	only := func(keep func(definition) bool) []rule {
		return rulesOf(v.version, slices.DeleteFunc(slices.Clone(all), func(d definition) bool { return !keep(d) }))
	}
	wanted := only(func(d definition) bool { return ours[d] })
	actual := rulesOf(v.version, all)
	gained := slices.DeleteFunc(samples(wanted, actual), func(u use) bool { return freedom(actual, u) <= freedom(wanted, u) })

	var checks []Check
	for _, suspect := range all {
		if ours[suspect] {
			continue
		}
		// A definition is to blame if it is enough for a gain, or needed for one.
		with := only(func(d definition) bool { return ours[d] || d == suspect })
		without := only(func(d definition) bool { return d != suspect })
		var tools []string
		for _, u := range gained {
			if freedom(with, u) > freedom(wanted, u) || freedom(without, u) < freedom(actual, u) {
				tools = append(tools, u.tool)
			}
		}
		if len(tools) > 0 {
			checks = append(checks, Check{
				Name: "permissions", Verdict: Fail, File: suspect.file, Line: suspect.line,
				Message: fmt.Sprintf("also defines agent %q, and loosens our rules for %s", name, listTools(tools)),
				Fix:     "delete or rename that definition, or give ours another name",
			})
		}
	}
	return checks
}

// definitions returns those of one agent in the order in which they apply, and which of them are ours.
func (v *view) definitions(name string) (all []definition, ours map[definition]bool) {
	ours = map[definition]bool{}
	var last []definition
	for _, d := range v.agents {
		if d.name != name {
			continue
		}
		ours[d] = v.isOurs(d)
		if d.last {
			last = append(last, d)
		} else {
			all = append(all, d)
		}
	}
	// Of two files in agent/ and agents/ of one folder, OpenCode 1 takes either, by chance. The worse case is that ours loses.
	for i := 1; i < len(all) && v.version == opencode.V1; i++ {
		if ours[all[i]] && all[i].rivals != "" && all[i].rivals == all[i-1].rivals {
			all[i-1], all[i] = all[i], all[i-1]
		}
	}
	return append(all, last...), ours
}

// samples returns the uses on which to compare two lists of rules. A pattern stands for a use that only it and wider ones match.
func samples(wanted, actual []rule) []use {
	var uses []use
	for _, ours := range wanted {
		uses = append(uses, ours.use)
		for _, other := range actual {
			if wildcardMatch(ours.tool, other.tool) {
				uses = append(uses, other.use, use{other.tool, ours.resource})
			}
			if wildcardMatch(other.tool, ours.tool) {
				uses = append(uses, use{ours.tool, other.resource})
			}
		}
	}
	return uses
}

func listTools(tools []string) string {
	if slices.Contains(tools, "*") {
		return "all tools"
	}
	return strings.Join(text.Union(tools), ", ")
}
