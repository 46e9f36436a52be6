package text

import (
	"fmt"
	"strings"
)

// This file shortens what a message would otherwise drown in.

// Some lists the first few of some names, each once, and counts the others.
func Some(names []string) string {
	const most = 5
	distinct := Distinct(names)
	if len(distinct) > most+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(distinct[:most], ", "), len(distinct)-most)
	}
	return strings.Join(distinct, ", ")
}

// ShortCommit returns as much of a commit as a person needs.
func ShortCommit(commit string) string {
	const digits = 12
	return commit[:min(digits, len(commit))]
}
