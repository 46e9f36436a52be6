package formats

import (
	"strings"

	"petgen/internal/text"
	"petgen/plan/jsonc"
)

// This file fills in a plugin's settings. Claude Code asks its user for them; a copy gets the default, or else reads a variable.

var userSetting = text.LazyRegexp(`\$\{user_config\.([\w.-]+)\}`)

// optionVariable returns the variable in which Claude Code gives a setting to a hook.
func optionVariable(key string) string {
	return "CLAUDE_PLUGIN_OPTION_" + strings.ToUpper(text.Regexp(`\W`).ReplaceAllString(key, "_"))
}

// userConfig has the default of each setting that has one, by its variable CLAUDE_PLUGIN_OPTION_X.
type userConfig map[string]string

func readUserConfig(manifests ...*manifest) userConfig {
	c := userConfig{}
	for _, m := range manifests {
		if !m.get("userConfig").Is(jsonc.Object) {
			continue
		}
		for _, setting := range m.get("userConfig").Children {
			if value := setting.Get("default"); value != nil && (value.Kind != jsonc.Scalar || value.Text != "null") {
				c[optionVariable(setting.Key)] = strings.Join(textsOf(value), ",")
			}
		}
	}
	return c
}

// fill turns each ${user_config.X} into its default or, with none, into ${CLAUDE_PLUGIN_OPTION_X}.
func (c userConfig) fill(text string) string {
	if !strings.Contains(text, "${user_config.") {
		return text // and no copy of it
	}
	return userSetting().ReplaceAllStringFunc(text, func(found string) string {
		variable := optionVariable(userSetting().FindStringSubmatch(found)[1])
		if value, hasDefault := c[variable]; hasDefault {
			return value
		}
		return "${" + variable + "}"
	})
}

// variablesFor returns those that fill would make a text refer to.
func (c userConfig) variablesFor(text string) (variables []string) {
	for _, found := range userSetting().FindAllStringSubmatch(text, -1) {
		if _, hasDefault := c[optionVariable(found[1])]; !hasDefault {
			variables = append(variables, optionVariable(found[1]))
		}
	}
	return variables
}

// fillServer returns a copy of a server with the settings filled in, and the variables that it now refers to.
func (c userConfig) fillServer(server *jsonc.Node) (_ *jsonc.Node, variables []string) {
	var fillNode func(n *jsonc.Node, isVariable bool) *jsonc.Node
	fillNode = func(n *jsonc.Node, isVariable bool) *jsonc.Node {
		filled := *n
		needed := c.variablesFor(n.Text)
		if isVariable && needed != nil && userSetting().FindString(n.Text) == n.Text {
			needed, filled.Text = []string{n.Key}, "${"+n.Key+"}" // Codex forwards a variable only under its own name
		} else {
			filled.Text = c.fill(n.Text)
		}
		variables = append(variables, needed...)
		filled.Children = nil
		for _, child := range n.Children {
			filled.Children = append(filled.Children, fillNode(child, n == server.Get("env")))
		}
		return &filled
	}
	filled := fillNode(server, false)
	return filled, variables
}
