package opencode

import (
	"slices"

	"petgen/plan/jsonc"
)

const hexColor = `#[0-9a-fA-F]{6}`

// v1Agent is the version 1 shape of an agent, as a version reads it.
func v1Agent(reader Version) schema {
	return object(agentFields().with(fields{
		"model": anyString, "variant": anyString, "temperature": anyNumber, "top_p": anyNumber, "prompt": anyString,
		"tools": mapOf(anyBoolean), "disable": anyBoolean, "options": anyObject, "maxSteps": positiveInt,
		"permission": v1Permission(reader),
		"color": matching("#RRGGBB in quotes, or a theme colour such as primary",
			`^(`+hexColor+`|primary|secondary|accent|success|warning|error|info)$`),
	}))
}

// v2Agent is the version 2 shape of an agent, as a version reads it.
func v2Agent(reader Version) schema {
	known := agentFields().with(fields{
		"system": anyString, "disabled": anyBoolean,
		"request":     object(fields{"headers": mapOf(anyString), "body": anyObject}),
		"permissions": arrayOf(object(fields{"action": anyString, "resource": anyString, "effect": effect()}, "action", "resource", "effect")),
		"model": objectOr(
			object(fields{"providerID": anyString, "model": anyString, "variant": anyString}, "providerID", "model"),
			matching("provider/model", `^[^/#]+/[^#]+(#[^#]+)?$`)),
	})
	if reader == V1 {
		known["color"] = matching("#RRGGBB", `^`+hexColor+`$`)
	}
	return object(known)
}

// agentFields returns what both shapes have.
func agentFields() fields {
	return fields{"description": anyString, "mode": oneOf("subagent", "primary", "all"), "hidden": anyBoolean, "steps": positiveInt}
}

func effect() schema { return oneOf("allow", "ask", "deny") }

func v1Permission(reader Version) schema {
	withoutPatterns := fields{"question": effect(), "websearch": effect(), "doom_loop": effect()}
	if reader == V1 {
		withoutPatterns["todowrite"] = effect()
		withoutPatterns["webfetch"] = effect()
	}
	rule := objectOr(func(_ string, n *jsonc.Node) *mismatch { return effect().each("a rule", Members(n)) }, effect())
	return objectOr(func(subject string, n *jsonc.Node) *mismatch {
		if wrong := mapOf(rule)(subject, n); wrong != nil {
			return wrong
		}
		return object(withoutPatterns)(subject, n)
	}, effect())
}

// HasV2FrontMatter reports whether OpenCode 2 reads an agent's file in its own shape:
// the file has one of that shape's keys, or only keys that both shapes share.
func HasV2FrontMatter(front *jsonc.Node) bool {
	shared := []string{"model", "variant", "description", "mode", "hidden", "color", "steps"}
	return hasAny(front, "permissions", "request", "system", "disabled") ||
		!slices.ContainsFunc(front.Children, func(member *jsonc.Node) bool { return !slices.Contains(shared, member.Key) })
}
