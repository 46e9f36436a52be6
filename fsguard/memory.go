package fsguard

import (
	"errors"
	"path"
	"slices"
	"strings"

	"petgen/internal/text"
)

// A run may leave a text for later runs to go by. It lies in the run's own folder, so it comes and goes with the run:
// it is never ahead of the files, and an undo brings back the one before it.

const memoryName = "memory"

// identity names this very store. Git carries neither an inode nor a time, so a clone cannot know it, and a copy has another.
// It is "" where there is no store yet.
func (g *Guard) identity() string {
	s, err := g.locate(ignoreFile)
	switch {
	case err != nil || s.info == nil:
		return ""
	case s.info.Sys() == nil:
		return "in memory"
	}
	return identityOf(s.info)
}

// isOwn reports whether something in the store was written here, going by the identity that it bears.
// No clone brings the store of a guard that spans, so all in that one is.
func (g *Guard) isOwn(identity string) bool {
	return g.options.Spans || identity != "" && identity == g.identity()
}

// Memory returns the Work.Memory of the newest run that had one, and that ran in this very folder. Without such a run it is "".
func (g *Guard) Memory() string {
	runs, _ := g.storedRuns() // a run that writes reports a store that cannot be read
	_, memory := g.newestMemory(runs)
	return memory
}

func (g *Guard) newestMemory(runs []stored) (stored, string) {
	for _, run := range slices.Backward(runs) {
		if run.stage != finished {
			continue
		}
		_, state, _ := g.readUpTo(path.Join(run.dir(), memoryName), maxRecord) // one that cannot be read is not ours
		if identity, memory, _ := strings.Cut(state.Text, "\n"); state.Exists && g.isOwn(identity) {
			return run, memory
		}
	}
	return stored{}, ""
}

// Remember replaces the memory without a run, for a command that found every file as it should be. The guard must be locked.
// It does nothing where no run is kept, so that such a command leaves a fresh clone as it is.
func (g *Guard) Remember(memory string) error {
	g.setSurvey(nil)
	runs, err := g.storedRuns()
	runs = slices.DeleteFunc(runs, func(run stored) bool { return run.stage != finished })
	identity := g.identity()
	if err != nil || len(runs) == 0 || identity == "" {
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
