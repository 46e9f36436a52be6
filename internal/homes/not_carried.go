package homes

import (
	"path"
	"slices"
	"strings"

	"petgen/internal/project"
	"petgen/internal/text"
	"petgen/plan/host"
	"petgen/plan/jsonc"
)

// This file names what the agents have that no item stands for, in a line for each sort.

// OtherTools lists the files by which another tool shows that it writes a project's agent files.
var OtherTools = []string{".ruler", ".rulesync", "apm.yml"}

// OtherTool returns the first of those that a project has, or "".
func OtherTool(p *project.Project) string {
	for _, name := range OtherTools {
		if !p.Global && p.Machine.Exists(p.Abs(name)) {
			return name
		}
	}
	return ""
}

// notCarried returns notes on what the agents have and petgen does not copy. ownHooks names the scripts of petgen's hooks.
func notCarried(s *scope, ownHooks, nestedSkills []string) []string {
	var settings, hooks, notes []string
	for _, h := range s.hosts {
		settings = append(settings, s.Start(h).NotCarried(s.has)...)
		if h.Name != host.ClaudeCode {
			hooks = append(hooks, hooksOf(s, h, ownHooks)...)
		}
	}
	for _, sort := range []struct {
		names  []string
		before string
	}{
		{settings, "petgen does not carry "},
		{hooks, "petgen carries only Claude Code's hooks, and not those in "},
		{nestedSkills, "petgen does not carry the skills of subfolders: "},
		{pluginCommands(s), "only Claude Code loads its enabled plugins; the other agents get them by "},
	} {
		if sort.names != nil {
			notes = append(notes, sort.before+text.Some(text.Distinct(sort.names)))
		}
	}
	if tool := OtherTool(s.Project); tool != "" {
		notes = append(notes, "since "+tool+" shows that another tool writes agents' files here, petgen adopts and edits none that it did not make")
	}
	return notes
}

// hooksOf returns the files in which a host has hooks that petgen did not write.
func hooksOf(s *scope, h *host.Host, ownHooks []string) []string {
	files, folder := s.Start(h).HookFiles()
	isOthers := func(n *jsonc.Node) bool {
		isOurs := func(file string) bool { return strings.Contains(n.Text, file) }
		return n.Key == "command" && !isOurs(".agents/hooks/") && !slices.ContainsFunc(ownHooks, isOurs)
	}
	files = slices.DeleteFunc(files, func(name string) bool {
		content, _ := s.tree.ReadText(s.inTree(name)) // a file that is not there has no hook
		doc, err := jsonc.Dialect{}.Parse(content)
		return err != nil || doc.Root.Get("hooks") == nil || !slices.ContainsFunc(slices.Collect(doc.Root.Get("hooks").Descend()), isOthers)
	})
	if folder == "" {
		return files
	}
	for _, name := range s.tree.List(s.inTree(folder)) {
		if slices.Contains([]string{".json", ".js", ".ts"}, path.Ext(name)) && !strings.HasPrefix(path.Base(name), "petgen") {
			files = append(files, s.top+name)
		}
	}
	return files
}

// pluginCommands returns the command for each plugin that Claude Code's settings enable, and that petgen has not added.
func pluginCommands(s *scope) []string {
	content, _ := s.tree.ReadText(s.inTree(s.claudesSettings())) // reading its hooks has reported any fault
	doc, err := jsonc.Dialect{}.Parse(content)
	if err != nil || !doc.Root.Get("enabledPlugins").Is(jsonc.Object) {
		return nil
	}
	command := "petgen add "
	if s.Global {
		command += "--global "
	}
	var commands []string
	for _, member := range doc.Root.Get("enabledPlugins").Children {
		if name, _, _ := strings.Cut(member.Key, "@"); member.Text == "true" && name != "" && len(s.Ledger.PackagesCalled(name)) == 0 {
			commands = append(commands, "`"+command+host.ShellQuote(member.Key)+"`")
		}
	}
	return commands
}
