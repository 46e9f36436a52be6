package host

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"petgen/internal/safepath"
	"petgen/plan"
	"petgen/plan/block"
	"petgen/plan/jsonc"
)

// This file says where each neutral kind goes on a host, as a plan.Site, and makes pieces of sites.

// The places that a plan.Site can be among.
const (
	AmongServers = "servers"
	AmongHooks   = "hooks"
)

const namePart = "<name>"

// Lacks returns the *Lack for some things, such as "hooks", that petgen knows no place for in a scope.
func (h *Host) Lacks(e Env, things string) error {
	missing := "petgen does not write a project's " + things
	if e.Global {
		missing = "petgen does not write global " + things
	}
	return &Lack{missing, h.Title}
}

// Instructions returns the sites of some always-on text, and what a file of its own must start with.
func (h *Host) Instructions(e Env, name string) (sites []plan.Site, head string, err error) {
	file := h.data.Rules.In(e.Global)
	switch {
	case file == "":
		return nil, "", h.Lacks(e, "instructions")
	case !strings.Contains(file, namePart):
		markers := MarkersOf(name)
		return []plan.Site{{Kind: plan.Block, File: file, Start: markers.Start, End: markers.End}}, "", nil
	}
	sites = []plan.Site{{Kind: plan.WholeFile, File: strings.ReplaceAll(file, namePart, name)}}
	if h.Name == OpenCode { // it reads only the files that its config lists
		sites = append(sites, plan.Site{Kind: plan.Element, In: []string{"instructions"}, Lists: sites[0].File})
	}
	return sites, h.data.Rules.Head, nil
}

// MarkersOf returns the lines that start and end petgen's block of some name.
func MarkersOf(name string) block.Markers {
	return block.Markers{Start: plan.OwnMarker + name + " -->", End: "<!-- /petgen:" + name + " -->"}
}

// Skills returns the folder that holds skills.
func (h *Host) Skills(e Env) (string, error) {
	if folder := h.data.Skills.In(e.Global); folder != "" {
		return folder, nil
	}
	return "", h.Lacks(e, "skills")
}

// Command returns the file of a command.
func (h *Host) Command(e Env, name string) (string, error) {
	if file := h.data.Commands.In(e.Global); file != "" {
		return strings.ReplaceAll(file, namePart, name), nil
	}
	return "", h.Lacks(e, "commands")
}

// Hook returns the site of a hook. event is a neutral one, or the host's own name for one.
func (h *Host) Hook(e Env, event string, local bool) (plan.Site, error) {
	switch {
	case h.data.Hooks.Dialect == "" && h.data.Hooks.In(e.Global) == nil:
		return plan.Site{}, h.Lacks(e, "hooks")
	case h.data.Hooks.In(e.Global) == nil || event == "before-shell" && h.data.Events[event].Name == "":
		return plan.Site{}, h.Lacks(e, event+" hooks")
	}
	return plan.Site{Kind: plan.Element, Among: AmongHooks, Key: event, Local: local && !e.Global && h.data.Hooks.Local != ""}, nil
}

// Matcher returns the one that a handler itself must have at a neutral event, on a host that has no groups.
func (h *Host) Matcher(event string) string {
	if h.data.Hooks.Grouped {
		return ""
	}
	return h.data.Events[event].Matcher
}

// Script returns the file of a hook's script.
func (h *Host) Script(e Env, name string) string {
	return h.data.Hooks.Scripts.In(e.Global) + "/" + name
}

// Handler returns the hook that runs a Script at an event, through an interpreter if one is named.
func (h *Host) Handler(e Env, event, script, interpreter string) (*jsonc.Node, error) {
	if h.data.Hooks.Handler == nil {
		return nil, h.Lacks(e, "hooks at native events")
	}
	line := h.data.Hooks.ProjectRoot + ShellQuote(script)
	if e.Global {
		resolved, err := h.resolve(e, script)
		if err != nil {
			return nil, err
		}
		line = ShellQuote(resolved)
	}
	parts := map[string]string{"<command>": strings.TrimSpace(interpreter + " " + line), "<matcher>": h.data.Events[event].Matcher}
	handler := jsonc.NewObject()
	for _, field := range h.data.Hooks.Handler {
		if !isPart(field) {
			handler.Children = append(handler.Children, field)
		} else if value := parts[field.Text]; value != "" {
			handler.Children = append(handler.Children, jsonc.NewString(value).Named(field.Key))
		}
	}
	return handler, nil
}

// ShellQuote returns a text as one word of a POSIX shell line.
func ShellQuote(word string) string {
	if word != "" && strings.Trim(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./=:@+,") == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// File returns a generator's own path as a Site has it. Globally, what is in the host's folder of a project goes into its global one.
func (h *Host) File(e Env, file string) (string, error) {
	if !e.Global || h.Name == OpenCode {
		return file, nil
	}
	if rest, inFolder := strings.CutPrefix(file, h.data.Folder+"/"); inFolder && h.data.Folder != "" {
		return "{user}/" + rest, nil
	}
	return "", &Lack{"petgen does not write a global " + file, h.Title}
}

// Piece returns the unrendered piece at a site. It takes the site for untrusted, since it may come from a lock.
func (h *Host) Piece(e Env, site plan.Site) (piece plan.Piece, err error) {
	switch {
	case site.Among == AmongServers && site.Kind == plan.Member:
		piece, err = h.Servers(e)
		piece.Key = site.Key
	case site.Among == AmongHooks && site.Kind == plan.Element:
		piece, err = h.hookPiece(e, site)
	case site.Among != "":
		err = fmt.Errorf("%q is no place for an entry of kind %q", site.Among, site.Kind)
	case site.Kind == plan.Member || site.Kind == plan.Element && len(site.In) > 0:
		piece, err = h.valuePiece(e, site)
	case site.Kind == plan.WholeFile || site.Kind == plan.Block && site.Start != "" && site.End != "":
		piece.File, piece.Layout, err = h.place(e, site.File)
		piece.Markers = block.Markers{Start: site.Start, End: site.End}
		piece.Unstamped = site.Kind == plan.WholeFile && !site.Stamped
	default:
		err = fmt.Errorf("an entry of kind %q cannot be placed so", site.Kind)
	}
	piece.Kind, piece.Host, piece.Site = site.Kind, h.Name, site
	return piece, err
}

// place checks a site's file, and returns it as a piece has it. For a path that OpenCode's rules place, it returns that layout too.
func (h *Host) place(e Env, file string) (string, plan.Layout, error) {
	rooted, isRooted := strings.CutPrefix(file, "{")
	root, rest, _ := strings.Cut(rooted, "}/")
	if isRooted && e.Global && h.placesOf(root) != nil {
		resolved, err := h.resolve(e, file)
		return resolved, nil, errors.Join(safepath.Check(rest), err)
	}
	switch {
	case h.Name == OpenCode:
		return file, e.OpenCode, safepath.Check(file)
	case e.Global:
		return "", nil, fmt.Errorf("a global path must be in one of %s's folders", h.Title)
	}
	return file, nil, safepath.Check(file)
}

func (h *Host) valuePiece(e Env, site plan.Site) (plan.Piece, error) {
	piece := plan.Piece{In: site.In, Key: site.Key, File: site.Lists, Layout: e.OpenCode}
	if site.File == "" && h.Name != OpenCode {
		return piece, errors.New("a value without a file is for OpenCode's config")
	}
	if site.File == "" {
		return piece, nil
	}
	file, placed, err := h.place(e, site.File)
	if err != nil {
		return piece, err
	}
	if placed != nil {
		file = plan.Piece{Kind: plan.WholeFile, Layout: placed, File: file}.Path()
	}
	own := &configFiles{}
	for _, known := range []*configFiles{h.data.Servers.In(e.Global), h.data.Hooks.In(e.Global)} {
		if known != nil && slices.Contains(known.Files, site.File) {
			own.Rejects = known.Rejects
		}
	}
	piece.Layout = &layout{host: h, files: own, paths: []string{file}, newPath: file, within: append(slices.Clone(site.In), site.Key)[:1]}
	return piece, nil
}

func (h *Host) hookPiece(e Env, site plan.Site) (plan.Piece, error) {
	rules := &h.data.Hooks
	event := h.data.Events[site.Key]
	piece := plan.Piece{In: []string{"hooks", cmp.Or(event.Name, site.Key)}}
	var err error
	piece.Layout, err = h.layoutOf(e, rules.In(e.Global), "hooks", "hooks")
	if err != nil {
		return piece, err
	}
	piece.Prefer, _ = piece.Layout.NewConfig()
	if site.Local && !e.Global && rules.Local != "" {
		piece.Prefer = rules.Local
	}
	if rules.Grouped {
		piece.Group = jsonc.NewObject(jsonc.NewArray().Named("hooks"))
	}
	if rules.Grouped && event.Matcher != "" {
		piece.Group.Children = slices.Insert(piece.Group.Children, 0, jsonc.NewString(event.Matcher).Named("matcher"))
	}
	return piece, nil
}

// IsConfig reports whether a file has a syntax that petgen can edit values in.
func IsConfig(file string) bool {
	return slices.Contains([]string{".json", ".jsonc", ".toml"}, path.Ext(file))
}

// Dialect returns the JSON that the host reads.
func (h *Host) Dialect() jsonc.Dialect { return jsonc.Dialect{Openers: h.data.Servers.Openers} }

// Folders lists those that the host takes instructions, skills, commands and subagents from, as a piece's path would have them.
func (h *Host) Folders(e Env) []string {
	var folders []string
	for _, place := range []string{h.data.Rules.In(e.Global), h.data.Commands.In(e.Global), h.data.Subagents.In(e.Global), path.Join(h.data.Skills.In(e.Global), namePart)} {
		if !strings.Contains(place, "/"+namePart) {
			continue
		}
		if piece, err := h.Piece(e, plan.Site{Kind: plan.WholeFile, File: place}); err == nil {
			folders = append(folders, path.Dir(piece.Path()))
		}
	}
	return folders
}
