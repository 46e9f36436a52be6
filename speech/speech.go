// Package speech picks and validates the short messages that a pet shows.
// It knows nothing of any one agent, and uses the standard library alone.
package speech

import (
	"fmt"
	"strings"
)

// Category is the occasion for a message.
type Category string

// The categories.
const (
	Thinking   Category = "thinking"
	Success    Category = "success"
	Error      Category = "error"
	Permission Category = "permission"
	Question   Category = "question"
)

// Categories lists every category.
func Categories() []Category {
	return []Category{Thinking, Success, Error, Permission, Question}
}

var phrases = map[Category][]string{
	Thinking:   {"Mulling it over", "Working out a plan", "Having a closer look", "Following a hunch"},
	Success:    {"That worked", "All wrapped up", "Finished and tidy", "Over the line"},
	Error:      {"That went sideways", "Ran into trouble", "Something tripped me up", "No luck that time"},
	Permission: {"May I go ahead?", "Waiting for your nod", "This one needs your say", "Your call on this step"},
	Question:   {"Got a moment?", "Which way from here?", "One thing to ask you", "Could use your view"},
}

// Pick returns one of the category's phrases. intN supplies the randomness,
// a number in [0, n), as math/rand/v2.IntN does.
func Pick(category Category, intN func(n int) int) (string, error) {
	choices, ok := phrases[category]
	if !ok {
		var names []string
		for _, c := range Categories() {
			names = append(names, string(c))
		}
		return "", fmt.Errorf("unknown category %q; use one of %s", category, strings.Join(names, ", "))
	}
	return choices[intN(len(choices))], nil
}
