package gitsource

import (
	"archive/zip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"petgen/internal/proc"
	"petgen/internal/text"
)

const (
	listingName = "listing.zip"
	// wholeSuffix marks an archive of all the files by their paths, which earlier releases made in place of a folder.
	wholeSuffix = ".zip"
)

// Cache has a folder for each commit and source folder, with the list of its files and a pack for each fetch.
// Nothing in there is ever changed. To read again what was read once needs neither git nor the network.
type Cache struct {
	Dir     string
	Environ []string
	// Project, if set, is the folder that counts for includeIf "gitdir:" in the user's git config.
	Project string
	// Offline forbids a fetch. Fetching, if set, is told before the first one for a Get begins.
	Offline  bool
	Fetching func(source string)
}

// Get returns a source's folder at a commit or, given none, at the one that its ref names now.
//
// The folder is an fs.ReadDirFS and an fs.ReadLinkFS that follows no link, and is safe for concurrent use. It fetches content when that is
// first asked for, by Open, Lstat or Info, for as long as ctx lasts. Its method Want(paths ...string) lets many files come in one request.
func (c Cache) Get(ctx context.Context, s Spec, commit string) (folder fs.FS, at string, err error) {
	if commit != "" && !isCommit(commit) {
		return nil, "", s.errorf("the lock pins it to something that is no commit; --update pins it anew")
	}
	if c.Dir == "" {
		return nil, "", s.errorf("cannot find a folder for the cache; set HOME or XDG_CACHE_HOME to an absolute path")
	}
	e := &entry{Cache: c, Spec: s, commit: commit}
	if !e.has(commit) {
		if err := e.withRepository(ctx, e.fill); err != nil {
			return nil, "", err
		}
	}
	t, err := e.open()
	if err != nil {
		return nil, "", err
	}
	return &files{ctx: ctx, tree: t, entry: e}, e.commit, nil
}

func isCommit(name string) bool {
	return text.Regexp(`^([0-9a-f]{40}|[0-9a-f]{64})$`).MatchString(name)
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return !errors.Is(err, fs.ErrNotExist)
}

// entry is the part of the cache that one Get uses.
type entry struct {
	Cache
	Spec
	commit string
	told   sync.Once

	place    string // the folder or archive that was opened
	packs    []string
	contents map[string]*zip.File
}

func (e *entry) placeOf(commit string) string { return filepath.Join(e.Dir, commit+e.suffix()) }

func (e *entry) suffix() string {
	folder := sha256.Sum256([]byte(e.folder))
	return fmt.Sprintf("-%x", folder[:4])
}

func (e *entry) has(commit string) bool {
	place := e.placeOf(commit)
	return commit != "" && (exists(filepath.Join(place, listingName)) || exists(place+wholeSuffix))
}

// hasAnyCommit reports whether it could pay to ask the server for the ref's commit before fetching it.
func (e *entry) hasAnyCommit() bool {
	cached, _ := os.ReadDir(e.Dir) // then it has none
	return slices.ContainsFunc(cached, func(place fs.DirEntry) bool { return strings.Contains(place.Name(), e.suffix()) })
}

func (e *entry) damaged(err error) error {
	return e.errorf("its copy in the cache is damaged (%v); delete %s, and run again", err, e.place)
}

// withRepository gives a fetch a folder of its own, and one time limit for all its tries.
func (e *entry) withRepository(ctx context.Context, fetch func(context.Context, *repository) error) error {
	if e.Offline {
		return e.errorf("it is not in the cache")
	}
	if e.Fetching != nil {
		e.told.Do(func() { e.Fetching(e.String()) })
	}
	if err := os.MkdirAll(e.Dir, 0o700); err != nil {
		return e.errorf("cannot make the cache: %v", err)
	}
	work, err := os.MkdirTemp(e.Dir, "fetch")
	if err != nil {
		return e.errorf("cannot write to the cache: %v", err)
	}
	defer os.RemoveAll(work) //nolint:errcheck // It is only a cache.
	r := &repository{Spec: e.Spec, environ: e.Environ, project: e.Project, work: work, hash: "sha1"}
	if len(e.commit) == 2*sha256.Size {
		r.hash = "sha256"
	}
	limited, cancel := proc.WithLimit(ctx, timeLimit)
	defer cancel()
	err = fetch(limited, r)
	if err != nil && ctx.Err() != nil {
		return fmt.Errorf("%w: %w", ErrFetch, context.Cause(ctx))
	}
	return err
}

// fill settles the commit, and brings its listing and the files that are read first.
func (e *entry) fill(ctx context.Context, r *repository) error {
	if e.commit == "" && e.hasAnyCommit() {
		if commit := r.peek(ctx); e.has(commit) {
			e.commit = commit
			return nil
		}
	}
	var err error
	e.commit, err = r.fetch(ctx, e.commit, forListing)
	if err != nil || e.has(e.commit) {
		return err
	}
	listing, err := r.list(ctx, e.commit)
	if err != nil {
		return err
	}
	t, err := parseTree(listing)
	if err != nil {
		return e.errorf("%v", err)
	}
	// A server that knows no filter has sent everything by now.
	kept, err := e.keep(ctx, r, t)
	if err == nil && kept == 0 {
		err = e.bring(ctx, r, t, e.missing(t.first()))
	}
	if err != nil {
		return err
	}
	// The listing comes last, since it tells other runs that the rest is there.
	return r.publish(filepath.Join(e.placeOf(e.commit), listingName), func(archive *zip.Writer) error {
		file, err := archive.CreateHeader(&zip.FileHeader{Name: "listing"})
		if err == nil {
			_, err = io.WriteString(file, listing)
		}
		return err
	})
}

// missing returns the ids of the nodes' contents that are not in the cache, each once.
func (e *entry) missing(nodes []*node) []string {
	var ids []string
	for _, n := range nodes {
		if n.id != "" && e.contents[n.id] == nil {
			ids = append(ids, n.id)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

func (e *entry) bring(ctx context.Context, r *repository, t tree, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	if err := r.fetchBlobs(ctx, e.commit, ids); err != nil {
		return err
	}
	_, err := e.keep(ctx, r, t)
	return err
}

// keep stores all that a fetch brought of a tree, asked for or not, and returns the number of blobs.
func (e *entry) keep(ctx context.Context, r *repository, t tree) (int, error) {
	isOfUse := map[string]bool{}
	for _, n := range t {
		isOfUse[n.id] = e.contents[n.id] == nil
	}
	blobs, err := r.blobs(ctx, isOfUse)
	if len(blobs) == 0 {
		return 0, err
	}
	return len(blobs), r.pack(ctx, blobs, e.placeOf(e.commit))
}

func (e *entry) open() (tree, error) {
	e.contents = map[string]*zip.File{}
	e.place = e.placeOf(e.commit)
	read := e.readListing
	if exists(e.place + wholeSuffix) {
		e.place += wholeSuffix
		read = e.readWhole
	}
	t, err := read()
	if err != nil {
		return nil, e.damaged(err)
	}
	return t, nil
}

func (e *entry) readWhole() (tree, error) {
	archive, err := openArchive(e.place)
	if err != nil {
		return nil, err
	}
	t := newTree()
	for _, file := range archive {
		e.contents[file.Name] = file
		if err := t.add(file.Name, file.Mode(), file.Name); err != nil {
			return nil, err
		}
	}
	return t, nil
}

func (e *entry) readListing() (tree, error) {
	archive, err := openArchive(filepath.Join(e.place, listingName))
	if err != nil {
		return nil, err
	}
	if len(archive) != 1 {
		return nil, zip.ErrFormat
	}
	listing, err := contentOf(archive[0])
	if err == nil {
		err = e.readNewPacks()
	}
	if err != nil {
		return nil, err
	}
	return parseTree(string(listing))
}

// readNewPacks takes in those that this run or another has added.
func (e *entry) readNewPacks() error {
	packs, err := os.ReadDir(e.place)
	if err != nil {
		return err
	}
	for _, pack := range packs {
		if !strings.HasPrefix(pack.Name(), packPrefix) || slices.Contains(e.packs, pack.Name()) {
			continue
		}
		archive, err := openArchive(filepath.Join(e.place, pack.Name()))
		if err != nil {
			return err
		}
		for _, file := range archive {
			e.contents[file.Name] = file
		}
		e.packs = append(e.packs, pack.Name())
	}
	return nil
}
