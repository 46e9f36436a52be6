package opencode

import (
	"path"
	"strings"
)

// Dir is the folder in a project that OpenCode treats like the global one.
const Dir = ".opencode"

// NewConfig is what a config starts as. Without $schema, OpenCode 1 would rewrite the file.
const NewConfig = "{\n  \"$schema\": \"https://opencode.ai/config.json\"\n}\n"

const (
	legacyName = "config.json"
	jsonName   = "opencode.json"
	jsoncName  = "opencode.jsonc"
)

// IsConfigName reports whether OpenCode may read a file of this name as a config.
func IsConfigName(name string) bool {
	return name == legacyName || name == jsonName || name == jsoncName
}

// Scope is a project or the global config folder. Paths in it are relative to Root, with forward slashes.
type Scope struct {
	Root   string
	Global bool

	env Env
	// extra marks an OPENCODE_CONFIG_DIR, which OpenCode 1 reads as one more layer and not as its global folder.
	extra bool
}

// ProjectScope returns the scope of the project at an absolute path.
func ProjectScope(env Env, root string) Scope { return Scope{Root: root, env: env} }

// GlobalScope returns the scope of OPENCODE_CONFIG_DIR if that is set, else of the global folder.
func GlobalScope(env Env) (Scope, error) {
	dir, err := env.globalDir()
	if env.ConfigDir == "" {
		return Scope{Root: dir, Global: true, env: env}, err
	}
	root := env.Platform.Join(env.ConfigDir)
	return Scope{Root: root, Global: true, env: env, extra: !env.Platform.same(root, dir)}, nil
}

// Configs lists the scope's config files in load order, which is also the order of preference for writing.
func (s Scope) Configs() []string {
	if s.Global {
		return []string{legacyName, jsonName, jsoncName}
	}
	return []string{jsonName, jsoncName, Dir + "/" + jsonName, Dir + "/" + jsoncName}
}

// DefaultConfig is the file to create where there is none.
func (s Scope) DefaultConfig() string { return s.Place(Dir + "/" + jsoncName) }

// Readers says which versions of OpenCode read a config file.
type Readers int

// The possible readers.
const (
	Both Readers = iota
	V1Only
	Neither
)

// ReadersOf returns who reads one of the scope's Configs.
func (s Scope) ReadersOf(config string) Readers {
	switch {
	case config != legacyName:
		return Both
	case s.extra:
		return Neither
	}
	return V1Only
}

// ArraysReplace reports whether, on OpenCode 1, the last file with an array hides that array in the others.
func (s Scope) ArraysReplace() bool { return s.Global && !s.extra }

// Place returns where a file that a generator names for a project goes in this scope.
func (s Scope) Place(file string) string {
	if s.Global {
		return strings.TrimPrefix(file, Dir+"/")
	}
	return file
}

// Spellings returns a generator's file, and then its other path if OpenCode loads that folder under two names.
func (s Scope) Spellings(file string) []string {
	places := []string{s.Place(file)}
	for _, kind := range []string{"agent", "command", "plugin", "skill", "tool"} {
		one, many := Dir+"/"+kind+"/", Dir+"/"+kind+"s/"
		if rest, ok := strings.CutPrefix(file, one); ok {
			places = append(places, s.Place(many+rest))
		} else if rest, ok := strings.CutPrefix(file, many); ok {
			places = append(places, s.Place(one+rest))
		}
	}
	return places
}

// Reference returns how a config names a generator's file. OpenCode looks for a
// relative path from the working directory, so a global config needs an absolute one.
func (s Scope) Reference(file string) string {
	if s.Global {
		return s.env.Platform.Join(s.Root, s.Place(file))
	}
	return file
}

// Refers reports whether reference is some spelling of a generator's file.
func (s Scope) Refers(reference, file string) bool {
	platform := s.env.Platform
	if rest, ok := strings.CutPrefix(reference, "~/"); ok {
		reference = platform.Join(s.env.Home, rest)
	}
	if platform.IsAbs(reference) {
		return platform.same(platform.Join(reference), platform.Join(s.Root, s.Place(file)))
	}
	return !s.Global && platform.same(path.Clean(strings.ReplaceAll(reference, `\`, "/")), file)
}

// Portable recognises the way in which another home's petgen named a generator's file in this global folder, which
// has been synced since. It returns the spelling that serves every home, or "" for any other reference.
func (s Scope) Portable(reference, file string) string {
	slashed := func(name string) string { return strings.ReplaceAll(name, `\`, "/") }
	inHome, below := strings.CutPrefix(slashed(s.Reference(file)), strings.TrimSuffix(slashed(s.env.Home), "/")+"/")
	if !s.Global || s.env.Home == "" || !below || s.Refers(reference, file) {
		return ""
	}
	if !PlatformOf(reference).IsAbs(reference) || !strings.HasSuffix(slashed(reference), "/"+inHome) {
		return ""
	}
	return "~/" + inHome
}
