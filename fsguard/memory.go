package fsguard

import (
	"errors"
	"path"
	"slices"
	"strings"

	"petgen/internal/filetype"
	"petgen/internal/text"
)

// A run may leave a text for later runs to go by. It lies in the run's own folder, so it comes and goes with the run:
// it is never ahead of the files, and an undo brings back the one before it.

const memoryName = "memory"

// identity names this very store. Git carries neither an inode nor a time, so a clone cannot know it, and a copy has another.
// It is "" where there is no store yet.
func (g *Guard) identity() (string, error) {
	s, err := g.locate(ignoreFile)
	switch {
	case filetype.IsFault(err):
		return "", text.InFile(ignoreFile, err)
	case s.info == nil:
		return "", nil
	case s.info.Sys() == nil:
		return "in memory", nil
	}
	return identityOf(s.info), nil
}

// isOwn reports whether something in the store was written here, going by the identity that it bears.
// No clone brings the store of a guard that spans, so all in that one is.
func (g *Guard) isOwn(identity string) (bool, error) {
	if g.options.Spans {
		return true, nil
	}
	own, err := g.identity()
	return identity != "" && identity == own, err
}

// Memory returns the Work.Memory of the newest run that had one, and that ran in this very folder. Without such a run it is "".
// The error is of a failing disk, on which a run must not take the memory for empty.
func (g *Guard) Memory() (string, error) {
	runs, err := g.storedRuns()
	if filetype.IsFault(err) { // a run that writes reports what else is wrong with the store
		return "", err
	}
	_, memory, err := g.newestMemory(runs)
	return memory, err
}

func (g *Guard) newestMemory(runs []stored) (stored, string, error) {
	for _, run := range slices.Backward(runs) {
		if run.stage != finished {
			continue
		}
		name := path.Join(run.dir(), memoryName)
		_, state, err := g.readUpTo(name, maxRecord)
		if filetype.IsFault(err) {
			return stored{}, "", text.InFile(name, err)
		}
		if !state.Exists { // one that is no plain file is not ours either
			continue
		}
		identity, memory, _ := strings.Cut(state.Text, "\n")
		if isOwn, err := g.isOwn(identity); isOwn || err != nil {
			return run, memory, err
		}
	}
	return stored{}, "", nil
}

// Remember replaces the memory without a run, for a command that found every file as it should be. The guard must be locked.
// It does nothing where no run is kept, so that such a command leaves a fresh clone as it is.
func (g *Guard) Remember(memory string) error {
	g.setSurvey(nil)
	runs, err := g.storedRuns()
	runs = slices.DeleteFunc(runs, func(run stored) bool { return run.stage != finished })
	if err != nil || len(runs) == 0 {
		return err
	}
	identity, err := g.identity()
	if identity == "" {
		return err
	}
	name := path.Join(runs[len(runs)-1].dir(), memoryName)
	s, err := g.locate(name)
	if err == nil {
		err = s.replace(identity + "\n" + memory)
	}
	if err != nil {
		return text.InFile(name, err)
	}
	return nil
}

// replace writes one of the store's own files atomically.
func (s site) replace(content string) error {
	want, err := s.accessIfNew(privateFile)
	if err != nil {
		return err
	}
	var b batch
	temp := s.temp()
	err = errors.Join(s.sweep(), b.create(temp, content, want), b.flush())
	if err == nil {
		err = retryWhileHeld(func() error { return plain(s.fs.Rename(temp.name, s.name)) })
	}
	if err != nil {
		_ = temp.remove() // the next attempt sweeps it if this fails too
	}
	return err
}
