package generate

import (
	"errors"
	"strings"

	"go.yaml.in/yaml/v3"

	"petgen/internal/text"
	"petgen/plan/jsonc"
	"petgen/plan/toml"
)

const skillFile = "SKILL.md"

// frontMatter holds the keys that petgen needs from the top of a skill or a command.
type frontMatter struct{ Name, Description string }

// splitFrontMatter returns a Markdown file's front matter, which is zero if it has none, and the rest.
func splitFrontMatter(content string) (front frontMatter, body string, err error) {
	content = text.Normalize(content)
	rest, opens := strings.CutPrefix(content, "---\n")
	header, body, closes := strings.Cut(rest+"\n", "\n---\n")
	if !opens || !closes {
		return front, content, nil
	}
	if yaml.Unmarshal([]byte(header), &front) != nil {
		return front, "", errors.New("its front matter is not YAML with a text for name and description; quote a value that has a colon")
	}
	return front, strings.TrimSuffix(body, "\n"), nil
}

// checkSkillFile refuses what some host would skip in silence.
func checkSkillFile(content string) error {
	front, _, err := splitFrontMatter(content)
	if err == nil && (front.Name == "" || front.Description == "") {
		return errors.New("a skill must start with front matter, with nothing before it, that has a name and a description")
	}
	return err
}

// commandAsTOML turns a Markdown command into the form with a prompt and {{args}}.
func commandAsTOML(markdown string) (string, error) {
	front, body, err := splitFrontMatter(markdown)
	if err != nil {
		return "", err
	}
	command := jsonc.NewObject(jsonc.NewString(strings.ReplaceAll(strings.TrimLeft(body, "\n"), "$ARGUMENTS", "{{args}}")).Named("prompt"))
	if front.Description != "" {
		command.Children = append([]*jsonc.Node{jsonc.NewString(front.Description).Named("description")}, command.Children...)
	}
	return toml.Print(command)
}
