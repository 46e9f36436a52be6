package migrate

import (
	"slices"

	"petgen/generate"
	"petgen/internal/kind"
	"petgen/internal/project"
	"petgen/internal/text"
	"petgen/plan"
	"petgen/plan/host"
)

// A built-in or format 1 generator is installed for OpenCode with no lock. Its entries are known by their content alone.

// NeedsNoRecord reports whether a generator may be installed without one.
func NeedsNoRecord(g *generate.Generator) bool { return g.IsBuiltin() || g.Format() == 1 }

// Unrecorded returns the view in which an instance is found without a record. It is empty for a generator that needs one.
func Unrecorded(p *project.Project, g *generate.Generator, instance string) *plan.Unit {
	var pieces []plan.Piece
	if NeedsNoRecord(g) {
		openCode := []*host.Host{host.Known(host.OpenCode)}
		pieces = kind.Pieces(p.Place(g.Outline(instance, openCode), openCode, nil))
	}
	return p.Snapshot.Unit(g.Name, instance, pieces)
}

// Instances returns the names under which a generator with an identity is installed, with a record or without.
func Instances(p *project.Project, g *generate.Generator) ([]string, error) {
	identity := g.Identity()
	all := Unrecorded(p, g, plan.Instance)
	err := all.Err()
	names := all.Candidates(identity.Name, func(dir string) []string {
		names, listErr := p.List(dir)
		if listErr != nil && err == nil {
			err = text.InFile(dir, listErr)
		}
		return names
	})
	names = slices.DeleteFunc(names, func(name string) bool { return identity.Check(name) != nil || !Unrecorded(p, g, name).Present() })
	for _, key := range p.Ledger.KeysOf(g.Name) {
		if instance := p.Ledger.Unit(key).Instance; identity.Check(instance) == nil {
			names = append(names, instance)
		}
	}
	return text.Union(names), err
}
