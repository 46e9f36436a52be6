package homes

import (
	"slices"

	"petgen/internal/formats"
	"petgen/internal/item"
	"petgen/plan/host"
)

// The last copy of a root file that is gone becomes the source. This file tells such a copy from one whose original is still there.

// unreadRoots names the root files that people keep, and that no agent of "from" owns.
func (p *picker) unreadRoots() []item.Label {
	var labels []item.Label
	_, others := p.order.sorted(p.rootFiles())
	for _, f := range others {
		if !f.followsSource && p.saysMore(f.Path) {
			labels = append(labels, formats.RootLabel(f.Path, p.Global))
		}
	}
	return labels
}

// rulesNamedAsRoots returns the labels of the sources that were once the last copies of a root file.
func (p *picker) rulesNamedAsRoots(inPlaces []file) []item.Label {
	var labels []item.Label
	sources, _ := p.order.sorted(inPlaces)
	for _, f := range sources {
		if formats.NamesRoot(f.Label) {
			labels = append(labels, f.Label)
		}
	}
	return labels
}

// rootFilesBeside returns the root files without the copies of unread ones. It hides their blocks of the items in withHome, whose originals still exist.
func (p *picker) rootFilesBeside(withHome, unread []item.Label) []file {
	for _, f := range p.rootFiles() {
		content, _ := p.tree.ReadText(f.Path) // reading it as a source names the fault
		for _, label := range withHome {
			p.hideBlock(p.physical(f.Path), content, host.MarkersOf(label.Name))
		}
	}
	return slices.DeleteFunc(p.rootFiles(), func(f file) bool { return slices.Contains(unread, p.copiesOfRoot[f.Path]) })
}

// lastCopiesOfRoot is for a scope with no root file to read. The copies among its rules are the user's after the run, and so count in it.
func (s *finder) lastCopiesOfRoot(withHome []item.Label) []file {
	var last []string
	for name, label := range s.copiesOfRoot {
		if !slices.Contains(withHome, label) {
			last = append(last, name)
			delete(s.isCopy, name)
			s.own.Admit(name)
		}
	}
	if last == nil {
		return nil
	}
	return slices.DeleteFunc(s.inPlaces(), func(f file) bool { return !slices.Contains(last, f.Path) })
}
