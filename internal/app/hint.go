package app

import (
	"fmt"
	"path/filepath"
	"slices"

	"petgen/plan/opencode"
)

// ancestors lists dir and the folders above it, and how many of them are in dir's git repository, if it is in one.
func (a *App) ancestors(dir string) (dirs []string, inRepo int) {
	for last := ""; dir != last; dir, last = filepath.Dir(dir), dir {
		if dirs = append(dirs, dir); inRepo == 0 && a.exists(filepath.Join(dir, ".git")) {
			inRepo = len(dirs)
		}
	}
	return dirs, inRepo
}

func (a *App) exists(name string) bool {
	_, err := a.Disk.Stat(name)
	return err == nil
}

// parentHint speaks up when the project may be a folder above the one that we are in.
func (a *App) parentHint(scope opencode.Scope) []string {
	hasConfig := func(dir string) bool {
		return slices.ContainsFunc(scope.Configs(), func(config string) bool { return a.exists(filepath.Join(dir, config)) })
	}
	if scope.Global || hasConfig(scope.Root) {
		return nil
	}
	dirs, inRepo := a.ancestors(scope.Root)
	if inRepo > 0 {
		dirs = dirs[:inRepo]
	}
	for _, dir := range dirs[1:] {
		if dir != a.Env.Home && hasConfig(dir) {
			return []string{fmt.Sprintf("this folder has no OpenCode config, but %s has one; --dir selects the project", dir)}
		}
	}
	return nil
}
