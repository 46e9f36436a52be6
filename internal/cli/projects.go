package cli

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"petgen/generate/install"
)

// projectsView is a recursive run, as one table.
type projectsView struct {
	invocation
	install.Result
	rows []outcomeView // one for each instance in each project
}

func newProjectsView(asked invocation, result install.Result) projectsView {
	v := projectsView{invocation: asked, Result: result}
	for _, project := range result.Projects {
		if len(project.Units) == 0 || asked.command == syncCommand {
			v.rows = append(v.rows, outcomeView{invocation: asked, Result: project.Result, err: project.Err})
			continue
		}
		for _, unit := range project.Units {
			own := install.Result{Root: project.Root, Units: []install.Outcome{unit}, Changes: unit.Changes, Notes: project.Notes}
			if project.Written && len(unit.Changes) > 0 {
				own.Written = true
				own.Backup = project.Backup
			}
			v.rows = append(v.rows, outcomeView{invocation: asked, Result: own, err: unit.Err})
		}
	}
	return v
}

func (v projectsView) describe(doc *document) {
	doc.Root = v.Root
	doc.Status = statusOf(v.rows...)
	doc.Projects = []rootJSON{}
	for _, row := range v.rows {
		doc.Projects = append(doc.Projects, row.json())
	}
}

func (v projectsView) print(t terminal) {
	table := [][]string{{"PROJECT", "STATUS", "DETAIL"}}
	for _, row := range v.rows {
		label := v.name(row.Root)
		if v.command != syncCommand && len(row.Units) > 0 {
			if v.isAboutAll() {
				label += " (" + row.Units[0].Name() + ")"
			} else if row.Units[0].Instance != "" {
				label += " (" + row.Units[0].Instance + ")"
			}
		}
		table = append(table, []string{label, string(statusOf(row)), row.detail()})
	}
	switch {
	case len(v.rows) == 0:
		t.out.line("No project at or below %s has %s.", v.Root, cmp.Or(v.generator, "anything of petgen's"))
	case v.showDiff:
		v.printDiffs(t)
		t.log.table("", table)
	default:
		t.out.table("", table)
	}
}

func (v projectsView) printDiffs(t terminal) {
	for _, project := range v.Projects {
		changes := slices.Clone(project.Changes)
		for i := range changes {
			changes[i].Path = path.Join(v.name(project.Root), changes[i].Path)
		}
		t.out.diff(changes)
	}
}

func (v projectsView) name(root string) string {
	rel, _ := filepath.Rel(v.Root, root) // every root is below the top
	return filepath.ToSlash(rel)
}

// detail says all that there is to say of one instance, on one line.
func (v outcomeView) detail() string {
	if v.err != nil {
		return strings.ReplaceAll(v.err.Error(), "\n", ". ")
	}
	var parts []string
	for _, c := range v.Changes {
		if v.Written {
			parts = append(parts, verb(c)+" "+c.Path)
		} else {
			parts = append(parts, c.Path+" would be "+verb(c))
		}
	}
	if v.Backup != "" {
		parts = append(parts, "backup in "+v.Backup)
	}
	for _, unit := range v.Units {
		for _, f := range unit.Findings {
			if v.command == statusCommand && f.Reason != "" && !f.Lookalike {
				parts = append(parts, f.Name+": "+f.Reason)
			}
		}
		parts = slices.Concat(parts, v.remarks(unit), unit.Notes)
	}
	return strings.Join(append(parts, v.Notes...), "; ")
}
