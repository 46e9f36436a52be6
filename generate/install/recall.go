package install

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	"petgen/internal/lockfile"
	"petgen/plan"
)

// This file joins what the generators want now with what the lock remembers.

// holder is a piece that stays as it is in this run, and the unit that has it.
type holder struct {
	unit  string
	piece plan.Piece
}

// holders returns, by address, the pieces of the lock that none of the tasks is about.
func (r *run) holders(tasks []*task) (map[string]holder, error) {
	byKey := map[string]*task{}
	for _, t := range tasks {
		byKey[lockfile.Key(t.Generator, t.Instance)] = t
	}
	held := map[string]holder{}
	for _, key := range slices.Sorted(maps.Keys(r.lock)) {
		t := byKey[key]
		pieces, err := r.remembered(r.lock[key], func(host string) bool { return t == nil || !t.covers(host) })
		if err != nil {
			return nil, err
		}
		for _, p := range pieces {
			held[r.snapshot.Address(p)] = holder{key, p}
		}
	}
	return held, nil
}

// recall gives the tasks' pieces their memories, and adds those that only the lock still knows.
// A piece that is to go stays if anything else needs its place.
func (r *run) recall(tasks []*task) error {
	held, err := r.holders(tasks)
	if err != nil {
		return err
	}
	for _, t := range tasks {
		if err := r.recallOne(t, held); err != nil {
			return err
		}
	}
	needed := sync.OnceValue(func() map[string]bool { return r.needed(tasks) }) // most runs have no piece that is to go
	for _, t := range tasks {
		t.unit.Want(slices.DeleteFunc(slices.Clone(t.pieces), func(p plan.Piece) bool {
			if !p.Retired && r.action != removing || p.ByKey {
				return false
			}
			address := r.snapshot.Address(p)
			_, isHeld := held[address]
			return isHeld || needed()[address]
		}))
	}
	return nil
}

// needed returns the addresses of the pieces that the tasks want.
func (r *run) needed(tasks []*task) map[string]bool {
	needed := map[string]bool{}
	for _, t := range tasks {
		for _, p := range t.pieces {
			if !p.Retired && r.action != removing && (t.generator == nil || t.generator.Format() > 1 || len(r.lock) > 0) {
				needed[r.snapshot.Address(p)] = true
			}
		}
	}
	return needed
}

func (r *run) recallOne(t *task, held map[string]holder) error {
	// The name on the line is all the consent that a server needs, and only --force replaces another of that name.
	if len(r.lock) == 0 || t.isServer() && !t.declared {
		return nil
	}
	remembered, err := r.remembered(t.record, t.covers)
	if err != nil {
		return err
	}
	byIdentity, byAddress := map[string]*plan.Memory{}, map[string]*plan.Memory{}
	for _, p := range remembered {
		byIdentity[identity(p)] = p.Memory
		byAddress[r.snapshot.Address(p)] = p.Memory
	}
	current := map[string]bool{}
	for i, p := range t.pieces {
		current[identity(p)] = true
		address := r.snapshot.Address(p)
		other, isHeld := held[address]
		t.pieces[i].Memory = cmp.Or(byIdentity[identity(p)], byAddress[address], other.piece.Memory)
		if isHeld && r.action == installing && p.Want != nil && !maps.Equal(p.Remember().Hashes, other.piece.Memory.Hashes) {
			return &Error{File: p.Path(), Cause: fmt.Sprintf("%s (%s) and %s (%s) want different things in one place; remove one of them",
				other.unit, other.piece.Name, t.unit, p.Name)}
		}
	}
	for _, p := range remembered {
		if !current[identity(p)] {
			// With no generator to ask, the lock says what the unit is.
			p.Retired = t.undeclared || !t.fromLock
			t.pieces = append(t.pieces, p)
		}
	}
	return nil
}

// identity is the same for a piece in every version of its generator. An element has no key, so its entry's name serves.
func identity(p plan.Piece) string {
	name := ""
	if p.Kind == plan.Element {
		name = p.Name
	}
	s := p.Site
	return fmt.Sprintf("%q", append([]string{p.Host, name, string(s.Kind), s.Among, s.File, s.Key, s.Lists, s.Start}, s.In...))
}

// noteFound marks, before any edit, the pieces that are there already without petgen having put them there.
func (r *run) noteFound(t *task) {
	t.found = map[string]bool{}
	for _, p := range t.unit.Pieces() {
		isNew := p.Memory == nil || p.Memory.Found
		if isNew && p.JudgedByMemory() && !p.Retired && !t.declared && !t.saves && t.unit.Stands(p) {
			t.found[r.snapshot.Address(p)] = true
		}
	}
}

// noteMissed marks the pieces that a global removal does not find. The lock holds no home path, so they may stand in a folder
// that a variable named when they were installed. They stay in the lock, or nothing could take them out later.
func (r *run) noteMissed(t *task) {
	if !r.Global || r.action != removing || r.Force {
		return
	}
	var hosts []string
	for _, p := range t.unit.Pieces() {
		if p.Memory == nil || p.Memory.Found || t.unit.Stands(p) || t.unit.Edited(p) {
			continue
		}
		t.missed = append(t.missed, p)
		if !slices.Contains(hosts, p.Host) {
			hosts = append(hosts, p.Host)
			t.Notes = append(t.Notes, fmt.Sprintf("%s is not in %s, and so stays in the lock. If it was installed while a variable moved "+
				"that host's folder, set the variable and run again; --force forgets it", p.Name, r.shown(p.Path())))
		}
	}
}
