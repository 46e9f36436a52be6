package fsguard

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/spf13/afero"
)

// batch gathers new files and folders and makes them durable together, which lets the disk work on all at once.
// Several goroutines may add to it.
type batch struct {
	// isLarge lets one flush of a whole file system stand for those of its files and folders, where that is as safe.
	isLarge bool

	mu      sync.Mutex
	files   []afero.File
	folders []site // those with new names in them
	known   map[string]bool
	volumes map[uint64]afero.File // one open file on each of the file systems to flush
}

const (
	// maxOpen keeps a run of thousands of files well below any limit on open files.
	maxOpen = 128
	// largeRun is the number of files from which a flush of each takes longer than one of all that waits on a disk.
	largeRun = 200
)

func (b *batch) create(s site, content string, want *access) error {
	file, err := s.create(content, want)
	if err != nil {
		return err
	}
	if isTaken, err := b.takeForVolume(file); isTaken {
		return err
	}
	startWriteback(file)
	b.mu.Lock()
	b.files = append(b.files, file)
	var full batch
	if len(b.files) == maxOpen {
		full.files, b.files = b.files, nil
	}
	b.mu.Unlock()
	return full.flush()
}

// takeForVolume reports whether a file is left to the flush of its whole file system. It then keeps or closes it.
func (b *batch) takeForVolume(file afero.File) (bool, error) {
	if !b.isLarge {
		return false, nil
	}
	volume, canFlush := volumeOf(file)
	if !canFlush {
		return false, nil
	}
	b.mu.Lock()
	isFirst := b.volumes[volume] == nil
	if isFirst && b.volumes == nil {
		b.volumes = map[uint64]afero.File{}
	}
	if isFirst {
		b.volumes[volume] = file
	}
	b.mu.Unlock()
	if isFirst {
		return true, nil
	}
	return true, plain(file.Close())
}

func (b *batch) addFolder(s site) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.known == nil {
		b.known = map[string]bool{}
	}
	if !b.known[s.real] {
		b.known[s.real] = true
		b.folders = append(b.folders, s)
	}
}

// flush syncs and closes all that was gathered.
func (b *batch) flush() (err error) {
	for _, file := range b.files {
		if err == nil {
			err = file.Sync()
		}
	}
	for _, folder := range b.folders {
		if err == nil {
			err = b.flushFolder(folder)
		}
	}
	for _, file := range b.volumes {
		if err == nil {
			err = syncVolume(file)
		}
	}
	return plain(cmp.Or(err, b.close()))
}

func (b *batch) flushFolder(s site) error {
	if !b.isLarge || len(b.folders) < largeRun/10 && len(b.volumes) == 0 {
		return s.sync()
	}
	dir, err := s.fs.Open(s.name)
	if err != nil {
		return err
	}
	if isTaken, err := b.takeForVolume(dir); isTaken {
		return err
	}
	return cmp.Or(dir.Close(), s.sync())
}

func (b *batch) close() (err error) {
	for _, file := range slices.AppendSeq(b.files, maps.Values(b.volumes)) {
		err = cmp.Or(err, file.Close())
	}
	b.files, b.folders, b.known, b.volumes = nil, nil, nil, nil
	return err
}
