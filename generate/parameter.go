package generate

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/Masterminds/semver/v3"

	"petgen/plan"
	"petgen/plan/opencode"
)

// Type is what a parameter holds.
type Type string

// The types.
const (
	Text      Type = "text"
	Choice    Type = "choice"
	Switch    Type = "switch"
	ID        Type = "id"        // safe as a key and a file name
	Identity  Type = "identity"  // an ID that names an instance
	Version   Type = "version"   // of an npm package
	Workspace Type = "workspace" // a folder that holds a package
	Kept      Type = "kept"      // read from disk and written back; it has no flag
)

// Latest is the value of a Version flag that asks npm.
const Latest = "latest"

const (
	identityName = "name"
	nameAlphabet = "abcdefghijklmnopqrstuvwxyz0123456789_-"
	nameRule     = "1 to 64 lower-case letters, digits, - and _, starting with a letter or digit"
)

// Parameter is one of a generator's inputs.
type Parameter struct {
	Name     string
	Type     Type
	Help     string
	Default  []string
	Required bool
	Repeat   bool
	Choices  []string
	Package  string   // Version
	Reports  []Report // Version

	pattern  *regexp.Regexp
	accepts  string
	reserved []string
	when     plan.Values
	follows  string   // Version: the version that it moves with
	until    []string // Kept: the flags that replace it
	marker   string   // Workspace: the package.json that marks one
	build    string   // Workspace: a file that exists once it is built
	supplies string   // Workspace: the Version that defaults to the marker's
}

// Report is what is known of one version of a package.
type Report struct {
	Version string
	FailsOn opencode.Version
	Text    string
}

// UsageError is a mistake on the command line.
type UsageError struct {
	Message string
	// Append, if set, is what to add to the command line to mend it.
	Append []string
}

func (e *UsageError) Error() string { return e.Message }

// Clearable reports whether the parameter may have no value, so that a --no- flag makes sense.
func (p *Parameter) Clearable() bool {
	return (p.Type == Text || p.Type == Choice || p.Type == ID) && !p.Required && p.Default == nil
}

// Accepts describes the values that the parameter takes.
func (p *Parameter) Accepts() string {
	switch {
	case p.accepts != "":
		return p.accepts
	case p.Type == Choice || p.Type == Switch:
		return "one of " + strings.Join(p.Choices, ", ")
	case p.Type == ID || p.Type == Identity:
		return nameRule
	case p.Type == Version:
		return "an exact version such as 1.2.3, or latest"
	case p.Type == Workspace:
		return "a folder that holds " + p.marker
	case p.pattern != nil:
		return "text that matches " + p.pattern.String()
	}
	return "text that is not empty, with no control characters but tabs and newlines"
}

// Check validates the value of a flag.
func (p *Parameter) Check(value string) error {
	if p.Type == Version && value == Latest {
		return nil
	}
	return p.refuse(value, p.fault(value))
}

func (p *Parameter) refuse(value, fault string) error {
	if fault == "" {
		return nil
	}
	return &UsageError{Message: fmt.Sprintf("--%s: %q %s; it accepts %s", p.Name, value, fault, p.Accepts())}
}

// fault says what is wrong with a value, or returns "".
func (p *Parameter) fault(value string) string {
	valid := value != "" && utf8.ValidString(value) && (p.pattern == nil || p.pattern.MatchString(value)) &&
		!strings.ContainsFunc(value, func(r rune) bool { return unicode.IsControl(r) && !strings.ContainsRune("\t\r\n", r) })
	switch p.Type {
	case Choice, Switch:
		valid = slices.Contains(p.Choices, value)
	case ID, Identity:
		valid = valid && isName(value)
	case Version:
		_, err := semver.StrictNewVersion(value)
		valid = valid && err == nil
	case Workspace:
		valid = valid && opencode.PlatformOf(value).IsAbs(value)
	}
	if !valid {
		return "is not valid"
	}
	for _, name := range p.reserved {
		if covers(strings.ToLower(value), name) || covers(name, strings.ToLower(value)) {
			return fmt.Sprintf("clashes with the reserved name %q", name)
		}
	}
	return ""
}

func covers(wildcard, name string) bool {
	matched, _ := path.Match(wildcard, name) // a malformed wildcard matches nothing
	return matched
}

// isName holds for what is safe as a flag, a key and a file name everywhere.
func isName(s string) bool {
	return s != "" && len(s) <= 64 && s[0] != '-' && s[0] != '_' && strings.Trim(s, nameAlphabet) == ""
}

// applies reports whether the parameter's condition holds.
func (p *Parameter) applies(values plan.Values) bool {
	for name := range p.when {
		if values.One(name) != p.when.One(name) {
			return false
		}
	}
	return true
}
