package worktree

import (
	"context"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/afero"

	"petgen/internal/filetype"
	"petgen/internal/text"
)

// FilesNamed returns the files of some names at or below a folder, from there and with slashes. One may have been deleted since git took it.
// They are those that git does not ignore or, outside a repository, those of a walk.
func (g *Git) FilesNamed(ctx context.Context, folder string, names []string) ([]string, error) {
	workTree := g.workTreeOf(folder)
	if workTree == "" {
		return g.walk(ctx, folder, ".", names)
	}
	args := []string{"ls-files", "-z", "--cached", "--others", "--exclude-standard", "--"}
	for _, name := range names {
		args = append(args, "*"+name)
	}
	files, err := g.run(ctx, folder, "", args...)
	if err != nil {
		return nil, cannotAnswer(workTree, err)
	}
	files = slices.DeleteFunc(files, func(file string) bool { return !slices.Contains(names, path.Base(file)) })
	return text.Union(files), nil
}

// walk passes over other repositories and packages' folders, and over a folder that may not be listed. A fault of the disk stops it.
func (g *Git) walk(ctx context.Context, top, folder string, names []string) (files []string, err error) {
	entries, err := afero.NewIOFS(g.machine.Disk).ReadDir(filepath.Join(top, folder))
	if err != nil && filetype.IsFault(err) {
		return nil, err
	}
	if ctx.Err() != nil || folder != "." && slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == ".git" }) {
		return nil, ctx.Err()
	}
	for _, entry := range entries {
		switch name := path.Join(folder, entry.Name()); {
		case !entry.IsDir():
			if slices.Contains(names, entry.Name()) {
				files = append(files, name)
			}
		case entry.Name() != "node_modules" && (folder != "." || !strings.HasPrefix(name, ".")):
			inner, err := g.walk(ctx, top, name, names)
			if err != nil {
				return nil, err
			}
			files = append(files, inner...)
		}
	}
	return files, nil
}
