// Package gitignore tells which files a project's .gitignore files keep out of a clone. It runs no git.
package gitignore

import (
	"path"
	"strings"
)

// Ignores reports whether git ignores a file, by its path from the project's root.
// read returns the text of a .gitignore by such a path, or "" if there is none.
func Ignores(read func(string) string, file string) bool {
	names := strings.Split(file, "/")
	for end := 1; end <= len(names); end++ {
		isIgnored := false
		for start := range end {
			for line := range strings.Lines(read(path.Join(path.Join(names[:start]...), ".gitignore"))) {
				pattern, isException := strings.CutPrefix(strings.TrimRight(line, " \r\n"), "!")
				if !strings.HasPrefix(line, "#") && applies(pattern, names[start:end], end < len(names)) {
					isIgnored = !isException
				}
			}
		}
		if isIgnored { // no exception reaches into a folder that is ignored
			return true
		}
	}
	return false
}

func applies(pattern string, names []string, isFolder bool) bool {
	pattern, needsFolder := strings.CutSuffix(pattern, "/")
	if needsFolder && !isFolder {
		return false
	}
	if !strings.Contains(pattern, "/") {
		names = names[len(names)-1:]
	}
	return matches(strings.Split(strings.TrimPrefix(pattern, "/"), "/"), names)
}

func matches(parts, names []string) bool {
	switch {
	case len(parts) == 0 || len(names) == 0:
		return len(parts) == len(names)
	case parts[0] == "**":
		return len(parts) == 1 || matches(parts[1:], names) || matches(parts, names[1:])
	}
	isMatch, _ := path.Match(strings.ReplaceAll(parts[0], "[!", "[^"), names[0]) // git too lets a broken pattern match nothing
	return isMatch && matches(parts[1:], names[1:])
}
