package doctor

import (
	"fmt"

	"petgen/fsguard"
	"petgen/internal/text"
	"petgen/plan/jsonc"
	"petgen/plan/opencode"
)

// readSources loads every layer, and reports those that OpenCode would stumble over.
func (v *view) readSources() {
	for _, layer := range v.Env.Layers(v.version, v.Ancestors, v.InRepo) {
		doc, err := v.parse(layer)
		if err != nil {
			fault, outcome := text.InFile(layer.Path, err), "OpenCode 1 will not start"
			if v.version == opencode.V2 {
				outcome = "OpenCode 2 skips it in silence"
			}
			v.add(Check{Name: "config", Verdict: Fail, File: fault.File, Line: fault.Line, Message: "invalid, so " + outcome, Fix: fault.Cause})
		}
		if doc == nil {
			continue
		}
		source := &opencode.Source{Layer: layer, Doc: doc}
		if reason := v.version.Rejects(source); reason != "" {
			v.add(Check{Name: "config", Verdict: Fail, File: layer.Path, Message: reason, Fix: "write it in the shape that OpenCode 1 reads, or delete it"})
		}
		v.sources = append(v.sources, source)
	}
	if v.version == opencode.V1 && v.Env.DisableProject {
		v.add(Check{Name: "config", Verdict: Warn, Message: "OPENCODE_DISABLE_PROJECT_CONFIG hides the project's config", Fix: "unset it"})
	}
	if len(v.checks) == 0 {
		v.add(Check{Name: "config", Verdict: OK, Message: fmt.Sprintf("sources that OpenCode reads here: %d, none invalid", len(v.sources))})
	}
}

// parse returns nil for a layer that is absent or empty.
func (v *view) parse(layer opencode.Layer) (*jsonc.Doc, error) {
	content := layer.Content
	if content == "" {
		state, err := fsguard.ReadAnywhere(v.Disk, layer.Path)
		if content = state.Text; err != nil || content == "" {
			return nil, err
		}
	}
	return opencode.Parse(content)
}

// scopes lists the places from which OpenCode would find a generator's files, nearest first.
func (v *view) scopes() []opencode.Scope {
	var scopes []opencode.Scope
	for _, dir := range v.Env.Projects(v.version, v.Ancestors, v.InRepo) {
		scopes = append(scopes, opencode.ProjectScope(v.Env, dir))
	}
	envs := []opencode.Env{v.Env}
	if v.version == opencode.V1 && v.Env.ConfigDir != "" {
		envs = append(envs, v.Env)
		envs[1].ConfigDir = ""
	}
	for _, env := range envs {
		if global, err := opencode.GlobalScope(env); err == nil && (len(scopes) == 0 || scopes[len(scopes)-1].Root != global.Root) {
			scopes = append(scopes, global)
		}
	}
	return scopes
}
