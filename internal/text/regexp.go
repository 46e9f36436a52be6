package text

import (
	"regexp"
	"sync"
)

var compiled sync.Map

// Regexp compiles an expression of petgen's own at its first use, so that a run pays only for those that it needs.
func Regexp(expression string) *regexp.Regexp {
	known, isKnown := compiled.Load(expression)
	if !isKnown {
		known, _ = compiled.LoadOrStore(expression, regexp.MustCompile(expression))
	}
	return known.(*regexp.Regexp)
}

// LazyRegexp is Regexp for an expression that has a name.
func LazyRegexp(expression string) func() *regexp.Regexp {
	return func() *regexp.Regexp { return Regexp(expression) }
}
