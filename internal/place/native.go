package place

import (
	"fmt"
	"slices"

	"petgen/internal/item"
	"petgen/internal/lines"
	"petgen/plan/host"
)

// Claude Code can install a plugin by itself. A copy beside that would run each hook twice.

// withoutNativeHost takes Claude Code from a package's hosts if the shared settings of the same scope enable the plugin there.
// It returns the coverage that the native install gives.
func withoutNativeHost(s placer, u Unit) (Unit, []Coverage) {
	isClaude := func(h lines.Host) bool { return h.Name == host.ClaudeCode }
	if u.Sort != lines.Package || u.Selection.Name == "" || !slices.ContainsFunc(u.Hosts, isClaude) {
		return u, nil
	}
	own, other := s.Start(host.Known(host.ClaudeCode)).EnabledPlugin(u.Selection.Name)
	if own == "" {
		if other != "" && u.Goal == lines.Install {
			u.Advice = append(slices.Clone(u.Advice), fmt.Sprintf("Claude Code also has %s enabled by other settings, and so loads it twice; `claude plugin disable %[1]s` ends that", other))
		}
		return u, nil
	}
	var native []Coverage
	for _, e := range u.Entries {
		if label := e.Item.Label(); label.Kind != item.OfPackage {
			native = append(native, Coverage{Label: label, Host: host.ClaudeCode, Entry: e.Name, Remarks: []string{"Claude Code has " + own + " enabled, and so gets no copy"}})
		}
	}
	u.Hosts = slices.DeleteFunc(slices.Clone(u.Hosts), isClaude)
	return u, native
}
