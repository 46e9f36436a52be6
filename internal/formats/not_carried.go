package formats

import (
	"path"
	"slices"
	"strings"

	"petgen/internal/item"
	"petgen/internal/safepath"
	"petgen/internal/text"
	"petgen/plan/jsonc"
)

// This file finds the parts of a package that no item stands for, so that none is dropped in silence.

// The parts of a Claude Code plugin that petgen has no kind for, by their default places and by their keys in a manifest.
var (
	nativePlaces = []string{".lsp.json", "output-styles", "settings.json", "bin", "monitors", "workflows", "themes"}
	nativeKeys   = []string{"lspServers", "outputStyles", "settings", "monitors", "workflows", "themes", "channels", "dependencies"}
)

// The manifests of other agents' plugins, and their parts by places and by keys.
var (
	foreignManifests = []string{".cursor-plugin/plugin.json", ".codex-plugin/plugin.json", ".plugin/plugin.json", ".github/plugin/plugin.json", "gemini-extension.json"}
	foreignPlaces    = []string{"rules", "policies", "hooks.json", ".app.json", "GEMINI.md"}
	foreignKeys      = []string{"mcpServers", "hooks", "rules", "agents", "commands", "apps", "lspServers", "contextFileName", "excludeTools", "settings", "themes"}
)

var npmLockfiles = []string{"package-lock.json", "npm-shrinkwrap.json", "bun.lock", "bun.lockb"}

func (p *Package) has(name string) bool { return p.tree.Has(path.Join(p.root, name)) }

func (p *Package) noteNative(name string) {
	if !slices.Contains(p.native, name) {
		p.native, p.Ignored = append(p.native, name), append(p.Ignored, name)
	}
}

func noteNativeParts(p *Package, manifests ...*manifest) {
	for _, place := range nativePlaces {
		if p.has(place) {
			p.noteNative(place)
		}
	}
	for _, m := range manifests {
		for _, key := range nativeKeys {
			if m.get(key) != nil {
				p.noteNative(key)
			}
		}
		if experimental := m.get("experimental"); experimental.Is(jsonc.Object) {
			for _, member := range experimental.Children {
				p.noteNative(member.Key)
			}
		}
	}
}

var runsJavaScript = text.LazyRegexp(`\.[cm]?[jt]s\b|(^|[\s'"/])(node|bun|tsx|npm)($|[\s'"])`)

// noteNpmPackages names those that Claude Code would install from the plugin's lockfile, and limits the items that may need them.
func noteNpmPackages(p *Package) {
	if !slices.ContainsFunc(npmLockfiles, p.has) {
		return
	}
	m, err := readManifest(p.tree, path.Join(p.root, "package.json"))
	if needed := m.get("dependencies"); err == nil && (needed == nil || len(needed.Children) == 0) {
		return
	}
	p.noteNative("the npm dependencies in package.json")
	for i, e := range p.Entries {
		line := strings.Join(slices.Concat([]string{e.hook.Command, e.server.Command, e.server.Cwd, e.server.UsualCwd}, e.server.Args), " ")
		if strings.Contains(line, rootVariable) && runsJavaScript().MatchString(line) {
			p.Entries[i].limits = append(p.Entries[i].limits, "it runs the plugin's JavaScript, whose npm dependencies petgen does not install")
		}
	}
}

// noteForeignParts is for a package that has no manifest of Claude Code's. Beside one, another agent's describes the same parts.
func noteForeignParts(r *reader) {
	if !slices.ContainsFunc(foreignManifests, r.has) {
		return
	}
	for _, file := range foreignManifests {
		m, err := readManifest(r.tree, path.Join(r.root, file))
		if err != nil {
			r.Ignored = append(r.Ignored, file)
		}
		for _, key := range foreignKeys {
			if m.get(key) != nil {
				r.Ignored = append(r.Ignored, key+" in "+file)
			}
		}
	}
	for _, place := range foreignPlaces {
		if r.has(place) {
			r.Ignored = append(r.Ignored, place)
		}
	}
	if slices.ContainsFunc(r.tree.List(path.Join(r.root, "commands")), func(name string) bool { return path.Ext(name) == ".toml" }) {
		r.Ignored = append(r.Ignored, "the commands in TOML")
	}
	noteUnreadServers(r)
}

func noteUnreadServers(r *reader) {
	if r.has("mcp.json") && !r.isNamed[path.Join(r.root, "mcp.json")] {
		r.Ignored = append(r.Ignored, "mcp.json")
	}
}

// noteSkillsBeside names the skills below a plugin's root that are none of its items.
// It passes over those of a plugin further down, and those in a folder with a dot, which are for the plugin's authors.
func noteSkillsBeside(r *reader) {
	isTaken := map[string]bool{}
	for dir := range r.skills {
		physical, _, _ := r.tree.Resolve(dir) // it was just read
		isTaken[physical] = true
	}
	isAside := func(dir string) bool {
		for ; dir != r.root && safepath.IsWithin(dir, r.root); dir = path.Dir(dir) {
			if strings.HasPrefix(path.Base(dir), ".") || r.tree.Has(path.Join(dir, item.PluginFolder)) {
				return true
			}
		}
		return false
	}
	var beside []string
	for _, dir := range skillsBelow(r.tree, r.root) {
		if physical, _, _ := r.tree.Resolve(dir); !isTaken[physical] && !isAside(dir) {
			beside = append(beside, strings.TrimPrefix(dir, r.root+"/"))
		}
	}
	if beside != nil {
		r.Ignored = append(r.Ignored, "the skills beside the plugin ("+text.Some(beside)+"; add one by its folder)")
	}
}
