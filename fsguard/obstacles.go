package fsguard

import (
	"errors"
	"fmt"

	"github.com/spf13/afero"
)

// This file finds out beforehand what would stop a write, so that a dry run refuses what the real one would.

var errMounted = errors.New("the file is mounted by itself, and so cannot be replaced safely; " +
	"mount its folder instead, or run petgen where the file lives")

// inspect returns the access of an existing file, or the reason why it cannot be replaced.
func (s site) inspect() (have *access, err error) {
	const ownerWrite = 0o200
	switch {
	case s.info.Mode()&ownerWrite == 0 && s.behindLink:
		return nil, fmt.Errorf("it leads to %s, which is read-only; make the change where that file is made, or put a copy in the link's place", s.real)
	case s.info.Mode()&ownerWrite == 0:
		return nil, errors.New("the file is read-only; give its owner write permission (chmod u+w) if petgen should change it")
	}
	err = s.opened(func(file afero.File) (err error) {
		if isMounted(file) {
			return errMounted
		}
		have, err = s.access(file)
		return err
	})
	return have, err
}

// checkFolder says why no file can be made in the folder s.
func (s site) checkFolder() error {
	if err := s.opened(checkWritable); err != nil {
		return fmt.Errorf("cannot write in %s: %w", s.real, err)
	}
	return nil
}

// isFixed holds for a file that a link brings in from a place where it cannot be changed, such as a package store.
func (s site) isFixed() bool {
	if !s.behindLink || s.info == nil {
		return false
	}
	_, err := s.inspect()
	return err != nil || s.parent().checkFolder() != nil
}
