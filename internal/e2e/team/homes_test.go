package team

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"petgen/generate/install"
	"petgen/internal/e2e/testkit"
)

// This file has a team that keeps its items with several agents. homes_laws_test.go has what each sync is held to.

const (
	plainText   = "Follow WORD.\n"
	describedAs = "---\ndescription: An item\n---\n\nFollow WORD.\n"
	namedText   = "---\nname: NAME\ndescription: An item\n---\n\nFollow WORD.\n"
)

// homesByName has, for each item, the files where a person may put it, and its text there.
var homesByName = map[string]map[string]string{
	"root": {"AGENTS.md": plainText, "CLAUDE.md": plainText, "GEMINI.md": plainText, ".github/copilot-instructions.md": plainText, ".cursorrules": plainText},
	"app":  {"app/AGENTS.md": plainText, "app/CLAUDE.md": plainText, "app/GEMINI.md": plainText},
	"deep": {"app/deep/AGENTS.md": plainText, "app/deep/CLAUDE.md": plainText},
	"style": {
		".claude/rules/style.md":                     plainText,
		".cursor/rules/style.mdc":                    "---\nalwaysApply: true\n---\n\n" + plainText,
		".github/instructions/style.instructions.md": "---\napplyTo: \"**\"\n---\n\n" + plainText,
	},
	"types": {
		".claude/rules/types.md":                     "---\npaths: [\"src/*.ts\"]\n---\n\n" + plainText,
		".cursor/rules/types.mdc":                    "---\nglobs: src/*.ts\n---\n\n" + plainText,
		".github/instructions/types.instructions.md": "---\napplyTo: \"src/*.ts\"\n---\n\n" + plainText,
	},
	"tea": {
		skillFile(".agents", "tea"): namedText, skillFile(".claude", "tea"): namedText, skillFile(".gemini", "tea"): namedText,
		".cursor/rules/tea.mdc": describedAs,
	},
	"ship": {
		".claude/commands/ship.md": describedAs, ".opencode/commands/ship.md": describedAs, ".github/prompts/ship.prompt.md": describedAs,
		".cursor/commands/ship.md": plainText, ".gemini/commands/ship.toml": "prompt = \"Follow WORD.\"\n",
	},
	"taster": {
		".claude/agents/taster.md": namedText, ".gemini/agents/taster.md": namedText, ".github/agents/taster.agent.md": namedText,
		".opencode/agent/taster.md": describedAs,
		".codex/agents/taster.toml": "name = \"taster\"\ndescription = \"An item\"\ndeveloper_instructions = \"Follow WORD.\"\n",
	},
}

var (
	sixAgents     = []string{claude, codex, "copilot-cli", cursor, "gemini-cli", "opencode"}
	serverConfigs = []string{serversFile, ".cursor/mcp.json", ".gemini/settings.json"}
)

var stepsWithHomes = []step{
	{"sync", 8, (*checkout).syncHomes},
	{"write an item", 5, func(c *checkout) bool { return c.writeHome(pick(c.team, slices.Sorted(maps.Keys(homesByName)))) }},
	{"write the root file", 1, func(c *checkout) bool { return c.writeHome("root") }},
	{"write a server", 2, (*checkout).writeServer},
	{"edit a source", 3, (*checkout).editHome},
	{"move a source", 3, func(c *checkout) bool { return c.moveHome(c.pickHome("")) }},
	{"move the root file", 1, func(c *checkout) bool { return c.moveHome(c.pickHome("root")) }},
	{"delete a source", 2, func(c *checkout) bool { return c.deleteHome(c.pickHome("")) }},
	{"delete the root file", 1, func(c *checkout) bool { return c.deleteHome(c.pickHome("root")) }},
	{"change from", 2, (*checkout).declareFrom},
	{"lose the lock", 1, (*checkout).loseLock},
	{"pull", 4, (*checkout).pull},
	{"git clean -x", 1, (*checkout).cleanIgnored},
}

func TestItemsWithHomesOnSeveralAgentsStayTheirOwners(t *testing.T) {
	events := []string{carried}
	for _, s := range stepsWithHomes {
		events = append(events, s.name)
	}
	simulate(t, events, func(tm *team) {
		tm.syncAfterMerge = func(c *checkout) { c.syncHomes() }
		first := tm.newCheckout("ann")
		first.declareFrom()
		for _, name := range slices.Sorted(maps.Keys(homesByName)) {
			first.writeHome(name)
		}
		first.writeServer()
		tm.share(first)
		tm.takeAll(stepsWithHomes)
	})
}

// declareFrom names all agents, or some in any order.
func (c *checkout) declareFrom() bool {
	from := `"all"`
	if c.tossCoin() {
		agents := c.someOf(sixAgents)
		c.random.Shuffle(len(agents), func(i, j int) { agents[i], agents[j] = agents[j], agents[i] })
		from = `["` + strings.Join(agents, `", "`) + `"]`
	}
	hosts := sixAgents
	if c.tossCoin() {
		hosts = c.someOf(sixAgents)
	}
	declared := fmt.Sprintf(`{"format": 1, "from": %s, "hosts": ["%s"]}`, from, strings.Join(hosts, `", "`))
	c.note("%s", declared)
	c.write(teamFile, declared)
	return true
}

func homeText(name, file, word string) string {
	return strings.NewReplacer("NAME", name, placeholder, word).Replace(homesByName[name][file])
}

// isFree reports whether a path has no file and no entry in the lock. What a person wrote in place of a missing copy would be an edit of that copy.
func isFree(files testkit.Tree, file string) bool {
	return files[file] == "" && !listsWhole(files, file)
}

func listsWhole(files testkit.Tree, file string) bool {
	return strings.Contains(files[lockFile], `"file":"`+file+`","hashes"`)
}

// writeHome gives an item one more home, where no file is yet.
func (c *checkout) writeHome(name string) bool {
	file := pick(c.team, slices.Sorted(maps.Keys(homesByName[name])))
	if !isFree(c.files(), file) {
		return false
	}
	word := c.word(mine)
	c.note("%s in %s", word, file)
	c.write(file, homeText(name, file, word))
	return true
}

func (c *checkout) writeServer() bool {
	name, file, word := pick(c.team, serverNames), pick(c.team, serverConfigs), c.word(mine)
	config := c.decode(c.files()[file])
	if member(config, "mcpServers")[name] != nil {
		return false
	}
	c.note("%s in %s of %s", word, name, file)
	c.kinds[word] = name
	member(config, "mcpServers")[name] = object{"command": word}
	c.writeJSON(file, config)
	return true
}

// home is a word that is the user's, with the item that it belongs to. It is zero if there is none.
type home struct {
	spot
	name string
}

// pickHome returns one of an item, or of any if the name is "".
func (c *checkout) pickHome(name string) home {
	var homes []home
	for _, s := range c.ownership(c.files()).users.sorted() {
		for each, files := range homesByName {
			if files[s.file] != "" && (name == "" || name == each) {
				homes = append(homes, home{s, each})
			}
		}
	}
	if homes == nil || c.hasConflictInLock() {
		return home{}
	}
	return pick(c.team, homes)
}

func (c *checkout) editHome() bool {
	h, word := c.pickHome(""), c.word(mine)
	if h.name == "" {
		return false
	}
	c.note("%s for %s in %s", word, h.word, h.file)
	c.write(h.file, strings.Replace(c.files()[h.file], h.word, word, 1))
	return true
}

// moveHome takes an item to another agent's place, where no file is yet. A root file takes its pointers along.
func (c *checkout) moveHome(h home) bool {
	files := c.files()
	free := slices.DeleteFunc(slices.Sorted(maps.Keys(homesByName[h.name])), func(file string) bool { return !isFree(files, file) })
	if len(free) == 0 {
		return false
	}
	to := pick(c.team, free)
	c.note("to %s", to)
	if homesByName[h.name][to] == homesByName[h.name][h.file] {
		c.write(to, files[h.file])
	} else {
		c.write(to, homeText(h.name, to, h.word))
	}
	return c.deleteHome(h)
}

func (c *checkout) deleteHome(h home) bool {
	if h.name == "" {
		return false
	}
	c.note("%s goes, with %s", h.file, h.word)
	testkit.Must(c.t, os.Remove(filepath.Join(c.dir, h.file)))
	return true
}

// loseLock takes both records from a project that is in step. A sync then changes none of the words anywhere.
func (c *checkout) loseLock() bool {
	if c.syncHomes(); !c.passesCheck() {
		return false
	}
	before := c.files()
	for _, record := range []string{lockFile, ".petgen"} {
		testkit.Must(c.t, os.RemoveAll(filepath.Join(c.dir, record)))
	}
	c.note("the lock is gone")
	c.syncHomes()
	c.expectCheckPasses("after the lock was lost")
	c.expectNone("a lost lock cost", c.find(before, mine).without(c.find(c.files(), mine)))
	return before[lockFile] != ""
}

func (c *checkout) syncHomes() bool {
	do := func() (install.Result, error) { return c.petgen().Sync(c.t.Context(), install.Options{}) }
	r := run{before: c.files()}
	isMerging := c.hasConflictInLock()
	r.result, r.err = do()
	r.after = c.files()
	// In a merge, one side's copy may stand beside the other side's record. With no lock, a block whose source has changed looks like an edited one.
	hasUnlistedBlock := r.before[lockFile] == "" && slices.ContainsFunc(slices.Collect(maps.Values(r.before)), anyBlock.MatchString)
	if r.err != nil && (isMerging || hasUnlistedBlock) {
		c.note("refused: %v", r.err)
		r.after.Expect(c.t, r.before, "a refused run wrote")
		return false
	}
	testkit.Must(c.t, r.err)
	c.expectSourcesKept(r)
	if !isMerging { // one side may list a file that is the other side's own
		c.expectNoCopyIsASource(r)
	}
	// A file that a run hands back to the user, or that a merge makes the user's, gets its rank among the sources only in the next.
	if (isMerging || len(c.ownership(r.before).adopted.within(c.ownership(r.after).users)) > 0) && !c.passesCheck() {
		c.tally.add("a second sync was needed")
		return c.syncHomes()
	}
	c.expectCheckPasses("after a sync")
	if len(c.find(r.after, mine).without(c.find(r.before, mine))) > 0 {
		c.tally.add(carried)
	}
	return r.result.Written
}
