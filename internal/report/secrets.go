package report

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"petgen/generate"
	"petgen/internal/lines"
	"petgen/internal/project"
	"petgen/internal/reconcile"
	"petgen/internal/secret"
	"petgen/internal/text"
	"petgen/internal/worktree"
	"petgen/plan"
)

// SecretError is the error of a run that would write a secret into a file that git takes. Nothing was written.
type SecretError struct {
	Unit    string
	Files   []string
	Secrets []secret.Known
	// IsServer tells a server, for which CommitsSecrets lifts the refusal, from a generator, for which Force does.
	IsServer bool
}

func (e *SecretError) Error() string {
	return fmt.Sprintf("%s holds a secret, and git would take it in %s", e.Unit, text.Some(e.Files))
}

// Unwrap makes it a mistake of usage.
func (e *SecretError) Unwrap() error { return generate.Usagef("%s", e.Error()) }

// Leak returns the SecretError of a plan whose edits give a secret from the command line to a file that git takes, or nil.
func Leak(ctx context.Context, p *project.Project, planned reconcile.Plan) error {
	var all []secret.Known
	for _, u := range planned.Units {
		all = append(all, givenSecrets(p, planned.Wanted, u)...) // the line is shown again, and must hold none
	}
	for _, u := range installing(planned.Units) {
		secrets := givenSecrets(p, planned.Wanted, u)
		if len(secrets) == 0 || u.Err != nil || planned.Wanted.Check {
			continue
		}
		gainers, changes := map[string]string{}, u.View.Changes()
		for piece := range u.View.All() {
			before := p.Snapshot.Before(p.FileOf(piece))
			isNew := slices.ContainsFunc(secrets, func(known secret.Known) bool { return !known.IsIn(before.Text) })
			isEdited := slices.ContainsFunc(changes, func(c plan.Change) bool { return c.Before.Real == before.Real })
			if piece.Secrets != nil && isNew && isEdited {
				gainers[p.RealFileOf(piece)] = p.Shown(p.FileOf(piece))
			}
		}
		exposed, err := worktree.New(p.Machine).Exposed(ctx, slices.Collect(maps.Keys(gainers)))
		if err != nil {
			return err
		}
		refusal := &SecretError{Unit: u.Key(), Secrets: all, IsServer: u.Sort == lines.Server}
		for _, physical := range slices.Sorted(maps.Keys(exposed)) {
			refusal.Files = append(refusal.Files, gainers[physical])
		}
		if refusal.Files != nil {
			return refusal
		}
	}
	return nil
}

// givenSecrets returns those of a unit that came from a command line, now or earlier, and that the user has not agreed to commit.
func givenSecrets(p *project.Project, wanted lines.Wanted, u reconcile.Unit) []secret.Known {
	var secrets []secret.Known
	switch {
	case u.Goal != lines.Install:
	case u.Sort == lines.Server && !wanted.CommitsSecrets:
		secrets = u.Server.Secrets()
	case u.Sort == lines.Generator && !wanted.Force:
		for _, parameter := range u.Generator.Parameters {
			secrets = append(secrets, parameter.Secrets(u.Values)...)
		}
	}
	return slices.DeleteFunc(secrets, func(known secret.Known) bool { return known.IsIn(p.Team.Stored.Text) })
}
