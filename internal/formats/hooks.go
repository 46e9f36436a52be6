package formats

import (
	"cmp"
	"errors"
	"path"
	"strconv"
	"strings"

	"petgen/internal/item"
	"petgen/internal/text"
	"petgen/plan/jsonc"
)

// adapterPath is in each line that petgen wrote. Such a hook is never a source.
const adapterPath = ".agents/hooks/run.cjs"

func (r *reader) addHooksOf(at part) error {
	m, err := r.objectOf(item.OfHook, at)
	if m == nil {
		return err
	}
	events := m.Get("hooks")
	if events == nil && !r.isOwn && !r.isSetup {
		events = m.Node // a manifest may have the events themselves
	}
	if events == nil {
		return nil
	}
	if events.Kind != jsonc.Object {
		return m.errorAt(events, `"hooks" must be an object that has a list for each event`)
	}
	file := cmp.Or(at.path, path.Join(r.root, pluginFile))
	isGiven := map[*jsonc.Node]bool{}
	for _, piece := range r.givenHooks {
		for _, found := range piece.FindIn(m.doc) {
			isGiven[found.Node] = true
		}
	}
	for _, event := range events.Children {
		if event.Kind != jsonc.Array && events == m.Node {
			continue // such as a description
		}
		if event.Kind != jsonc.Array {
			return m.errorAt(event, "expected a list here")
		}
		for _, group := range event.Children {
			r.addGroup(m, file, event.Key, group, isGiven)
		}
	}
	return nil
}

func (r *reader) addGroup(m *manifest, file, event string, group *jsonc.Node, isGiven map[*jsonc.Node]bool) {
	handlers := group.Get("hooks")
	if !handlers.Is(jsonc.Array) {
		handlers = jsonc.NewArray(group) // it has a handler's members, or is broken
	}
	for _, handler := range handlers.Children {
		hook, err := hookOf(event, handler)
		hook.Matcher = textOf(group.Get("matcher"))
		if isGiven[handler] || strings.Contains(hook.Command, adapterPath) {
			continue
		}
		// The name must not change when other hooks come and go, so it goes by the script.
		base := strings.Trim(item.PlainName(spaced(hook.Event))+"-"+scriptIn(hook.Command), "-")
		e := Entry{Label: item.Label{Kind: item.OfHook, Name: base}, Path: file, Description: hook.Command, Broken: m.failAt(handler, err), hook: hook}
		if hook.Command != "" && hook.Timeout == 0 && handler.Get("timeout") != nil {
			e.limits = append(e.limits, "its timeout is no number of seconds, so the default holds")
		}
		if e.Broken == nil && (r.isOwn || r.isSetup) && len(hook.Secrets()) > 0 {
			e.Broken = errHoldsSecret(file, "$TOKEN")
			e.Description = ""
		}
		for r.isTaken(e.Label) {
			r.hooksNamed[base]++
			e.Name = base + "-" + strconv.Itoa(r.hooksNamed[base]+1)
		}
		r.add(e)
	}
}

var (
	scriptFile = text.LazyRegexp(`([\w-]{1,40})\.(?:sh|bash|py|[cm]?js|ts|cmd|ps1|rb)\b`)
	capital    = text.LazyRegexp(`[A-Z]`)
	eventName  = text.LazyRegexp(`^[A-Z][A-Za-z]{1,40}$`)
)

// spaced puts a space before each word of a name such as SessionEnd.
func spaced(name string) string { return capital().ReplaceAllString(name, " $0") }

func scriptIn(command string) string {
	if found := scriptFile().FindAllStringSubmatch(command, -1); found != nil {
		return item.PlainName(found[len(found)-1][1])
	}
	return ""
}

func hookOf(event string, handler *jsonc.Node) (item.Hook, error) {
	hook := item.Hook{Event: item.EventOf(event)}
	switch typeName := textOf(handler.Get("type")); {
	case !eventName().MatchString(event):
		return hook, errors.New("its event is none of Claude Code's")
	case handler.Kind != jsonc.Object:
		return hook, errors.New("a hook must be an object")
	case typeName != "" && typeName != "command":
		hook.Extras = handler.Respelled().Children
		return hook, nil
	case strings.TrimSpace(textOf(handler.Get("command"))) == "":
		return hook, errors.New("it has no command")
	}
	hook.Command = textOf(handler.Get("command"))
	if args := handler.Get("args"); args.Is(jsonc.Array) {
		hook.Command, hook.HasArguments = quoted(hook.Command), true
		for _, arg := range args.Children {
			hook.Command += " " + quoted(arg.Text)
		}
	}
	for _, member := range handler.Respelled().Children {
		switch member.Key {
		case "type", "command", "args":
		case "timeout":
			const day = 24 * 60 * 60
			if seconds, err := strconv.ParseFloat(member.Text, 64); err == nil && seconds > 0 {
				hook.Timeout = min(seconds, day)
			}
		default:
			hook.Extras = append(hook.Extras, member)
		}
	}
	return hook, nil
}

// quoted returns one word of a line for bash. The adapter fills in a plugin's folders inside single quotes too.
func quoted(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }
