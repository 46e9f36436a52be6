package host

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"petgen/internal/secret"
	"petgen/internal/text"
	"petgen/plan/jsonc"
)

// A text read from a host can hold two things that the neutral form has no spelling for. Each gets a mark that no valid server has,
// so that such a text equals no other, and goes back to the same host unchanged.
const (
	literalMark = "\x00" // after the $ of a ${X} that this host takes for plain text
	foreignMark = "\x01" // before and after something that only this host expands
)

const variablePattern = `[A-Za-z_][A-Za-z0-9_]*`

var withoutMarks = strings.NewReplacer(literalMark, "", foreignMark, "")

var (
	variableName  = text.LazyRegexp(`^` + variablePattern + `$`)
	reference     = text.LazyRegexp(`\$\{(` + variablePattern + `)\}`)
	bareReference = text.LazyRegexp(`\$(` + variablePattern + `)`)
	withDefault   = text.LazyRegexp(`\$\{(` + variablePattern + `):-([^}]*)\}`)
	anyReference  = text.LazyRegexp(`\$\{` + variablePattern + `(:-[^}]*)?\}`)
	foreign       = text.LazyRegexp(foreignMark + `[^` + foreignMark + `]*` + foreignMark)
)

// IsReference reports whether a text is just a reference to a variable.
func IsReference(text string) bool { return onlyReference(text) != "" }

// onlyReference returns X for a text that is just ${X}, and "" for any other.
func onlyReference(text string) string {
	if found := reference().FindStringSubmatch(text); found != nil && found[0] == text {
		return found[1]
	}
	return ""
}

func (s *servers) takesReferencesIn(part string) bool {
	return s.Reference != "" && (s.ReferencesIn == nil || slices.Contains(s.ReferencesIn, part))
}

func (s *servers) spell(variable string) string {
	if s.HasWorkspace && "${"+variable+"}" == workspaceFolder {
		return workspaceFolder
	}
	return strings.Replace(s.Reference, "X", variable, 1)
}

// ownReference matches a reference in the host's spelling.
func (s *servers) ownReference() *regexp.Regexp {
	prefix, suffix, _ := strings.Cut(s.Reference, "X")
	return text.Regexp(regexp.QuoteMeta(prefix) + "(" + variablePattern + ")" + regexp.QuoteMeta(suffix))
}

// checkText says why the host would not read a neutral text as it is meant.
func (s *servers) checkText(part, text string) error {
	if !strings.ContainsAny(text, "$!{%") {
		return nil
	}
	if reference().MatchString(text) && !s.takesReferencesIn(part) {
		return fmt.Errorf("it has no way to refer to a variable in %s", part)
	}
	if reference().MatchString(text) && part == "env" && s.EnvStaysText.matches(text) {
		return errors.New("it would not fill in a reference at that place in a variable's value")
	}
	plain := reference().ReplaceAllString(text, " ")
	isValue := part == "env" || part == "headers"
	expands := s.Bare && bareReference().MatchString(plain) || s.Expands.matches(plain) ||
		s.Openers == nil && s.Reference != "" && s.ownReference().MatchString(plain)
	if s.takesReferencesIn(part) && expands || isValue && s.ValuesExpand.matches(plain) {
		return fmt.Errorf("it would expand some text in %s, and has no escape for that; write a reference as ${NAME}, or pass the text in a variable", part)
	}
	return nil
}

// encodeText returns a neutral text as a string of the host's.
func (h *Host) encodeText(text string) *jsonc.Node {
	s := &h.data.Servers
	var live []string
	if strings.Contains(text, "${") && s.Reference != "" {
		text = replaceOutsideForeign(text, func(plain string) string {
			return reference().ReplaceAllStringFunc(plain, func(found string) string {
				live = append(live, s.spell(onlyReference(found)))
				return live[len(live)-1]
			})
		})
	}
	if strings.Contains(text, foreignMark) {
		for _, found := range foreign().FindAllString(text, -1) {
			live = append(live, strings.Trim(found, foreignMark))
		}
	}
	n := jsonc.NewString(withoutMarks.Replace(text))
	if s.Openers == nil {
		return n
	}
	return h.Dialect().Revive(n, live)
}

// decodeText is the way back.
func (h *Host) decodeText(part string, n *jsonc.Node) string {
	s := &h.data.Servers
	if !strings.ContainsAny(n.Text, "$!{%") {
		return n.Text
	}
	const opening = "\x02" // stands for the ${ of a real reference while the others are marked
	text := n.Text
	markForeign := func(found string) string { return foreignMark + found + foreignMark }
	if s.takesReferencesIn(part) {
		own := s.ownReference()
		if s.HasWorkspace {
			text = strings.ReplaceAll(text, workspaceFolder, opening+workspaceFolder[len("${"):])
		}
		for _, placeholder := range h.Dialect().Placeholders(n) {
			replacement := markForeign(placeholder)
			if own.MatchString(placeholder) {
				replacement = own.ReplaceAllString(placeholder, opening+"$1}")
			}
			text = strings.ReplaceAll(text, placeholder, replacement)
		}
		if s.Openers == nil {
			text = own.ReplaceAllString(text, opening+"$1}")
		}
		if s.Bare {
			text = bareReference().ReplaceAllString(text, opening+"$1}")
		}
		text = replaceOutsideForeign(text, func(plain string) string { return s.Expands.replace(plain, markForeign) })
	}
	if part == "env" || part == "headers" {
		text = s.ValuesExpand.replace(text, markForeign)
	}
	text = replaceOutsideForeign(text, func(plain string) string { return reference().ReplaceAllString(plain, "$$"+literalMark+"{$1}") })
	return strings.ReplaceAll(text, opening, "${")
}

func replaceOutsideForeign(text string, replace func(string) string) string {
	parts := strings.Split(text, foreignMark)
	for i := 0; i < len(parts); i += 2 {
		parts[i] = replace(parts[i])
	}
	return strings.Join(parts, foreignMark)
}

// Portable says why a server that was read from a host would not mean the same on another, if so.
func (s Server) Portable() error {
	for part, text := range s.texts() {
		if strings.Contains(text, foreignMark) {
			return fmt.Errorf("its %s holds something that only that agent expands", part)
		}
		if strings.Contains(text, literalMark) {
			return fmt.Errorf("its %s holds a ${NAME} that is plain text on that agent, and would be a reference on others", part)
		}
	}
	return nil
}

// Literals reports whether the server holds a literal that may be a secret.
func (s Server) Literals() bool {
	s = s.mapTexts(func(_, text string) string { return withoutMarks.Replace(text) })
	isSecret := func(pair Pair) bool { return secret.InVariable(pair.Name, pair.Value) }
	return slices.ContainsFunc(slices.Concat(s.Env, s.Headers), isSecret) || secret.InArguments(slices.Concat([]string{s.Command, s.URL}, s.Args))
}

var errForeign = errors.New("it uses a placeholder that only its agent can fill in")

// Expand fills in the references of a server that was read from a host. unset lists the variables that had no value.
func (s Server) Expand(lookup func(name string) (string, bool)) (expanded Server, unset []string, err error) {
	expanded = s.mapTexts(func(_, text string) string {
		parts := strings.Split(text, foreignMark)
		for i, part := range parts {
			if i%2 == 1 {
				err = errForeign
				continue
			}
			parts[i] = anyReference().ReplaceAllStringFunc(part, func(found string) string {
				name, fallback, hasDefault := strings.Cut(found[len("${"):len(found)-1], ":-")
				value, set := lookup(name)
				if !set && !hasDefault && !slices.Contains(unset, name) {
					unset = append(unset, name)
				}
				return cmp.Or(value, fallback)
			})
		}
		return strings.ReplaceAll(strings.Join(parts, ""), literalMark, "")
	})
	return expanded, unset, err
}
