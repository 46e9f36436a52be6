package text

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Error is a fault at a place in a file. Parts of the place that are unknown are zero.
type Error struct {
	File         string
	Line, Column int
	Cause        string

	wrapped error
}

// Unwrap returns the error that InFile placed, if any.
func (e *Error) Unwrap() error { return e.wrapped }

// Position returns file:line:column, with as many of the numbers as are known.
func Position(file string, numbers ...int) string {
	for _, n := range numbers {
		if n > 0 {
			file += fmt.Sprintf(":%d", n)
		}
	}
	return file
}

func (e *Error) Error() string {
	place := Position(e.File, e.Line, e.Column)
	if place == "" || strings.HasPrefix(e.Cause, place+" ") { // the cause names the file itself
		return e.Cause
	}
	return strings.TrimPrefix(place, ":") + ": " + e.Cause
}

// ErrorAt places cause at a byte offset of src. Columns count characters.
func ErrorAt(src string, offset int, cause string) *Error {
	before := Normalize(src[:offset])
	column := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])
	return &Error{Line: strings.Count(before, "\n") + 1, Column: column + 1, Cause: cause}
}

// InFile returns err as an Error in the named file, keeping any position that it has.
func InFile(file string, err error) *Error {
	placed := Error{Cause: err.Error(), wrapped: err}
	if e, ok := err.(*Error); ok { //nolint:errorlint // Unwrapping would drop the wrapper's words.
		placed = *e
	}
	placed.File = file
	return &placed
}
