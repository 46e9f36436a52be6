//go:build released

package released

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// freeFields hold wording, generated text or the time. Each must keep its type, and may change its value.
var freeFields = strings.Fields(`
	.text .version .notes .error.message .entries.reason .changes.diff .pieces.text .run.time .runs.time
	.opencode.error .checks.message .checks.fix
	.units.entries.reason .approvals.how .tests.message .hosts.title .hosts.ran
	.generators.description .generators.parameters.help .generators.parameters.accepts`)

// growingLists may gain items, in any place.
var growingLists = []string{".generators", ".generators.parameters", ".checks", ".tests", ".hosts", ".hosts.kinds", ".hosts.aliases"}

func decode(t *testing.T, document string) (value any) {
	t.Helper()
	if err := json.Unmarshal([]byte(document), &value); err != nil {
		t.Fatalf("%v in %q", err, document)
	}
	return value
}

// losses lists what the release's JSON value has at a path, and today's lacks or has changed.
func losses(path string, then, now any) []string {
	if reflect.TypeOf(then) != reflect.TypeOf(now) {
		return []string{fmt.Sprintf("%s was %v, and is %v", path, then, now)}
	}
	if slices.Contains(freeFields, strings.TrimPrefix(path, ".projects")) {
		return nil
	}
	switch then := then.(type) {
	case map[string]any:
		var found []string
		for key, value := range then {
			found = append(found, losses(path+"."+key, value, now.(map[string]any)[key])...)
		}
		return found
	case []any:
		return listLosses(path, then, now.([]any))
	}
	if then != now {
		return []string{fmt.Sprintf("%s was %v, and is %v", path, then, now)}
	}
	return nil
}

func listLosses(path string, then, now []any) []string {
	now = slices.DeleteFunc(slices.Clone(now), namesPrivateFile)
	var found []string
	if slices.Contains(growingLists, path) {
		for _, old := range then {
			if !slices.ContainsFunc(now, func(item any) bool { return len(losses(path, old, item)) == 0 }) {
				found = append(found, fmt.Sprintf("%s has lost or changed %v", path, old))
			}
		}
		return found
	}
	if len(then) != len(now) {
		return []string{fmt.Sprintf("%s was %v, and is %v", path, then, now)}
	}
	for i := range then {
		found = append(found, losses(path, then[i], now[i])...)
	}
	return found
}

// namesPrivateFile tells an item of a list of files or changes that is about one of petgen's own files.
func namesPrivateFile(item any) bool { return isPrivate(fileNamedBy(item)) }

func fileNamedBy(item any) string {
	if change, is := item.(map[string]any); is {
		item = change["file"]
	}
	name, _ := item.(string)
	return name
}

func TestLossesAllowOnlyGainsAndNewWording(t *testing.T) {
	const then = `{"ok": true, "text": "a", "files": ["a"], "checks": [{"name": "a"}]}`
	for now, want := range map[string]int{
		`{"ok": true, "text": "b", "files": ["a"], "checks": [{"name": "b"}, {"name": "a", "new": 1}], "new": 1}`: 0,
		`{"ok": false, "text": "a", "files": ["a"], "checks": [{"name": "a"}]}`:                                   1,
		`{"ok": true, "text": 1, "files": ["a", "b"], "checks": [{"name": "b"}]}`:                                 3,
		`{"ok": true, "text": "a", "files": [".petgen/b", "a"], "checks": [{"name": "a"}]}`:                       0,
		`{}`: 4,
	} {
		if found := losses("", decode(t, then), decode(t, now)); len(found) != want {
			t.Errorf("%s: got %q, want %d losses", now, found, want)
		}
	}
}
