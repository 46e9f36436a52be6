package doctor

import (
	"errors"
	"fmt"
	"io/fs"

	"petgen/fsguard"
	"petgen/internal/text"
	"petgen/plan/opencode"
)

// configReader reads OpenCode's configs and agent files into a view.
type configReader struct{ *view }

func (r configReader) add(check Check) { r.faults = append(r.faults, check) }

// readSources loads every config and agent file, and reports what OpenCode would stumble over.
func (r configReader) readSources() {
	for _, step := range r.env.Steps(r.version, r.ancestors, r.inRepo) {
		if step.Folder != "" {
			r.readAgentFiles(step.Folder)
		} else {
			r.readLayer(step.Layer)
		}
	}
	if r.version == opencode.V1 && r.env.DisableProject {
		r.add(Check{Name: "config", Verdict: Warn, Message: "OPENCODE_DISABLE_PROJECT_CONFIG hides the project's config", Fix: "unset it"})
	}
}

func (r configReader) readLayer(layer opencode.Layer) {
	content := layer.Content
	if content == "" {
		content = r.readFile(layer.Path)
	}
	if content == "" {
		return
	}
	written, writtenErr := opencode.Dialect().Parse(content)
	filled, err := r.fill(layer, content, written)
	switch {
	case err != nil && writtenErr != nil:
		r.addSyntaxError(layer.Path, "invalid", writtenErr)
		return
	case err != nil:
		r.addSyntaxError(layer.Path, "invalid once its placeholders are filled in", err)
		return
	case writtenErr != nil: // a variable holds a piece of the syntax
		written = filled
	}

	source := &opencode.Source{Layer: layer, Doc: written}
	r.sources = append(r.sources, source)
	r.filled[source] = filled
	if reason := r.version.Rejects(&opencode.Source{Layer: layer, Doc: filled}); reason != "" {
		check := Check{Name: "config", Verdict: Fail, File: layer.Path, Line: 1, Message: reason}
		check.Fix = "write it in the shape that OpenCode 1 reads, or delete it"
		if rules := filled.Root.Get("permissions"); rules != nil {
			check.Line = filled.Line(rules)
		}
		r.add(check)
	}
	for _, fault := range r.version.Faults(filled.Root) {
		r.addFault(layer.Path, filled.Line(fault.Node), fault)
	}
	r.noteInlineAgents(source)
}

// readFile returns "" for a file that is absent, or that it has reported as unreadable.
func (r configReader) readFile(path string) string {
	state, err := fsguard.ReadAnywhere(r.disk, path)
	if err != nil {
		r.addUnreadable(path, err)
	}
	return state.Text
}

func (r configReader) addUnreadable(path string, err error) {
	check := Check{Name: "config", Verdict: Fail, File: path, Message: "cannot be read: " + err.Error(), Fix: "mend that, and try again"}
	info, statErr := r.disk.Stat(path)
	switch {
	case errors.Is(err, fs.ErrPermission):
		check.Message, check.Fix = "cannot be read: permission denied", "give this user access to it"
	case statErr == nil && info.IsDir():
		check.Message, check.Fix = "cannot be read: it is a folder", "move it away"
	}
	r.add(check)
}

func (r configReader) addSyntaxError(path, what string, err error) {
	fault := text.InFile(path, err)
	outcome := "OpenCode 1 will not start"
	if r.version == opencode.V2 {
		outcome = "OpenCode 2 skips it in silence"
	}
	r.add(Check{Name: "config", Verdict: Fail, File: path, Line: fault.Line, Message: what + ", so " + outcome, Fix: fault.Cause})
}

func (r configReader) addFault(path string, line int, fault opencode.Fault) {
	check := Check{Name: "config", Verdict: Fail, File: path, Line: line, Fix: fault.Cause}
	switch fault.Outcome {
	case opencode.Stops:
		check.Message = fmt.Sprintf("%s is invalid, so OpenCode %s will not start", fault.Subject, r.version)
	case opencode.Drops:
		check.Message = fmt.Sprintf("%s is invalid, so OpenCode %s drops it in silence", fault.Subject, r.version)
		for n := fault.Node; n != nil; n = n.Parent() {
			r.dropped[n] = true
		}
	case opencode.DropsOverride:
		check.Verdict, check.Message = Warn, fmt.Sprintf("%s is only a switch, which OpenCode %s ignores", fault.Subject, r.version)
	}
	r.add(check)
}
