package lines

import (
	"slices"

	"petgen/internal/item"
	"petgen/internal/teamfile"
)

// Skills that the records have as one package may stand on several lines of petgen.jsonc, after an edit or an upgrade. The next sync parts them.

// isDivided reports whether a package has a skill that another line than its own declares.
func isDivided(in Input, line Line) bool {
	if line.Declared == nil {
		return false
	}
	rest := slices.DeleteFunc(item.Labels(line.Record.Skills()), line.Declared.Takes)
	return slices.ContainsFunc(in.Team.In(teamfile.Generators), func(other teamfile.Line) bool {
		return in.MayDeclare(other, line.Record) && len(other.Of(rest)) > 0
	})
}

// withoutSkills returns the edits that take some skills out of each line of petgen.jsonc that declares a part of the package. A line with none left goes.
func withoutSkills(in Input, line Line, words []string) []teamfile.Edit {
	var edits []teamfile.Edit
	for _, declared := range in.Team.In(teamfile.Generators) {
		listed := item.Labels(declared.Only)
		if declared.Only == nil {
			listed = line.Installed
		}
		if left := (item.Choice{Skip: words}).Of(listed); len(left) < len(listed) && in.MayDeclare(declared, line.Record) {
			declared.Only = item.Words(left)
			edits = append(edits, teamfile.Edit{Line: declared, Removes: len(left) == 0})
		}
	}
	return edits
}
