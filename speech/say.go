package speech

import "slices"

// toolRules are what the openpets_say tool rejects and Validate does not.
var toolRules = []rule{
	{Secret, `Never write "token", "secret", "password", "passwd" or "API key", even inside a longer word.`, matches(
		`(?i)api[_ -]?key|secret|token|passw(or)?d`)},
	{Path, "Put at most one slash in a word, even in a date, and no backslash after a drive letter.", matches(
		`/[^`+space+`]*/`, `[A-Za-z]:\\`)},
}

// ValidateSay returns nil for a message that passes Validate and that the openpets_say tool accepts too.
// Any other error is or wraps a Reason.
func ValidateSay(message string) error {
	if err := Validate(message); err != nil {
		return err
	}
	for _, rule := range toolRules {
		if rule.broken(message) {
			return toolError{rule.reason, rule.advice}
		}
	}
	return nil
}

// SayRules returns one sentence for each rule of ValidateSay: the Rules, and then the tool's own.
func SayRules() []string { return adviceOf(slices.Concat(rules, toolRules)) }

// toolError states the tool's rule, since the Reason's own sentence would not explain why "tokenizer" is refused.
type toolError struct {
	reason Reason
	advice string
}

func (e toolError) Error() string { return string(e.reason) + ": " + e.advice }

func (e toolError) Unwrap() error { return e.reason }
