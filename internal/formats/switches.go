package formats

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"petgen/internal/frontmatter"
	"petgen/internal/item"
	"petgen/internal/source/tree"
	"petgen/plan/host"
	"petgen/plan/jsonc"
)

// applySwitches marks the items that Claude Code's shared settings switch off, or keep from the model. settings may be nil.
func applySwitches(t *tree.Tree, entries []Entry, settings *manifest) {
	for i := range entries {
		e := &entries[i]
		if len(e.Home.Owners) == 0 || e.Home.Owners[0] != host.ClaudeCode || len(e.Home.Owners) > 1 && e.Kind != item.OfServer {
			continue
		}
		if key := switchFor(t, *e, settings); key != "" {
			e.OffBy = key + " in settings.json"
		}
		e.userOnly = e.Kind == item.OfSkill && overrideFor(*e, settings) == "user-invocable-only"
	}
}

// switchFor returns the key of the settings that switches an entry off, or "".
func switchFor(t *tree.Tree, e Entry, settings *manifest) string {
	lists := func(key string, matches func(item string) bool) bool {
		return settings.get(key).Is(jsonc.Array) && slices.ContainsFunc(settings.get(key).Children, func(item *jsonc.Node) bool { return matches(item.Text) })
	}
	switch {
	case e.Kind == item.OfServer && path.Base(e.Path) == ".mcp.json" && lists("disabledMcpjsonServers", func(name string) bool { return name == e.Name }):
		return "disabledMcpjsonServers"
	case e.Kind == item.OfHook && disablesHooks(settings):
		return "disableAllHooks"
	case (e.Kind == item.OfSkill || e.Kind == item.OfCommand) && overrideFor(e, settings) == "off":
		return "skillOverrides"
	case e.Kind == item.OfInstructions && lists("claudeMdExcludes", func(pattern string) bool { return isExcludedBy(t, pattern, e) }):
		return "claudeMdExcludes"
	}
	return ""
}

func disablesHooks(settings *manifest) bool {
	value := settings.get("disableAllHooks")
	return value != nil && value.Text == "true"
}

// overrideFor returns what skillOverrides says of a skill or a command. It may go by the folder, or by the name in the front matter.
func overrideFor(e Entry, settings *manifest) string {
	overrides := settings.get("skillOverrides")
	if overrides == nil {
		return ""
	}
	fileName := strings.TrimSuffix(path.Base(e.Path), ".md")
	_, nested, _ := strings.Cut(strings.TrimSuffix(e.Path, ".md"), "/commands/")
	return textOf(cmp.Or(overrides.Get(e.Name), overrides.Get(fileName), overrides.Get(strings.ReplaceAll(nested, "/", ":")), overrides.Get(frontmatter.Parse(e.text).Text("name"))))
}

// isExcludedBy matches as Claude Code does: against a file's absolute path, as it is written or behind its links.
func isExcludedBy(t *tree.Tree, pattern string, e Entry) bool {
	physical, _, _ := t.Resolve(e.Path) // a file that leads nowhere is broken anyway
	return slices.ContainsFunc([]string{e.Path, physical}, func(name string) bool {
		matched, _ := doublestar.Match(pattern, path.Join(t.Folder, name)) // a malformed pattern matches nothing
		return matched
	})
}
