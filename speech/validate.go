package speech

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Reason names the rule that a message breaks. It is the error that Validate returns.
type Reason string

// The reasons, in the order in which they are checked.
const (
	Length  Reason = "length"
	Newline Reason = "newline"
	Control Reason = "control"
	Secret  Reason = "secret"
	URL     Reason = "url"
	Code    Reason = "code"
	Path    Reason = "path"
)

// Error states the rule, and never the message, which may hold a secret.
func (r Reason) Error() string {
	for _, rule := range rules {
		if rule.reason == r {
			return string(r) + ": " + rule.advice
		}
	}
	return string(r)
}

// Validate returns nil for a message that is safe to show, or else its Reason.
func Validate(message string) error {
	for _, rule := range rules {
		if rule.broken(message) {
			return rule.reason
		}
	}
	return nil
}

// Rules returns one sentence for each rule, for instructing a model.
func Rules() []string { return adviceOf(rules) }

func adviceOf(rules []rule) []string {
	sentences := make([]string, len(rules))
	for i, rule := range rules {
		sentences[i] = rule.advice
	}
	return sentences
}

// maxLength is in UTF-16 units, because the pet counts as JavaScript does.
const maxLength = 140

// space is JavaScript's \s. Go's is ASCII only.
const space = `\s\v\p{Z}\x{FEFF}`

type rule struct {
	reason Reason
	advice string
	broken func(message string) bool
}

var rules = []rule{
	{Length, "Use 1 to 140 characters.", badLength},
	{Newline, "Stay on one line.", func(s string) bool { return strings.ContainsAny(s, "\r\n\u0085\u2028\u2029") }},
	{Control, "Use plain text, with no control characters.", hasControl},
	{Secret, "Leave out keys, tokens, passwords and other secrets.", matches(
		`(?i:(api[_ -]?key|secret|passw(or)?d|token)[`+space+`]*[:=])`,
		`BEGIN [A-Z ]*PRIVATE KEY`,
		`\b(gh[pousr]_|github_pat_|glpat-|npm_|sk-|xox[abprs]-)[\w-]{16,}`,
		`\bAKIA[0-9A-Z]{16}`)},
	{URL, "Leave out URLs.", matches(`(?i)[a-z]://|www\.`)},
	{Code, "Leave out code: braces, semicolons, and lower-case keywords such as let, const or import.", matches(
		"```", `[{};]`, `=>`, `</?[A-Za-z][^<>]*>`, `(?i:<script)`,
		`\b(function|const|let|var|class|import|export)\b`)},
	{Path, "Leave out file paths.", matches(
		`(^|[`+space+`"'(\[=`+"`"+`])(~|\.\.?|[A-Za-z]:)?[/\\]`,
		`[\w.-][/\\][\w.-]*\.[A-Za-z]`,
		`[A-Za-z_][\w.-]*[/\\][\w.-]+[/\\]\w`)},
}

func badLength(s string) bool {
	blank := strings.TrimFunc(s, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }) == ""
	return blank || len(utf16.Encode([]rune(s))) > maxLength
}

func hasControl(s string) bool {
	return !utf8.ValidString(s) || strings.ContainsFunc(s, func(r rune) bool {
		return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
	})
}

// matches compiles on first use, to keep the cost out of every program's start-up.
func matches(patterns ...string) func(string) bool {
	compile := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(strings.Join(patterns, "|")) })
	return func(s string) bool { return compile().MatchString(s) }
}
