package fsguard

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/afero"

	"petgen/internal/text"
)

// A folder that is wholly new, and holds only public files, is written under a temp name and renamed once.
// So it appears whole or not at all, and its files need no temp name and no rename each.

// stagedFolder is one such folder, with the indexes of its folders and files in the record.
type stagedFolder struct {
	path           string
	folders, files []int
	temp           site
	isCommitted    bool
}

// chooseStaged picks the outermost of those folders, and notes them in the record.
func (t *transaction) chooseStaged() {
	holdsPrivate := map[string]bool{}
	for _, file := range t.record.Files {
		for dir := path.Dir(file.Path); !file.Public && !holdsPrivate[dir]; dir = path.Dir(dir) {
			holdsPrivate[dir] = true
		}
	}
	// Links can give one folder two paths, and only one rename could make it.
	paths := map[string]int{}
	for _, dir := range t.record.Created {
		paths[dir.real]++
	}
	t.staged = map[string]*stagedFolder{}
	for i, dir := range t.record.Created { // parents first
		outer := t.staged[path.Dir(dir.Path)]
		if outer == nil && (holdsPrivate[dir.Path] || paths[dir.real] > 1 || !t.g.mayStage(dir.Path)) {
			continue
		}
		if outer == nil {
			outer = &stagedFolder{path: dir.Path}
			t.record.Staged = append(t.record.Staged, dir.Path)
		}
		outer.folders = append(outer.folders, i)
		t.staged[dir.Path] = outer
	}
	for i, file := range t.record.Files {
		if outer := t.stagedIn(file.Path); outer != nil {
			outer.files = append(outer.files, i)
		}
	}
}

// mayStage holds for a folder whose temp name is inside a root too, and that holds no other root.
func (g *Guard) mayStage(dir string) bool {
	root, _ := g.rootOf(dir)
	return root.Path != dir && g.checkPath(dir) == nil && !g.isAboveARoot(dir)
}

// stagedIn returns the staged folder that holds a file, or nil.
func (t *transaction) stagedIn(file string) *stagedFolder { return t.staged[path.Dir(file)] }

// viewer is a file system that can hold a folder open, so that many files can be made in it quickly and beside other work.
type viewer interface {
	view(name string) (inside afero.Fs, release func() error, err error)
}

func (t *transaction) stageFolders() error {
	var (
		workers sync.WaitGroup
		mu      sync.Mutex
		failure error
	)
	defer workers.Wait() // going back must not begin while one of them still writes
	free := make(chan struct{}, runtime.GOMAXPROCS(0))
	for _, name := range t.record.Staged {
		f := t.staged[name]
		inside, release, err := t.beginFolder(f)
		if err != nil {
			return text.InFile(name, err)
		}
		if release == nil {
			if err := t.fill(f, inside); err != nil {
				return err
			}
			continue
		}
		free <- struct{}{}
		workers.Go(func() {
			err := errors.Join(t.fill(f, inside), release())
			mu.Lock()
			defer mu.Unlock()
			if failure == nil {
				failure = err
			}
			<-free
		})
	}
	workers.Wait()
	return failure
}

// beginFolder makes the temp folder. release is nil unless inside is a view of its own.
func (t *transaction) beginFolder(f *stagedFolder) (inside site, release func() error, err error) {
	s, err := t.g.locate(f.path)
	if err != nil {
		return site{}, nil, err
	}
	f.temp = s.temp()
	made, err := t.makeFolder(f.temp, t.record.Created[f.folders[0]])
	if made {
		t.inverses = append(t.inverses, f.temp.removeAll)
	}
	holder, canHold := s.fs.(viewer)
	if err != nil || !canHold || !t.batch.isLarge {
		return f.temp, nil, err
	}
	view, release, err := holder.view(f.temp.name)
	return site{fs: view, name: ".", real: f.temp.real}, release, err
}

// fill writes all that a staged folder holds.
func (t *transaction) fill(f *stagedFolder, inside site) error {
	at := func(name string) site { return inside.child(filepath.FromSlash(strings.TrimPrefix(name, f.path+"/"))) }
	top, err := lstat(inside.fs, inside.name)
	if err != nil {
		return text.InFile(f.path, plain(err))
	}
	t.batch.addFolder(f.temp)
	for _, i := range f.folders[1:] {
		dir := t.record.Created[i]
		want := dir.Access
		if want == nil {
			want = accessForNew(top, privateDir).opened(privateDir)
		}
		if _, err := at(dir.Path).mkdir(want); err != nil {
			return text.InFile(dir.Path, err)
		}
		t.batch.addFolder(f.temp.child(filepath.FromSlash(strings.TrimPrefix(dir.Path, f.path+"/"))))
	}
	for _, i := range f.files {
		file := t.record.Files[i]
		if err := t.batch.create(at(file.Path), t.changes[i].After.Text, file.accessToGive(accessForNew(top, privateFile))); err != nil {
			return text.InFile(file.Path, err)
		}
	}
	return nil
}

func (t *transaction) commitFolder(f *stagedFolder) error {
	s, err := t.g.locate(f.path)
	switch {
	case err != nil:
		return err
	case s.info != nil || f.temp.parent().real != s.parent().real:
		return fmt.Errorf("%w; run again", errChanged)
	}
	if err := s.fs.Rename(f.temp.name, s.name); err != nil {
		return plain(err)
	}
	f.isCommitted = true
	for _, i := range f.folders {
		t.inverses = append(t.inverses, func() error { _, err := t.g.removeIfEmpty(t.record.Created[i].Path); return err })
	}
	for _, i := range f.files {
		t.inverses = append(t.inverses, func() error { return retryWhileHeld(func() error { return t.restore(t.changes[i], nil) }) })
	}
	t.batch.addFolder(s.parent())
	return nil
}

func (s site) removeAll() error {
	return retryWhileHeld(func() error { return plain(s.fs.RemoveAll(s.name)) })
}

// finishFolder renames what a killed run staged, if that still holds just what the record says.
func (g *Guard) finishFolder(name string, r *record) error {
	s, err := g.locate(name)
	if err != nil || s.info != nil {
		return err
	}
	temps, err := s.temps()
	for _, temp := range temps {
		isWhole := !slices.ContainsFunc(r.Files, func(file entry) bool {
			inside, isIn := strings.CutPrefix(file.Path, name+"/")
			if !isIn {
				return false
			}
			staged := temp.child(filepath.FromSlash(inside))
			staged.info, _ = lstat(staged.fs, staged.name) // one that cannot be read is not the one
			state, _ := staged.read(g.limitOf(file.Path))
			return state.hash() != file.After
		})
		if isWhole {
			return errors.Join(plain(s.fs.Rename(temp.name, s.name)), s.parent().sync())
		}
	}
	return err
}

// sweepFolder removes what a killed run staged and did not rename.
func (g *Guard) sweepFolder(name string) error {
	s, err := g.locate(name)
	if err != nil {
		return nil //nolint:nilerr // Behind a link that this run may not follow: left for a run that may.
	}
	temps, err := s.temps()
	for _, temp := range temps {
		err = errors.Join(err, temp.removeAll())
	}
	return err
}
