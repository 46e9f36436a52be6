package install

import (
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"petgen/fsguard"
	"petgen/generate"
	"petgen/internal/lockfile"
	"petgen/internal/text"
	"petgen/plan"
	"petgen/plan/host"
)

// The sources that are no path and no repository.
const (
	builtinSource  = "built-in"
	embeddedSource = "embedded"
	serverSource   = "server"
	outsidePrefix  = "folder:"
)

// lockPath is the lock's path in a plan.
func (r *run) lockPath() string {
	if r.Global {
		return filepath.ToSlash(filepath.Join(r.machine.StateDir(), lockfile.Name))
	}
	return lockfile.Name
}

// readLock leaves the lock empty where there is none. A global run outside the state folder has none.
func (r *run) readLock() error {
	r.lock = lockfile.Lock{}
	if r.Global && !r.store.spans {
		return nil
	}
	r.lockFile = r.read(r.lockPath())
	err := r.lockFile.Err
	if err == nil && r.lockFile.Exists {
		r.lock, err = lockfile.Parse(r.lockFile.Text)
	}
	if err != nil {
		return text.InFile(r.lockPath(), err)
	}
	return nil
}

// sourceOf names a generator's source in a way that is the same on every machine.
func (r *run) sourceOf(g *generate.Generator) string {
	switch {
	case g == nil:
		return serverSource
	case g.IsBuiltin():
		return builtinSource
	case g.Source.Repository != "":
		return g.Source.Repository
	case g.Source.Folder == "":
		return embeddedSource
	}
	return r.folderSource(g.Source.Folder)
}

func (r *run) folderSource(folder string) string {
	if inside, err := filepath.Rel(r.scope.Root, folder); err == nil && filepath.IsLocal(inside) && !r.Global {
		return strings.TrimSuffix("./"+filepath.ToSlash(inside), "/.")
	}
	return outsidePrefix + filepath.Base(folder)
}

// remembered returns the pieces that the lock has for a unit, on the hosts that keep chooses.
func (r *run) remembered(unit lockfile.Unit, keep func(host string) bool) ([]plan.Piece, error) {
	var pieces []plan.Piece
	for _, stored := range unit.Pieces {
		for _, name := range stored.Hosts {
			if !keep(name) {
				continue
			}
			h, err := r.hostInLock(name)
			if err != nil {
				return nil, err
			}
			piece, err := h.Piece(r.env, stored.Site)
			if err != nil {
				return nil, &Error{File: r.lockPath(), Cause: fmt.Sprintf("%s names a place that is not allowed (%s); %s",
					lockfile.Key(unit.Generator, unit.Instance), err, lockfile.WayOut)}
			}
			piece.Name = stored.Name
			piece.Memory = &stored.Memory
			pieces = append(pieces, piece)
		}
	}
	return pieces, nil
}

func (r *run) hostInLock(name string) (*host.Host, error) {
	h, err := host.Named(name)
	if err != nil {
		return nil, &Error{File: r.lockPath(), Cause: fmt.Sprintf("it names the host %q, which this petgen does not know; upgrade petgen", name)}
	}
	r.include(h)
	return h, nil
}

// include lets a global run reach a host's folders.
func (r *run) include(h *host.Host) {
	if !r.store.spans || r.included[h] {
		return
	}
	r.included[h] = true
	for _, root := range h.Roots(r.env) {
		r.guard.Include(fsguard.Root{Path: root.Path, Stays: root.Named, Live: root.Live})
	}
}

// installedValues adds to what the pieces on disk say the parameters that only the lock has.
func (t *task) installedValues() plan.Values {
	values := t.unit.Installed()
	for name, stored := range t.record.Parameters {
		switch {
		case values[name] != nil && values.One(name) != plan.WithheldValue:
		case len(stored) == 0:
			values[name] = []string{plan.WithheldValue}
		case t.generator.CheckFlags(plan.Values{name: stored}) == nil: // a newer generator may no longer take it
			values[name] = stored
		}
	}
	if t.declared {
		// The team's file beats what is installed. Only a secret cannot stand there.
		maps.DeleteFunc(values, func(name string, _ []string) bool {
			p := parameterOf(t.generator, name)
			return p == nil || !p.IsLiteralSecret(values)
		})
	}
	return values
}

// lockChange returns the change that brings the lock up to date with the tasks, or nil.
func (r *run) lockChange(tasks []*task) *plan.Change {
	if r.action == looking {
		return nil
	}
	updated := maps.Clone(r.lock)
	for _, t := range tasks {
		key := lockfile.Key(t.Generator, t.Instance)
		unit := t.record
		switch {
		case r.action == removing || t.undeclared:
			unit = r.afterRemoval(t)
		case t.locks || r.lockFile.Exists && t.generator != nil:
			unit = r.afterInstall(t)
		}
		updated[key] = unit
		if len(unit.Pieces) == 0 {
			delete(updated, key)
		}
	}
	after := plan.File{Exists: len(updated) > 0 || r.lockFile.Link}
	if after.Exists {
		after.Text = strings.ReplaceAll(updated.String(), "\n", text.EOL(r.lockFile.Text, 0))
	}
	// A lock that says the same in another layout stays as it is.
	if after.Text == r.lockFile.Text || updated.String() == r.lock.String() {
		return nil
	}
	return &plan.Change{Path: r.lockPath(), Before: r.lockFile, After: after}
}

func (r *run) afterInstall(t *task) lockfile.Unit {
	unit := lockfile.Unit{Generator: t.Generator, Instance: t.Instance, Source: r.sourceOf(t.generator), Declared: t.declared || t.saves}
	for _, h := range t.hosts {
		unit.Hosts = append(unit.Hosts, h.Name)
	}
	for _, p := range slices.Concat(t.unit.Pieces(), t.excused) {
		if p.Shape == "" || t.unit.Stands(p) {
			memory := p.Remember()
			memory.Found = t.found[r.snapshot.Address(p)]
			unit.Pieces = append(unit.Pieces, lockfile.Piece{Name: p.Name, Hosts: []string{p.Host}, Site: p.Site, Memory: memory})
		}
	}
	if t.generator != nil {
		unit.Commit = t.generator.Source.Commit
		unit.Parameters = t.parametersToStore(t.unit.Installed())
	}
	return unit
}

// parametersToStore leaves out a default, a path of this machine, and what a piece on disk gives back.
func (t *task) parametersToStore(onDisk plan.Values) plan.Values {
	if t.generator.Format() == 1 {
		return nil
	}
	stored := plan.Values{}
	for _, p := range t.generator.Parameters {
		value := t.values[p.Name]
		switch {
		case value == nil || p.IsImplied(t.values) || slices.Equal(value, onDisk[p.Name]):
		case p.Type == generate.Identity || p.Type == generate.Workspace || p.Type == generate.Kept:
		case p.IsLiteralSecret(t.values) || t.values.One(p.Name) == plan.WithheldValue:
			stored[p.Name] = []string{}
		default:
			stored[p.Name] = value
		}
	}
	return stored
}

// afterRemoval keeps the pieces of the other hosts, and the edited or missed ones, so that a later run can still find those.
func (r *run) afterRemoval(t *task) lockfile.Unit {
	unit := t.record
	unit.Pieces, unit.Hosts = nil, nil
	left := slices.DeleteFunc(t.unit.Pieces(), func(p plan.Piece) bool { return !t.unit.Edited(p) })
	left = append(left, t.missed...)
	for _, stored := range t.record.Pieces {
		stored.Hosts = slices.DeleteFunc(slices.Clone(stored.Hosts), func(name string) bool {
			return t.covers(name) && !slices.ContainsFunc(left, func(p plan.Piece) bool { return p.Host == name && reflect.DeepEqual(p.Site, stored.Site) })
		})
		if len(stored.Hosts) > 0 {
			unit.Pieces = append(unit.Pieces, stored)
			unit.Hosts = append(unit.Hosts, stored.Hosts...)
		}
	}
	slices.Sort(unit.Hosts)
	unit.Hosts = slices.Compact(unit.Hosts)
	if t.values != nil && unit.Hosts != nil {
		// A piece that is gone may have been the only one to give a parameter back.
		remaining, _ := r.choose(unit.Hosts) // the lock's hosts were checked when its pieces were recalled
		pieces, _ := t.generator.For(r.target(remaining)).Pieces(t.Instance)
		unit.Parameters = t.parametersToStore(r.snapshot.Unit(t.Generator, t.Instance, pieces).Installed())
	}
	return unit
}
