package kind

import (
	"path"
	"strings"

	"petgen/internal/frontmatter"
	"petgen/plan/jsonc"
	"petgen/plan/toml"
)

// Command is a slash command, in Markdown.
type Command struct{ Name, Text string }

func (c Command) place(p *placing) {
	file, err := p.Host.Command(p.Env, c.Name)
	p.need(err)
	content := c.Text
	if path.Ext(file) == ".toml" {
		content, p.LeftOut = commandAsTOML(frontmatter.Parse(c.Text))
	}
	p.addFile("command", file, content)
}

// commandAsTOML returns the form with a prompt and {{args}}.
func commandAsTOML(doc frontmatter.Document) (string, error) {
	prompt := strings.ReplaceAll(strings.TrimLeft(doc.Body, "\n"), "$ARGUMENTS", "{{args}}")
	command := jsonc.NewObject()
	if description := doc.Text("description"); description != "" {
		command.Children = append(command.Children, jsonc.NewString(description).Named("description"))
	}
	command.Children = append(command.Children, jsonc.NewString(prompt).Named("prompt"))
	return toml.Print(command)
}
