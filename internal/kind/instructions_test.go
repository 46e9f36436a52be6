package kind

import (
	"slices"
	"strings"
	"testing"

	"petgen/internal/e2e/testkit"
	"petgen/internal/item"
)

func TestEachHostGetsItsOwnScopedForm(t *testing.T) {
	for _, field := range []string{
		`paths: "src/*.{ts,tsx}, *.go"`, "paths:\n  - src/*.{ts,tsx}\n  - \"*.go\"", "globs: src/*.{ts,tsx},*.go", `applyTo: "src/*.{ts,tsx},*.go"`,
	} {
		rule := item.Instructions{Name: "r", Text: "---\n" + field + "\n---\nRule\n"}
		for name, want := range map[string]string{
			"claude":  `paths: ["src/*.{ts,tsx}", "*.go"]`,
			"copilot": `applyTo: "src/*.{ts,tsx},*.go"`,
			"cursor":  "globs: **/*.go, src/*.ts, src/*.tsx\nalwaysApply: false",
		} {
			p := placeIn(t, nil, rule, name)
			expectText(t, p, "---\n"+want+"\n---\n\nRule\n")
			expectShortfall(t, p, "")
		}
		p := placeIn(t, nil, rule, "codex")
		expectText(t, p, "Rule\n")
		expectShortfall(t, p, "cannot scope")
		const pointer = "\nBefore you read or change a file that matches `src/*.{ts,tsx}` or `*.go`, read and follow `.agents/rules/r.md`.\n\n"
		if got := p.Pieces[1]; got.File != "AGENTS.md" || got.Want.Text != pointer {
			t.Errorf("%s gets %q", got.File, got.Want.Text)
		}
	}
}

func TestARuleForAllFilesIsNotScoped(t *testing.T) {
	for _, fields := range []string{`applyTo: "**"`, "paths: []", "globs: '*.go'\nalwaysApply: true"} {
		p := placeIn(t, nil, item.Instructions{Name: "r", Text: "---\n" + fields + "\n---\nRule\n"}, "copilot")
		expectText(t, p, "---\napplyTo: \"**\"\n---\n\nRule\n")
	}
}

func TestEachItemReachesEachHostOnce(t *testing.T) {
	const six = "claude codex gemini opencode cursor"
	rule := item.Instructions{Name: "x", Text: "Rule\n"}
	scoped := item.Instructions{Name: "x", Text: "---\npaths: '*.go'\n---\nRule\n"}
	for _, c := range []struct {
		item                   item.Item
		users                  testkit.Tree
		hosts, file, shortfall string
	}{
		{rule, nil, "claude", ".claude/rules/x.md", ""},
		{rule, nil, "claude codex", "AGENTS.md", ""},
		{rule, nil, "opencode codex", "AGENTS.md", ""},
		{rule, nil, "copilot claude", ".claude/rules/x.md", ""},
		{rule, nil, "copilot " + six, "AGENTS.md", ""},
		{rule, testkit.Tree{"GEMINI.md": "Mine\n"}, "copilot " + six, "AGENTS.md", "more than once, from AGENTS.md and GEMINI.md, unless those files are equal"},
		{rule, testkit.Tree{"CLAUDE.md": "Mine\n"}, "claude codex", ".claude/rules/x.md", ""},
		{rule, testkit.Tree{"CLAUDE.md": "Mine\n"}, "copilot claude codex", ".claude/rules/x.md", "more than once, from .claude/rules and AGENTS.md"},
		{rule, testkit.Tree{"CLAUDE.md": "@AGENTS.md\n"}, "claude codex", "AGENTS.md", ""},
		{rule, testkit.Tree{"CLAUDE.md": "@AGENTS.md\n"}, "copilot codex", "AGENTS.md", "again through the import"},
		{rule, testkit.Tree{"CLAUDE.local.md": "Mine\n"}, "claude codex", "AGENTS.md", "CLAUDE.local.md hides on this machine"},
		{rule, testkit.Tree{"CLAUDE.local.md": "@AGENTS.md\n"}, "claude codex", "AGENTS.md", ""},
		{scoped, nil, "copilot claude", ".claude/rules/x.md", ""},
		{scoped, nil, "cursor claude", ".cursor/rules/x.mdc", ""},
		{skillOf("x", "Text\n"), nil, "opencode claude", ".agents/skills/x/SKILL.md", ""},
		{skillOf("x", "Text\n"), nil, "cursor claude", ".claude/skills/x/SKILL.md", ""},
		{skillOf("x", "Text\n"), nil, "cursor claude codex", ".agents/skills/x/SKILL.md", "more than once, from .agents/skills and .claude/skills"},
		{item.Command{Name: "x", Text: "Go\n"}, nil, "copilot claude", ".claude/commands/x.md", ""},
		{item.Command{Name: "x", Text: "Go\n"}, nil, "codex claude", ".codex/skills/x/SKILL.md", ""},
		{item.Command{Name: "x", Text: "Go\n"}, nil, "copilot claude vscode", ".github/skills/x/SKILL.md", "more than once, from .github/skills and .claude/commands"},
		{item.Subagent{Name: "x", Text: "Go\n"}, nil, "copilot claude", ".github/agents/x.md", ""},
		{item.Subagent{Name: "x", Text: "Go\n"}, nil, "vscode claude", ".claude/agents/x.md", ""},
	} {
		t.Run(c.item.Label().Kind+" on "+c.hosts, func(t *testing.T) {
			p := placeIn(t, c.users, c.item, strings.Fields(c.hosts)...)
			var files []string
			for _, piece := range p.Pieces {
				files = append(files, piece.Path())
			}
			if !slices.Equal(files[:min(1, len(files))], []string{c.file}) {
				t.Errorf("it is in %q, want %s", files, c.file)
			}
			expectShortfall(t, p, c.shortfall)
		})
	}
}
