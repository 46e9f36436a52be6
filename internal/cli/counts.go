package cli

import (
	"cmp"
	"fmt"
	"strings"

	"petgen/generate/install"
	"petgen/internal/item"
	"petgen/internal/text"
)

// This file sums up units that may have hundreds of items.

var kindsInOrder = []string{item.OfInstructions, item.OfSkill, item.OfCommand, item.OfSubagent, item.OfHook, item.OfServer, item.OfDeny}

// counted returns how many items there are of each kind, as in "2 skills, 1 hook".
func counted(labels []item.Label) string {
	counts := map[string]int{}
	seen := map[item.Label]bool{}
	for _, label := range labels {
		if !seen[label] {
			counts[label.Kind]++
		}
		seen[label] = true
	}
	var parts []string
	for _, each := range kindsInOrder {
		if counts[each] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[each], item.Noun(each, counts[each])))
		}
	}
	return strings.Join(parts, ", ")
}

// itemsOf counts the items of some units that at least one host gets.
func itemsOf(units ...install.Outcome) string {
	var labels []item.Label
	for _, unit := range units {
		for _, c := range unit.Coverage {
			if c.LeftOut == nil {
				labels = append(labels, c.Label)
			}
		}
	}
	return cmp.Or(counted(labels), "nothing")
}

func namesOf(units []install.Outcome) string {
	var names []string
	for _, unit := range units {
		names = append(names, unit.Name())
	}
	return text.Some(names)
}
