package doctor

import (
	"errors"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"petgen/internal/text"
	"petgen/plan/jsonc"
)

// frontMatter is the YAML at the top of an agent's file, in the form of a config's values so that the same rules apply.
type frontMatter struct {
	root  *jsonc.Node
	lines map[*jsonc.Node]int
}

func parseFrontMatter(content string) (frontMatter, error) {
	front := frontMatter{root: jsonc.NewObject(), lines: map[*jsonc.Node]int{}}
	opening, rest, _ := strings.Cut(text.Normalize(content), "\n")
	if word := strings.TrimSpace(opening); !strings.HasPrefix(opening, "---") || word != "---" && word != "---yaml" {
		return front, nil
	}
	// The line break that stands for the opening line keeps the line numbers true.
	source, _, _ := strings.Cut("\n"+rest, "\n---")
	document, err := parseYAML(source)
	if err != nil {
		document, err = parseYAML(quoteColons(source))
	}
	if err != nil {
		return front, errors.New("it must be valid YAML, with each key once") // the parser's own error quotes the file
	}
	if len(document.Content) > 0 && document.Content[0].Kind == yaml.MappingNode {
		front.root = front.convert(document.Content[0])
	}
	return front, nil
}

func parseYAML(source string) (*yaml.Node, error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(source), &document); err != nil || document.IsZero() {
		return &document, err
	}
	// Only decoding finds a repeated key, or an alias that holds itself.
	var value any
	return &document, document.Decode(&value)
}

// quoteColons is OpenCode's second try, which reads `description: Use it: often` as text.
func quoteColons(source string) string {
	line := text.Regexp(`(?m)^([A-Za-z_]\w*)[ \t]*:[ \t]*([^"'\s].*:.*)$`)
	return line.ReplaceAllStringFunc(source, func(found string) string {
		parts := line.FindStringSubmatch(found)
		return parts[1] + `: "` + escape(strings.TrimSpace(parts[2])) + `"`
	})
}

func (f frontMatter) convert(y *yaml.Node) *jsonc.Node {
	n := &jsonc.Node{Kind: jsonc.Scalar, Text: "null"}
	var number float64
	switch tag := y.ShortTag(); {
	case y.Kind == yaml.AliasNode:
		return f.convert(y.Alias)
	case y.Kind == yaml.MappingNode:
		n = jsonc.NewObject(f.members(y)...)
	case y.Kind == yaml.SequenceNode:
		n = jsonc.NewArray()
		for _, item := range y.Content {
			n.Children = append(n.Children, f.convert(item))
		}
	case tag == "!!str":
		n = jsonc.NewString(y.Value)
	case tag == "!!bool":
		n.Text = strings.ToLower(y.Value)
	case tag != "!!null" && y.Decode(&number) == nil:
		n.Text = strconv.FormatFloat(number, 'g', -1, 64)
	}
	f.lines[n] = y.Line
	return n
}

func (f frontMatter) members(mapping *yaml.Node) []*jsonc.Node {
	var members []*jsonc.Node
	for i := 0; i < len(mapping.Content); i += 2 {
		key := mapping.Content[i]
		member := f.convert(mapping.Content[i+1])
		if key.ShortTag() == "!!merge" && member.Is(jsonc.Object) {
			members = append(members, member.Children...)
			continue
		}
		member.Key = key.Value
		f.lines[member] = key.Line
		members = append(members, member)
	}
	return members
}
