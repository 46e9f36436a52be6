package team

import (
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"

	"petgen/generate/install"
	"petgen/internal/e2e/testkit"
	"petgen/internal/item"
	"petgen/plan/host"
)

// This file has a team whose source is Claude Code's own files. Its package and its servers compete for the source's names.

const (
	serversFile = ".mcp.json"
	fromLine    = `"from": "claude-code",`
	carried     = "a sync carried an item of the source"
)

var (
	serverNames = []string{"docs", "wiki"}
	sourceFiles = []string{"CLAUDE.md", ".claude/commands/ship.md", skillFile(".claude", "tea"), skillFile(".claude", "toast")}
)

var stepsWithSource = []step{
	{"sync", 4, func(c *checkout) bool { return c.syncBesideSource(install.Options{}) }},
	{"sync --force", 3, func(c *checkout) bool { return c.syncBesideSource(install.Options{Force: true}) }},
	{"undo", 2, (*checkout).undoBesideSource},
	{"mcp add", 3, (*checkout).addServer},
	{"mcp remove", 2, (*checkout).removeServer},
	{"add a package", 3, (*checkout).addPackage},
	{"remove a package", 2, (*checkout).removePackage},
	{"write an item", 4, (*checkout).writeItem},
	{"take from out, sync, and put it back", 1, (*checkout).pauseSource},
	{"pull", 4, (*checkout).pull},
	{"switch branches", 1, (*checkout).switchBranch},
	{"git clean -x", 1, (*checkout).cleanIgnored},
}

func TestNoItemOfTheSourceChangesOrGoes(t *testing.T) {
	events := []string{carried}
	for _, s := range stepsWithSource {
		events = append(events, s.name)
	}
	simulate(t, events, func(tm *team) {
		tm.syncAfterMerge = func(c *checkout) { c.syncBesideSource(install.Options{}) }
		first := tm.newCheckout("ann")
		first.write(teamFile, `{"format": 1, `+fromLine+` "hosts": ["claude-code", "codex"]}`)
		for _, name := range []string{"tea", "toast"} {
			first.write(skillFile("pantry", name), skillText(name, tm.word(ours)))
		}
		for range 3 {
			first.writeItem()
		}
		tm.share(first)
		tm.takeAll(stepsWithSource)
	})
}

// items returns the source's, by their files or their servers' names. They are those that hold a word of the user's.
func (c *checkout) items(files testkit.Tree) object {
	items := object{}
	for _, name := range sourceFiles {
		if strings.Contains(files[name], mine) {
			items[name] = files[name]
		}
	}
	for name, server := range member(c.decode(files[serversFile]), "mcpServers") {
		if strings.Contains(fmt.Sprint(server), mine) {
			items[name] = server
		}
	}
	return items
}

// writeItem adds an item or changes one. It leaves alone what petgen put there, which would be an edit and no source.
func (c *checkout) writeItem() bool {
	files := c.files()
	word := c.word(mine)
	name := pick(c.team, slices.Concat(sourceFiles, serverNames))
	c.note("%s in %s", word, name)
	config := c.decode(files[serversFile])
	servers := member(config, "mcpServers")
	switch {
	case strings.Contains(fmt.Sprint(files[name], servers[name]), ours), files[name] == "" && listsWhole(files, name):
		return false
	case slices.Contains(serverNames, name):
		servers[name] = object{"command": word}
		c.writeJSON(serversFile, config)
	default:
		c.write(name, skillText(path.Base(path.Dir(name)), word))
	}
	return true
}

// besideSource makes a call, which may be refused, and holds it to the law.
func (c *checkout) besideSource(do call) run {
	r := run{before: c.files()}
	r.result, r.err = do()
	r.after = c.files()
	if r.err != nil {
		c.note("refused: %v", r.err)
		r.after.Expect(c.t, r.before, "a refused run wrote")
	}
	if before, after := c.items(r.before), c.items(r.after); !reflect.DeepEqual(before, after) {
		c.t.Fatalf("the source changed from %q to %q", before, after)
	}
	return r
}

func (c *checkout) syncBesideSource(options install.Options) bool {
	r := c.besideSource(func() (install.Result, error) { return c.petgen().Sync(c.t.Context(), options) })
	if r.err != nil {
		return false
	}
	c.expectCheckPasses("after a sync")
	if len(c.find(r.after, mine).without(c.find(r.before, mine))) > 0 {
		c.tally.add(carried)
	}
	return r.result.Written
}

func (c *checkout) pauseSource() bool {
	declared := c.files()[teamFile]
	if !strings.Contains(declared, fromLine) {
		c.t.Fatalf("a command took from out of %s", declared)
	}
	c.write(teamFile, strings.Replace(declared, fromLine, "", 1))
	r := c.besideSource(func() (install.Result, error) { return c.petgen().Sync(c.t.Context(), install.Options{}) })
	c.write(teamFile, declared)
	return r.result.Written
}

func (c *checkout) undoBesideSource() bool {
	return c.besideSource(func() (install.Result, error) {
		undone, err := c.petgen().Undo(c.t.Context(), install.Options{})
		return resultOf(undone), err
	}).result.Written
}

// isContested holds if a merge has given a unit the place of the user's server. To petgen that is an edit, which a command for the unit may take.
func (c *checkout) isContested(name string) bool {
	files := c.files()
	return c.items(files)[name] != nil && strings.Contains(files[lockFile], `"mcp `+name+`": {`)
}

func (c *checkout) addServer() bool { return c.addServerNamed(pick(c.team, serverNames)) }

func (c *checkout) addServerNamed(name string) bool {
	server := &item.Server{Name: name, Server: host.Server{Transport: host.Stdio, Command: c.word(ours)}}
	options := install.Options{Save: c.tossCoin(), Force: c.tossCoin()}
	options.Force = options.Force && !c.isContested(name)
	c.note("%s, save %v, force %v", server.Name, options.Save, options.Force)
	return c.besideSource(func() (install.Result, error) {
		return c.petgen().Install(c.t.Context(), options, install.Unit{Server: server, Hosts: teamHosts})
	}).result.Written
}

func (c *checkout) removeServer() bool {
	server := &item.Server{Name: pick(c.team, serverNames)}
	// By chance alone, the name is seldom that of a server of petgen's.
	if c.tossCoin() {
		c.addServerNamed(server.Name)
	}
	if c.isContested(server.Name) {
		return false
	}
	c.note("%s", server.Name)
	return c.besideSource(func() (install.Result, error) {
		return c.petgen().Remove(c.t.Context(), install.Options{Force: true}, install.Unit{Server: server})
	}).result.Written
}

func (c *checkout) addPackage() bool {
	return c.besideSource(func() (install.Result, error) {
		return c.petgen().Add(c.t.Context(), install.Options{Force: c.tossCoin()}, install.Package{Source: "./pantry"})
	}).result.Written
}

func (c *checkout) removePackage() bool {
	return c.besideSource(func() (install.Result, error) {
		return c.petgen().Remove(c.t.Context(), install.Options{Force: true}, install.Unit{Name: "pantry"})
	}).result.Written
}
