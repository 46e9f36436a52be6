package opencode

import (
	"slices"
	"strconv"
	"strings"

	"petgen/plan/jsonc"
)

// Slot is the path of keys to a container in a config. Generators name the slots and write
// the values of OpenCode 1, which OpenCode 2 reads too; a Slot translates for files in version 2's own shape.
type Slot []string

// MCP is the slot of MCP servers.
var MCP = Slot{"mcp"}

var (
	plugin       = Slot{"plugin"}
	instructions = Slot{"instructions"}
	agent        = Slot{"agent"}
	modes        = Slot{"mode"} // the oldest place for agents, which both versions still read

	v2MCP     = Slot{"mcp", "servers"}
	v2Plugins = Slot{"plugins"}
	v2Agents  = Slot{"agents"}
)

// Is reports whether two slots are the same.
func (s Slot) Is(other Slot) bool { return slices.Equal(s, other) }

func (s Slot) String() string { return strings.Join(s, ".") }

// Shapes returns the slot, and then its version 2 counterpart if the file has one.
func (s Slot) Shapes(root *jsonc.Node) []Slot {
	switch {
	case s.Is(MCP) && hasServerMap(root):
		return []Slot{s, v2MCP}
	case s.Is(plugin) && root.Get(v2Plugins...) != nil:
		return []Slot{s, v2Plugins}
	case s.Is(agent) && root.Get(v2Agents...) != nil:
		return []Slot{s, v2Agents}
	}
	return []Slot{s}
}

// ForNew returns where a new value goes in a file. On OpenCode 1, adding `plugin` beside `plugins` would stop those.
func (s Slot) ForNew(root *jsonc.Node) Slot {
	if shapes := s.Shapes(root); s.Is(MCP) || s.Is(plugin) && root.Get(s...) == nil {
		return shapes[len(shapes)-1]
	}
	return s
}

// hasServerMap tells version 2's map from a version 1 server that happens to be called "servers".
func hasServerMap(root *jsonc.Node) bool {
	servers := root.Get(v2MCP...)
	return servers.Is(jsonc.Object) && !servers.Get("type").Is(jsonc.String) && !servers.Get("enabled").Is(jsonc.Scalar)
}

// HasV2Keys reports whether a config uses any of OpenCode 2's own keys.
func HasV2Keys(root *jsonc.Node) bool {
	return hasServerMap(root) || slices.ContainsFunc([]string{"plugins", "agents", "permissions", "providers", "commands"},
		func(key string) bool { return root.Get(key) != nil })
}

func (s Slot) holdsPlugins() bool { return s.Is(plugin) || s.Is(v2Plugins) }

// Decode returns a value in the one form that patterns see. That changes only plugins, which become [spec, {options}].
func (s Slot) Decode(n *jsonc.Node) *jsonc.Node {
	if !s.holdsPlugins() {
		return n
	}
	spec := n
	var options *jsonc.Node
	switch {
	case n.Kind == jsonc.Object:
		spec, options = n.Get("package"), n.Get("options")
	case n.Kind == jsonc.Array && len(n.Children) == 1:
		spec = n.Children[0]
	case n.Kind == jsonc.Array && len(n.Children) == 2:
		spec, options = n.Children[0], n.Children[1]
	}
	if !spec.Is(jsonc.String) {
		return n
	}
	if options == nil {
		options = jsonc.NewObject()
	}
	return jsonc.NewArray(spec, options)
}

// Encode returns a decoded value as this slot writes it. existing is the value that it replaces, or nil.
func (s Slot) Encode(n, existing *jsonc.Node) *jsonc.Node {
	if s.Is(v2MCP) && existing == nil && n.Kind == jsonc.Object {
		members := without(n, "enabled")
		off := isFalse(n.Get("enabled"))
		if off {
			members = append(members, &jsonc.Node{Kind: jsonc.Scalar, Key: "disabled", Text: "true"})
		}
		// OpenCode 1 drops a server here whose timeout is a number, unless "enabled" marks it as being in its own shape.
		if n.Get("timeout").Is(jsonc.Scalar) {
			members = append(members, &jsonc.Node{Kind: jsonc.Scalar, Key: "enabled", Text: strconv.FormatBool(!off)})
		}
		return jsonc.NewObject(members...)
	}
	if !s.holdsPlugins() || n.Kind != jsonc.Array || len(n.Children) != 2 {
		return n
	}
	fits := existing != nil && (existing.Kind == jsonc.String || (existing.Kind == jsonc.Object) == s.Is(v2Plugins))
	if fits && s.Decode(existing).Equal(n) {
		return existing
	}
	spec, options := n.Children[0], n.Children[1]
	var members []*jsonc.Node
	if len(options.Children) > 0 {
		members = append(members, options.Named("options"))
	}
	if fits && existing.Kind == jsonc.Object {
		members = append(members, without(existing, "package", "options")...)
	}
	switch {
	case len(members) == 0:
		return spec
	case s.Is(v2Plugins):
		return jsonc.NewObject(append([]*jsonc.Node{spec.Named("package")}, members...)...)
	}
	return n
}

// Switch returns the member that turns a value of this slot on or off for a version, or nil, and whether it is off.
func (s Slot) Switch(version Version, n *jsonc.Node) (member *jsonc.Node, off bool) {
	if disabled := n.Get("disabled"); disabled != nil && (s.Is(v2MCP) || s.Is(v2Agents)) {
		return disabled, isTrue(disabled)
	}
	switch {
	case s.Is(MCP), s.Is(v2MCP) && version == V1:
		return n.Get("enabled"), isFalse(n.Get("enabled"))
	case s.Is(agent):
		return n.Get("disable"), isTrue(n.Get("disable"))
	}
	return nil, false
}

func isTrue(n *jsonc.Node) bool  { return n.Is(jsonc.Scalar) && n.Text == "true" }
func isFalse(n *jsonc.Node) bool { return n.Is(jsonc.Scalar) && n.Text == "false" }

func without(object *jsonc.Node, keys ...string) []*jsonc.Node {
	return slices.DeleteFunc(slices.Clone(object.Children), func(member *jsonc.Node) bool { return slices.Contains(keys, member.Key) })
}
