package gitsource

import (
	"context"
	"crypto/sha256"
	"fmt"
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
	listingsFolder = "listings"
	blobsFolder    = "blobs"
)

// Cache has a list of files for each commit and source folder, and each file's content once, under git's id for it.
// Commits thus share the files that they have in common. To read again what was read once needs neither git nor the network.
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
		return nil, "", s.errorf(pinIsNoCommit)
	}
	if c.Dir == "" {
		return nil, "", s.errorf(noCacheFolder)
	}
	e := &entry{Cache: c, Spec: s, commit: commit}
	if !e.load(commit) {
		if err := e.withRepository(ctx, e.fill); err != nil {
			return nil, "", err
		}
		c.prune()
	}
	return &files{ctx: ctx, entry: e}, e.commit, nil
}

func isCommit(name string) bool {
	return text.Regexp(`^([0-9a-f]{40}|[0-9a-f]{64})$`).MatchString(name)
}

// entry is the part of the cache that one Get or IsAncestor uses.
type entry struct {
	Cache
	Spec
	commit string
	tree   tree
	told   sync.Once
}

func (c Cache) blobPath(id string) string { return filepath.Join(c.Dir, blobsFolder, id) }

func (e *entry) listingPath(commit string) string {
	return filepath.Join(e.Dir, listingsFolder, commit+e.suffix())
}

func (e *entry) suffix() string {
	folder := sha256.Sum256([]byte(e.folder))
	return fmt.Sprintf("-%x", folder[:4])
}

// load takes a commit's tree from the cache, and reports whether it was there.
func (e *entry) load(commit string) bool {
	_, listing, err := readArchive(e.listingPath(commit), true)
	if err != nil {
		return false
	}
	t, err := parseTree(string(listing))
	if err != nil {
		return false
	}
	e.commit, e.tree = commit, t
	e.markUsed()
	return true
}

// hasAnyCommit reports whether it could pay to ask the server for the ref's commit before fetching it.
func (e *entry) hasAnyCommit() bool {
	listings, _ := os.ReadDir(filepath.Join(e.Dir, listingsFolder)) // then it has none
	return slices.ContainsFunc(listings, func(listing fs.DirEntry) bool { return strings.HasSuffix(listing.Name(), e.suffix()) })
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
		return e.cannotWrite(err)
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
	if e.commit == "" && e.hasAnyCommit() && e.load(r.peek(ctx)) {
		return nil
	}
	var err error
	e.commit, err = r.fetch(ctx, e.commit, forListing)
	if err != nil || e.load(e.commit) {
		return err
	}
	listing, err := r.list(ctx, e.commit)
	if err != nil {
		return err
	}
	if e.tree, err = parseTree(listing); err != nil {
		return e.errorf("%v", err)
	}
	e.markUsed()
	// A server that knows no filter has sent everything by now.
	if err := e.keep(ctx, r); err != nil {
		return err
	}
	if err := e.bring(ctx, r, e.missing(e.tree.first())); err != nil {
		return err
	}
	// The listing comes last, since it tells other runs that the rest is there.
	return e.cannotWrite(r.writeArchive(e.listingPath(e.commit), "", strings.NewReader(listing), int64(len(listing))))
}

func (c Cache) hasBlob(id string) bool { return isIntact(c.blobPath(id)) }

// missing returns the ids of the nodes' contents that are not in the cache, each once.
func (c Cache) missing(nodes []*node) []string {
	var ids []string
	for _, n := range nodes {
		if n.id != "" {
			ids = append(ids, n.id)
		}
	}
	return slices.DeleteFunc(text.Union(ids), c.hasBlob)
}

func (e *entry) bring(ctx context.Context, r *repository, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	if err := r.fetchBlobs(ctx, e.commit, ids); err != nil {
		return err
	}
	return e.keep(ctx, r)
}

// keep stores the new blobs that a fetch brought of the tree, asked for or not.
func (e *entry) keep(ctx context.Context, r *repository) error {
	blobs, err := r.blobs(ctx, e.tree)
	blobs = slices.DeleteFunc(blobs, func(b blob) bool { return e.hasBlob(b.id) })
	if len(blobs) == 0 {
		return err
	}
	return r.storeBlobs(ctx, blobs, filepath.Join(e.Dir, blobsFolder))
}
