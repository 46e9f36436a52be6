package opencode

import (
	"fmt"
	"strconv"

	"petgen/plan/jsonc"
)

// Outcome is what OpenCode does about a Fault.
type Outcome int

// The outcomes.
const (
	Stops         Outcome = iota // it does not start
	Drops                        // it goes on without the subject
	DropsOverride                // it goes on without a switch for a server of another layer
)

// Fault is a value that a version of OpenCode does not accept.
type Fault struct {
	Node    *jsonc.Node
	Subject string // what the value belongs to, such as `server "docs"`
	Cause   string // it quotes no value
	Outcome Outcome
}

func (m *mismatch) fault(subject string, outcome Outcome) []Fault {
	if m == nil {
		return nil
	}
	return []Fault{{m.node, subject, m.cause, outcome}}
}

// strictness is what a version does about a bad value in the version 1 shape.
func (v Version) strictness() Outcome {
	if v == V1 {
		return Stops
	}
	return Drops
}

// Faults checks the MCP servers, agents, plugins and instructions of a config whose placeholders have been filled in.
func (v Version) Faults(root *jsonc.Node) []Fault {
	faults := anyObject("a config", root).fault("the config", v.strictness())
	check := func(slot Slot, s schema, outcome Outcome) {
		if n := root.Get(slot...); n != nil {
			name := strconv.Quote(slot.String())
			faults = append(faults, s(name, n).fault("a value of "+name, outcome)...)
		}
	}
	for _, slot := range []Slot{MCP, agent, modes} {
		check(slot, anyObject, v.strictness())
	}
	check(v2Agents, anyObject, Drops)
	check(instructions, arrayOf(anyString), v.strictness())
	check(plugin, arrayOf(must("a string, or a pair of a string and an object", isV1Plugin)), v.strictness())
	check(v2Plugins, must("an array", func(n *jsonc.Node) bool { return n.Is(jsonc.Array) }), Drops)

	for _, slot := range MCP.Shapes(root) {
		for _, server := range slot.Servers(root) {
			faults = append(faults, v.serverFault(slot, server)...)
		}
	}
	for _, slot := range []Slot{agent, modes, v2Agents} {
		for _, n := range Members(root.Get(slot...)) {
			faults = append(faults, v.agentFault(slot, n)...)
		}
	}
	return faults
}

func isV1Plugin(n *jsonc.Node) bool {
	return n.Is(jsonc.String) || n.Is(jsonc.Array) && len(n.Children) == 2 && n.Children[0].Is(jsonc.String) && n.Children[1].Is(jsonc.Object)
}

// Servers returns the servers in one of MCP's Shapes, without the settings of version 2 that stand among them.
func (s Slot) Servers(root *jsonc.Node) []*jsonc.Node {
	var servers []*jsonc.Node
	for _, n := range Members(root.Get(s...)) {
		isMap := n.Key == "servers" && hasServerMap(root)
		isTimeouts := n.Key == "timeout" && n.Is(jsonc.Object) && !hasAny(n, "type", "enabled")
		if !s.Is(MCP) || !isMap && !isTimeouts {
			servers = append(servers, n)
		}
	}
	return servers
}

func (v Version) serverFault(slot Slot, server *jsonc.Node) []Fault {
	subject := fmt.Sprintf("server %q", server.Key)
	switch {
	case v == V1:
		wrong, outcome := serverOnV1(slot, server)
		return wrong.fault(subject, outcome)
	case isOverride(server):
		return []Fault{{server, subject, `it must be a whole server, with "type"`, DropsOverride}}
	case slot.Is(v2MCP):
		return v2Server(v)("it", server).fault(subject, Drops)
	case server.Key == "timeout" && server.Is(jsonc.Scalar):
		return positiveInt("it", server).fault(`"mcp.timeout"`, Drops)
	}
	return v1Server(v)("it", server).fault(subject, Drops)
}

// serverOnV1 follows OpenCode 1, which first translates what looks like the version 2 shape, wherever that stands.
func serverOnV1(slot Slot, server *jsonc.Node) (*mismatch, Outcome) {
	hasSwitch := isBoolean(server.Get("enabled"))
	translates := hasAny(server, "disabled", "codemode") || server.Get("timeout").Is(jsonc.Object) ||
		hasAny(server.Get("oauth"), "client_id", "client_secret", "callback_port", "redirect_uri")
	if slot.Is(v2MCP) {
		translates = !hasSwitch || hasAny(server, "disabled")
	}
	if translates {
		wrong := v2Server(V1)("it", server)
		if wrong == nil {
			return object(fields{"enabled": anyBoolean})("it", server), Stops
		}
		if slot.Is(v2MCP) {
			return wrong, Drops
		}
	}
	switch {
	case isOverride(server):
		return nil, Drops
	case hasSwitch: // a bad server passes for an override, and loses all else
		return v1Server(V1)("it", server), Drops
	}
	return v1Server(V1)("it", server), Stops
}

func (v Version) agentFault(slot Slot, n *jsonc.Node) []Fault {
	subject := fmt.Sprintf("agent %q", n.Key)
	switch rules := n.Get("permissions"); {
	case v == V1 && rules != nil:
		return []Fault{{rules, subject, `"permissions" is OpenCode 2's key, and must be "permission" under "agent"`, Stops}}
	case slot.Is(v2Agents):
		return v2Agent(v)("it", n).fault(subject, Drops)
	}
	return v1Agent(v)("it", n).fault(subject, v.strictness())
}

// FrontMatterFaults checks the front matter of an agent's file. Its Key is the agent's name.
func (v Version) FrontMatterFaults(front *jsonc.Node) []Fault {
	shape := v1Agent(v)
	if v == V2 && HasV2FrontMatter(front) {
		shape = v2Agent(v)
	}
	return shape("it", front).fault(fmt.Sprintf("agent %q", front.Key), v.strictness())
}
