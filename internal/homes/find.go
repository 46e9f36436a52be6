package homes

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"petgen/internal/filetype"
	"petgen/internal/formats"
	"petgen/internal/item"
	"petgen/plan/host"
	"petgen/plan/stamp"
)

// finder finds the homes of every agent that can be a source, whether or not "from" names it.
type finder struct {
	*scope
	own formats.Own
	// petgens is empty for a finder that is to see petgen's own files too.
	petgens
}

// fileOf returns an entry as the home that some hosts own.
func (s *finder) fileOf(e formats.Entry, owners []string) file {
	e.Home.Original, e.Home.Owners, e.Home.Readers = s.top+e.Path, owners, slices.Clone(owners)
	definingFile := e.Path
	if e.Kind == item.OfSkill {
		definingFile = path.Join(e.Path, item.SkillFile)
	}
	return file{Entry: e, followsSource: s.isAdopted[definingFile] || s.isAdopted[e.Path]}
}

// inPlaces returns the rules, skills, commands and subagents. A place that several hosts own is read once, in the form of the last that can be a source.
func (s *finder) inPlaces() []file {
	var places []host.Place
	owners := map[host.Place][]string{}
	for _, h := range s.hosts {
		for _, place := range s.Start(h).Places() {
			place.Folder = s.inTree(place.Folder)
			if owners[place] == nil {
				places = append(places, place)
			}
			owners[place] = append(owners[place], h.Name)
		}
	}
	var files []file
	for _, place := range places {
		h := host.Known(owners[place][0])
		for _, source := range host.Sources() {
			if slices.Contains(owners[place], source.Name) {
				h = source
			}
		}
		for _, e := range s.own.Place(h, place) {
			f := s.fileOf(e, owners[place])
			f.isShared = strings.HasSuffix(place.Folder, host.SharedSkills)
			if f.OffBy == "" && len(owners[place]) == 1 && h.Name != host.ClaudeCode {
				f.OffBy = s.Start(h).SwitchFor(e.Kind, e.Name, nil)
			}
			files = append(files, f)
		}
	}
	return s.withListed(files)
}

func (s *finder) isStamped(f file) bool {
	content, _ := s.tree.ReadText(f.Path) // a skill's folder has no stamp
	if !strings.Contains(content, "petgen") {
		return false
	}
	origin, _ := stamp.Read(content)
	return origin.Generator != ""
}

// withListed adds the files that a host's settings list as instructions. One that has a home already just gains that host as a reader.
func (s *finder) withListed(files []file) []file {
	for _, h := range s.hosts {
		for _, name := range s.listedFiles(h) {
			switch i := slices.IndexFunc(files, func(f file) bool { return f.Path == name }); {
			case i >= 0:
				files[i].Home.Readers = append(files[i].Home.Readers, h.Name)
			case !slices.Contains(nestedNames(s.scope), path.Base(name)) && !s.isRootFile(name):
				for _, e := range s.own.Listed(h, name) {
					if content, _ := s.tree.ReadText(name); strings.TrimSpace(content) != "" { // what is empty held only a generator's block
						files = append(files, s.fileOf(e, []string{h.Name}))
					}
				}
			}
		}
	}
	return files
}

// listedFiles returns those that exist, and that are not petgen's copies.
func (s *finder) listedFiles(h *host.Host) []string {
	var files []string
	for _, listed := range s.Start(h).ListedFiles() {
		pattern := s.pathOf(path.Clean(listed))
		folder, wildcard := doublestar.SplitPattern(pattern)
		switch {
		case s.isCopy[pattern]:
		case !strings.ContainsAny(wildcard, "*?[{"):
			files = append(files, pattern)
		case !strings.Contains(wildcard, "/"):
			files = append(files, slices.DeleteFunc(s.tree.List(folder), func(name string) bool { return !doublestar.MatchUnvalidated(pattern, name) })...)
		}
	}
	return slices.DeleteFunc(files, func(name string) bool { return path.IsAbs(name) || !s.tree.Has(name) || s.tree.IsDir(name) })
}

// servers returns those of each host's configs. A config that several hosts share is read once, in the form of the first.
func (s *finder) servers() []file {
	var files []file
	isRead := map[string]bool{}
	for _, h := range s.hosts {
		place, members, err := s.Members(h)
		if _, isLack := errors.AsType[*host.Lack](err); isLack {
			continue
		}
		if filetype.IsFault(err) {
			s.tree.Fail(err)
		}
		if err != nil {
			config := s.pathOf(place.Path())
			if !isRead[config] {
				files = append(files, s.fileOf(formats.UnreadableEntry(item.OfServer, config, err), []string{h.Name}))
			}
			isRead[config] = true
			continue
		}
		var read []string
		for _, member := range members {
			config := s.pathOf(member.File)
			isAdopted, isOwn := s.ownServers[[2]string{config, member.Node.Key}]
			if isRead[config] || isOwn && !isAdopted || s.isGiven[[2]string{s.physical(config), member.Node.Key}] {
				continue
			}
			f := s.fileOf(s.own.Server(h, config, member.Node), s.hostsWithConfig(member.File))
			f.followsSource, read = isAdopted, append(read, config)
			if h.Name != host.ClaudeCode {
				f.OffBy = s.Start(h).SwitchFor(item.OfServer, f.Name, member.Node)
			}
			files = append(files, f)
		}
		for _, config := range read {
			isRead[config] = true
		}
	}
	return files
}

func (s *finder) hostsWithConfig(config string) []string {
	var names []string
	for _, h := range s.hosts {
		if place, err := h.Servers(s.Env); err == nil && slices.Contains(place.Layout.Configs(), config) {
			names = append(names, h.Name)
		}
	}
	return names
}

// settings returns Claude Code's hooks and deny rules. No other agent's are read.
func (s *finder) settings() []file {
	if !s.has(s.claudesSettings()) {
		return nil
	}
	var files []file
	for _, e := range s.own.Settings(s.inTree(s.claudesSettings())) {
		files = append(files, s.fileOf(e, []string{host.ClaudeCode}))
	}
	return files
}

// rootFiles returns the files of instructions for the whole scope that exist. Their entries have only a path.
func (s *finder) rootFiles() []file {
	var files []file
	for _, h := range s.hosts {
		start := s.Start(h)
		names := start.RootFiles()
		isHidden := slices.ContainsFunc(names, func(name string) bool {
			return s.has(name) && slices.Contains(h.HiddenBy(s.Env)[name], host.SharedInstructions)
		})
		if !s.Global && !isHidden && !slices.Contains(names, host.SharedInstructions) && start.AlsoReads(host.SharedInstructions) {
			names = append(names, host.SharedInstructions)
		}
		for _, name := range names {
			name = s.inTree(name)
			switch i := slices.IndexFunc(files, func(f file) bool { return f.Path == name }); {
			case i >= 0:
				files[i].Home.Owners = append(files[i].Home.Owners, h.Name)
			case s.tree.Has(name):
				content, _ := s.tree.ReadText(name) // reading it as a source names the fault
				f := s.fileOf(formats.Entry{Path: name}, []string{h.Name})
				f.isShared, f.followsSource = name == host.SharedInstructions, f.followsSource || s.isCopy[name] || formats.HoldsCopyOfRoot(content)
				files = append(files, f)
			}
		}
	}
	return files
}

func (s *finder) isRootFile(name string) bool {
	return slices.ContainsFunc(s.hosts, func(h *host.Host) bool { return slices.Contains(s.Start(h).RootFiles(), s.top+name) })
}
