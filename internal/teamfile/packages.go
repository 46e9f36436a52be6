package teamfile

import (
	"errors"
	"slices"

	"petgen/internal/contents"
	"petgen/plan/host"
	"petgen/plan/jsonc"
)

// Package is one item of "packages".
type Package struct {
	Source string
	Plugin string // of a marketplace
	contents.Choice
	Hosts []string // nil for the file's
	Line  int

	node *jsonc.Node
}

// From is the agent whose own files the others are kept equal to.
type From struct {
	Host string
	Skip []string
	Line int
}

func (r *reader) items(n *jsonc.Node) []string {
	words := r.texts(n)
	for i, word := range words {
		err := contents.CheckWord(word)
		r.check(err == nil, n.Children[i], "%v", err)
	}
	return words
}

func (r *reader) pack(n *jsonc.Node, inherited []string) Package {
	r.object(n, "use", "plugin", "only", "skip", "hosts")
	source, plugin := n.Get("use"), n.Get("plugin")
	r.check(source.Is(jsonc.String) && source.Text != "", n, `"use" is required: a folder or a repository`)
	r.check(plugin == nil || plugin.Is(jsonc.String), plugin, `"plugin" must be one name; give each plugin an item of its own`)
	if r.err != nil {
		return Package{}
	}
	p := Package{Source: source.Text, Hosts: r.ownHosts(n, inherited), Line: r.doc.Line(n), node: n}
	p.Only = r.items(n.Get("only"))
	p.Skip = r.items(n.Get("skip"))
	if plugin != nil {
		p.Plugin = plugin.Text
	}
	return p
}

// CheckFrom returns the name of a host that can be the source.
func CheckFrom(name string) (string, error) {
	if h, err := host.Named(name); err != nil || h.Name != contents.Origin {
		return "", errOtherSource
	}
	return contents.Origin, nil
}

func (r *reader) from(root *jsonc.Node, hosts []string) *From {
	n := root.Get("from")
	r.check(n != nil || root.Get("skip") == nil, root.Get("skip"), `"skip" goes with "from" here; a package has a "skip" of its own`)
	if n == nil {
		return nil
	}
	name, err := CheckFrom(n.Text)
	r.check(err == nil, n, "%v", err)
	r.check(len(hosts) > 0, n, `this is for no agent; name some in "hosts"`)
	return &From{Host: name, Skip: r.items(root.Get("skip")), Line: r.doc.Line(n)}
}

// SetPackage declares a package or, for one that came from this file, changes what differs.
func (f *File) SetPackage(p Package) error {
	want := jsonc.NewObject(jsonc.NewString(p.Source).Named("use"))
	if p.Plugin != "" {
		want.Children = append(want.Children, jsonc.NewString(p.Plugin).Named("plugin"))
	}
	withList(want, "only", p.Only)
	withList(want, "skip", p.Skip)
	f.withHosts(want, p.node, p.Hosts)
	if p.node != nil {
		return f.doc.Update(p.node, want)
	}
	return f.add("packages", jsonc.NewArray(want))
}

// RemovePackage takes out the declaration of one of the Packages.
func (f *File) RemovePackage(p Package) error { return f.remove(p.node) }

// SetFrom names the source, and adds some hosts to the file's.
func (f *File) SetFrom(from From, hosts []string) error {
	if f.doc.Root.Get("hosts") == nil {
		if err := f.doc.Append(f.doc.Root, listOf(hosts).Named("hosts")); err != nil {
			return err
		}
		hosts = nil
	}
	for _, each := range hosts {
		if slices.Contains(f.Hosts, each) {
			continue
		}
		if err := f.doc.Append(f.doc.Root.Get("hosts"), jsonc.NewString(each)); err != nil {
			return err
		}
	}
	if f.From != nil {
		return nil
	}
	err := f.doc.Append(f.doc.Root, jsonc.NewString(from.Host).Named("from"))
	if err != nil || from.Skip == nil {
		return err
	}
	return f.doc.Append(f.doc.Root, listOf(from.Skip).Named("skip"))
}

var errOtherSource = errors.New(`Claude Code is the only agent whose files can be the source; write "claude-code"`) //nolint:staticcheck // It is a name.
