package install

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"petgen/generate"
	"petgen/internal/gitsource"
	"petgen/internal/teamfile"
	"petgen/plan"
	"petgen/plan/host"
)

// This file keeps petgen.jsonc in step with a command that changes a declared unit, or that was told to save one.

const useReference = "write a reference such as ${TOKEN} in its place"

// markDeclared notes which tasks the team's file has or is to get. A file that cannot be read stops only a run that needs it.
func (r *run) markDeclared(tasks []*task) error {
	if r.syncs || r.action == looking {
		return nil
	}
	var err error
	r.team, r.teamFile, err = r.readTeam()
	if err != nil && (r.Save || slices.ContainsFunc(tasks, func(t *task) bool { return t.record.Declared })) {
		return err
	}
	for _, t := range tasks {
		t.saves = r.Save || r.declaredServer(t) != nil || r.declaredUse(t) != nil
		t.locks = t.locks || r.Save || t.record.Declared
	}
	return nil
}

func (r *run) declaredServer(t *task) *teamfile.Server {
	if r.team == nil || t.Generator != serverKind || t.generator != nil {
		return nil
	}
	if i := slices.IndexFunc(r.team.Servers, func(s teamfile.Server) bool { return s.Name == t.Instance }); i >= 0 {
		return &r.team.Servers[i]
	}
	return nil
}

func (r *run) declaredUse(t *task) *teamfile.Use {
	if r.team == nil || t.isServer() {
		return nil
	}
	source, instance := t.record.Source, func(with plan.Values) string { return cmp.Or(with.One("name"), t.Instance) }
	if t.generator != nil {
		source, instance = r.sourceOf(t.generator), t.generator.Instance
	}
	for i, use := range r.team.Generators {
		sameSource := r.sourceNamed(use.Source, r.teamFolder()) == source && (source != builtinSource || use.Source == t.Generator)
		if sameSource && instance(use.With) == t.Instance {
			return &r.team.Generators[i]
		}
	}
	return nil
}

// sourceNamed is sourceOf for a source that is not loaded.
func (r *run) sourceNamed(name, base string) string {
	switch {
	case gitsource.Is(name):
		spec, _ := gitsource.Parse(name) // a bad one is no unit's source
		return spec.String()
	case isPath(name):
		return r.folderSource(filepath.Clean(resolve(base, name)))
	}
	return builtinSource
}

// teamChange returns the change to petgen.jsonc, or nil.
func (r *run) teamChange(tasks []*task) (*plan.Change, error) {
	changed := false
	for _, t := range tasks {
		if !t.saves {
			continue
		}
		if r.team == nil {
			r.team = teamfile.New(t.hostNames())
		}
		var err error
		if r.action == removing {
			err = r.undeclare(t, tasks)
		} else {
			err = r.declare(t)
		}
		if err == nil {
			r.team, err = teamfile.Parse(r.team.String())
		}
		if err != nil {
			return nil, err
		}
		changed = r.team.String() != r.teamFile.Text
	}
	if !changed {
		return nil, nil
	}
	return &plan.Change{Path: r.teamPath(), Before: r.teamFile, After: plan.File{Exists: true, Text: r.team.String()}}, nil
}

func (t *task) hostNames() []string {
	var names []string
	for _, h := range t.hosts {
		names = append(names, h.Name)
	}
	return names
}

// ownHostsIn returns the hosts to write for a task, which are nil if the file's own would give the same.
func (t *task) ownHostsIn(team *teamfile.File, written []string) []string {
	names := t.hostNames()
	inherited := slices.DeleteFunc(slices.Clone(team.Hosts), func(name string) bool {
		h, _ := host.Named(name) // the file's hosts are valid
		return t.generator != nil && !t.generator.IsFor(h)
	})
	slices.Sort(inherited)
	if written == nil && slices.Equal(names, slices.Compact(inherited)) {
		return nil
	}
	return names
}

func (r *run) declare(t *task) error {
	if t.isServer() {
		if t.server.Literals() {
			return usageError("%s has a literal variable or header, or a URL with a query or a password. That may be a secret, and so does not go into %s; %s",
				t.Instance, teamfile.Name, useReference)
		}
		declared := cmp.Or(r.declaredServer(t), &teamfile.Server{})
		return r.team.SetServer(teamfile.Server{Name: t.Instance, Server: t.server.Server, Hosts: t.ownHostsIn(r.team, declared.Hosts)})
	}
	g := t.generator
	use := teamfile.Use{Source: r.useOf(g), With: plan.Values{}}
	declared := r.declaredUse(t)
	if declared != nil {
		use = *declared
	}
	if use.Source == "" {
		return usageError("%s is part of a program, and so %s cannot name it", g.Name, teamfile.Name)
	}
	for _, p := range g.Parameters {
		if err := t.declareParameter(p, use.With, declared == nil); err != nil {
			return err
		}
	}
	if g.Source.Skill && (declared == nil || use.Skills != nil) && !slices.Contains(use.Skills, g.Name) {
		use.Skills = append(use.Skills, g.Name)
	}
	use.Hosts = t.ownHostsIn(r.team, use.Hosts)
	return r.team.SetUse(use)
}

// declareParameter brings one parameter of a declaration up to date. In an old one it touches only those that have a flag.
func (t *task) declareParameter(p *generate.Parameter, with plan.Values, isNew bool) error {
	g, value := t.generator, t.values[p.Name]
	isFolderOfFormat1 := g.Format() == 1 && !g.IsBuiltin() && p.Type != generate.Identity
	switch {
	case p.Type == generate.Kept || p.Type == generate.Workspace || !isNew && t.flags[p.Name] == nil || slices.Equal(value, with[p.Name]):
	case value == nil || p.IsImplied(t.values):
		delete(with, p.Name)
	case p.IsLiteralSecret(t.values) && !isNew:
		delete(with, p.Name) // it stays in the config, and a sync keeps it there
	case p.IsLiteralSecret(t.values) || slices.ContainsFunc(value, host.URLHoldsLiteral):
		return usageError("--%s of %s may be a secret, and so does not go into %s; %s", p.Name, g.Name, teamfile.Name, useReference)
	case isFolderOfFormat1:
		return usageError("format 1 does not say which parameters are secret, so --%s of %s does not go into %s; add it there yourself, "+
			"or move to format 2, where a secret takes a reference such as ${TOKEN}", p.Name, g.Name, teamfile.Name)
	default:
		with[p.Name] = value
	}
	return nil
}

// useOf returns a generator's source as the team's file names it, or "" for one that a program has embedded.
func (r *run) useOf(g *generate.Generator) string {
	switch {
	case g.IsBuiltin():
		return g.Name
	case g.Source.Folder == "":
		return g.Source.Repository
	}
	path, err := filepath.Rel(r.teamFolder(), g.Source.Folder)
	if err != nil || r.Global {
		return filepath.ToSlash(g.Source.Folder)
	}
	path = filepath.ToSlash(path)
	if strings.HasPrefix(path, "../") || path == "." || path == ".." {
		return path
	}
	return "./" + path
}

// undeclare takes a task's hosts out of its declaration, and that out of the file with the last of them.
func (r *run) undeclare(t *task, all []*task) error {
	remaining := func(own []string) []string {
		if own == nil {
			own = r.team.Hosts
		}
		return slices.DeleteFunc(slices.Clone(own), func(name string) bool {
			return t.covers(name) || t.record.Hosts != nil && !slices.Contains(t.record.Hosts, name)
		})
	}
	if s := r.declaredServer(t); s != nil {
		s.Hosts = remaining(s.Hosts)
		if len(s.Hosts) == 0 {
			return r.team.RemoveServer(*s)
		}
		return r.team.SetServer(*s)
	}
	use := r.declaredUse(t)
	if use == nil {
		return nil // another skill of its line took it along
	}
	if hosts := remaining(use.Hosts); len(hosts) > 0 {
		use.Hosts = hosts
		return r.team.SetUse(*use)
	}
	use.Skills = nil
	for _, key := range slices.Sorted(maps.Keys(r.lock)) {
		other := r.lock[key]
		goes := slices.ContainsFunc(all, func(t *task) bool { return t.Generator == other.Generator })
		if other.Declared && other.Source == t.record.Source && other.Source != builtinSource && !goes {
			use.Skills = append(use.Skills, other.Generator)
		}
	}
	if use.Skills == nil {
		return r.team.RemoveUse(*use)
	}
	return r.team.SetUse(*use)
}
