package doctor

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/afero"

	"petgen/internal/frontmatter"
	"petgen/internal/item"
	"petgen/internal/machine"
	"petgen/plan"
	"petgen/plan/host"
)

// A host describes its skills to the model in one list, which has a budget. The model seldom picks a skill that it knows only by name.

// listed is one skill in that list.
type listed struct {
	file, folder string
	characters   int
}

// IsListed reports whether a piece is of a kind that may count against the budget.
func IsListed(p plan.Piece) bool { return p.Site.Role == item.OfSkill || p.Site.Role == item.OfCommand }

func (u Installed) hasSkills() bool { return slices.ContainsFunc(u.Pieces, IsListed) }

// packagesOf returns the name of the package that each skill's file is from, by its absolute path.
func packagesOf(units []Installed) map[string]string {
	packages := map[string]string{}
	for _, u := range units {
		for _, p := range u.Pieces {
			if u.IsPackage && IsListed(p) {
				packages[u.abs(p.Path())] = u.Name
			}
		}
	}
	return packages
}

// CheckSkillBudget warns if the skills that a host loads, whoever wrote them, are more than it describes to the model.
// packages names the package of a file, by its absolute path. Any other skill is counted under its folder.
func CheckSkillBudget(m machine.Machine, start host.Start, packages map[string]string) []Check {
	rules := start.Forms().Skills
	isUsersChoice := rules.BudgetVariable != "" && m.Getenv(rules.BudgetVariable) != "" || start.HasBudgetSetting()
	if rules.Budget == 0 || isUsersChoice {
		return nil
	}
	skills, total := listedSkills(m, start), 0
	for _, skill := range skills {
		total += skill.characters
	}
	if total <= rules.Budget {
		return nil
	}
	fix := "remove those that you do not need"
	if knob := rules.BudgetKnob(); knob != "" {
		fix += ", or raise " + knob
	}
	message := fmt.Sprintf("%s will drop some skills' descriptions: its %d skills need %d characters, and it has room for about %d. The most: %s",
		start.Title, len(skills), total, rules.Budget, heaviest(m, start, skills, packages))
	return []Check{{Host: start.Name, Name: "skills", Verdict: Warn, Message: message, Fix: fix}}
}

// heaviest names the few packages or folders whose skills take the most room.
func heaviest(m machine.Machine, start host.Start, skills []listed, packages map[string]string) string {
	const most = 3
	byRealPath := map[string]string{}
	for file, name := range packages {
		if filepath.Ext(file) == ".md" {
			byRealPath[m.Real(file)] = name
		}
	}
	weights := map[string]int{}
	for _, skill := range skills {
		folder := strings.TrimPrefix(skill.folder, start.Folders[0]+string(filepath.Separator))
		weights[cmp.Or(byRealPath[m.Real(skill.file)], folder)] += skill.characters
	}
	names := slices.SortedFunc(maps.Keys(weights), func(a, b string) int { return cmp.Or(weights[b]-weights[a], cmp.Compare(a, b)) })
	var parts []string
	for _, name := range names[:min(most, len(names))] {
		parts = append(parts, fmt.Sprintf("%s (%d)", name, weights[name]))
	}
	return strings.Join(parts, ", ")
}

// listedSkills returns those that the model is told of, each name once.
func listedSkills(m machine.Machine, start host.Start) []listed {
	var skills []listed
	seen := map[string]bool{}
	for _, place := range start.ListedPlaces() {
		folder := filepath.FromSlash(place.Folder)
		children, _ := afero.ReadDir(m.Disk, folder) // the host gets nothing from a folder that cannot be read
		for _, child := range children {
			name, hasSuffix := strings.CutSuffix(child.Name(), place.Suffix)
			file := filepath.Join(folder, child.Name())
			if place.Suffix == "" {
				file = filepath.Join(file, item.SkillFile)
			}
			if !hasSuffix || seen[name] {
				continue
			}
			content := start.Read(filepath.ToSlash(file)).Text
			seen[name] = content != ""
			if description := listedDescription(start.Host, frontmatter.Parse(content)); description != "" {
				skills = append(skills, listed{file, folder, weightOf(start.Forms().Skills, name, description)})
			}
		}
	}
	return skills
}

// listedDescription returns what the list says of a skill, or "" for one that is not in it.
func listedDescription(h *host.Host, doc frontmatter.Document) string {
	isClaudeCode := h.Forms().Commands.AsWritten // only there do paths and when_to_use count
	switch {
	case doc.IsTrue(item.UserOnlyField), isClaudeCode && doc.Has("paths"):
		return ""
	case isClaudeCode:
		return doc.Text("description") + doc.Text("when_to_use")
	}
	return doc.Text("description")
}

func weightOf(rules host.Skills, name, description string) int {
	length := utf8.RuneCountInString(description)
	return len(name) + min(length, cmp.Or(rules.LongestListed, length)) + rules.Markup
}
