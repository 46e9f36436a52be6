package homes

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"petgen/internal/formats"
	"petgen/internal/item"
	"petgen/internal/kind"
	"petgen/internal/lockfile"
	"petgen/internal/teamfile"
	"petgen/internal/text"
	"petgen/internal/worktree"
	"petgen/plan/host"
)

// This file finds the instructions of a project's subfolders.

// nestedNames returns the names of the files that some host loads in a subfolder.
func nestedNames(s *scope) []string {
	var names []string
	for _, h := range s.hosts {
		names = append(names, s.Start(h).NestedFiles()...)
	}
	return text.Union(names)
}

// nestedFiles returns the files of instructions by their folders, and the folders of the skills that agents keep below the root.
func nestedFiles(ctx context.Context, s *scope) (byFolder map[string][]string, skills []string, err error) {
	if s.Global {
		return nil, nil, nil
	}
	found, err := worktree.New(s.Machine).FilesNamed(ctx, s.Real("."), append(nestedNames(s), item.SkillFile))
	byFolder = map[string][]string{}
	for _, name := range found {
		folder := path.Dir(name)
		switch owner, _, isSkill := strings.Cut(folder, "/."); {
		case folder == ".":
		case path.Base(name) != item.SkillFile:
			if isOfProject(s, folder) && s.tree.Has(name) {
				byFolder[folder] = append(byFolder[folder], name)
			}
		case isSkill && path.Base(path.Dir(folder)) == "skills" && isOfProject(s, owner) && isAgentsFolder(s, path.Base(path.Dir(path.Dir(folder)))):
			skills = append(skills, folder)
		}
	}
	return byFolder, skills, err
}

// isOfProject is false for a folder in a skill, in an agent's folder, or in another project.
func isOfProject(s *scope, folder string) bool {
	for ; folder != "."; folder = path.Dir(folder) {
		hasOwn := func(name string) bool { return s.Machine.Exists(s.Abs(path.Join(folder, name))) }
		if isAgentsFolder(s, path.Base(folder)) || slices.ContainsFunc([]string{item.SkillFile, teamfile.Name, lockfile.Name, ".git"}, hasOwn) {
			return false
		}
	}
	return true
}

func isAgentsFolder(s *scope, name string) bool {
	isOwn := func(h *host.Host) bool { return h.IsOwnFolder(name) }
	return name == path.Dir(host.SharedSkills) || slices.Contains(OtherTools, name) || slices.ContainsFunc(s.hosts, isOwn)
}

// nestedFile returns a home with the hosts that load it. Those that keep a file of its name at the root own it.
func (s *finder) nestedFile(name string) file {
	var owners, readers []string
	for _, h := range s.hosts {
		if start := s.Start(h); slices.Contains(start.NestedFiles(), path.Base(name)) {
			readers = append(readers, h.Name)
			if path.Base(name) == host.SharedInstructions || slices.Contains(start.RootFiles(), path.Base(name)) {
				owners = append(owners, h.Name)
			}
		}
	}
	f := s.fileOf(s.own.Nested(name), owners)
	content, _ := s.tree.ReadText(name) // its entry names the fault
	f.Home.Readers, f.isShared, f.followsSource = readers, path.Base(name) == host.SharedInstructions, strings.Contains(content, kind.NestedMarker())
	return f
}

// nested picks one source for each folder.
func (p *picker) nested(byFolder map[string][]string) {
	for _, folder := range slices.Sorted(maps.Keys(byFolder)) {
		var files []file
		for _, name := range byFolder[folder] {
			if f := p.nestedFile(name); f.Text() != "" || f.Broken != nil {
				files = append(files, f)
			}
		}
		sources, others := p.order.sorted(files)
		if sources == nil {
			for _, f := range others {
				p.unread = append(p.unread, f.Path)
			}
			continue
		}
		source := p.behind(sources[0], files)
		for _, f := range files {
			p.addNestedTwin(&source, f)
		}
		p.entries = append(p.entries, source)
	}
}

// behind returns the file beside a source that this is a link to or only imports, or else the source itself.
func (p *picker) behind(source file, files []file) formats.Entry {
	imported, saysMore := p.own.Leads(source.Path)
	for _, f := range files {
		if f.Path != source.Path && (p.physical(source.Path) == f.Path || !saysMore && slices.Equal(imported, []string{f.Path})) {
			return f.Entry
		}
	}
	return source.Entry
}

func (p *picker) addNestedTwin(source *formats.Entry, f file) {
	imported, saysMore := p.own.Leads(f.Path)
	switch {
	case f.Path == source.Path || f.followsSource:
	case p.physical(f.Path) == p.physical(source.Path):
		source.Home.Readers = append(source.Home.Readers, f.Home.Readers...)
	case slices.Contains(imported, source.Path):
		f.Home.Owners = f.Home.Readers
		source.Home.Readers = append(source.Home.Readers, p.expanding(f)...)
		setTwin(source, f.Entry, true)
		if saysMore {
			p.moreThanImports = append(p.moreThanImports, f.Home.Original)
		}
	default:
		setTwin(source, f.Entry, source.IsIn(f.Text()))
	}
}
