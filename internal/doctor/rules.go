package doctor

import (
	"slices"
	"strings"

	"petgen/plan/jsonc"
	"petgen/plan/opencode"
)

// rule says what happens when an agent uses a tool on a resource. Both may hold wildcards.
type rule struct {
	use
	effect string
}

type use struct{ tool, resource string }

// freedom ranks what the last matching rule says of a use. Without one, OpenCode allows it.
func freedom(rules []rule, u use) int {
	effect := "allow"
	for _, r := range slices.Backward(rules) {
		if wildcardMatch(r.tool, u.tool) && wildcardMatch(r.resource, u.resource) {
			effect = r.effect
			break
		}
	}
	return slices.Index([]string{"deny", "ask", "allow"}, effect)
}

// wildcardMatch reads * as any text, slashes included, and ? as one byte.
func wildcardMatch(pattern, s string) bool {
	head, rest, hasStar := strings.Cut(pattern, "*")
	if !startsLike(s, head) {
		return false
	}
	s = s[len(head):]
	if !hasStar {
		return s == ""
	}
	parts := strings.Split(rest, "*")
	for _, part := range parts[:len(parts)-1] {
		for s != "" && !startsLike(s, part) {
			s = s[1:]
		}
		if len(s) < len(part) {
			return false
		}
		s = s[len(part):]
	}
	tail := parts[len(parts)-1]
	return len(s) >= len(tail) && startsLike(s[len(s)-len(tail):], tail)
}

// startsLike reports whether a text starts with a pattern that has no *.
func startsLike(s, pattern string) bool {
	for i := range len(pattern) {
		if i == len(s) || pattern[i] != '?' && pattern[i] != s[i] {
			return false
		}
	}
	return true
}

// rulesOf returns the rules that an agent's definitions, in load order, add up to.
func rulesOf(version opencode.Version, definitions []definition) []rule {
	var rules []rule
	merged := jsonc.NewObject()
	for i, d := range definitions {
		replaced := d.rivals != "" && slices.ContainsFunc(definitions[i+1:], func(later definition) bool { return later.rivals == d.rivals })
		switch {
		case replaced:
		case version == opencode.V1: // it merges objects, in which a key keeps its first position
			merged = mergeDeep(merged, d.permission())
			rules = flatten(version, merged)
		case d.disables() && i == len(definitions)-1:
			return []rule{{use{"*", "*"}, "deny"}}
		case d.disables(): // OpenCode 2 forgets the agent, and the next definition starts a new one
			rules = nil
		case d.v2Shape:
			rules = append(rules, d.v2Rules()...)
		default:
			rules = append(rules, flatten(version, d.permission())...)
		}
	}
	return rules
}

func (d definition) disables() bool {
	key := "disable"
	if d.v2Shape {
		key = "disabled"
	}
	return textOf(d.node.Get(key)) == "true"
}

// permission returns the rules of the version 1 shape as one object, in which the legacy "tools" come first.
func (d definition) permission() *jsonc.Node {
	all := jsonc.NewObject()
	if d.v2Shape {
		return all
	}
	for _, tool := range opencode.Members(d.node.Get("tools")) {
		name, effect := tool.Key, "deny"
		if name == "write" || name == "patch" {
			name = "edit"
		}
		if tool.Text == "true" {
			effect = "allow"
		}
		all.Children = append(all.Children, jsonc.NewString(effect).Named(name))
	}
	permission := d.node.Get("permission")
	if permission.Is(jsonc.String) {
		all.Children = append(all.Children, permission.Named("*"))
	}
	all.Children = append(all.Children, opencode.Members(permission)...)
	return all
}

func mergeDeep(earlier, later *jsonc.Node) *jsonc.Node {
	if !earlier.Is(jsonc.Object) || !later.Is(jsonc.Object) {
		return later
	}
	merged := jsonc.NewObject(opencode.Members(earlier)...)
	merged.Key = later.Key
	for _, member := range opencode.Members(later) {
		merged.Children = append(merged.Children, mergeDeep(earlier.Get(member.Key), member))
	}
	return merged
}

func flatten(version opencode.Version, permission *jsonc.Node) []rule {
	var rules []rule
	for _, member := range opencode.Members(permission) {
		tool := member.Key
		if slices.Contains([]string{"write", "patch", "apply_patch"}, tool) {
			if version == opencode.V1 { // it asks only about "edit"
				continue
			}
			tool = "edit"
		}
		if member.Is(jsonc.String) {
			rules = append(rules, rule{use{tool, "*"}, member.Text})
		}
		for _, resource := range opencode.Members(member) {
			rules = append(rules, rule{use{tool, resource.Key}, resource.Text})
		}
	}
	return rules
}

// v2Rules gives the two tools that version 2 renamed their old names, so that rules of both shapes can be compared.
func (d definition) v2Rules() []rule {
	var rules []rule
	for _, n := range itemsOf(d.node.Get("permissions")) {
		tool := textOf(n.Get("action"))
		switch tool {
		case "shell":
			tool = "bash"
		case "subagent":
			tool = "task"
		}
		rules = append(rules, rule{use{tool, textOf(n.Get("resource"))}, textOf(n.Get("effect"))})
	}
	return rules
}

func textOf(n *jsonc.Node) string {
	if n == nil {
		return ""
	}
	return n.Text
}

func itemsOf(n *jsonc.Node) []*jsonc.Node {
	if !n.Is(jsonc.Array) {
		return nil
	}
	return n.Children
}
