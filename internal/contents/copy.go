package contents

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"petgen/internal/kind"
	"petgen/internal/safepath"
)

// This file reads a folder whole, within the limits of one package.

// budget is what one package has taken so far.
type budget struct{ files, size int }

// copying is one folder being read whole.
type copying struct {
	*Tree
	budget *budget
	// excludes picks the paths that are left out without a word, whether they are named or linked to.
	excludes func(name string) bool

	copies  []kind.File
	leftOut []string
}

// copyOf returns all the files at or below a path, each by its path from base. The error is of a limit.
func (c *copying) copyOf(name, base string, above []string) error {
	inside := strings.TrimPrefix(strings.TrimPrefix(name, base+"/"), "./")
	physical, mode, err := c.resolve(name)
	switch {
	case path.Base(name) == ".DS_Store" || c.excludes != nil && (c.excludes(name) || err == nil && c.excludes(physical)):
		return nil
	case kind.IsClutter(path.Base(name)):
		err = errClutter
	case err == nil && mode.IsDir() && slices.ContainsFunc(above, func(dir string) bool { return isAtOrBelow(dir, physical) }):
		err = errCircle
	case err == nil && mode.IsDir():
		return c.copyFolder(name, base, append(slices.Clone(above), physical))
	}
	var file kind.File
	if err == nil {
		file, err = c.read(name)
	}
	if err != nil {
		c.leftOut = append(c.leftOut, fmt.Sprintf("%s (%s)", inside, err))
		return nil
	}
	file.Path = inside
	c.copies = append(c.copies, file)
	c.budget.size += len(file.Content)
	if c.budget.size > maxPackageSize {
		return errTooMuch
	}
	return nil
}

func (c *copying) copyFolder(dir, base string, above []string) error {
	names := c.list(dir)
	seen := map[string]string{}
	for _, name := range names {
		// Folders count too, or links to folders could multiply without end.
		if !c.isDir(name) || c.isLinkItself(name) {
			c.budget.files++
		}
		if c.budget.files > maxFiles {
			return errTooMany
		}
		err := errors.Join(safepath.Check(path.Base(name)), safepath.CheckPortable(path.Base(name)))
		if other, isTaken := seen[strings.ToLower(name)]; isTaken {
			err = fmt.Errorf("its name differs from %s only by case", path.Base(other))
		}
		seen[strings.ToLower(name)] = name
		if err != nil {
			c.leftOut = append(c.leftOut, fmt.Sprintf("%s (%s)", strings.TrimPrefix(name, base+"/"), err))
		} else if err := c.copyOf(name, base, above); err != nil {
			return err
		}
	}
	return nil
}

func isAtOrBelow(name, dir string) bool {
	return dir == "." || name == dir || strings.HasPrefix(name, dir+"/")
}
