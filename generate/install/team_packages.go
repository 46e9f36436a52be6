package install

import (
	"cmp"
	"context"
	"fmt"

	"petgen/internal/teamfile"
)

// packageSection is "packages" in petgen.jsonc. Only a whole removal edits it from here; see Installer.Add for the rest.
type packageSection struct{}

// packages returns none where there is no petgen.jsonc.
func (t team) packages() []teamfile.Package {
	if t.File == nil {
		return nil
	}
	return t.Packages
}

// lineOf returns the line that declares a recorded package.
func (r *run) lineOf(key string) (teamfile.Package, bool) {
	unit := r.ledger.Unit(key)
	for _, line := range r.team.packages() {
		if r.isOf(line, unit) {
			return line, true
		}
	}
	return teamfile.Package{}, false
}

func (packageSection) find(r *run, o order, _ string) *declaration {
	if line, isDeclared := r.lineOf(o.generator.Name); isDeclared {
		return &declaration{line: line.Line, hosts: line.Hosts, skills: []string{o.generator.Name}}
	}
	return nil
}

func (packageSection) declare(_ context.Context, r *run, units []rendering, hosts []string) error {
	line, isDeclared := r.lineOf(units[0].key())
	if !isDeclared {
		return fmt.Errorf("%s no longer has its line; `petgen add` declares it again", teamfile.Name)
	}
	line.Hosts = hosts
	return r.team.SetPackage(line)
}

func (packageSection) undeclare(_ context.Context, r *run, units []rendering) error {
	return r.team.Batch(func() (err error) {
		for _, unit := range units {
			if line, isDeclared := r.lineOf(unit.key()); isDeclared {
				err = cmp.Or(err, r.team.RemovePackage(line))
			}
		}
		return err
	})
}

func (packageSection) carryOver(from *run, to team, unit rendering) (bool, error) {
	line, isDeclared := from.lineOf(unit.key())
	if !isDeclared {
		return false, nil
	}
	return true, to.SetPackage(teamfile.Package{Source: line.Source, Plugin: line.Plugin, Choice: line.Choice, Hosts: to.ownHosts(from.team, line.Hosts)})
}
