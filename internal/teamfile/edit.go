package teamfile

import (
	"cmp"
	"maps"
	"slices"

	"petgen/plan/jsonc"
)

func listOf(items []string) *jsonc.Node {
	list := jsonc.NewArray()
	for _, item := range items {
		list.Children = append(list.Children, jsonc.NewString(item))
	}
	return list
}

// withList adds a member for a list, unless that is nil.
func withList(object *jsonc.Node, key string, items []string) {
	if items != nil {
		object.Children = append(object.Children, listOf(items).Named(key))
	}
}

// SetServer declares a server, or changes what differs in its declaration.
func (f *File) SetServer(s Server) error {
	want := s.Node()
	existing := f.doc.Root.Get("mcp", s.Name)
	if spelled := existing.Get("type"); spelled != nil && spelled.Text == string(s.Transport) && want.Get("type") == nil {
		want.Children = append(want.Children, spelled)
	}
	f.withHosts(want, existing, s.Hosts)
	if existing != nil {
		return f.doc.Update(existing, want)
	}
	return f.add("mcp", jsonc.NewObject(want.Named(s.Name)))
}

// withHosts keeps the author's own spelling and order where the hosts are the same.
func (f *File) withHosts(want, existing *jsonc.Node, hosts []string) {
	written := (&reader{doc: f.doc}).hosts(existing)
	if written != nil && slices.Equal(slices.Sorted(slices.Values(written)), slices.Sorted(slices.Values(hosts))) {
		want.Children = append(want.Children, existing.Get("hosts"))
		return
	}
	withList(want, "hosts", hosts)
}

// SetUse declares a generator or, for one that came from this file, changes what differs.
func (f *File) SetUse(u Use) error {
	want := jsonc.NewObject(jsonc.NewString(u.Source).Named("use"))
	with := jsonc.NewObject()
	for _, name := range slices.Sorted(maps.Keys(u.With)) {
		with.Children = append(with.Children, parameterNode(u.With[name], u.node.Get("with", name)).Named(name))
	}
	if len(with.Children) > 0 {
		want.Children = append(want.Children, with.Named("with"))
	}
	withList(want, "skills", u.Skills)
	f.withHosts(want, u.node, u.Hosts)
	if u.node != nil {
		return f.doc.Update(u.node, want)
	}
	return f.add("generators", jsonc.NewArray(want))
}

// parameterNode keeps existing where that says the same, as a number or a list of one may.
func parameterNode(values []string, existing *jsonc.Node) *jsonc.Node {
	switch {
	case len(values) != 1 || existing.Is(jsonc.Array):
		return listOf(values)
	case existing != nil && existing.Text == values[0]:
		return existing
	case values[0] == "true" || values[0] == "false":
		return &jsonc.Node{Kind: jsonc.Scalar, Text: values[0]}
	}
	return jsonc.NewString(values[0])
}

// add puts the one child of container into the file's container of that key, which it makes if need be.
// During a Batch it only gathers it.
func (f *File) add(key string, container *jsonc.Node) error {
	existing := f.doc.Root.Get(key)
	switch {
	case existing == nil:
		return f.doc.Append(f.doc.Root, container.Named(key))
	case f.batch == nil || len(existing.Children) == 0:
		return f.doc.Append(existing, container.Children[0])
	}
	f.batch.added[key] = append(f.batch.added[key], container.Children[0])
	return nil
}

// RemoveServer takes out the declaration of one of the Servers.
func (f *File) RemoveServer(s Server) error { return f.remove(f.doc.Root.Get("mcp", s.Name)) }

// RemoveUse takes out the declaration of one of the Generators.
func (f *File) RemoveUse(u Use) error { return f.remove(u.node) }

func (f *File) remove(n *jsonc.Node) error {
	if f.batch != nil {
		f.batch.removed[n.Parent().Key] = append(f.batch.removed[n.Parent().Key], n)
		return nil
	}
	if container := n.Parent(); len(container.Children) == 1 && !f.doc.HasComment(container) {
		n = container
	}
	return f.doc.Remove(n)
}

// batch holds additions and removals by the key of their container.
type batch struct{ added, removed map[string][]*jsonc.Node }

// Batch makes all that edit adds and removes in a few edits of the text, where one for each would take quadratic time.
func (f *File) Batch(edit func() error) error {
	b := &batch{map[string][]*jsonc.Node{}, map[string][]*jsonc.Node{}}
	f.batch = b
	err := edit()
	f.batch = nil
	for _, key := range []string{"mcp", "packages", "generators"} {
		if err == nil && b.added[key] != nil {
			err = f.doc.AppendAll(f.doc.Root.Get(key), b.added[key])
		}
		if gone := b.removed[key]; err == nil && gone != nil {
			err = cmp.Or(f.doc.RemoveAll(gone[0].Parent(), gone[1:]), f.remove(gone[0]))
		}
	}
	return err
}
