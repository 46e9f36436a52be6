package install

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"petgen/generate"
	"petgen/internal/lockfile"
	"petgen/plan"
)

// task is one instance of one unit, in one run.
type task struct {
	Outcome
	generator *generate.Generator // nil for a server, and where only the lock knows the unit
	flags     plan.Values
	server    *Server
	record    lockfile.Unit // zero unless the lock has the unit

	hosts     []chosen
	allHosts  bool // the run is about the whole unit, and so also about any other host that the lock has for it
	inherits  bool // its hosts are those of a whole team's file, some of which it may have nothing for
	byDefault bool // nothing named or showed a host

	locks      bool   // it goes into the lock, even if there is none yet
	declared   bool   // petgen.jsonc has it
	line       *Error // where it has it
	saves      bool   // the run is to bring that file up to date with it
	undeclared bool   // petgen.jsonc had it, and no longer does
	fromLock   bool   // its generator is gone

	installed, values plan.Values
	pieces            []plan.Piece
	excused           []plan.Piece // see excuse
	missed            []plan.Piece // see noteMissed
	unit              *plan.Unit
	found             map[string]bool // by address; see noteFound
}

// covers reports whether the task is about a host.
func (t *task) covers(name string) bool {
	return t.allHosts || slices.ContainsFunc(t.hosts, func(h chosen) bool { return h.Name == name })
}

func (t *task) isServer() bool { return t.generator == nil && !t.fromLock }

func (r *run) bound(t *task) generate.Bound { return t.generator.For(r.target(t.hosts)) }

// render works out a task's parameters and pieces. Where a command can do without the content, it leaves the pieces unrendered.
func (r *run) render(ctx context.Context, t *task) error {
	if err := context.Cause(ctx); err != nil || t.generator == nil {
		return err
	}
	source := r.sourceOf(t.generator)
	mayReplace := r.Force || t.declared && t.record.Declared
	if r.action == installing && !mayReplace && t.record.Source != "" && t.record.Source != source {
		return fmt.Errorf("%s is installed from %s, and this one is from %s; --force replaces it", t.unit, t.record.Source, source)
	}
	t.pieces, _ = r.bound(t).Pieces(t.Instance)
	t.unit.Want(t.pieces)
	t.installed = t.installedValues()
	pieces, err := r.renderPieces(ctx, t)
	switch {
	case err == nil:
		t.pieces = pieces
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case r.action == removing: // what is on disk and in the lock says all that it needs
	case t.values == nil || r.lacking(ctx, t) == nil:
		return err
	case r.action == installing:
		return r.lacking(ctx, t)
	}
	return nil
}

func (r *run) renderPieces(ctx context.Context, t *task) ([]plan.Piece, error) {
	outside := r.outside
	for _, h := range t.hosts {
		outside.Hosts = append(outside.Hosts, h.Name)
	}
	values, notes, err := t.generator.Resolve(t.flags, t.installed, outside)
	if err != nil {
		return nil, err
	}
	t.values = values
	if r.action != removing {
		t.Notes = notes
	}
	pieces, skips, err := r.bound(t).Render(ctx, values)
	if err != nil || r.action != installing {
		return pieces, err
	}
	return t.skip(pieces, skips)
}

// skip takes the hosts that would get nothing, or that cannot express a value, out of an install. One that was named stops it.
func (t *task) skip(pieces []plan.Piece, skips []generate.Skip) ([]plan.Piece, error) {
	var kept []chosen
	for _, h := range t.hosts {
		var lacks []string
		var refusal error
		for _, skip := range skips {
			if skip.Host == h.Name && !isLack(skip.Reason) {
				refusal = skip.Reason
			} else if skip.Host == h.Name {
				lacks = append(lacks, fmt.Sprintf("skipped %s for %s: %s", skip.Entry, h.Name, skip.Reason))
			}
		}
		lacks = slices.Compact(lacks)
		getsNothing := !slices.ContainsFunc(pieces, func(p plan.Piece) bool { return p.Host == h.Name && !p.Retired })
		isNew := !slices.Contains(t.record.Hosts, h.Name)
		switch {
		case refusal != nil && h.named:
			return nil, unsuited{usageError("%s", refusal)}
		case refusal != nil:
			t.Notes = append(t.Notes, fmt.Sprintf("skipped %s: %s", h.Name, refusal))
		case getsNothing && h.named && isNew && !t.inherits:
			return nil, unsuited{usageError("%s would get nothing of %s%s", h.Title, t.Generator, strings.Join(append([]string{""}, lacks...), "; "))}
		default:
			t.Notes = append(t.Notes, lacks...)
			if !getsNothing {
				kept = append(kept, h)
				continue
			}
		}
		pieces = slices.DeleteFunc(pieces, func(p plan.Piece) bool { return p.Host == h.Name && isNew })
	}
	t.hosts = kept
	if kept == nil && t.record.Generator == "" {
		return nil, usageError("no detected host takes anything of %s; name one with --host", t.Generator)
	}
	return pieces, nil
}

// judge classifies a task, and says what would stop it. It edits nothing.
func (r *run) judge(ctx context.Context, t *task) error {
	r.excuse(t)
	r.noteMissed(t)
	t.Findings = t.unit.Classify()
	if err := t.unit.Err(); err != nil || r.action != installing {
		return err
	}
	if t.generator != nil {
		if err := r.bound(t).Refusal(ctx, t.values, t.installed, t.pieces); err != nil {
			return err
		}
	}
	if name := t.unit.Lacks(); name != "" {
		return parameterOf(t.generator, name).Missing()
	}
	r.noteFound(t)
	return t.unit.Refusal(r.Force)
}

// lacking names a parameter whose value is unknown, as the likely reason why a template fails.
func (r *run) lacking(ctx context.Context, t *task) error {
	var withheld error
	for _, p := range t.generator.Parameters {
		if t.values.One(p.Name) == plan.WithheldValue {
			withheld = p.Missing()
		}
	}
	return cmp.Or(r.bound(t).Missing(ctx, t.values), withheld)
}
