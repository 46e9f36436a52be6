package formats

import (
	"strings"

	"petgen/internal/item"
	"petgen/internal/secret"
	"petgen/internal/text"
	"petgen/plan/jsonc"
)

// addDenyRules makes one entry of permissions.deny, and names the rest of the permissions. settings may be nil.
func (r *reader) addDenyRules(file string, settings *manifest) {
	e := Entry{Label: item.Label{Kind: item.OfDeny, Name: "permissions"}, Path: file}
	e.deny = item.Deny{Name: e.Name, HooksOff: disablesHooks(settings)}
	permissions := settings.get("permissions")
	// A guard stays as it is while its rules cannot be read.
	switch {
	case settings == nil && r.tree.Has(file):
		e.Broken = unreadable(r.tree.ProblemWith(file), false)
	case permissions == nil:
	case permissions.Kind != jsonc.Object:
		e.Broken = unreadable(settings.errorAt(permissions, "expected an object here"), false)
	case permissions.Get("deny") != nil && permissions.Get("deny").Kind != jsonc.Array:
		e.Broken = unreadable(settings.errorAt(permissions.Get("deny"), "expected a list here"), false)
	default:
		for _, member := range permissions.Children {
			if member == permissions.Get("deny") {
				e.deny.Rules = r.guardedOf(textsOf(member))
			} else if member.Kind != jsonc.Array || len(member.Children) > 0 {
				r.Ignored = append(r.Ignored, "permissions."+member.Key+" in settings.json")
			}
		}
	}
	if e.Broken != nil || e.deny.Rules != nil {
		r.add(e)
	}
}

// guardedOf returns the rules that the other agents can get, and names the others.
func (r *reader) guardedOf(rules []string) (guarded []string) {
	var others []string
	for _, rule := range rules {
		rule = strings.TrimSpace(rule)
		tool, pattern, _ := strings.Cut(strings.TrimSuffix(rule, ")"), "(")
		switch {
		case len(secret.InScript(strings.TrimSuffix(pattern, ":*"))) > 0:
			others = append(others, tool+" with a secret")
		case item.CanGuard(rule):
			guarded = append(guarded, rule)
		case rule != "":
			others = append(others, rule)
		}
	}
	// Each is named, since whoever wrote it counts on it.
	for _, rule := range text.Distinct(others) {
		r.Ignored = append(r.Ignored, "the "+item.Noun(item.OfDeny, 1)+" "+rule)
	}
	return guarded
}
