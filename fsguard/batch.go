package fsguard

import (
	"cmp"
	"slices"

	"github.com/spf13/afero"
)

// batch gathers new files and folders and makes them durable together, which lets the disk work on all at once.
type batch struct {
	files   []afero.File
	folders []site // those with new names in them
}

// maxOpen keeps a run of thousands of files well below any limit on open files.
const maxOpen = 128

func (b *batch) create(s site, content string, want *access) error {
	if len(b.files) == maxOpen {
		full := batch{files: b.files}
		b.files = nil
		if err := full.flush(); err != nil {
			return err
		}
	}
	file, err := s.create(content, want)
	if err == nil {
		startWriteback(file)
		b.files = append(b.files, file)
	}
	return err
}

func (b *batch) addFolder(s site) {
	if !slices.ContainsFunc(b.folders, func(other site) bool { return other.real == s.real }) {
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
			err = folder.sync()
		}
	}
	return plain(cmp.Or(err, b.close()))
}

func (b *batch) close() (err error) {
	for _, file := range b.files {
		err = cmp.Or(err, file.Close())
	}
	*b = batch{}
	return err
}
