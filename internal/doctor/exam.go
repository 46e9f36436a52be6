package doctor

import (
	"petgen/generate"
	"petgen/internal/machine"
)

// NewExam returns the exam of a generator's instance, as OpenCode would see it when started in dir.
func NewExam(m machine.Machine, dir string, g *generate.Generator, instance string) Exam {
	x := Exam{Disk: m.Disk, Env: m.OpenCode(), Environ: m.Environ, Generator: g, Instance: instance, Limits: defaultLimits}
	x.Ancestors, x.InRepo = m.Ancestors(dir)
	return x
}
