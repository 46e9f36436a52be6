// Package project is where a command works: a scope, which is a project's folder or the user's global config, and that scope opened.
package project

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/afero"

	"petgen/internal/item"
	"petgen/internal/lockfile"
	"petgen/internal/machine"
	"petgen/internal/source"
	"petgen/internal/teamfile"
	"petgen/plan/host"
	"petgen/plan/opencode"
)

// Scope says where a command's files are. It has read nothing yet.
type Scope struct {
	Machine machine.Machine
	Global  bool
	// Base is the folder that a relative path of a plan starts from. Globally only OpenCode's paths are relative.
	Base  string
	Env   host.Env
	Names source.Scope
	// Detected returns the hosts that have files in the scope or, for a project with none, in the home.
	Detected func() []*host.Host
}

// At returns the scope of the project in a folder.
func At(m machine.Machine, root string) Scope {
	env := m.HostEnv(opencode.ProjectScope(m.OpenCode(), root))
	return Scope{Machine: m, Base: root, Env: env, Names: source.Scope{Project: root, TeamFolder: root}}.DetectingBy(m.Exists)
}

// Global returns the scope of the user's own config.
func Global(m machine.Machine) (Scope, error) {
	folder, err := opencode.GlobalScope(m.OpenCode())
	s := Scope{Machine: m, Global: true, Base: folder.Root, Env: m.HostEnv(folder), Names: source.Scope{TeamFolder: m.ConfigDir()}}
	return s.DetectingBy(m.Exists), err
}

// DetectingBy returns the scope with a test for the paths that show a host to be in use.
func (s Scope) DetectingBy(isSign func(path string) bool) Scope {
	s.Detected = sync.OnceValue(func() []*host.Host {
		found := s.inUse(s.Global, isSign)
		if len(found) == 0 && !s.Global {
			return s.inUse(true, isSign)
		}
		return found
	})
	return s
}

// InUse returns the hosts that have files in the project, or else with global in the home.
func (s Scope) InUse(global bool) []*host.Host { return s.inUse(global, s.Machine.Exists) }

func (s Scope) inUse(global bool, isSign func(path string) bool) []*host.Host {
	e := s.Env
	e.Global = global
	return host.InUse(e, func(path string) bool { return isSign(s.Abs(path)) })
}

// Abs returns where a plan's path is on disk.
func (s Scope) Abs(path string) string {
	path = filepath.FromSlash(path)
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(s.Base, path)
}

// Real is Abs with the links resolved.
func (s Scope) Real(path string) string { return s.Machine.Real(s.Abs(path)) }

// Root is the folder that a result is about: the project, or the home.
func (s Scope) Root() string {
	if s.Global {
		return cmp.Or(s.Machine.Home(), s.Store())
	}
	return s.Base
}

// Shorten returns the Root for some absolute paths. If all are OpenCode's global files and there is no global lock, that is OpenCode's
// folder, and it makes them relative to it.
func (s Scope) Shorten(paths []*string) string {
	folder := filepath.ToSlash(s.Base) + "/"
	isElsewhere := func(path *string) bool { return !strings.HasPrefix(*path, folder) }
	isAboutTeam := len(paths) == 0 && s.Machine.Exists(s.Abs(s.TeamPath()))
	if !s.Global || isAboutTeam || slices.ContainsFunc(paths, isElsewhere) || s.Machine.Exists(s.Abs(s.LockPath())) {
		return s.Root()
	}
	for _, path := range paths {
		*path = strings.TrimPrefix(*path, folder)
	}
	return s.Base
}

// Store is the folder that holds the lock and the backups.
func (s Scope) Store() string {
	if s.Global {
		return s.Machine.StateDir()
	}
	return s.Base
}

// StartDir is where a host is taken to be started: in the project or, for a global run, in the working directory.
func (s Scope) StartDir() string {
	if s.Global {
		return s.Machine.Cwd
	}
	return s.Base
}

// LockPath is the lock's path in a plan.
func (s Scope) LockPath() string {
	if s.Global {
		return filepath.ToSlash(filepath.Join(s.Store(), lockfile.Name))
	}
	return lockfile.Name
}

// TeamPath is the path of petgen.jsonc in a plan.
func (s Scope) TeamPath() string {
	if s.Global {
		return filepath.ToSlash(filepath.Join(s.Names.TeamFolder, teamfile.Name))
	}
	return teamfile.Name
}

// SharedFolder returns how a text names the folder that holds packages' files.
func (s Scope) SharedFolder() string {
	if s.Global {
		return strings.ReplaceAll(s.Env.Home, `\`, "/") + "/.agents"
	}
	return ".agents"
}

// Above returns the nearest folder above a project that has one of some files, or "". It looks no further than the git repository.
func (s Scope) Above(files ...string) string {
	if s.Global {
		return ""
	}
	dirs, inRepo := s.Machine.Ancestors(s.Base)
	for _, dir := range dirs[1:cmp.Or(inRepo, len(dirs))] {
		if slices.ContainsFunc(files, func(file string) bool { return s.Machine.Exists(filepath.Join(dir, file)) }) {
			return dir
		}
	}
	return ""
}

// SourceOf returns that of a recorded unit.
func (s Scope) SourceOf(unit lockfile.OwnUnit) source.Source {
	return s.Names.InLock(unit.Generator, unit.Source, unit.Folder)
}

// SourceOfLine returns that of a generator's or a package's line. One that is not valid is no unit's source.
func (s Scope) SourceOfLine(line teamfile.Line) source.Source {
	from, _ := s.Names.Parse(line.Use, s.Names.TeamFolder)
	return from
}

// MayDeclare reports whether a line names a recorded package's source, at whatever version, and something that the package has.
func (s Scope) MayDeclare(line teamfile.Line, unit lockfile.OwnUnit) bool {
	isOfPlugin := line.Plugin == unit.Package.Plugin || line.Plugin == "" && line.Section == teamfile.Packages
	hasSource := line.Section == teamfile.Packages || line.Section == teamfile.Generators
	overlaps := unit.Skills() == nil || line.Section == teamfile.Packages || len(line.Of(item.Labels(unit.Skills()))) > 0
	return hasSource && isOfPlugin && overlaps && s.SourceOfLine(line).IsVersionOf(s.SourceOf(unit))
}

// GuardsData holds for the .gitignore of a package's data folder while the package has left anything there.
func (s Scope) GuardsData(file string) bool {
	folder := filepath.Dir(s.Abs(file))
	if filepath.Base(file) != ".gitignore" || !strings.HasSuffix(filepath.ToSlash(folder), "/"+item.DataOf(filepath.Base(folder))) {
		return false
	}
	entries, err := afero.ReadDir(s.Machine.Disk, folder)
	return len(entries) > 1 || err != nil && !errors.Is(err, fs.ErrNotExist)
}
