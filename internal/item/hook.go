package item

import (
	"maps"
	"slices"
	"sync"

	"petgen/plan/host"
	"petgen/plan/jsonc"
)

// BeforeShell is the one neutral event whose script gets its host's own input.
const BeforeShell = "before-shell"

// claudesEvents gives Claude Code's name for each neutral event. The names are in that host's table of events.
var claudesEvents = sync.OnceValue(func() map[string]string {
	names := map[string]string{}
	for neutral, event := range host.Known(host.ClaudeCode).Forms().Events {
		if event.Name != "" && neutral != BeforeShell {
			names[neutral] = event.Name
		}
	}
	return names
})

// Events lists the neutral ones of a Hook.
func Events() []string { return slices.Sorted(maps.Keys(claudesEvents())) }

// EventOf returns the neutral name of one of Claude Code's events, or else that event itself.
func EventOf(claudes string) string {
	for neutral, name := range claudesEvents() {
		if name == claudes {
			return neutral
		}
	}
	return claudes
}

// ClaudesEvent returns Claude Code's name for a neutral event, and "" for any other.
func ClaudesEvent(neutral string) string { return claudesEvents()[neutral] }

// Hook is a command that was written for Claude Code, and that the adapter runs unchanged on any host.
type Hook struct {
	// Name is safe as a file's, and differs from that of any other hook.
	Name string
	// Event is a neutral one, or else one that only Claude Code has.
	Event   string
	Matcher string
	Timeout float64 // in seconds, or 0
	Local   bool

	// Either a Command is run by bash, or a Script is copied and run.
	Command string
	Script  *Script
	// Package names the plugin whose root and data folder the command gets.
	Package string
	// Servers gives, for each installed server of that plugin, the name that Claude Code has for it inside the plugin, such as plugin_kit_db.
	Servers map[string]string
	// Names does so for its subagents, skills and commands, if the hook mentions any.
	Names map[string]string
	// Env has defaults of variables.
	Env map[string]string
	// ScriptText is that of the files which the Command runs, as far as its reader could find them.
	ScriptText string
	// HasArguments means that its source has the Command as a program and its "args".
	HasArguments bool
	// Extras are the further members of Claude Code's handler. With a "type", it runs no command and they are all of it.
	Extras []*jsonc.Node
}

// Label implements Item.
func (h Hook) Label() Label { return Label{OfHook, h.Name} }

// Extra returns one of the Extras, or nil.
func (h Hook) Extra(key string) *jsonc.Node { return jsonc.NewObject(h.Extras...).Get(key) }

// IsAsync reports whether nobody waits for the hook.
func (h Hook) IsAsync() bool { return h.Extra("async") != nil && h.Extra("async").Text == "true" }

// Script is a file that a hook runs. Its Path is just a name. Without an Interpreter it runs by its #! line.
type Script struct {
	File
	Interpreter string
	Stamped     bool
}

// NativeHook is a script that gets a host's own input, at one of that host's own events or BeforeShell.
type NativeHook struct {
	Name, Event string
	Local       bool
	Script      Script
}

// Label implements Item.
func (h NativeHook) Label() Label { return Label{OfHook, h.Name} }

// Handler is a hook in one host's own JSON.
type Handler struct {
	Name, Event string
	Local       bool
	Value       *jsonc.Node
}

// Label implements Item.
func (h Handler) Label() Label { return Label{OfHook, h.Name} }
