package team

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"petgen/internal/e2e/testkit"
)

// This file tells sources from copies by the lock and the markers alone, without petgen's own reader.

var (
	anyBlock      = regexp.MustCompile(`(?s)<!-- petgen:.*?<!-- /petgen:[^>]*>`)
	pointersBlock = regexp.MustCompile(`(?s)<!-- petgen:pointers -->.*?<!-- /petgen:pointers -->`)
	pieceInLock   = regexp.MustCompile(`(?m)^ *(\{"name":.*\}),?$`)
)

var configOf = map[string]string{
	claude: serversFile, "copilot-cli": serversFile, cursor: ".cursor/mcp.json", "gemini-cli": ".gemini/settings.json",
	codex: ".codex/config.toml", "opencode": ".opencode/opencode.jsonc",
}

type listedPiece struct {
	Kind, File, Start, Among, Key string
	Hosts                         []string
	Adopted                       bool
}

// ownership sorts the words of a project. The adopted ones are in copies that were the user's before, and that outlive their source.
type ownership struct{ users, adopted, copies spots }

// ownership reads the lock by its lines, and so takes both sides of a conflict.
func (c *checkout) ownership(files testkit.Tree) ownership {
	var pieces []listedPiece
	for _, line := range pieceInLock.FindAllStringSubmatch(files[lockFile], -1) {
		var piece listedPiece
		testkit.Must(c.t, json.Unmarshal([]byte(line[1]), &piece))
		pieces = append(pieces, piece)
	}
	// Of two sides of a conflict, the one that calls a piece adopted counts.
	pieces = append(slices.DeleteFunc(slices.Clone(pieces), func(p listedPiece) bool { return !p.Adopted }), pieces...)
	o := ownership{spots{}, spots{}, spots{}}
	for s := range c.find(files, mine) {
		isInBlock := !strings.Contains(anyBlock.ReplaceAllString(files[s.file], ""), s.word)
		i := slices.IndexFunc(pieces, func(p listedPiece) bool {
			isInConfig := slices.ContainsFunc(p.Hosts, func(name string) bool { return configOf[name] == s.file })
			return p.File == s.file && (p.Kind == "file" || isInBlock && p.Adopted) || p.Among == "servers" && p.Key == c.kinds[s.word] && isInConfig
		})
		isInListedBlock := slices.ContainsFunc(anyBlock.FindAllString(files[s.file], -1), func(block string) bool {
			return strings.Contains(block, s.word) && slices.ContainsFunc(pieces, func(p listedPiece) bool { return p.File == s.file && strings.HasPrefix(block, p.Start) })
		})
		switch {
		case i >= 0 && pieces[i].Adopted:
			o.adopted[s] = true
		case i >= 0 || isInBlock && isInListedBlock:
			o.copies[s] = true
		case !isInBlock:
			o.users[s] = true
		}
	}
	return o
}

// expectSourcesKept holds that each of the user's words stays, and that a file which is still only the user's changes in its pointers alone.
func (c *checkout) expectSourcesKept(r run) {
	before, after := c.ownership(r.before), c.ownership(r.after)
	// What petgen wrote in this checkout is a copy here, even if a pulled lock does not list it. Such a file may go only if its word stays elsewhere.
	mayGo := c.memory.written.where(func(s spot) bool { return c.kinds[s.word] != "" || isIn(after.users.with(after.adopted))(s) })
	c.expectNone("the user's own is lost", before.users.without(c.find(r.after, mine)).without(mayGo))
	c.memory.written = after.copies
	for s := range after.adopted {
		c.adopted[s.file] = true
	}
	for s := range before.users.within(after.users) {
		was, is := r.before[s.file], r.after[s.file]
		// The blocks that it had before it was a source may go.
		isKept := slices.Contains([]string{withoutBlocks(anyBlock, was), withoutBlocks(pointersBlock, was)}, withoutBlocks(pointersBlock, is))
		if c.kinds[s.word] == "" && isSourceOf(after, s) && !isKept {
			c.t.Fatalf("the source %s changed from %q to %q", s.file, was, is)
		}
	}
}

// isSourceOf reports whether a word is carried from just this place. A file that "from" does not read may get blocks, as any other does.
func isSourceOf(o ownership, source spot) bool {
	hasWord := func(s spot) bool { return s.word == source.word }
	return len(o.copies.where(hasWord)) > 0 && len(o.users.with(o.adopted).where(hasWord)) == 1
}

// isIn returns a test for a spot whose word is among some others.
func isIn(others spots) func(spot) bool {
	return func(s spot) bool { return len(others.where(func(other spot) bool { return other.word == s.word })) > 0 }
}

func withoutBlocks(blocks *regexp.Regexp, content string) string {
	return strings.TrimSpace(blocks.ReplaceAllString(content, ""))
}

// expectNoCopyIsASource holds that each copy has the word of a file that is none, and that only an adopted one or the last root file turns into the user's.
func (c *checkout) expectNoCopyIsASource(r run) {
	before, after := c.ownership(r.before), c.ownership(r.after)
	c.expectNone("a copy has no source", after.copies.without(after.copies.where(isIn(after.users.with(after.adopted)))))
	handedOver := before.copies.within(after.users).where(func(s spot) bool {
		return homesByName["root"][s.file] == "" && !strings.Contains(s.file, "-md.") && !c.adopted[s.file]
	})
	c.expectNone("a copy has become the user's", handedOver)
}
