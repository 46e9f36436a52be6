package opencode

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"petgen/plan/jsonc"
)

// Overrides reports whether, in the object that keys lead to, a member called later takes all effect from an earlier one.
// That happens among permission rules, where the last one that matches wins.
func Overrides(keys []string, later, earlier string) bool {
	if len(keys) > 2 && (keys[0] == "agent" || keys[0] == "mode") {
		keys = keys[2:]
	}
	holdsRules := len(keys) > 0 && (keys[0] == "permission" || keys[0] == "tools")
	if !holdsRules || later == earlier || !strings.ContainsAny(later, "*?") {
		return false
	}
	if later == "*" {
		return true
	}
	wildcards := strings.NewReplacer(`\*`, ".*", `\?`, "[^*]")
	covers, err := regexp.MatchString("^(?s:"+wildcards.Replace(regexp.QuoteMeta(later))+")$", earlier)
	return err == nil && covers
}

// AgentIn returns the name of the agent that a generator's member or file defines, or "".
func AgentIn(in Slot, key, file string) string {
	if in.Is(agent) || in.Is(v2Agents) {
		return key
	}
	for _, dir := range []string{"/agent/", "/agents/"} {
		if name, below := strings.CutPrefix(file, Dir+dir); below && path.Ext(name) == ".md" {
			return strings.TrimSuffix(name, ".md")
		}
	}
	return ""
}

// Mentions returns the settings of a config that name an agent, and so fail without it.
func Mentions(root *jsonc.Node, agentName string) []*jsonc.Node {
	settings := []*jsonc.Node{root.Get("default_agent")}
	for _, key := range []string{"command", "commands"} {
		if commands := root.Get(key); commands != nil {
			for _, command := range commands.Children {
				settings = append(settings, command.Get("agent"))
			}
		}
	}
	return slices.DeleteFunc(settings, func(n *jsonc.Node) bool { return !n.Is(jsonc.String) || n.Text != agentName })
}

// WithSchema returns a config as OpenCode 1 rewrites it on finding no $schema there.
func WithSchema(src string) string {
	rest, isObject := strings.CutPrefix(strings.TrimLeft(src, " \t\r\n\ufeff"), "{")
	if !isObject {
		return src
	}
	return strings.TrimSuffix(NewConfig, "\n}\n") + "," + rest
}
