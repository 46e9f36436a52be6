package homes

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"petgen/internal/project"
	"petgen/internal/source"
	"petgen/internal/source/tree"
	"petgen/plan/block"
	"petgen/plan/host"
)

// scope is a project, or the user's global config, as one tree of files.
type scope struct {
	*project.Project
	tree *tree.Tree
	// top goes before a path of the tree to give that of a piece. It is "" in a project.
	top   string
	hosts []*host.Host
}

func openScope(ctx context.Context, p *project.Project) (*scope, error) {
	s := &scope{Project: p, hosts: host.Sources()}
	folder := p.Real(".")
	if p.Global {
		if p.UsersClaudeFolder() == "" {
			return nil, errors.New("cannot find the agents' global config; set HOME to an absolute path")
		}
		// A person's own files may be links to anywhere, such as a folder of dotfiles.
		folder = filepath.VolumeName(p.UsersClaudeFolder()) + string(filepath.Separator)
		s.top = filepath.ToSlash(folder)
	}
	s.tree = source.FolderTree(ctx, p.Machine, folder)
	return s, nil
}

// inTree returns the tree's name for a path as a piece has it.
func (s *scope) inTree(name string) string { return strings.TrimPrefix(filepath.ToSlash(name), s.top) }

func (s *scope) has(name string) bool { return s.tree.Has(s.inTree(name)) }

// physical returns where a path of the tree leads, or the path itself if that is nowhere.
func (s *scope) physical(name string) string {
	physical, _, _ := s.tree.Resolve(name) // a file that leads nowhere is broken anyway
	return cmp.Or(physical, name)
}

// pathOf returns the tree's name for a plan's path, with its links.
func (s *scope) pathOf(name string) string {
	if s.Global {
		return s.inTree(s.Abs(name))
	}
	return name
}

func (s *scope) realInTree(name string) string {
	inside, _ := filepath.Rel(filepath.FromSlash(s.tree.Folder), s.Real(name)) // one on another drive is no part of the tree
	return filepath.ToSlash(inside)
}

// hideBlock makes the tree show a file without one marked block. name is the file's path with no link in it, and content its text on disk.
func (s *scope) hideBlock(name, content string, markers block.Markers) {
	if edited, isEdited := s.tree.Edited[name]; isEdited {
		content = edited
	}
	found, _ := markers.Find(content) // the run reports a marker without its pair
	for _, each := range slices.Backward(found) {
		content = block.Remove(content, each)
		s.tree.Edited[name] = content
	}
}

func (s *scope) claudesSettings() string {
	files, _ := s.Start(host.Known(host.ClaudeCode)).HookFiles()
	return files[0]
}
