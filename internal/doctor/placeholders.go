package doctor

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"petgen/fsguard"
	"petgen/internal/machine"
	"petgen/internal/text"
	"petgen/plan/jsonc"
	"petgen/plan/opencode"
)

// fill parses a config as OpenCode does: it first replaces {env:NAME} in the raw text, and then {file:path}.
// written is the config as it stands, or nil if that does not parse.
func (r configReader) fill(layer opencode.Layer, content string, written *jsonc.Doc) (*jsonc.Doc, error) {
	r.checkVariables(layer, content, written)
	doc, err := opencode.Dialect().Parse(r.fillFiles(layer, r.fillVariables(content, strings.Clone)))
	if err != nil && r.version == opencode.V2 { // it tries once more, with the values escaped
		return opencode.Dialect().Parse(r.fillFiles(layer, r.fillVariables(content, escape)))
	}
	return doc, err
}

// placeholder is one {env:NAME} or {file:path} in a text.
type placeholder struct {
	start, end int
	argument   string
}

func findPlaceholders(kind, content string) []placeholder {
	var found []placeholder
	for _, match := range text.Regexp(`\{`+kind+`:([^}]+)\}`).FindAllStringSubmatchIndex(content, -1) {
		found = append(found, placeholder{match[0], match[1], content[match[2]:match[3]]})
	}
	return found
}

func replacePlaceholders(kind, content string, value func(placeholder) string) string {
	var filled strings.Builder
	done := 0
	for _, p := range findPlaceholders(kind, content) {
		filled.WriteString(content[done:p.start] + value(p))
		done = p.end
	}
	return filled.String() + content[done:]
}

func (p placeholder) line(content string) int { return text.ErrorAt(content, p.start, "").Line }

// inCommentLine reports whether the placeholder's line starts with //. OpenCode spares no other comment.
func (p placeholder) inCommentLine(content string) bool {
	before := content[strings.LastIndexByte(content[:p.start], '\n')+1 : p.start]
	return strings.HasPrefix(strings.TrimSpace(before), "//")
}

// escape returns a text as it stands between the quotes of a JSON string.
func escape(s string) string {
	quoted, _ := json.Marshal(s) // every string has an encoding
	return string(quoted[1 : len(quoted)-1])
}

func (x layersExam) lookupEnv(name string) (value string, set bool) {
	return machine.Machine{Environ: x.environ}.LookupEnv(name)
}

func (r configReader) fillVariables(content string, encode func(string) string) string {
	return replacePlaceholders("env", content, func(p placeholder) string {
		value, _ := r.lookupEnv(p.argument)
		return encode(value)
	})
}

// checkVariables warns once of each variable that is unset and stands outside the comments.
func (r configReader) checkVariables(layer opencode.Layer, content string, written *jsonc.Doc) {
	if written == nil {
		return
	}
	used := map[string]bool{}
	for _, p := range findPlaceholders("env", opencode.Dialect().Print(written.Root)) {
		used[p.argument] = true
	}
	for _, p := range findPlaceholders("env", content) {
		if _, set := r.lookupEnv(p.argument); set || !used[p.argument] || p.inCommentLine(content) {
			continue
		}
		delete(used, p.argument)
		r.add(Check{
			Name: "config", Verdict: Warn, File: layer.Path, Line: p.line(content),
			Message: fmt.Sprintf("the variable %q is not set, so OpenCode fills in nothing", p.argument), Fix: "set it where OpenCode starts",
		})
	}
}

func (r configReader) fillFiles(layer opencode.Layer, content string) string {
	dir := filepath.Dir(layer.Path)
	if layer.Content != "" {
		dir = r.dir()
	}
	return replacePlaceholders("file", content, func(p placeholder) string {
		if p.inCommentLine(content) {
			return content[p.start:p.end]
		}
		path := resolve(dir, p.argument)
		if rest, ok := strings.CutPrefix(p.argument, "~/"); ok {
			path = filepath.Join(r.env.Home, rest)
		}
		state, err := fsguard.ReadAnywhere(r.disk, path)
		if !state.Exists {
			check := r.judgeReference(path, err)
			check.File, check.Line = layer.Path, p.line(content)
			r.add(check)
		}
		return escape(strings.TrimSpace(state.Text))
	})
}

// judgeReference describes a {file:path} that could not be read. err is nil for one that is missing.
func (r configReader) judgeReference(path string, err error) Check {
	check := Check{Name: "config", Verdict: Fail, Fix: "mend the path or the file, or delete the placeholder"}
	info, statErr := r.disk.Stat(path)
	switch {
	case err == nil:
		check.Message = "{file:...} names a file that is missing"
	case statErr != nil || errors.Is(err, fs.ErrPermission):
		check.Message = "{file:...} names a file that cannot be read (" + err.Error() + ")"
	case info.IsDir():
		check.Message = "{file:...} names a folder"
	default: // OpenCode reads large files and pipes, which petgen does not
		return Check{Name: "config", Verdict: Warn, Message: "petgen did not read what {file:...} names", Fix: err.Error()}
	}
	if r.version == opencode.V2 {
		check.Verdict = Warn
		check.Message += ", so OpenCode 2 fills in nothing"
	} else {
		check.Message += ", so OpenCode 1 will not start"
	}
	return check
}

// resolve returns where a path leads from a folder.
func resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}
