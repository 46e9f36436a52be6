package kind

import (
	"petgen/plan"
	"petgen/plan/jsonc"
)

// NativeHook is a script that a host runs as it is, at one of its own events or before a shell command.
type NativeHook struct {
	Event string
	Local bool
	// Script has the file's name for its Path. Without an Interpreter it runs by its #! line.
	Script      File
	Interpreter string
	Stamped     bool
}

func (h NativeHook) place(p *placing) {
	site, err := p.Host.Hook(p.Env, h.Event, h.Local)
	p.need(err)
	script := p.Host.Script(p.Env, h.Script.Path)
	handler, err := p.Host.Handler(p.Env, h.Event, script, h.Interpreter)
	p.need(err)
	p.add(site, &plan.Content{Value: handler})
	file := p.add(plan.Site{Kind: plan.WholeFile, File: script, Stamped: h.Stamped}, &plan.Content{Text: h.Script.Content})
	file.Executable = h.Script.Executable || h.Interpreter == ""
}

// Handler is a hook in one host's own JSON.
type Handler struct {
	Event string
	Local bool
	Value *jsonc.Node
}

func (h Handler) place(p *placing) {
	site, err := p.Host.Hook(p.Env, h.Event, h.Local)
	p.need(err)
	p.add(site, &plan.Content{Value: h.Value})
}
