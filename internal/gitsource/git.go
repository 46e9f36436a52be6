package gitsource

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"petgen/internal/filetype"
	"petgen/internal/proc"
	"petgen/internal/safepath"
)

const (
	limit    = 5 * time.Minute
	maxFiles = 10_000
	maxSize  = 64 << 20

	executableMode = "100755"
	linkMode       = "120000"
	submoduleMode  = "160000"
)

// ownRepository lists the variables that would point git at another repository, as they do inside a git hook.
var ownRepository = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR", "GIT_NAMESPACE",
	"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH", "GIT_SHALLOW_FILE",
}

// repository is a bare one that exists for one fetch.
type repository struct {
	Spec
	dir     string
	environ []string
}

// git returns what the command printed. Its error has the first thing that git said.
func (r repository) git(ctx context.Context, stdin string, args ...string) (string, error) {
	environ := slices.DeleteFunc(slices.Clone(r.environ), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(ownRepository, name)
	})
	command := proc.Command{
		Argv:  append([]string{"git", "--git-dir=.", "-c", "gc.auto=0", "-c", "maintenance.auto=false"}, args...),
		Dir:   r.dir,
		Env:   append(environ, "GIT_TERMINAL_PROMPT=0", "LC_ALL=C"),
		Limit: limit, Stdin: stdin, MaxOutput: 2 * maxSize, Explains: true,
	}
	return command.Output(ctx)
}

// fetch gets a commit or, given none, the one that the ref names, and returns it.
func (r repository) fetch(ctx context.Context, commit string) (string, error) {
	_, err := r.git(ctx, "", "init", "--quiet", "--bare", "--template=")
	if errors.Is(err, exec.ErrNotFound) {
		return "", r.errorf("git is needed to fetch it, and is not on PATH")
	}
	if err != nil {
		return "", r.errorf("cannot make a repository to fetch into: %v", err)
	}
	wanted := cmp.Or(commit, r.ref, "HEAD")
	name, err := r.download(ctx, wanted)
	if err != nil {
		return "", r.errorf("cannot fetch it; check the address and your access to it (git: %s)", r.withoutSecrets(err))
	}
	found, err := r.git(ctx, "", "rev-parse", "--quiet", "--verify", name+"^{commit}")
	switch {
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case err != nil && commit != "":
		return "", r.errorf("it no longer has the commit %s, which the lock pins; --update takes what it has now", commit)
	case err != nil:
		return "", r.errorf("it has no branch, tag or commit named %s", wanted)
	}
	return strings.TrimSpace(found), nil
}

// download returns the name that what is wanted has here, if the repository has it.
func (r repository) download(ctx context.Context, wanted string) (string, error) {
	ctx, cancel := proc.WithLimit(ctx, limit) // one limit for both tries
	defer cancel()
	fetch := func(args ...string) error {
		_, err := r.git(ctx, "", append([]string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules"}, args...)...)
		return err
	}
	if fetch("--depth=1", "--", r.url, wanted) == nil {
		return "FETCH_HEAD", nil
	}
	// Some servers give neither a single commit nor a part of the history, and none knows a commit by its first digits.
	if wanted == "HEAD" {
		return "FETCH_HEAD", fetch("--", r.url, wanted)
	}
	return wanted, fetch("--", r.url, "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*")
}

// blob is a file of the repository's.
type blob struct{ mode, id, path, content string }

// pack returns the source's folder at a commit as a zip archive.
func (r repository) pack(ctx context.Context, commit string) ([]byte, error) {
	blobs, err := r.list(ctx, commit)
	if err == nil {
		err = r.read(ctx, blobs)
	}
	if err != nil {
		return nil, err
	}
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for _, b := range blobs {
		header := &zip.FileHeader{Name: b.path}
		switch b.mode {
		case linkMode:
			header.SetMode(fs.ModeSymlink | 0o644) // a generator that uses it is refused, as one in a folder is
		case submoduleMode:
			header.SetMode(filetype.Submodule | 0o644)
		case executableMode:
			header.SetMode(0o755)
		default:
			header.SetMode(0o644)
		}
		file, err := writer.CreateHeader(header)
		if err == nil {
			_, err = file.Write([]byte(b.content))
		}
		if err != nil {
			return nil, err
		}
	}
	err = writer.Close()
	return archive.Bytes(), err
}

func (r repository) list(ctx context.Context, commit string) ([]blob, error) {
	listing, err := r.git(ctx, "", "ls-tree", "-r", "-l", "-z", commit+":"+r.folder)
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), r.errorf("it has no folder %s at that commit", r.folder))
	}
	var blobs []blob
	total := 0
	for line := range strings.SplitSeq(listing, "\x00") {
		facts, name, _ := strings.Cut(line, "\t")
		fields := strings.Fields(facts) // mode, type, id and size
		if len(fields) != 4 {
			continue
		}
		size, _ := strconv.Atoi(fields[3]) // git prints a dash for a submodule
		total += size
		switch {
		case !fs.ValidPath(name) || strings.Contains(name, `\`):
			return nil, r.errorf("the path %q leaves the source", name)
		case total > maxSize:
			return nil, r.errorf("it is larger than the limit of 64 MiB; name a folder in it, as #REF:FOLDER")
		case len(blobs) == maxFiles:
			return nil, r.errorf("it has more than the limit of %d files; name a folder in it, as #REF:FOLDER", maxFiles)
		case !safepath.IsReserved(name):
			blobs = append(blobs, blob{mode: fields[0], id: fields[2], path: name})
		}
	}
	return blobs, nil
}

func (r repository) read(ctx context.Context, blobs []blob) error {
	var ids strings.Builder
	var files []*blob
	for i, b := range blobs {
		if b.mode != submoduleMode {
			files = append(files, &blobs[i])
			ids.WriteString(b.id + "\n")
		}
	}
	output, err := r.git(ctx, ids.String(), "cat-file", "--batch=%(objectsize)")
	for i := 0; i < len(files) && err == nil; i++ {
		header, rest, _ := strings.Cut(output, "\n")
		size, parseErr := strconv.Atoi(header)
		if parseErr != nil || size >= len(rest) {
			return r.errorf("git could not read %s", files[i].path)
		}
		files[i].content, output = rest[:size], rest[size+1:]
	}
	if err != nil {
		return r.errorf("git could not read it: %v", err)
	}
	return nil
}
