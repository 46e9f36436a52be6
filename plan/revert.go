package plan

import (
	"cmp"
	"slices"

	"petgen/plan/jsonc"
)

// Revert takes a run back in a config that its host has rewritten since. It touches only the members of p's container
// that the run changed, from before to left. clean is false if one of those has changed again.
func Revert(p Piece, before, left, now string) (reverted string, clean bool, err error) {
	was, err := containerIn(p, before)
	if err != nil {
		return "", false, err
	}
	became, err := containerIn(p, left)
	if err != nil {
		return "", false, err
	}
	path, _ := p.Layout.NewConfig()
	// As a link, the file stays even if it is left blank.
	snapshot := NewSnapshot(func(string) File { return File{Exists: true, Text: now, Link: true} })
	p.Form = nil // the values go back in the host's own spelling
	clean = true
	for _, member := range slices.Concat(was.Children, became.Children) {
		p.Key = member.Key
		old := was.Get(p.Key)
		if old.Equal(became.Get(p.Key)) {
			continue
		}
		u := snapshot.Unit("", "", []Piece{p})
		occupants, findErr := u.find(p)
		if findErr != nil {
			return "", false, findErr
		}
		var current *jsonc.Node
		if len(occupants) > 0 {
			current = occupants[len(occupants)-1].node
		}
		clean = clean && (current.Equal(became.Get(p.Key)) || current.Equal(old))
		if old == nil {
			err = u.Remove(true)
		} else {
			p.Want = &Content{Value: old}
			err = u.install(p)
		}
		if err != nil {
			return "", false, err
		}
	}
	return snapshot.file(path).now.Text, clean, nil
}

func containerIn(p Piece, src string) (*jsonc.Node, error) {
	doc, err := p.Layout.Parse(src)
	if err != nil {
		return nil, err
	}
	return cmp.Or(doc.Tree().Get(p.In...), jsonc.NewObject()), nil
}
