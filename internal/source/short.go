package source

import (
	"cmp"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"petgen/generate"
	"petgen/internal/gitsource"
	"petgen/internal/text"
)

// This file has the short forms that people paste for `add`.

// Expand returns a name of `add` as `generate` would take it, and the item that it names after an @, if any.
// A folder that exists wins over a short form.
func Expand(name string, exists func(path string) bool) (long, item string) {
	switch {
	case gitsource.Is(name) || strings.HasPrefix(name, "git@"):
	case slices.Contains(generate.Builtins(), name):
		return name, ""
	case exists(name) && !filepath.IsAbs(name) && !strings.HasPrefix(name, "."):
		return "./" + name, ""
	case exists(name) || strings.HasPrefix(name, "."):
		return name, ""
	}
	return longForm(name)
}

func longForm(name string) (long, item string) {
	address, ref, _ := strings.Cut(name, "#")
	ref, folder, _ := strings.Cut(ref, ":")
	if found := text.Regexp(`^([\w.-]+@[\w.-]+):/?([^/].*)$`).FindStringSubmatch(address); found != nil {
		return "git+ssh://" + found[1] + "/" + found[2] + fragment(ref, folder), ""
	}
	web := text.Regexp(`^(?:https?://)?(?:www\.)?github\.com/([\w.-]+/[\w.-]+?)(?:\.git)?(?:/(?:tree|blob)/([^/]+)(?:/(.*?))?)?/?(?:\?.*)?$`)
	if found := web.FindStringSubmatch(address); found != nil {
		inside := strings.TrimSuffix(strings.TrimSuffix(found[3], "SKILL.md"), "/")
		if decoded, err := url.PathUnescape(inside); err == nil {
			inside = decoded
		}
		if ref == "readme" {
			ref = "" // the anchor that a browser adds
		}
		return "github:" + found[1] + fragment(cmp.Or(found[2], ref), cmp.Or(inside, folder)), ""
	}
	if found := text.Regexp(`^(\w[\w-]*/[\w.-]+)(?:/([^@]+?))?/?(?:@(.+))?$`).FindStringSubmatch(address); found != nil {
		return "github:" + found[1] + fragment(ref, cmp.Or(found[2], folder)), found[3]
	}
	if strings.Contains(name, "://") && !strings.HasPrefix(name, "git+") {
		return "git+" + name, ""
	}
	return name, ""
}

func fragment(ref, folder string) string {
	if folder != "" {
		return "#" + ref + ":" + folder
	}
	if ref != "" {
		return "#" + ref
	}
	return ""
}

// IsVersionOf reports whether two sources are one, or differ just in their branch, tag or commit.
func (s Source) IsVersionOf(other Source) bool {
	withoutRef := func(locked string) string {
		address, ref, _ := strings.Cut(locked, "#")
		_, folder, _ := strings.Cut(ref, ":")
		return strings.TrimSuffix(address, ".git") + " " + folder
	}
	return s.Is(other) || s.IsRepository() && other.IsRepository() && withoutRef(s.Locked) == withoutRef(other.Locked)
}

// Names returns whose a source is, and the name of a package in it that has none of its own.
func (s Source) Names() (owner, name string) {
	switch {
	case !s.IsRepository():
		return filepath.Base(filepath.Dir(s.Folder)), filepath.Base(s.Folder)
	case s.repository.Name() != s.repository.Repository():
		return s.repository.Owner(), s.repository.Name()
	}
	return s.repository.Owner(), s.repository.Owner() + "-" + s.repository.Repository()
}
