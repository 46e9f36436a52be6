package opencode

import (
	"slices"

	"petgen/plan/jsonc"
)

// Source is a Layer that exists and could be read.
type Source struct {
	Layer
	Doc *jsonc.Doc
}

// Claim is a value that one source gives for an entry: an MCP server of some name, a plugin of some package.
type Claim struct {
	Source *Source
	Slot   Slot
	Node   *jsonc.Node
}

// Rejects says why a version refuses to start with a source that parses, or returns "".
func (v Version) Rejects(source *Source) string {
	switch {
	case v == V1 && source.Doc.Blank:
		return "it holds no value, which stops OpenCode 1"
	case v == V1 && source.Doc.Root.Get("permissions") != nil:
		return `"permissions" is OpenCode 2's key, and stops OpenCode 1`
	}
	return ""
}

// Ignores says why a version passes over a claim before it compares it with others, or returns "".
func (v Version) Ignores(c Claim, sources []*Source) string {
	root := c.Source.Doc.Root
	isElement := c.Node.Parent().Kind == jsonc.Array
	switch {
	case v == V1 && c.Slot.Is(v2Plugins) && root.Get(plugin...) != nil:
		return `OpenCode 1 ignores "plugins" in a file that also has "plugin"`
	case v == V2 && c.Slot.Is(v2Plugins) && c.Node.Kind == jsonc.Array:
		return `OpenCode 2 drops a pair in "plugins"`
	case v == V1 && c.Slot.Is(v2MCP) && root.Get("mcp", c.Node.Key) != nil,
		v == V2 && c.Slot.Is(MCP) && hasServerMap(root) && root.Get("mcp", "servers", c.Node.Key) != nil:
		return "the file has it in both shapes, and this version takes the other"
	case v == V2 && c.isServer() && c.Node.Get("type") == nil:
		return `OpenCode 2 drops a server without "type"`
	case !isElement && c.Node.Parent().Get(c.Node.Key) != c.Node:
		return "the same key follows in this file"
	case v == V1 && isElement && c.Source.Replaces:
		var later []Config
		for _, source := range sources[slices.Index(sources, c.Source)+1:] {
			if source.Replaces {
				later = append(later, Config{Path: source.Path, Root: source.Doc.Root})
			}
		}
		return hiddenBy(later, c.Slot)
	}
	return ""
}

// Limits says what a version leaves out of a claim that it loads, or returns "".
func (v Version) Limits(c Claim) string {
	if v == V1 && c.Slot.Is(v2Plugins) {
		return `OpenCode 1 calls only the setup of an item in "plugins", never its server`
	}
	return ""
}

func (c Claim) isServer() bool { return c.Slot.Is(MCP) || c.Slot.Is(v2MCP) }

// Winner returns the index of the claim in effect, of those in load order that are not ignored, or -1.
func (v Version) Winner(claims []Claim) int {
	for i, c := range slices.Backward(claims) {
		overridesOnly := c.isServer() && c.Node.Get("command") == nil && c.Node.Get("url") == nil
		// On OpenCode 2 the first version of a plugin stays, and only its options can be replaced.
		otherVersion := v == V2 && c.Slot.holdsPlugins() && !c.spec().Equal(claims[0].spec())
		if !overridesOnly && !otherVersion {
			return i
		}
	}
	return -1
}

func (c Claim) spec() *jsonc.Node {
	if decoded := c.Slot.Decode(c.Node); len(decoded.Children) > 0 {
		return decoded.Children[0]
	}
	return c.Node
}

// Merged returns the claims that add up to the entry: all of them on OpenCode 1, which merges members, else the winner.
func (v Version) Merged(claims []Claim, winner int) []Claim {
	if v == V1 {
		return claims
	}
	return claims[winner : winner+1]
}

// DisabledBy returns the claim, of the Merged, that switches the entry off, or nil.
func (v Version) DisabledBy(merged []Claim) *Claim {
	for i, c := range slices.Backward(merged) {
		member, off := c.Slot.Switch(v, c.Node)
		if off {
			return &merged[i]
		}
		if member != nil {
			break
		}
	}
	return nil
}
