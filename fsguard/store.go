package fsguard

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"petgen/internal/safepath"
	"petgen/internal/text"
)

// The store has a folder for each run, named by its number and its stage.
const (
	backupsDir = safepath.Store + "/backups"
	ignoreFile = safepath.Store + "/.gitignore"

	finished  = ""
	pending   = tempSuffix
	discarded = ".old" + tempSuffix

	keptRuns = 20 // and the first, and those that may not be pruned
)

type stored struct {
	number int
	stage  string
}

func (r stored) id() string             { return fmt.Sprintf("%04d", r.number) }
func (r stored) dir() string            { return path.Join(backupsDir, r.id()+r.stage) }
func (r stored) at(stage string) stored { return stored{r.number, stage} }

// storedRuns lists the runs, oldest first. Other names in the store are left alone.
func (g *Guard) storedRuns() ([]stored, error) {
	names, err := g.List(backupsDir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) { // an undo elsewhere may be removing the store just now
		return nil, text.InFile(backupsDir, err)
	}
	var runs []stored
	for _, name := range names {
		digits, _, _ := strings.Cut(name, ".")
		number, err := strconv.ParseUint(digits, 10, 30)
		run := stored{int(number), name[len(digits):]}
		if err == nil && run.id() == digits && slices.Contains([]string{finished, pending, discarded}, run.stage) {
			runs = append(runs, run)
		}
	}
	slices.SortFunc(runs, func(a, b stored) int { return cmp.Compare(a.number, b.number) })
	return runs, nil
}

// inStore returns a path of the store as a site, once locate has checked the way to it.
func (g *Guard) inStore(path string) site { return site{fs: g.fs, real: g.root}.child(path) }

// ensureIgnored keeps backups out of git, since configs hold secrets.
func (g *Guard) ensureIgnored(b *batch, want *access) error {
	s, state, err := g.read(ignoreFile)
	switch {
	case err != nil:
		return err
	case slices.Contains(strings.Fields(state.Text), "*"):
		return nil
	case state.Text != "":
		return errors.New("it must hold a line with just *, so that backups stay out of git; add one")
	case state.Exists: // a killed run left it empty
		if err := s.remove(); err != nil {
			return err
		}
	}
	return b.create(s, "*\n", want)
}

func (g *Guard) move(run stored, stage string) error {
	from, to := g.inStore(run.dir()), g.inStore(run.at(stage).dir())
	return retryWhileHeld(func() error { return plain(g.fs.Rename(from.name, to.name)) })
}

// discard renames first, so that a half-deleted run is never taken for a whole one.
func (g *Guard) discard(run stored) error {
	if run.stage != discarded {
		if err := g.move(run, discarded); err != nil {
			return err
		}
	}
	dir := g.inStore(run.at(discarded).dir())
	return retryWhileHeld(func() error { return plain(g.fs.RemoveAll(dir.name)) })
}

func (g *Guard) prune(runs []stored) error {
	if len(runs) <= keptRuns+1 {
		return nil
	}
	withMemory, _, err := g.newestMemory(runs)
	if err != nil {
		return err
	}
	for i := 1; i < len(runs)-keptRuns; i++ {
		// A run whose record cannot be read stays too, since nothing says that it may go.
		if r, err := g.readRecord(runs[i].dir()); err != nil || !r.mayBePruned() || runs[i] == withMemory {
			continue
		}
		if err := g.discard(runs[i]); err != nil {
			return err
		}
	}
	return nil
}

// dropEmptyStore removes the store once it holds no run and nothing of the user's.
func (g *Guard) dropEmptyStore() error {
	if _, err := g.removeIfEmpty(backupsDir); err != nil {
		return err
	}
	names, err := g.List(safepath.Store)
	if err == nil && slices.Equal(names, []string{path.Base(ignoreFile)}) {
		err = g.inStore(ignoreFile).remove()
	}
	if err == nil {
		_, err = g.removeIfEmpty(safepath.Store)
	}
	return err
}
