package plan

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"

	"petgen/plan/jsonc"
)

// Pattern is a JSON value that describes others:
//   - A string is a regular expression for a whole string, number or boolean. Its named groups are parameters.
//   - An object lists the members that are ours; others may stand beside them. A key that ends in ?
//     is optional, and one that starts with ( is a regular expression for any number of further keys.
//   - An array matches item by item. "?" marks a place where it may end, and a last "*" repeats the item before it.
type Pattern struct {
	// Sets holds the parameters that a match implies.
	Sets Values

	kind     jsonc.Kind
	literal  string
	regexp   func() *regexp.Regexp
	children []*Pattern

	key      string   // of a member
	keys     *Pattern // in place of key
	optional bool     // a member that may be absent, or an item before which the array may end
	repeats  bool
}

// ParsePattern compiles a node of doc. isParameter vets the names of groups, in which _ stands for -.
func ParsePattern(doc *jsonc.Doc, n *jsonc.Node, isParameter func(string) bool) (*Pattern, error) {
	if n.Kind != jsonc.Object && n.Kind != jsonc.Array {
		p, err := parseText(n.Text, isParameter)
		if err != nil {
			return nil, doc.ErrorAt(n, err.Error())
		}
		return p, nil
	}
	p, mayEnd := &Pattern{kind: n.Kind}, false
	for i, child := range n.Children {
		if n.Kind == jsonc.Array && child.Text == "?" {
			mayEnd = true
			continue
		}
		if n.Kind == jsonc.Array && child.Text == "*" && i == len(n.Children)-1 && len(p.children) > 0 {
			p.children[len(p.children)-1].repeats = true
			continue
		}
		sub, err := ParsePattern(doc, child, isParameter)
		if err != nil {
			return nil, err
		}
		switch {
		case n.Kind == jsonc.Array:
			sub.optional = mayEnd
			mayEnd = false
		case strings.HasPrefix(child.Key, "("):
			sub.keys, err = parseText(child.Key, isParameter)
		default:
			sub.key, sub.optional = strings.CutSuffix(child.Key, "?")
		}
		if err != nil {
			return nil, doc.ErrorAt(child, err.Error())
		}
		p.children = append(p.children, sub)
	}
	return p, nil
}

// parseText only checks an expression. Most are never needed in a run, and compiling them all would be felt at start-up.
func parseText(expression string, isParameter func(string) bool) (*Pattern, error) {
	if regexp.QuoteMeta(expression) == expression {
		return &Pattern{kind: jsonc.String, literal: expression}, nil
	}
	expression = `^(?s:` + expression + `)$`
	parsed, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return nil, err
	}
	for _, group := range parsed.CapNames() {
		if group != "" && !isParameter(parameterOf(group)) {
			return nil, fmt.Errorf("the group %q is not a parameter; declare it, or drop the group's name", group)
		}
	}
	return &Pattern{kind: jsonc.String, regexp: sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })}, nil
}

func parameterOf(group string) string { return strings.ReplaceAll(group, "_", "-") }

// match is what a pattern found: parameters, and the members that it accounts for.
type match struct {
	isValid  func(parameter, value string) bool
	captures []capture
	claimed  []*jsonc.Node
}

type capture struct{ parameter, value string }

// recognise returns the match of the first of the piece's patterns that fits, or nil.
func (p Piece) recognise(n *jsonc.Node) *match {
	for _, pattern := range p.Match {
		m := &match{isValid: p.IsValid}
		if !m.try(pattern, n) {
			continue
		}
		for parameter := range pattern.Sets {
			m.captures = append(m.captures, capture{parameter, pattern.Sets.One(parameter)})
		}
		return m
	}
	return nil
}

// addTo gathers the captured parameters. A repeatable one is a set.
func (m *match) addTo(values Values) Values {
	for _, c := range m.captures {
		if !slices.Contains(values[c.parameter], c.value) {
			values[c.parameter] = append(values[c.parameter], c.value)
		}
	}
	return values
}

// try matches n, and its key where p has keys. A failure leaves nothing behind.
func (m *match) try(p *Pattern, n *jsonc.Node) bool {
	before := *m
	var ok bool
	switch {
	case n == nil || p.keys != nil && !m.text(p.keys, n.Key):
	case p.kind == jsonc.Object:
		ok = n.Kind == jsonc.Object && m.members(p, n)
	case p.kind == jsonc.Array:
		ok = n.Kind == jsonc.Array && m.items(p.children, n.Children)
	default:
		ok = (n.Kind == jsonc.String || n.Kind == jsonc.Scalar) && m.text(p, n.Text)
	}
	if !ok {
		*m = before
	}
	return ok
}

func (m *match) text(p *Pattern, s string) bool {
	if p.regexp == nil {
		return s == p.literal
	}
	groups := p.regexp().FindStringSubmatch(s)
	for i, value := range groups {
		if name := parameterOf(p.regexp().SubexpNames()[i]); name != "" && value != "" {
			if !m.isValid(name, value) {
				return false
			}
			m.captures = append(m.captures, capture{name, value})
		}
	}
	return groups != nil
}

// members leaves an optional member that does not fit to the user.
func (m *match) members(p *Pattern, n *jsonc.Node) bool {
	for _, sub := range p.children {
		candidates := []*jsonc.Node{n.Get(sub.key)}
		if sub.keys != nil {
			candidates = slices.DeleteFunc(slices.Clone(n.Children), func(member *jsonc.Node) bool {
				return slices.ContainsFunc(p.children, func(named *Pattern) bool { return named.key == member.Key })
			})
		}
		for _, member := range candidates {
			if m.try(sub, member) {
				m.claimed = append(m.claimed, member)
			} else if sub.keys == nil && !sub.optional {
				return false
			}
		}
	}
	return true
}

func (m *match) items(patterns []*Pattern, items []*jsonc.Node) bool {
	for _, item := range items {
		if len(patterns) == 0 || !m.try(patterns[0], item) {
			return false
		}
		if !patterns[0].repeats {
			patterns = patterns[1:]
		}
	}
	return len(patterns) == 0 || patterns[0].optional || patterns[0].repeats
}

// Reads reports whether a match can give the value of a parameter.
func (p *Pattern) Reads(parameter string) bool {
	if p == nil {
		return false
	}
	named := p.regexp != nil && slices.ContainsFunc(p.regexp().SubexpNames(), func(group string) bool { return parameterOf(group) == parameter })
	return named || p.Sets[parameter] != nil || p.keys.Reads(parameter) ||
		slices.ContainsFunc(p.children, func(child *Pattern) bool { return child.Reads(parameter) })
}
