package formats

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"petgen/internal/item"
	"petgen/plan/jsonc"
)

// This file reads a Claude Code plugin.

// readPlugin takes the plugin's own manifest and its entry in a marketplace. Either may be nil.
func readPlugin(r *reader, own, entry *manifest, isAtMarketRoot bool) {
	r.Name = cmp.Or(own.text("name"), r.Name)
	r.Description = own.text("description")
	r.userConfig = readUserConfig(own, entry)
	if strict := entry.get("strict"); strict != nil && strict.Text == "false" && hasComponents(entry) {
		own = nil
	}
	for _, component := range []struct {
		kind, key, usual string
		// replaces means that a manifest's paths stand in place of the usual one, and not beside it.
		replaces bool
		read     func(part) error
	}{
		{item.OfSkill, "skills", "skills", isAtMarketRoot && entry.get("skills") != nil, r.addSkills},
		{item.OfCommand, "commands", "commands", own.get("commands") != nil, r.addCommands},
		{item.OfSubagent, "agents", "agents", own.get("agents") != nil, r.addSubagents},
		{item.OfHook, "hooks", "hooks/hooks.json", false, r.addHooksOf},
		{item.OfServer, "mcpServers", ".mcp.json", false, r.addServersOf},
	} {
		parts := partsOf(r, component.kind, component.key, own, entry)
		if usual := path.Join(r.root, component.usual); !component.replaces && r.tree.Has(usual) {
			parts = slices.Insert(slices.DeleteFunc(parts, func(named part) bool { return named.path == usual }), 0, part{path: usual})
		}
		for _, at := range parts {
			r.addUnreadable(component.kind, at, component.read(at))
		}
	}
	if !slices.ContainsFunc(r.Entries, func(e Entry) bool { return e.Kind == item.OfSkill }) && holdsSkill(r.tree, r.root) {
		r.addSkill(r.root)
	}
}

func hasComponents(m *manifest) bool {
	return slices.ContainsFunc([]string{"skills", "commands", "agents", "hooks", "mcpServers"}, func(key string) bool { return m.get(key) != nil })
}

func partsOf(r *reader, of, key string, manifests ...*manifest) []part {
	var parts []part
	for _, m := range manifests {
		values := []*jsonc.Node{m.get(key)}
		if values[0] == nil {
			continue
		}
		if values[0].Kind == jsonc.Array {
			values = values[0].Children
		}
		for _, value := range values {
			at := part{manifest: m.at(value)}
			var err error
			switch value.Kind {
			case jsonc.String:
				at.path, err = inside(r.root, value.Text)
			case jsonc.Object:
			default:
				err = fmt.Errorf("%q must be a path, or a list of paths", key)
			}
			if err != nil {
				r.addUnreadable(of, at, m.failAt(value, err))
				continue
			}
			r.isNamed[at.path] = true
			if at.path == "" || !slices.ContainsFunc(parts, func(other part) bool { return other.path == at.path }) {
				parts = append(parts, at)
			}
		}
	}
	return parts
}
