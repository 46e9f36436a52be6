//go:build released

package released

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"petgen/internal/testkit"
)

// This file holds the differences from a release that are meant. docs/upgrading.md names each.

// adapterFile matches the two files through which the scenarios' one gate now runs.
var adapterFile = regexp.MustCompile(`(^|/)\.agents/hooks/(run|push-gate-[0-9a-f]{8})\.cjs$`)

// withoutAdapter returns today's names without the adapter's files, and without the folders that are new for their sake.
func withoutAdapter(now, then []string) []string {
	return slices.DeleteFunc(slices.Clone(now), func(name string) bool {
		leadsToOne := func(file string) bool { return adapterFile.MatchString(file) && strings.HasPrefix(file, name) }
		return !slices.Contains(then, name) && slices.ContainsFunc(now, leadsToOne)
	})
}

// decodeAlike decodes a command's JSON without what is meant to differ. start holds the files that the machine began with.
func decodeAlike(t *testing.T, document string, start testkit.Tree) any {
	t.Helper()
	hadConfig := false
	for name := range start {
		hadConfig = hadConfig || path.Base(name) == "opencode.jsonc"
	}
	return alike(decode(t, document), hadConfig)
}

func alike(value any, hadConfig bool) any {
	switch value := value.(type) {
	case []any:
		value = slices.DeleteFunc(value, func(item any) bool { return adapterFile.MatchString(fileNamedBy(item)) })
		for i := range value {
			value[i] = alike(value[i], hadConfig)
		}
		return value
	case map[string]any:
		// A config that petgen starts has prettier's layout, so what it holds is on other lines.
		if line, _ := value["line"].(float64); line > 0 && !hadConfig && path.Base(fileNamedBy(value)) == "opencode.jsonc" {
			value["line"] = "some"
		}
		for key := range value {
			value[key] = alike(value[key], hadConfig)
		}
	}
	return value
}
