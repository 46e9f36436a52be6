package opencode

import "slices"

// Step is one thing that OpenCode loads: a Layer, or the agents' files of a config folder.
type Step struct {
	Layer
	Folder string // "" for a Layer
}

// Steps returns the Layers with the config folders among them, in load order.
func (e Env) Steps(version Version, ancestors []string, inRepo int) []Step {
	global, _ := e.globalDir() // without one, no layer is in it
	folders := []string{e.Platform.Join(e.ConfigDir)}
	if version == V2 {
		folders = append(folders, global, e.Platform.Join(e.ManagedDir))
	}
	var steps []Step
	addFolder := func(dir string) {
		if step := (Step{Folder: dir}); dir != "" && !slices.Contains(steps, step) {
			steps = append(steps, step)
		}
	}
	for _, layer := range e.Layers(version, ancestors, inRepo) {
		dir := e.Platform.Join(layer.Path, "..")
		inDotFolder := dir == e.Platform.Join(dir, "..", Dir) && layer.Path != e.ConfigFile
		if version == V1 && inDotFolder {
			// OpenCode 1 reads the global agents late: after a project's opencode.json, and before its .opencode.
			addFolder(global)
		}
		steps = append(steps, Step{Layer: layer})
		if layer.Path == e.Platform.Join(dir, jsoncName) && !layer.Replaces && (inDotFolder || slices.Contains(folders, dir)) {
			addFolder(dir)
		}
	}
	return steps
}
