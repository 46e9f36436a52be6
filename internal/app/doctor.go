package app

import (
	"context"

	"petgen/internal/doctor"
)

// Doctor examines whether OpenCode, started in the request's folder, will load the generator's entries.
// install is the command to suggest where they are missing.
func (a *App) Doctor(ctx context.Context, req Request, install string, probe bool) (doctor.Report, error) {
	dir := a.Abs(req.Dir)
	guard, err := a.open(ctx, Target{FollowSymlinks: true}, dir, false) // as OpenCode would
	if err != nil {
		return doctor.Report{}, err
	}
	guard.Close()
	if identity := req.Generator.Identity(); identity != nil && identity.Default == nil && req.Flags[identity.Name] == nil {
		return doctor.Report{}, identity.Missing()
	}
	exam := doctor.Exam{
		Disk: a.Disk, Env: a.Env, Environ: a.Environ,
		Generator: req.Generator, Instance: req.Generator.Instance(req.Flags), Install: install,
		Probe: probe, Limits: doctor.DefaultLimits,
	}
	exam.Ancestors, exam.InRepo = a.ancestors(dir)
	return exam.Run(ctx), context.Cause(ctx)
}
