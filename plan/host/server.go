package host

import (
	"errors"
	"fmt"
	"iter"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/http/httpguts"

	"petgen/plan"
	"petgen/plan/jsonc"
)

// Transport is the way in which a host talks to a server.
type Transport string

// The transports.
const (
	Stdio Transport = "stdio"
	HTTP  Transport = "http"
	SSE   Transport = "sse"
)

// Server is an MCP server in the neutral form that servers' READMEs print. In its texts, ${X} refers to an environment variable.
type Server struct {
	Transport Transport

	Command string
	Args    []string
	Env     []Pair

	URL     string
	Headers []Pair

	Options
}

// Pair is a variable or a header.
type Pair struct{ Name, Value string }

// CheckName refuses a server's name that no host could be given.
func CheckName(name string) error {
	if name == "" || name != strings.TrimSpace(name) || name == "__proto__" || !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return fmt.Errorf("%q cannot be a server's name; letters, digits and hyphens suit every agent", name)
	}
	return nil
}

// Check says what is wrong with the server on any host. Its error quotes no value.
func (s Server) Check() error {
	for part, text := range s.texts() {
		if !utf8.ValidString(text) || strings.ContainsAny(text, literalMark+foreignMark) {
			return fmt.Errorf("its %s must be UTF-8 text, with no NUL or ^A", part)
		}
	}
	if err := s.CheckShape(); err != nil {
		return err
	}
	if s.Transport == Stdio {
		return s.checkLocal()
	}
	return s.checkRemote()
}

// CheckShape is the part of Check that looks at which fields are set, and not at their text.
func (s Server) CheckShape() error {
	switch {
	case !slices.Contains([]Transport{Stdio, HTTP, SSE}, s.Transport):
		return errors.New("its transport must be stdio, http or sse")
	case s.Transport == Stdio && strings.TrimSpace(s.Command) == "":
		return errors.New("it needs a command or a URL")
	case s.Transport == Stdio && (s.URL != "" || len(s.Headers) > 0):
		return errors.New("a server with a command has neither a URL nor headers")
	case s.Transport != Stdio && (s.Command != "" || len(s.Args) > 0 || len(s.Env) > 0):
		return errors.New("a server with a URL has no command, arguments or variables")
	}
	return s.checkOptions()
}

func (s Server) checkLocal() error {
	for i, variable := range s.Env {
		if !variableName().MatchString(variable.Name) {
			return errors.New("a variable's name must be letters, digits and _, not starting with a digit")
		}
		if slices.ContainsFunc(s.Env[:i], func(other Pair) bool { return other.Name == variable.Name }) {
			return fmt.Errorf("the variable %s is given twice", variable.Name)
		}
	}
	return nil
}

func (s Server) checkRemote() error {
	// A reference may stand for any part of it, the scheme too.
	address := withDefault().ReplaceAllString(s.URL, "$${$1}")
	sample := reference().ReplaceAllString(address, "1")
	if at := reference().FindStringIndex(address); at != nil && at[0] == 0 {
		sample = "http://host" + sample
	}
	parsed, err := url.Parse(sample)
	if err != nil || parsed.Hostname() == "" || parsed.Scheme != "http" && parsed.Scheme != "https" || strings.ContainsFunc(s.URL, unicode.IsSpace) {
		return errors.New("its URL must be like https://example.com/path, with no spaces")
	}
	for i, header := range s.Headers {
		switch {
		case !httpguts.ValidHeaderFieldName(header.Name):
			return errors.New("a header's name must be one word, such as X-Api-Key")
		case !httpguts.ValidHeaderFieldValue(header.Value):
			return fmt.Errorf("the header %s must be one line", header.Name)
		case slices.ContainsFunc(s.Headers[:i], func(other Pair) bool { return strings.EqualFold(other.Name, header.Name) }):
			return fmt.Errorf("the header %s is given twice", header.Name)
		}
	}
	return nil
}

// texts yields each text that may hold a reference, with the name of the part that it is in.
func (s Server) texts() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		going := true
		s.mapTexts(func(part, text string) string {
			going = going && yield(part, text)
			return text
		})
	}
}

// mapTexts returns a copy in which each of those texts is converted.
func (s Server) mapTexts(convert func(part, text string) string) Server {
	s.Command = convert("command", s.Command)
	s.URL = convert("url", s.URL)
	s.Args, s.Env, s.Headers = slices.Clone(s.Args), slices.Clone(s.Env), slices.Clone(s.Headers)
	for i, arg := range s.Args {
		s.Args[i] = convert("args", arg)
	}
	for i, variable := range s.Env {
		s.Env[i].Value = convert("env", variable.Value)
	}
	for i, header := range s.Headers {
		s.Headers[i].Value = convert("headers", header.Value)
	}
	return s
}

// Node returns the server as neutral JSON, without the members that are empty.
func (s Server) Node() *jsonc.Node {
	n := jsonc.NewObject()
	add := func(key string, value *jsonc.Node) {
		if value.Text != "" || len(value.Children) > 0 {
			n.Children = append(n.Children, value.Named(key))
		}
	}
	add("command", jsonc.NewString(s.Command))
	add("args", arrayOf(s.Args, jsonc.NewString))
	add("env", objectOf(s.Env, jsonc.NewString))
	add("url", jsonc.NewString(s.URL))
	if s.Transport == SSE {
		add("type", jsonc.NewString(string(SSE)))
	}
	add("headers", objectOf(s.Headers, jsonc.NewString))
	n.Children = append(n.Children, s.members()...)
	return n
}

func arrayOf(items []string, node func(string) *jsonc.Node) *jsonc.Node {
	array := jsonc.NewArray()
	for _, item := range items {
		array.Children = append(array.Children, node(item))
	}
	return array
}

func objectOf(pairs []Pair, node func(string) *jsonc.Node) *jsonc.Node {
	object := jsonc.NewObject()
	for _, pair := range pairs {
		object.Children = append(object.Children, node(pair.Value).Named(pair.Name))
	}
	return object
}

// ParseServer reads neutral JSON. It checks only the types; see Check. With an error it returns the value at fault.
func ParseServer(n *jsonc.Node) (s Server, fault *jsonc.Node, err error) {
	if n.Kind != jsonc.Object {
		return s, n, errors.New("a server must be an object, with a command or a url")
	}
	s.Transport = Stdio
	if n.Get("url") != nil {
		s.Transport = HTTP
	}
	r := reader{text: func(n *jsonc.Node) string { return n.Text }}
	for _, member := range n.Children {
		switch member.Key {
		case "type":
			s.Transport = Transport(r.string(member))
		case "command":
			s.Command = r.string(member)
		case "args":
			s.Args = r.strings(member)
		case "env":
			s.Env = r.pairs(member)
		case "url":
			s.URL = r.string(member)
		case "headers":
			s.Headers = r.pairs(member)
		case plan.Verbatim:
		default:
			if !s.parse(member, &r) {
				return s, member, fmt.Errorf("%q is not known here; a server has command, args, env and cwd, or url, type, headers and oauth; "+
					"and timeout, tools and on", member.Key)
			}
		}
		if r.expected != "" {
			return s, member, fmt.Errorf("%q must be %s", member.Key, r.expected)
		}
	}
	return s, nil, nil
}

// reader takes the parts of a server out of JSON, and notes what it expected where a type is wrong.
type reader struct {
	text     func(*jsonc.Node) string
	expected string
}

func (r *reader) expect(holds bool, words string) {
	if !holds {
		r.expected = words
	}
}

func (r *reader) string(n *jsonc.Node) string {
	r.expect(n.Kind == jsonc.String, "a string")
	return r.text(n)
}

func (r *reader) strings(n *jsonc.Node) []string {
	r.expect(n.Kind == jsonc.Array, "an array of strings")
	var items []string
	for _, item := range n.Children {
		r.expect(item.Kind == jsonc.String, "an array of strings")
		items = append(items, r.text(item))
	}
	return items
}

func (r *reader) pairs(n *jsonc.Node) []Pair {
	r.expect(n.Kind == jsonc.Object, "an object of strings")
	var pairs []Pair
	for _, member := range n.Children {
		r.expect(member.Kind == jsonc.String, "an object of strings")
		pairs = append(pairs, Pair{member.Key, r.text(member)})
	}
	return pairs
}
