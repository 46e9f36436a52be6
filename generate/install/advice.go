package install

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"petgen/generate"
	"petgen/internal/doctor"
	"petgen/internal/text"
	"petgen/plan"
	"petgen/plan/host"
	"petgen/plan/opencode"
)

// advise returns what the user would not expect of a task that went through.
func (r *run) advise(ctx context.Context, t *task) []string {
	switch {
	case t.fromLock || r.Check:
		return nil
	case t.isServer() && r.action == removing:
		return r.alsoAffected(t)
	case t.isServer():
		return t.unit.Twins()
	case r.action == installing:
		return slices.Concat(t.unit.Twins(), r.idleFlags(ctx, t), escapedFlags(t), r.cautions(t), r.otherHosts(t))
	case r.action == removing && len(t.Changes) == 0 && !r.Recursive:
		return r.otherInstances(t)
	}
	return nil
}

// givenFlags returns the parameters that have a flag, in the manifest's order.
func (t *task) givenFlags() []*generate.Parameter {
	return slices.DeleteFunc(slices.Clone(t.generator.Parameters), func(p *generate.Parameter) bool {
		return t.flags[p.Name] == nil || p.Type == generate.Identity
	})
}

// idleFlags names the flags that did not reach some member, because updates leave that member to the user.
func (r *run) idleFlags(ctx context.Context, t *task) []string {
	if !t.unit.Diverges() {
		return nil
	}
	var notes []string
	for _, p := range t.givenFlags() {
		varied, _, err := r.bound(t).Render(ctx, t.generator.Varied(t.values, p))
		if err != nil {
			continue // the template takes no other value, so there is nothing to compare with
		}
		for _, member := range t.unit.Unapplied(varied) {
			notes = append(notes, fmt.Sprintf("--%s changed nothing in %q: the generator's match does not name that member, "+
				"so it is yours once written. Edit it there, or remove the unit and generate it again", p.Name, member))
		}
	}
	return notes
}

// escapedFlags names the flags that look like a reference to a variable or a file, and went into a config as text.
func escapedFlags(t *task) []string {
	dialect := opencode.Dialect()
	var notes []string
	for _, p := range t.givenFlags() {
		escaped := slices.ContainsFunc(t.flags[p.Name], func(value string) bool {
			return dialect.Inert(value) != value && slices.ContainsFunc(t.unit.Pieces(), func(piece plan.Piece) bool {
				return piece.InConfig() && piece.Want != nil && piece.Host == host.OpenCode && holdsAsText(piece, value)
			})
		})
		if escaped {
			notes = append(notes, fmt.Sprintf("--%s was written as plain text, so OpenCode will not substitute the {env: or {file: in it. "+
				"To make it a reference, write it so in the config; updates keep that", p.Name))
		}
	}
	return notes
}

func holdsAsText(piece plan.Piece, value string) bool {
	for n := range piece.Want.Value.Descend() {
		if strings.Contains(n.Text, value) && opencode.Dialect().Placeholders(n) == nil {
			return true
		}
	}
	return false
}

// cautions passes on what doctor would hold against a unit that is now installed, as far as that needs no program to be run.
func (r *run) cautions(t *task) []string {
	if r.DryRun {
		return nil // doctor reads the disk
	}
	var notes []string
	for _, check := range doctor.NewExam(r.machine, r.startDir(), t.generator, t.Instance).Cautions() {
		notes = append(notes, fmt.Sprintf("%s: %s; %s", text.Position(check.File, check.Line), check.Message, check.Fix))
	}
	return notes
}

// otherHosts tells someone who named no host which others could have the unit too.
func (r *run) otherHosts(t *task) []string {
	if !t.byDefault || t.generator.Format() == 1 {
		return nil
	}
	var names []string
	for _, h := range detect(r.machine, r.scope) {
		pieces, _ := t.generator.For(generate.Target{Scope: r.scope, Env: r.env, Hosts: []*host.Host{h}}).Pieces(t.Instance)
		if h.Name != host.OpenCode && len(pieces) > 0 {
			names = append(names, h.Name)
		}
	}
	if names == nil {
		return nil
	}
	return []string{fmt.Sprintf("this is for OpenCode; add --host %s for the other agents that you use", strings.Join(names, ","))}
}

// otherInstances tells someone who removed nothing what they may have meant.
func (r *run) otherInstances(t *task) []string {
	if t.Instance == "" {
		return nil
	}
	names, _ := r.installedInstances(t.generator) // only a hint
	names = slices.DeleteFunc(names, func(name string) bool { return name == t.Instance })
	if len(names) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("installed under other names: %s; --name picks one", strings.Join(names, ", "))}
}

// parentHint speaks up when the project may be a folder above the one that we are in.
func (in *Installer) parentHint(scope opencode.Scope) []string {
	hasConfig := func(dir string) bool {
		return slices.ContainsFunc(scope.Configs(), func(config string) bool { return in.machine.Exists(filepath.Join(dir, config)) })
	}
	if scope.Global || hasConfig(scope.Root) {
		return nil
	}
	dirs, inRepo := in.machine.Ancestors(scope.Root)
	if inRepo > 0 {
		dirs = dirs[:inRepo]
	}
	for _, dir := range dirs[1:] {
		if dir != in.machine.Home() && hasConfig(dir) {
			return []string{fmt.Sprintf("this folder has no OpenCode config, but %s has one; --dir selects the project", dir)}
		}
	}
	return nil
}
