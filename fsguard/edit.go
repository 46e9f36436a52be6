package fsguard

import (
	"strings"
	"unicode/utf8"
)

// edit turns a file's backup into what the run left, so that undo can show what was changed since.
type edit struct {
	Start int    `json:"start"`
	End   int    `json:"end"`
	Text  string `json:"text"`
}

// maxEdits bounds the edits of a run, so that its record stays readable even if JSON escapes every byte.
const maxEdits = maxRecord / 16

func editOf(c Change) *edit {
	before, after, start := c.Before.Text, c.After.Text, 0
	for start < min(len(before), len(after)) && before[start] == after[start] {
		start++
	}
	for start > 0 && start < len(after) && !utf8.RuneStart(after[start]) {
		start--
	}
	for len(before) > start && len(after) > start {
		_, size := utf8.DecodeLastRuneInString(after[start:])
		if !strings.HasSuffix(before[start:], after[len(after)-size:]) {
			break
		}
		before, after = before[:len(before)-size], after[:len(after)-size]
	}
	return &edit{start, len(before), after[start:]}
}

// result returns the file as the run left it or, if the record cannot tell, as it was before.
func (e entry) result(before State) State {
	left := State{}
	if e.Edit != nil && 0 <= e.Edit.Start && e.Edit.Start <= e.Edit.End && e.Edit.End <= len(before.Text) {
		left = State{true, before.Text[:e.Edit.Start] + e.Edit.Text + before.Text[e.Edit.End:]}
	}
	if left.hash() != e.After {
		return before
	}
	return left
}
