package host

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"petgen/plan"
)

// Env is the scope and the machine for which a host's paths are worked out. Paths have forward slashes on every platform.
type Env struct {
	Global bool
	OS     string // as runtime.GOOS
	Home   string
	// Path returns the absolute path in a variable, or "".
	Path func(variable string) string
	// Glob, if set, returns the first path that a wildcard matches, or "".
	Glob func(wildcard string) string
	// OpenCode is that host's Layout for the scope, and OpenCodeRoot its global folder.
	OpenCode     plan.Layout
	OpenCodeRoot string
	// Reference returns how OpenCode's config names one of the scope's files.
	Reference func(file string) string
}

// Root is a folder or file outside any project that a global run may write in.
type Root struct {
	Path string
	// Named means that a variable names it, so that the host may count on its being there.
	Named bool
	// Live marks a file in which the host keeps its own state; see configFiles.Live.
	Live bool
}

// Roots returns the host's global places, as far as the environment gives them.
func (h *Host) Roots(e Env) []Root {
	var roots []Root
	for _, name := range append(slices.Sorted(maps.Keys(h.data.Roots)), sharedRoot) {
		if root := h.root(e, name); root.Path != "" {
			global := h.data.Servers.Global
			root.Live = global != nil && global.Live && slices.Contains(global.Files, "{"+name+"}")
			roots = append(roots, root)
		}
	}
	return roots
}

// sharedRoot is a root of every host: the folder for the files that petgen keeps for all of them.
const sharedRoot = "shared"

func (h *Host) placesOf(root string) []string {
	if root == sharedRoot {
		return []string{"~/.agents"}
	}
	return h.data.Roots[root]
}

func (h *Host) root(e Env, name string) Root {
	for _, place := range h.placesOf(name) {
		if platform, rest, limited := strings.Cut(place, ":"); limited {
			if platform != e.OS {
				continue
			}
			place = rest
		}
		first, rest, _ := strings.Cut(place, "/")
		root := Root{Path: e.Home}
		switch first {
		case "~":
		case "opencode":
			root = Root{Path: e.OpenCodeRoot, Named: e.Path != nil && e.Path("OPENCODE_CONFIG_DIR") != ""}
		default:
			root = Root{Path: e.Path(strings.TrimPrefix(first, "$")), Named: rest == ""}
		}
		switch {
		case root.Path == "":
		case !strings.Contains(rest, "*"):
			root.Path = e.join(root.Path, rest)
			return root
		case e.Glob != nil && e.Glob(e.join(root.Path, rest)) != "":
			return Root{Path: e.Glob(e.join(root.Path, rest))}
		}
	}
	return Root{}
}

func (e Env) join(base, rest string) string {
	if e.OS != "windows" {
		return path.Join(base, rest)
	}
	base = strings.ReplaceAll(base, `\`, "/")
	if strings.HasPrefix(base, "//") {
		return "/" + path.Join(base, rest) // cleaning halves the prefix of a network path
	}
	return path.Join(base, rest)
}

// resolve returns a path of the host's data as it is on this machine: relative to the project, or absolute.
func (h *Host) resolve(e Env, written string) (string, error) {
	rooted, isRooted := strings.CutPrefix(written, "{")
	if !isRooted {
		return written, nil
	}
	name, rest, _ := strings.Cut(rooted, "}")
	root := h.root(e, name)
	if root.Path == "" {
		return "", fmt.Errorf("cannot find %s's global config; set HOME to an absolute path", h.Title)
	}
	return root.Path + rest, nil
}

// Detected reports whether the host is in use in the scope. exists takes a path that is relative to the project, or absolute.
func (h *Host) Detected(e Env, exists func(path string) bool) bool {
	return slices.ContainsFunc(h.data.Signs.In(e.Global), func(sign string) bool {
		resolved, err := h.resolve(e, sign)
		return err == nil && exists(resolved)
	})
}

// HiddenBy returns, for each file that hides others, those that the host stops reading once it exists.
func (h *Host) HiddenBy(e Env) map[string][]string {
	hidden := map[string][]string{}
	for _, rule := range h.data.Hides {
		hider, _ := h.resolve(e, rule.File) // without a home there is no such file
		if victim, err := h.resolve(e, rule.Hidden); err == nil {
			hidden[hider] = append(hidden[hider], victim)
		}
	}
	return hidden
}
