package opencode

import (
	"slices"
	"strings"
)

// Version is a major version of OpenCode.
type Version string

// The versions whose behaviour is known.
const (
	V1 Version = "1"
	V2 Version = "2"
)

// Layer is one source of config.
type Layer struct {
	// Path is an absolute path, or the name of the variable that Content came from.
	Path    string
	Content string
	// Replaces marks the files among which, on OpenCode 1, the last with an array hides that array in the others.
	Replaces bool
}

// Layers lists the config sources that a version reads; later ones win.
// ancestors runs from the working directory up to the top of the file system, and its first inRepo are in the git repository.
func (e Env) Layers(version Version, ancestors []string, inRepo int) []Layer {
	var layers []Layer
	add := func(layer Layer) {
		if !slices.ContainsFunc(layers, func(other Layer) bool { return other.Path == layer.Path }) {
			layers = append(layers, layer)
		}
	}
	folder := func(dir string) {
		if dir != "" {
			add(Layer{Path: e.Platform.Join(dir, jsonName)})
			add(Layer{Path: e.Platform.Join(dir, jsoncName)})
		}
	}
	dotFolder := func(dir string) {
		if dir != "" {
			folder(e.Platform.Join(dir, Dir))
		}
	}

	global, _ := e.globalDir() // without one, there are no global layers
	switch {
	case version == V1 && global != "":
		for _, name := range []string{legacyName, jsonName, jsoncName} {
			add(Layer{Path: e.Platform.Join(global, name), Replaces: true})
		}
	case version == V2 && e.ConfigDir != "":
		folder(e.ConfigDir)
	default:
		folder(global)
	}
	if e.ConfigFile != "" {
		add(Layer{Path: e.ConfigFile})
	}

	ancestors = e.Projects(version, ancestors, inRepo)
	downwards := slices.Clone(ancestors)
	slices.Reverse(downwards)
	for _, dir := range downwards {
		folder(dir)
	}
	if version == V1 {
		for _, dir := range append(slices.Clone(ancestors), e.Home) {
			dotFolder(dir)
		}
		folder(e.ConfigDir)
	} else {
		for _, dir := range downwards {
			dotFolder(dir)
		}
	}

	if strings.TrimSpace(e.ConfigContent) != "" {
		add(Layer{Path: "OPENCODE_CONFIG_CONTENT", Content: e.ConfigContent})
	}
	folder(e.ManagedDir)
	return layers
}

// Projects returns those of the ancestors in which a version looks for config. OpenCode 2 goes past the git root.
func (e Env) Projects(version Version, ancestors []string, inRepo int) []string {
	switch {
	case version == V1 && e.DisableProject:
		return nil
	case version == V1 && inRepo > 0:
		return ancestors[:inRepo]
	}
	return ancestors
}
