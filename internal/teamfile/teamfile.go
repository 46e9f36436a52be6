// Package teamfile reads and edits petgen.jsonc, in which a team declares what its agents get.
package teamfile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"petgen/internal/text"
	"petgen/plan"
	"petgen/plan/host"
	"petgen/plan/jsonc"
)

// Name is the file's name, in a project's root or in petgen's folder of the user's config.
const Name = "petgen.jsonc"

const format = "1"

// File is a parsed petgen.jsonc. Its edits keep every comment, and show in String only: parse that to see them as data.
type File struct {
	Hosts      []string
	Servers    []Server
	Generators []Use
	Packages   []Package
	From       *From

	doc   *jsonc.Doc
	batch *batch // nil outside Batch
}

// Server is one member of "mcp".
type Server struct {
	Name string
	host.Server
	Hosts []string // nil for the file's
	Line  int
}

// Use is one item of "generators".
type Use struct {
	Source string
	With   plan.Values
	Skills []string // nil for all that a folder of skills has
	Hosts  []string // nil for the file's
	Line   int

	node *jsonc.Node
}

// New returns a file that declares nothing yet.
func New(hosts []string) *File {
	f, _ := Parse(fmt.Sprintf(`// What this project's coding agents get. "petgen sync" makes it so.
{
  "format": %s,
  "hosts": %s
}
`, format, jsonc.Dialect{}.Print(listOf(hosts)))) // hosts' names are valid
	return f
}

// String returns the file's text, with the edits made so far.
func (f *File) String() string { return f.doc.String() }

// Parse reads a file. Its errors have a line, and quote no value but a name.
func Parse(src string) (*File, error) {
	doc, err := jsonc.Dialect{}.Parse(src)
	if err != nil && text.ConflictLine(src) > 0 {
		return nil, &text.Error{Line: text.ConflictLine(src), Cause: "it has the markers of a merge conflict; keep what you want of both sides, and run `petgen sync`"}
	}
	if err != nil {
		return nil, err
	}
	r := &reader{doc: doc}
	f := &File{doc: doc}
	version := doc.Root.Get("format")
	if version == nil {
		return nil, doc.ErrorAt(doc.Root, `"format" is required; write "format": 1`)
	}
	r.check(version.Kind == jsonc.Scalar && version.Text == format, version, `"format" must be 1; a higher one needs a newer petgen`)
	r.object(doc.Root, "$schema", "format", "hosts", "from", "skip", "mcp", "packages", "generators")
	f.Hosts = r.hosts(doc.Root)
	for _, member := range r.children(doc.Root.Get("mcp"), jsonc.Object) {
		f.Servers = append(f.Servers, r.server(member, f.Hosts))
	}
	for _, item := range r.children(doc.Root.Get("generators"), jsonc.Array) {
		f.Generators = append(f.Generators, r.use(item, f.Hosts))
	}
	for _, item := range r.children(doc.Root.Get("packages"), jsonc.Array) {
		f.Packages = append(f.Packages, r.packageItem(item, f.Hosts))
	}
	f.From = r.from(doc.Root, f.Hosts)
	if r.err != nil {
		return nil, r.err
	}
	return f, nil
}

// reader keeps the first mistake, so that reading need not stop at each field.
type reader struct {
	doc *jsonc.Doc
	err error
}

func (r *reader) check(holds bool, at *jsonc.Node, format string, args ...any) {
	if !holds && r.err == nil {
		r.err = r.doc.ErrorAt(at, fmt.Sprintf(format, args...))
	}
}

func (r *reader) children(n *jsonc.Node, kind jsonc.Kind) []*jsonc.Node {
	if n == nil {
		return nil
	}
	r.check(n.Kind == kind, n, "expected %s here", map[jsonc.Kind]string{jsonc.Object: "an object", jsonc.Array: "an array"}[kind])
	seen := map[string]bool{}
	for _, child := range n.Children {
		r.check(kind == jsonc.Array || !seen[child.Key], child, "%q stands twice; delete one", child.Key)
		seen[child.Key] = true
	}
	return n.Children
}

func (r *reader) object(n *jsonc.Node, keys ...string) {
	for _, member := range r.children(n, jsonc.Object) {
		r.check(slices.Contains(keys, member.Key), member, "%q is not known here; the keys are %s", member.Key, strings.Join(keys, ", "))
	}
}

// texts reads a list of strings. It is nil only where the key is absent.
func (r *reader) texts(n *jsonc.Node) []string {
	if n == nil {
		return nil
	}
	items := []string{}
	for _, item := range r.children(n, jsonc.Array) {
		r.check(item.Kind == jsonc.String, item, "expected a string here")
		items = append(items, item.Text)
	}
	return items
}

func (r *reader) hosts(object *jsonc.Node) []string {
	names := r.texts(object.Get("hosts"))
	for i, name := range names {
		h, err := host.Named(name)
		r.check(err == nil, object.Get("hosts").Children[i], "%v", err)
		if err == nil {
			names[i] = h.Name
		}
	}
	return names
}

// ownHosts reads the hosts of one unit, which must have some from here or from the top.
func (r *reader) ownHosts(n *jsonc.Node, inherited []string) []string {
	own := r.hosts(n)
	r.check(len(own) > 0 || own == nil && len(inherited) > 0, n, `this is for no agent; name some in "hosts", here or at the top`)
	return own
}

func (r *reader) server(n *jsonc.Node, inherited []string) Server {
	r.children(n, jsonc.Object)
	s := Server{Name: n.Key, Hosts: r.ownHosts(n, inherited), Line: r.doc.Line(n)}
	neutral := *n
	neutral.Children = slices.DeleteFunc(slices.Clone(n.Children), func(member *jsonc.Node) bool { return member.Key == "hosts" })
	server, fault, err := host.ParseServer(&neutral)
	r.check(err == nil, fault, "%v", err)
	err = cmp.Or(host.CheckName(s.Name), server.Check())
	r.check(err == nil, n, "the server is not valid: %v", err)
	s.Server = server
	return s
}

func (r *reader) use(n *jsonc.Node, inherited []string) Use {
	r.object(n, "use", "with", "skills", "hosts")
	source := n.Get("use")
	r.check(source.Is(jsonc.String) && source.Text != "", n, `"use" is required: a built-in generator, a folder or a repository`)
	if r.err != nil {
		return Use{}
	}
	u := Use{Source: source.Text, With: plan.Values{}, Skills: r.texts(n.Get("skills")), Hosts: r.ownHosts(n, inherited), Line: r.doc.Line(n), node: n}
	for _, member := range r.children(n.Get("with"), jsonc.Object) {
		if member.Kind == jsonc.Array {
			u.With[member.Key] = r.texts(member)
			continue
		}
		r.check(member.Kind == jsonc.String || member.Kind == jsonc.Scalar && member.Text != "null", member, "expected a text, a number, true, false or a list here")
		u.With[member.Key] = []string{member.Text}
	}
	return u
}

// LineOf returns the line of one of the parameters in With.
func (f *File) LineOf(u Use, parameter string) int { return f.doc.Line(u.node.Get("with", parameter)) }
