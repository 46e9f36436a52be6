package plan

import (
	"fmt"
	"slices"
	"strings"

	"petgen/internal/text"
	"petgen/plan/jsonc"
)

// Notes returns what a user would not expect unless told: of the configs as they are now, and of what Remove left behind.
func (u *Unit) Notes() []string { return text.Union(u.duplicateKeys(), u.notes) }

// duplicateKeys names those on the way to our pieces.
func (u *Unit) duplicateKeys() []string {
	var notes []string
	for _, p := range u.pieces {
		for _, c := range u.configsOf(p) {
			slots, _ := p.quirks().slots(p.In, c.doc.Tree())
			for _, slot := range slots {
				for depth, key := range slot {
					if all := c.doc.Tree().Get(slot[:depth]...).All(key); len(all) > 1 {
						notes = append(notes, fmt.Sprintf("%s: %q appears %d times; %s reads only this last one, and so does petgen",
							c.position(all[len(all)-1]), key, len(all), p.Layout.Title()))
					}
				}
			}
		}
	}
	return notes
}

// configsOf returns the configs that may hold a piece, and none if one is invalid.
func (u *Unit) configsOf(p Piece) []config {
	if !p.InConfig() {
		return nil
	}
	configs, _ := u.snapshot.configs(p.Layout)
	return configs
}

func (c config) position(n *jsonc.Node) string { return text.Position(c.path, c.doc.Line(n)) }

// maxEqualServers keeps a config with many equal servers from drawing a note for each pair.
const maxEqualServers = 3

// EqualServers names the values under other keys that run the same program as one of the unit's pieces.
func (u *Unit) EqualServers() []string {
	var notes []string
	for _, p := range u.pieces {
		if p.Kind != Member || p.Want == nil || p.Retired {
			continue
		}
		for _, c := range u.configsOf(p) {
			for _, container := range p.containers(c) {
				others := container.Children
				if p.Form != nil {
					others = c.membersLike(container, p)
					others = others[:min(len(others), maxEqualServers)]
				}
				for _, other := range others {
					if other.Key != p.Key && u.runsTheSame(p, other) {
						notes = append(notes, fmt.Sprintf("%s: %q runs the same server as %q, so %s starts it twice; delete one of them",
							c.position(other), other.Key, p.Key, p.Layout.Title()))
					}
				}
			}
		}
	}
	return notes
}

// runsTheSame passes over a value that may be another instance of the same generator.
func (u *Unit) runsTheSame(p Piece, other *jsonc.Node) bool {
	if p.Form != nil {
		return p.form().Decode(other).Equal(p.Want.Value)
	}
	prefix, suffix, _ := strings.Cut(p.Key, u.instance)
	isInstance := u.instance != "" && strings.HasPrefix(other.Key, prefix) && strings.HasSuffix(other.Key, suffix)
	return !isInstance && p.quirks().runsTwice(p, other)
}

// noteUnrecognised tells of each element that petgen wrote and cannot find, where others stand in its list.
// It has no key, so once its user has changed it nothing says which of those it is.
func (u *Unit) noteUnrecognised() {
	for _, p := range u.pieces {
		if p.Kind != Element || !p.JudgedByMemory() || p.Memory == nil || p.Memory.Found || u.has(p) {
			continue
		}
		for o := range p.neighbours(u.configsOf(p)) {
			u.notes = append(u.notes, fmt.Sprintf("%s: no item of %q is the %s that petgen wrote; if you changed it, delete it yourself",
				o.path, strings.Join(o.slot, "."), p.Name))
		}
	}
}

// noteLeftBehind tells of what stops working now that a piece is gone.
func (u *Unit) noteLeftBehind(p Piece) {
	if o := u.inEffect(p); o != nil {
		u.notes = append(u.notes, fmt.Sprintf("%s: %s stays, since no lock says that petgen wrote it; --force removes it",
			text.Position(o.path, o.line), p.describe(*o)))
	}
	if u.has(p) {
		return
	}
	if p.Kind == Element && p.File != "" && u.snapshot.file(p.filePath()).now.Text != "" {
		u.notes = append(u.notes, fmt.Sprintf("%s stays, since it holds your own text, but %q no longer lists it; add it there again if %s should read it",
			p.filePath(), strings.Join(p.In, "."), p.Layout.Title()))
	}
	if _, hasRules := p.Layout.(quirks); !hasRules {
		return
	}
	configs, _ := u.snapshot.configs(p.Layout) // an invalid config does not stand in the way of removing a file
	for _, c := range configs {
		for _, setting := range p.quirks().dependents(p, c.doc.Tree()) {
			u.notes = append(u.notes, fmt.Sprintf("%s: %q names what was just removed, and %s fails on that; change or delete it",
				c.position(setting), setting.Key, p.Layout.Title()))
		}
	}
}

// Unapplied returns the members that a parameter has no effect on, because they are the user's once written.
// varied holds the unit's pieces as rendered with another value of that parameter.
func (u *Unit) Unapplied(varied []Piece) []string {
	var members []string
	for _, p := range u.pieces {
		i := slices.IndexFunc(varied, func(other Piece) bool {
			return other.Want != nil && other.Host == p.Host && other.Source == p.Source && other.Key == p.Key && slices.Equal(other.In, p.In)
		})
		if i < 0 || p.Want == nil || len(p.Match) == 0 {
			continue
		}
		if o := u.inEffect(p); o != nil && p.InConfig() && p.File == "" {
			name := strings.Join(slices.Concat(o.slot, []string{p.Key}), ".")
			members = append(members, unapplied(strings.Trim(name, "."), p.merged(*o), p.wantedValue(), varied[i].wantedValue())...)
		}
	}
	return members
}

func unapplied(name string, have, want, varied *jsonc.Node) []string {
	switch {
	case want.Equal(varied) || want.Equal(have) || varied != nil && withheldParameter(varied) != "":
		return nil
	case want == nil || !have.Is(want.Kind) || !varied.Is(want.Kind) || len(want.Children)+len(varied.Children) == 0:
		return []string{name}
	case want.Kind == jsonc.Array && (len(want.Children) != len(have.Children) || len(want.Children) != len(varied.Children)):
		return []string{name}
	}
	var members []string
	if want.Kind == jsonc.Array {
		for i, item := range want.Children {
			members = append(members, unapplied(name, have.Children[i], item, varied.Children[i])...)
		}
		return slices.Compact(members)
	}
	for _, member := range slices.Concat(want.Children, varied.Children) {
		key := member.Key
		members = append(members, unapplied(name+"."+key, have.Get(key), want.Get(key), varied.Get(key))...)
	}
	return text.Union(members)
}
