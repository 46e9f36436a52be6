package kind

import (
	"path"
	"slices"
	"strings"

	"petgen/internal/item"
	"petgen/plan"
	"petgen/plan/host"
)

// nestedItem reaches a host through a block in that host's own file of the same folder, or else through a pointer at the root.
type nestedItem struct{ item.Nested }

const nestedName = "nested"

// NestedMarker returns the line that starts petgen's block in a subfolder's file of instructions.
func NestedMarker() string { return host.MarkersOf(nestedName).Start }

func (n nestedItem) place(p *placing) {
	form := p.forms.Rules.Nested
	p.readsOriginal = slices.Contains(p.Readers, p.Host.Name)
	if _, hasTwin := p.Twins[p.Host.Name]; !p.readsOriginal && !hasTwin && form.File != "" {
		n.addBlock(p, form)
	}
	if !form.OnRead {
		p.addPointer(pointer{"- `" + n.File + "`", true}, slices.DeleteFunc(slices.Clone(p.Peers), func(h *host.Host) bool { return h.Forms().Rules.Nested.OnRead }))
		p.limit("the agent does not load a subfolder's instructions when it works there, so it is only told when to read them")
	}
}

func (n nestedItem) addBlock(p *placing, form host.Nested) {
	file := p.Start(p.Host).InPlaceOf(form.File)
	// Some other host may load both the source and this file.
	readsBoth := slices.DeleteFunc(slices.Clone(p.Peers), func(h *host.Host) bool {
		return !slices.Contains(p.Readers, h.Name) || !slices.Contains(p.Start(h).NestedFiles(), file)
	})
	expands := func(h *host.Host) bool { return h.Expands(file) }
	isShared := slices.ContainsFunc(p.Peers, func(h *host.Host) bool { return h.Forms().Rules.Nested.File == file && !expands(h) })
	canImport := expands(p.Host) && !isShared
	if canImport && form.Aside != "" && slices.ContainsFunc(readsBoth, expands) {
		file, readsBoth = form.Aside, nil
	}
	body := n.Text
	switch source := path.Base(n.File); {
	case canImport && !slices.ContainsFunc(readsBoth, expands):
		body = "@./" + strings.Repeat("../", strings.Count(file, "/")) + source
	case len(readsBoth) > 0:
		body = "Before you work in this folder, read and follow `" + n.File + "`."
		if form.OnRead {
			p.limit("another agent would load a copy beside its source, so this one is only told to read a subfolder's instructions")
		}
	}
	markers := host.MarkersOf(nestedName)
	p.add(plan.Site{Kind: plan.Block, Role: item.OfInstructions, File: path.Join(path.Dir(n.File), file), Start: markers.Start, End: markers.End}, blockOf(body))
}
