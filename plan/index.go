package plan

import (
	"maps"
	"slices"
	"strings"

	"petgen/internal/text"
	"petgen/plan/block"
	"petgen/plan/jsonc"
)

// A run may look for thousands of values in one container. This file finds each without a pass over all the others.

// indexKey names one index of a file. An edit drops them all.
type indexKey struct {
	container *jsonc.Node
	by        string
}

func (f *file) index(container *jsonc.Node, by string, build func(add func(key string, n *jsonc.Node))) map[string][]*jsonc.Node {
	key := indexKey{container, by}
	if f.indexes[key] == nil {
		index := map[string][]*jsonc.Node{}
		build(func(key string, n *jsonc.Node) { index[key] = append(index[key], n) })
		if f.indexes == nil {
			f.indexes = map[indexKey]map[string][]*jsonc.Node{}
		}
		f.indexes[key] = index
	}
	return f.indexes[key]
}

// blocksOf is markers.Find for the file's text. Rules may give it a thousand blocks, which all have petgen's own markers.
func (f *file) blocksOf(markers block.Markers) ([]block.Block, error) {
	isOwn := func(line string) bool {
		return strings.HasPrefix(line, OwnMarker) || strings.HasPrefix(line, ownEndMarker)
	}
	if !isOwn(markers.Start) || !isOwn(markers.End) {
		return markers.Find(f.now.Text)
	}
	if f.markers == nil || f.markedText != f.now.Text {
		f.markers, f.markedText = block.Scan(f.now.Text, isOwn), f.now.Text
	}
	return f.markers.Find(markers)
}

const ownEndMarker = "<!-- /petgen:"

// membersCalled is object.All(key).
func (f *file) membersCalled(object *jsonc.Node, key string) []*jsonc.Node {
	return f.index(object, "key", func(add func(string, *jsonc.Node)) {
		for _, member := range object.Children {
			add(member.Key, member)
		}
	})[key]
}

// membersLike returns those of an object that a piece's Form reads as what it wants.
func (f *file) membersLike(object *jsonc.Node, p Piece) []*jsonc.Node {
	return f.index(object, "value on "+p.Host, func(add func(string, *jsonc.Node)) {
		for _, member := range object.Children {
			add(hashValue(p.Form.Decode(member)), member)
		}
	})[hashValue(withoutVerbatim(p.Want.Value))]
}

// tellingMember returns a member that an element must have, with one of some hashes, to be the piece's. key is "" if there is none.
func (p Piece) tellingMember() (key string, hashes []string) {
	if p.Kind != Element || !p.JudgedByMemory() || p.Site.Among == "" || p.Secrets != nil || p.remembersSecrets() {
		return "", nil
	}
	memories := slices.DeleteFunc([]*Memory{p.Memory, p.LockEntry}, func(m *Memory) bool { return m == nil })
	if p.Want != nil {
		memories = append(memories, new(p.Remember()))
	}
	if len(memories) == 0 {
		return "", nil
	}
	for _, pointer := range slices.Sorted(maps.Keys(memories[0].Hashes)) {
		isPlain := strings.Count(pointer, "/") == 1 && !strings.Contains(pointer, "~") && pointer != "/type"
		hashes = nil
		for _, m := range memories {
			hashes = append(hashes, m.Hashes[pointer])
		}
		if isPlain && !slices.Contains(hashes, "") && !slices.Contains(hashes, hashValue(jsonc.NewObject())) {
			return pointer[1:], text.Union(hashes)
		}
	}
	return "", nil
}

// candidatesIn returns what may hold the piece's place in a container, in the file's order.
func (p Piece) candidatesIn(c config, container *jsonc.Node) []*jsonc.Node {
	if p.Kind == Member {
		if !container.Is(jsonc.Object) {
			return nil
		}
		return c.membersCalled(container, p.Key)
	}
	var member string
	var hashes []string
	if container != nil && len(container.Children) > fewValues {
		member, hashes = p.tellingMember()
	}
	if member == "" {
		return p.elementsIn(container)
	}
	index := c.index(container, member+" on "+p.Host, func(add func(string, *jsonc.Node)) {
		for _, n := range p.elementsIn(container) {
			if n.Get(member) != nil {
				add(hashValue(n.Get(member)), n)
			}
		}
	})
	var found []*jsonc.Node
	for _, hash := range hashes {
		found = append(found, index[hash]...)
	}
	slices.SortStableFunc(found, func(a, b *jsonc.Node) int { return c.doc.Line(a) - c.doc.Line(b) })
	return found
}

func (p Piece) elementsIn(container *jsonc.Node) []*jsonc.Node {
	var elements []*jsonc.Node
	for _, holder := range p.holdersIn(container) {
		elements = append(elements, holder.Children...)
	}
	return elements
}
