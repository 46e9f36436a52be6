package fsguard

import (
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/afero"
)

const (
	privateFile = 0o600
	privateDir  = 0o700

	groupRead           = 0o040
	groupWrite          = 0o020
	groupEnter          = 0o010
	othersRead          = 0o004
	othersEnter         = 0o001
	keptModeBits        = fs.ModePerm | fs.ModeSetuid | fs.ModeSetgid | fs.ModeSticky
	aclAttribute        = "system.posix_acl_access"
	defaultACLAttribute = "system.posix_acl_default"
	ownerToGroup        = 3 // shifts an owner's permission bits onto the group's
	superuser           = 0
	unchangedOwner      = -1
)

// access says who may use a file or folder.
type access struct {
	Mode       fs.FileMode `json:"mode"`
	UID        int         `json:"uid"`
	GID        int         `json:"gid"`
	Attributes attributes  `json:"attributes,omitempty"`

	// inherits lets a new file keep the ACL that its folder hands down.
	inherits bool
	// public adds to a new file's mode whatever the umask allows.
	public bool
}

// attributes are a file's extended attributes, its ACL among them.
type attributes map[string][]byte

func accessOf(info fs.FileInfo) *access {
	if info == nil {
		return nil
	}
	uid, gid := ownerOf(info)
	return &access{Mode: info.Mode() & keptModeBits, UID: uid, GID: gid}
}

// isShared holds for a folder that a group works in together.
func isShared(folder fs.FileInfo) bool {
	return folder.Mode()&fs.ModeSetgid != 0 && folder.Mode()&groupWrite != 0
}

// accessForNew returns the access of something new in a folder. private is privateFile or privateDir.
// It is nil in the usual case, where what is new is private to whoever runs petgen.
func accessForNew(folder fs.FileInfo, private fs.FileMode) *access {
	uid, gid := ownerOf(folder)
	want := &access{Mode: private, UID: os.Geteuid(), GID: gid, inherits: true}
	if want.UID == superuser {
		want.UID = uid
	}
	switch {
	case isShared(folder) && private == privateDir:
		want.Mode |= private>>ownerToGroup | fs.ModeSetgid
	case isShared(folder):
		want.Mode |= private >> ownerToGroup
	case want.UID == os.Geteuid():
		return nil
	}
	return want
}

// opened returns the access of something new that others may read, as far as the umask lets them. private is as for accessForNew.
func (a *access) opened(private fs.FileMode) *access {
	opened := access{Mode: private, UID: unchangedOwner, GID: unchangedOwner, inherits: true}
	if a != nil {
		opened = *a
	}
	opened.public = true
	return &opened
}

// modeToCreate returns the mode to make a file or folder with, before it is granted its access.
func (a *access) modeToCreate(private fs.FileMode) fs.FileMode {
	if a == nil || !a.public {
		return private
	}
	owners := a.Mode & privateDir
	return owners | owners>>ownerToGroup | owners>>(2*ownerToGroup)
}

// executable returns the access with a run bit for all who may read. A nil access is a private file's.
func (a *access) executable() *access {
	if a == nil {
		return &access{Mode: privateDir, UID: unchangedOwner, GID: unchangedOwner, inherits: true}
	}
	const readBits, readToRun = 0o444, 2
	runnable := *a
	runnable.Mode |= a.Mode & readBits >> readToRun
	return &runnable
}

// accessIfNew is accessForNew for the folder that holds s.
func (s site) accessIfNew(private fs.FileMode) (*access, error) {
	folder, err := lstat(s.fs, s.parent().name)
	if err != nil {
		return nil, plain(err)
	}
	return accessForNew(folder, private), nil
}

// storeMayHold reports whether everyone who can read the store can read a file too. store is the access of the store's files.
func (g *Guard) storeMayHold(store *access, file entry) bool {
	if store == nil {
		return true
	}
	allows := func(a *access, group, others fs.FileMode) bool {
		if store.Mode&groupRead == 0 {
			return a.UID == store.UID || a.Mode&others != 0
		}
		if a.GID == store.GID {
			return a.Mode&group != 0
		}
		return a.Mode&others != 0
	}
	if file.Access != nil && (file.Access.Attributes[aclAttribute] != nil || !allows(file.Access, groupRead, othersRead)) {
		return false
	}
	for _, name := range append([]string{file.Path}, foldersAbove(file.Path)...) {
		s, err := g.locate(name)
		if err != nil || s.behindLink {
			return false
		}
		if s.info != nil && s.info.IsDir() && !allows(accessOf(s.info), groupEnter, othersEnter) {
			return false
		}
	}
	return true
}

// backupAccess returns an access that leaves a backup no more readable than its original.
func (g *Guard) backupAccess(store *access, file entry) *access {
	switch {
	case store == nil:
		return nil
	case g.storeMayHold(store, file):
		return &access{Mode: store.Mode, UID: store.UID, GID: store.GID}
	case os.Geteuid() == superuser:
		return &access{Mode: privateFile, UID: file.Access.UID, GID: file.Access.GID}
	}
	return nil
}

// grant gives an access to what was just created, which is open as file. With none, it stays private.
// The mode comes last: with an ACL its group bits mean something else, and would open the file to the wrong people.
func (s site) grant(file afero.File, want *access) error {
	if want == nil {
		return nil
	}
	info, err := file.Stat()
	if err != nil {
		return plain(err)
	}
	have := accessOf(info)
	if want.UID != unchangedOwner && (have.UID != want.UID || have.GID != want.GID) {
		if err := s.chown(want); err != nil {
			return fmt.Errorf("cannot keep its owner and group (%w); run petgen as the owner", plain(err))
		}
	}
	if !want.inherits {
		if err := writeAttributes(file, want.Attributes); err != nil {
			return err
		}
	}
	mode := want.Mode
	if want.public {
		mode |= have.Mode
	}
	if have.Mode == mode {
		return nil
	}
	return plain(s.fs.Chmod(s.name, mode))
}

// grantFolder is grant for a folder.
func (s site) grantFolder(want *access) error {
	if want == nil {
		return nil
	}
	return s.opened(func(folder afero.File) error { return s.grant(folder, want) })
}

// access returns the access of an existing file or folder, which is open as file.
func (s site) access(file afero.File) (have *access, err error) {
	have = accessOf(s.info)
	have.Attributes, err = readAttributes(file)
	return have, err
}

// chown settles for the group alone where that costs the owner nothing: in a shared folder, if the group may do all that they may.
func (s site) chown(want *access) error {
	err := s.fs.Chown(s.name, want.UID, want.GID)
	if err == nil {
		return nil
	}
	ownerMay := want.Mode & privateDir >> ownerToGroup
	folder, statErr := lstat(s.fs, s.parent().name)
	if statErr != nil || !isShared(folder) || want.Mode&ownerMay != ownerMay {
		return err
	}
	return s.fs.Chown(s.name, unchangedOwner, want.GID)
}
