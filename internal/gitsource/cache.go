package gitsource

import (
	"archive/zip"
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
)

// Cache holds one archive for each commit and folder. Reading one needs neither git nor the network.
type Cache struct {
	Dir     string
	Environ []string
	// Offline forbids a fetch. Fetching, if set, is told before one begins.
	Offline  bool
	Fetching func(source string)
}

// Get returns a source's folder at a commit or, given none, at the one that its ref names now.
func (c Cache) Get(ctx context.Context, s Spec, commit string) (folder fs.FS, at string, err error) {
	if commit != "" && !regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`).MatchString(commit) {
		return nil, "", s.errorf("the lock pins it to something that is no commit; --update pins it anew")
	}
	if c.Dir == "" {
		return nil, "", s.errorf("cannot find a folder for the cache; set HOME or XDG_CACHE_HOME to an absolute path")
	}
	if _, err := os.Stat(c.archive(s, commit)); commit == "" || errors.Is(err, fs.ErrNotExist) {
		if c.Offline {
			return nil, "", s.errorf("it is not in the cache")
		}
		commit, err = c.fill(ctx, s, commit)
		if err != nil {
			return nil, "", err
		}
	}
	folder, err = open(c.archive(s, commit))
	if err != nil {
		return nil, "", s.errorf("its copy in the cache is damaged (%v); delete %s, and run again", err, c.archive(s, commit))
	}
	return folder, commit, nil
}

func (c Cache) archive(s Spec, commit string) string {
	folder := sha256.Sum256([]byte(s.folder))
	return filepath.Join(c.Dir, fmt.Sprintf("%s-%x.zip", commit, folder[:4]))
}

// fill works in a folder of its own and ends with a rename, so that runs at once do not meet.
func (c Cache) fill(ctx context.Context, s Spec, commit string) (string, error) {
	if c.Fetching != nil {
		c.Fetching(s.String())
	}
	if err := os.MkdirAll(c.Dir, 0o700); err != nil {
		return "", s.errorf("cannot make the cache: %v", err)
	}
	work, err := os.MkdirTemp(c.Dir, "fetch")
	if err != nil {
		return "", s.errorf("cannot write to the cache: %v", err)
	}
	defer os.RemoveAll(work) //nolint:errcheck // It is only a cache.
	r := repository{s, work, c.Environ}
	commit, err = r.fetch(ctx, commit)
	if err != nil {
		return "", err
	}
	archive, err := r.pack(ctx, commit)
	if err != nil {
		return "", err
	}
	staged := filepath.Join(work, "archive")
	if err := os.WriteFile(staged, archive, 0o600); err != nil {
		return "", err
	}
	return commit, os.Rename(staged, c.archive(s, commit))
}

// open reads every file once, since that is when a checksum is compared.
func open(name string) (fs.FS, error) {
	content, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, err
	}
	for _, file := range archive.File {
		data, err := file.Open()
		if err == nil {
			_, err = io.Copy(io.Discard, data)
		}
		if err != nil {
			return nil, err
		}
	}
	return archive, nil
}
