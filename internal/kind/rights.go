package kind

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"petgen/internal/frontmatter"
)

// This file maps a subagent's tools to a host's, and never to more rights.

// rights are the tools that a subagent may use, by Claude Code's names.
type rights struct {
	// allowed is nil for all but the denied ones.
	allowed, denied []string
}

func rightsOf(doc frontmatter.Document) rights {
	r := rights{denied: toolsIn(doc, "disallowedTools")}
	if listed := toolsIn(doc, "tools"); doc.Has("tools") && !slices.Contains(listed, "*") && (listed != nil || !doc.IsText("tools")) {
		r.allowed = slices.DeleteFunc(append([]string{}, listed...), func(tool string) bool { return slices.Contains(r.denied, tool) })
	}
	return r
}

// toolsIn parts a list at spaces too, but for those inside a rule such as Bash(git log).
func toolsIn(doc frontmatter.Document, key string) []string {
	var tools []string
	for _, item := range doc.List(key) {
		if strings.Contains(item, "(") {
			tools = append(tools, item)
		} else {
			tools = append(tools, strings.Fields(item)...)
		}
	}
	return tools
}

// limit returns a host's file with the rights in the host's own form.
func (r rights) limit(p *placing, doc frontmatter.Document) frontmatter.Document {
	if r.allowed == nil && r.denied == nil {
		return doc
	}
	switch form := p.forms.Subagents; form.Limit {
	case "list":
		return doc.WithList("tools", r.granted(p))
	case "permission":
		rules := [][2]string{{"*", "deny"}}
		for _, tool := range r.granted(p) {
			action := "allow"
			if slices.Contains(form.Asks, tool) {
				action = "ask"
			}
			rules = append(rules, [2]string{tool, action})
		}
		return doc.WithMap("permission", rules)
	case "readonly":
		if r.allowed != nil && !slices.ContainsFunc(r.allowed, mayWrite) {
			doc = doc.WithWords("readonly", "true")
		}
	}
	p.limit("the agent cannot enforce its list of tools, so its text asks it to keep to them")
	doc.Body += "\n" + r.inWords() + "\n"
	return doc
}

func mayWrite(tool string) bool {
	return !slices.Contains([]string{"Read", "Grep", "Glob", "LS", "WebFetch", "WebSearch", "TodoWrite", "NotebookRead"}, tool)
}

func (r rights) inWords() string {
	switch {
	case r.allowed == nil:
		return fmt.Sprintf("Do not use any tool that does what these do: %s.", strings.Join(r.denied, ", "))
	case len(r.allowed) == 0:
		return "Do not use any tool."
	case slices.ContainsFunc(r.allowed, mayWrite):
		return fmt.Sprintf("Use only tools that do what these do: %s.", strings.Join(r.allowed, ", "))
	}
	return fmt.Sprintf("Use only tools that do what these do: %s. Do not create, change or delete any file.", strings.Join(r.allowed, ", "))
}

// granted returns the host's tools that give no more than the rights do. A rule such as Bash(git log) has none.
func (r rights) granted(p *placing) []string {
	form := p.forms.Subagents
	wanted := r.allowed
	isWhole := wanted != nil
	if wanted == nil {
		for tool := range form.Tools {
			wanted = append(wanted, tool)
		}
		slices.Sort(wanted)
	}
	var barred, granted []string
	for _, tool := range r.denied {
		name, _, _ := strings.Cut(tool, "(")
		barred = append(barred, form.Tools[name]...)
	}
	for _, tool := range wanted {
		own := form.Tools[tool]
		if server, isServers := strings.CutPrefix(tool, "mcp__"); isServers {
			server, name, _ := strings.Cut(server, "__")
			own = []string{strings.NewReplacer("<server>", server, "<tool>", cmp.Or(name, "*")).Replace(form.ServerTool)}
		}
		isWhole = isWhole && own != nil
		for _, name := range own {
			if !slices.Contains(granted, name) && !slices.Contains(barred, name) {
				granted = append(granted, name)
			}
		}
	}
	if !isWhole {
		p.limit("it goes without the tools that have no safe counterpart on the agent")
	}
	return granted
}
