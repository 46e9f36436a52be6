package lockfile

import (
	"regexp"
	"slices"
	"testing"
)

// storedMemory is frozen: checkouts keep such a text in .petgen/backups/N/memory, after a line that ties it to their folder.
const storedMemory = `{"format":1,"units":{"from claude-code":{"generator":"from","instance":"claude-code","source":"own files","declared":true,"hosts":["codex"],"pieces":[
  {"name":"instructions claude-md","hosts":["codex"],"kind":"block","role":"instructions","file":"AGENTS.md",
    "start":"<!-- petgen:claude-md -->","end":"<!-- /petgen:claude-md -->",
    "hashes":{"":"8e76632d4bb1edb996a06ed18ba027be"},"unspaced":"3daa6bb31940f085636347a3b35f70c9"},
  {"name":"mcp docs","hosts":["codex"],"kind":"member","among":"servers","key":"docs",
    "hashes":{"/command":"46d57c256159f0cb010c6d1ea876dca9"}},
  {"name":"skill tea","hosts":["codex"],"kind":"file","role":"skill","file":".agents/skills/tea/SKILL.md",
    "hashes":{"":"5dafd9244fccd5236971098bb9eadd67"}}]}}}`

func TestAStoredMemoryIsReadWhole(t *testing.T) {
	memory := ParseCheckout(storedMemory)
	unit := memory[Key("from", "claude-code")]
	if !unit.Declared || len(unit.Pieces) != 3 || unit.Pieces[0].Unspaced == "" || unit.Pieces[1].Key != "docs" {
		t.Fatalf("read as %+v", memory)
	}
	if want := regexp.MustCompile(`\n +`).ReplaceAllString(storedMemory, "") + "\n"; memory.String() != want {
		t.Errorf("written back as\n%s", memory)
	}
}

// storedMemoryWithLimits is frozen too. It has the key of one limit that a run has told of.
const storedMemoryWithLimits = `{"format":1,"units":{"kit":{"generator":"kit","source":"folder:kit","hosts":["codex"],"pieces":[
  {"name":"skill tea","hosts":["codex"],"kind":"file","role":"skill","file":".agents/skills/tea/SKILL.md",
    "hashes":{"":"5dafd9244fccd5236971098bb9eadd67"}}],
  "told":{"codex":["dd6869ff"]}}}}`

func TestAStoredMemoryKeepsTheLimitsThatWereTold(t *testing.T) {
	memory := ParseCheckout(storedMemoryWithLimits)
	if told := memory["kit"].Told["codex"]; !slices.Equal(told, []string{LimitKey("skill tea", "it runs no shell line")}) {
		t.Fatalf("read as %+v", memory)
	}
	if want := regexp.MustCompile(`\n +`).ReplaceAllString(storedMemoryWithLimits, "") + "\n"; memory.String() != want {
		t.Errorf("written back as\n%s", memory)
	}
}
