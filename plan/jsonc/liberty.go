package jsonc

import (
	"fmt"
	"strings"

	"petgen/internal/text"
)

// Liberty is something that this package reads and strict JSON does not allow.
type Liberty string

// The liberties.
const (
	Comments       Liberty = "comments"
	TrailingCommas Liberty = "trailing commas"
	ByteOrderMark  Liberty = "a BOM"
	NoValue        Liberty = "no value"
)

// Takes returns an error at the first place where the file takes a liberty, or nil. verdict is a clause such as "which X rejects".
func (d *Doc) Takes(liberty Liberty, verdict string) error {
	at := func(offset int, what, fix string) error {
		return text.ErrorAt(d.src, offset, fmt.Sprintf("%s, %s; %s", what, verdict, fix))
	}
	switch {
	case liberty == Comments && len(d.comments) > 0:
		return at(d.comments[0].start, "a comment", "delete it")
	case liberty == ByteOrderMark && strings.HasPrefix(d.src, text.BOM):
		return at(0, "a byte order mark", "save the file as UTF-8 without one")
	case liberty == NoValue && d.Blank:
		return at(0, "an empty config", "write {} in it, or delete it")
	case liberty == TrailingCommas:
		for n := range d.Root.Descend() {
			if len(n.Children) == 0 {
				continue
			}
			if comma := d.commaAfter(n.Children[len(n.Children)-1]); comma >= 0 {
				return at(comma, "a trailing comma", "delete it")
			}
		}
	}
	return nil
}
