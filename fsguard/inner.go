package fsguard

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"petgen/internal/filetype"
	"petgen/internal/realpath"
	"petgen/internal/safepath"
)

// maxHops ends a loop of links.
const maxHops = 40

// Inner returns where a path leads through links that stay below the root, as a path with no link in it. That need not exist yet.
// isLink means that the path's last part was a link. ok is false if a link leaves the root, or leads into .git or the store.
func (g *Guard) Inner(name string) (inner string, isLink, ok bool) {
	inner = name
	for range maxHops {
		if safepath.Check(inner) != nil {
			return "", false, false
		}
		link, rest, found := g.firstLink(inner)
		if !found {
			return inner, isLink, true
		}
		target, inside := g.innerTarget(link)
		if !inside {
			return "", false, false
		}
		inner = path.Join(target, rest)
		isLink = isLink || rest == ""
	}
	return "", false, false
}

// firstLink splits a path after the first of its parts that is a link.
func (g *Guard) firstLink(name string) (link, rest string, found bool) {
	parts := strings.Split(name, "/")
	for i := range parts {
		link = path.Join(parts[:i+1]...)
		info, err := lstat(g.fs, filepath.FromSlash(link))
		if err != nil {
			break
		}
		if filetype.IsLink(info) {
			return link, path.Join(parts[i+1:]...), true
		}
	}
	return "", "", false
}

// innerTarget returns a link's target as a path from the root.
func (g *Guard) innerTarget(link string) (target string, inside bool) {
	at := filepath.Join(g.root, filepath.FromSlash(link))
	written, err := os.Readlink(at)
	if err != nil {
		return "", false
	}
	target, err = realpath.Of(at)
	switch {
	case err == nil:
	case filepath.IsAbs(written): // what it leads to is still to be made
		target = written
	default:
		target = filepath.Join(filepath.Dir(at), written)
	}
	target, err = filepath.Rel(g.root, target)
	return filepath.ToSlash(target), err == nil && filepath.IsLocal(target)
}
