package opencode

import (
	"petgen/plan/jsonc"
)

// Dialect returns the JSON that OpenCode reads, in which it substitutes {env:X} and {file:p} before it parses.
func Dialect() jsonc.Dialect { return jsonc.Dialect{Openers: []string{"{env:", "{file:"}} }

// Parse reads a config, and checks the types of the fields that every generator may meet.
// Other people's entries are not validated further.
func Parse(src string) (*jsonc.Doc, error) {
	doc, err := Dialect().Parse(src)
	if err != nil {
		return nil, err
	}
	if err := Check(doc.Root, doc.ErrorAt); err != nil {
		return nil, err
	}
	return doc, nil
}

// Check makes the checks of Parse on a tree. errorAt places a fault.
func Check(root *jsonc.Node, errorAt func(n *jsonc.Node, cause string) error) error {
	if root.Kind != jsonc.Object {
		return errorAt(root, "a config must be an object; put its settings in { }")
	}
	if obstacle, cause := root.Obstacle(MCP, jsonc.Object); obstacle != nil {
		return errorAt(obstacle, cause)
	}
	for _, slot := range []Slot{instructions, plugin, v2Plugins} {
		if obstacle, cause := root.Obstacle(slot, jsonc.Array); obstacle != nil {
			return errorAt(obstacle, cause)
		}
	}
	if list := root.Get(instructions...); list != nil {
		for _, item := range list.Children {
			if item.Kind != jsonc.String && item.Kind != jsonc.Placeholder {
				return errorAt(item, `each item of "instructions" must be a string; quote it or delete it`)
			}
		}
	}
	return nil
}

// Check confirms that as much of the slot as exists is objects that lead to a container of the given kind.
func (s Slot) Check(doc *jsonc.Doc, kind jsonc.Kind) error {
	if obstacle, cause := doc.Root.Obstacle(s, kind); obstacle != nil {
		return doc.ErrorAt(obstacle, cause)
	}
	return nil
}
