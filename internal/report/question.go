package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"petgen/internal/item"
	"petgen/internal/place"
	"petgen/internal/project"
	"petgen/internal/reconcile"
	"petgen/internal/source"
	"petgen/internal/text"
	"petgen/plan"
)

// Unconfirmed is the error of a run that would install from a repository that is new to the lock or at a new commit, or would first take
// something of it that runs. Nothing was written, and the Result has the changes. To go on, call again with these Commits in its options' Accept.
type Unconfirmed struct {
	Sources, Commits []string
	// Summary has the lines to show before asking: the items by kind, all that would run, hidden characters, and what falls short.
	Summary []string

	hasNewCommit bool
}

func (u *Unconfirmed) Error() string {
	if u.hasNewCommit {
		return text.Some(u.Sources) + " is new here or at a new commit, and can add commands to your agents' config"
	}
	return text.Some(u.Sources) + " has commands that you have not taken so far, and would add them to your agents' config"
}

// AnyCommit confirms every repository when it is in its options' Accept.
const AnyCommit = "any"

// Question returns the Unconfirmed of a plan, or nil. accepted lists the commits that the user has agreed to.
func Question(p *project.Project, planned reconcile.Plan, accepted []string) error {
	var question Unconfirmed
	var asked []reconcile.Unit
	for _, u := range installing(planned.Units) {
		repository, commit := u.Next.Source, u.Next.Pin()
		if u.Err != nil || commit == "" || slices.Contains(accepted, commit) || slices.Contains(accepted, AnyCommit) {
			continue
		}
		isKnown := commit == u.Record.Pin() && source.IsSame(repository, u.Record.Source)
		if remote := u.Next.Package; remote != nil && remote.Repository != "" {
			repository = remote.Repository
			// A marketplace's entry can add hooks and servers of its own to a plugin that has not moved.
			isKnown = commit == u.Record.Pin() && (u.Next.Commit == u.Record.Commit || !u.View.HasChanges())
		}
		if isKnown && !slices.ContainsFunc(u.Placed, place.Unshown(p, u.Key())) {
			continue
		}
		asked = append(asked, u)
		question.hasNewCommit = question.hasNewCommit || !isKnown
		if !slices.Contains(question.Commits, commit) {
			question.Sources, question.Commits = append(question.Sources, repository), append(question.Commits, commit)
			question.Summary = append(question.Summary, fmt.Sprintf("%s, at %s", repository, text.ShortCommit(commit)))
		}
	}
	if asked == nil {
		return nil
	}
	question.Summary = append(question.Summary, summaryOf(asked)...)
	return &question
}

func summaryOf(units []reconcile.Unit) []string {
	var labels []item.Label
	var runs, hidden, ignored []string
	var coverage []place.Coverage
	for _, u := range units {
		for _, placed := range u.Placed {
			if placed.Kind == "" || placed.Kind == item.OfPackage || placed.LeftOut != nil {
				continue
			}
			labels = append(labels, placed.Label)
			for _, command := range item.Runs(placed.Item) {
				runs = append(runs, fmt.Sprintf("%s %s: %s", item.Noun(placed.Kind, 1), placed.Name, strings.ReplaceAll(command, "\n", "\n    ")))
			}
		}
		coverage, hidden, ignored = append(coverage, u.Coverage...), append(hidden, hiddenCharacters(u.Pieces)...), append(ignored, notCarried(u)...)
	}
	var summary []string
	for _, group := range byKind(labels) {
		summary = append(summary, fmt.Sprintf("  %d %s: %s", len(group.names), item.Noun(group.kind, len(group.names)), text.Some(group.names)))
	}
	for _, section := range []struct {
		title string
		lines []string
	}{
		{"It would run or call:", text.Distinct(runs)},
		{"It has characters that you cannot see:", hidden},
		{"Not all of it works everywhere:", append(Shortfalls(coverage), ignored...)},
	} {
		if len(section.lines) > 0 {
			summary = append(summary, section.title)
		}
		for _, line := range section.lines {
			summary = append(summary, "  "+line)
		}
	}
	return summary
}

// hiddenCharacters names the texts that could say more to a model than they show to a person.
func hiddenCharacters(pieces []plan.Piece) []string {
	var found []string
	seen := map[string]bool{}
	for _, p := range pieces {
		if p.Want == nil {
			continue
		}
		content := p.Want.Text
		if p.Want.Value != nil {
			for n := range p.Want.Value.Descend() {
				content += n.Text
			}
		}
		if seen[content] {
			continue // another host's copy
		}
		seen[content] = true
		if codes, line := hiddenIn(strings.TrimPrefix(content, text.BOM)); codes != nil {
			found = append(found, fmt.Sprintf("%s: %s", text.Position(p.Path(), line), text.Some(codes)))
		}
	}
	return found
}

// hiddenIn returns the invisible and direction-changing characters of a text, and the line of the first.
func hiddenIn(content string) (codes []string, line int) {
	if !utf8.ValidString(content) || strings.Contains(content, "\x00") {
		return nil, 0
	}
	const joiner, emojiStyle, textStyle = '\u200d', '\ufe0f', '\ufe0e'
	previous := ' '
	for offset, r := range content {
		isPartOfEmoji := (r == joiner || r == emojiStyle || r == textStyle) && previous != r && !unicode.IsLetter(previous) && !unicode.IsSpace(previous)
		isHidden := r > unicode.MaxASCII && unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) || r == '\x1b'
		if isHidden && !isPartOfEmoji {
			if codes == nil {
				line = strings.Count(content[:offset], "\n") + 1
			}
			codes = append(codes, fmt.Sprintf("%U", r))
		}
		previous = r
	}
	return codes, line
}
