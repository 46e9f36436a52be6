package kind

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"petgen/internal/item"
	"petgen/plan/host"
)

// This file reads a host's subagent, and maps its tools back to Claude Code's: never to more rights.

func (r *reading) subagent() {
	form := r.forms.Subagents
	if name := strings.TrimSpace(r.doc.Text("name")); name != "" && !form.HidesByPath && (form.Named || form.Body != "") {
		r.Name = item.NameFor(name)
	}
	if r.doc.IsTrue("disable") {
		r.OffBy = `its "disable"`
	}
	if r.doc.Text("mode") == "primary" {
		r.limit("it was written as a main agent, and becomes a subagent")
	}
	doc := r.keeping(nil, "description", "tools", "permission", "disable", form.ReadOnly[0]).WithText("name", r.Name)
	doc = doc.WithText("description", cmp.Or(strings.TrimSpace(r.doc.Text("description")), item.FirstLine(doc.Body), r.Name))
	if tools, isLimited := r.tools(); isLimited {
		doc = doc.WithList("tools", tools)
	}
	r.Text = doc.String()
}

// tools returns Claude Code's names for those that the subagent may use, and false if it may use all.
func (r *reading) tools() (tools []string, isLimited bool) {
	switch form := r.forms.Subagents; {
	case form.ReadOnly[0] != "" && strings.EqualFold(r.doc.Text(form.ReadOnly[0]), form.ReadOnly[1]):
		return []string{"Read", "Grep", "Glob"}, true
	case form.Limit == "permission":
		return r.permittedTools()
	case form.Limit == "list" && r.doc.Has("tools") && !slices.Contains(r.doc.List("tools"), "*"):
		return r.claudesTools(r.doc.List("tools")), true
	}
	return nil, false
}

// permittedTools reads rules of which the last that matches counts. A tool with any exception is taken as denied.
func (r *reading) permittedTools() (tools []string, isLimited bool) {
	var allowed []string
	for _, tool := range r.forms.Tools {
		allowed = append(allowed, tool.Grants()...)
	}
	for _, key := range []string{"tools", "permission"} {
		rules := r.doc.Inner(key)
		if whole := r.doc.Text(key); rules.Keys() == nil && !slices.Contains([]string{"", "{}", "allow", "ask"}, whole) {
			allowed, isLimited = slices.DeleteFunc(allowed, func(own string) bool { return !slices.Contains(r.doc.List(key), own) }), true
		}
		for _, name := range rules.Keys() {
			switch action := strings.ToLower(rules.Text(name)); {
			case strings.Contains(action, "deny") || action == "false":
				allowed, isLimited = r.withoutTool(allowed, name), true
			case rules.Inner(name).Keys() == nil || rules.Inner(name).Has("*"): // rules for just some calls give no tool
				allowed = append(allowed, name)
			}
		}
	}
	if !isLimited {
		return nil, false
	}
	if rules := r.doc.Inner("permission"); rules.Text("*") != "deny" || slices.ContainsFunc(rules.Keys(), func(name string) bool { return !rules.IsText(name) }) {
		r.limit(lostTools)
	}
	return r.claudesTools(slices.DeleteFunc(allowed, func(own string) bool { return own == "*" })), true
}

// withoutTool takes out each name that gives some of a denied one. Both may have wildcards.
func (r *reading) withoutTool(allowed []string, denied string) []string {
	barred := []string{denied}
	for _, tool := range r.forms.Tools {
		if slices.Contains(tool.Seen, denied) {
			barred = append(barred, tool.Grants()...)
		}
	}
	return slices.DeleteFunc(allowed, func(own string) bool {
		isPart := matches(own, denied) && own != "*"
		if isPart && own != denied {
			r.limit(lostTools)
		}
		return isPart || slices.ContainsFunc(barred, func(pattern string) bool { return matches(pattern, own) })
	})
}

func matches(pattern, tool string) bool {
	matched, _ := path.Match(pattern, tool) // one that is no pattern names no tool
	return matched
}

const lostTools = "it goes without the tools that have no safe counterpart on the agent"

// claudesTools returns those that some of the host's names give in full.
func (r *reading) claudesTools(own []string) []string {
	known := r.forms.Tools
	isUsed := map[string]bool{}
	tools := []string{}
	for _, claudes := range slices.Sorted(maps.Keys(known)) {
		for _, name := range slices.Concat(known[claudes].Same, known[claudes].Seen, known[claudes].Listed, known[claudes].Granted, []string{claudes}) {
			isPart := len(known[claudes].Same) > 0 && slices.Contains(known[claudes].Granted, name) // the tool does more than that
			if slices.Contains(own, name) && !isPart {
				isUsed[name] = true
				tools = append(tools, claudes)
			}
		}
	}
	for _, name := range own {
		switch tool := serversTool(r.forms, name); {
		case isUsed[name]:
		case tool != "":
			tools = append(tools, tool)
		default:
			r.limit(lostTools)
		}
	}
	return slices.Compact(tools)
}

// serversTool returns Claude Code's name for a host's name of a server's tool, or "" for any other.
func serversTool(forms *host.Kinds, name string) string {
	prefix, rest, _ := strings.Cut(forms.Subagents.ServerTool, "<server>")
	inside, hasPrefix := strings.CutPrefix(name, prefix)
	server, tool, isParted := strings.Cut(inside, strings.TrimSuffix(rest, "<tool>"))
	isOwnSet := slices.ContainsFunc(slices.Collect(maps.Values(forms.Tools)), func(t host.Tool) bool { return slices.Contains(t.Grants(), server) })
	if !hasPrefix || !isParted || isOwnSet || server == "" || strings.Contains(server, "*") {
		return ""
	}
	return "mcp__" + server + "__" + tool
}
