// Package opencode knows where OpenCode's config files are, which of them wins, and which shape a file has.
// It touches neither the disk nor the environment.
package opencode

import (
	"errors"
	"path"
	"strings"
)

// Platform is a family of path rules. It is a parameter so that each can be tested anywhere.
type Platform int

// The platforms.
const (
	POSIX Platform = iota
	Windows
)

// PlatformOf tells from an absolute path's spelling which platform it is for.
func PlatformOf(absolute string) Platform {
	if Windows.IsAbs(absolute) {
		return Windows
	}
	return POSIX
}

// IsAbs reports whether name is an absolute path.
func (p Platform) IsAbs(name string) bool {
	if p == POSIX {
		return strings.HasPrefix(name, "/")
	}
	return strings.HasPrefix(name, `\\`) || len(name) > 2 && (name[1:3] == `:\` || name[1:3] == ":/")
}

// Join joins and cleans path elements, which may use forward slashes.
func (p Platform) Join(elements ...string) string {
	if p == POSIX {
		return path.Join(elements...)
	}
	slashed := strings.ReplaceAll(strings.Join(elements, "/"), `\`, "/")
	joined := strings.ReplaceAll(path.Clean(slashed), "/", `\`)
	if strings.HasPrefix(slashed, "//") {
		return `\` + joined // cleaning halved the prefix of a network path
	}
	return joined
}

func (p Platform) same(a, b string) bool {
	return a == b || p == Windows && strings.EqualFold(a, b)
}

// Env is the part of the environment that decides which config OpenCode reads.
type Env struct {
	Platform       Platform
	Home           string
	XDGConfigHome  string // XDG_CONFIG_HOME
	ConfigDir      string // OPENCODE_CONFIG_DIR, made absolute
	ConfigFile     string // OPENCODE_CONFIG, made absolute
	ConfigContent  string // OPENCODE_CONFIG_CONTENT
	DisableProject bool   // OPENCODE_DISABLE_PROJECT_CONFIG
	ManagedDir     string // an administrator's config, which is read last
}

// globalDir follows the XDG rules on every platform, as OpenCode does: never %APPDATA%.
func (e Env) globalDir() (string, error) {
	switch {
	case e.Platform.IsAbs(e.XDGConfigHome):
		return e.Platform.Join(e.XDGConfigHome, "opencode"), nil
	case e.Platform.IsAbs(e.Home):
		return e.Platform.Join(e.Home, ".config/opencode"), nil
	}
	return "", errors.New("cannot find the global config folder; set HOME, XDG_CONFIG_HOME or OPENCODE_CONFIG_DIR to an absolute path")
}
