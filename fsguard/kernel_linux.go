package fsguard

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/afero"
	"golang.org/x/sys/unix"
)

// maxAttribute is the kernel's limit for one attribute, and for the list of their names.
const maxAttribute = 64 << 10

// contentAttributes vouch for one content, so the kernel drops or remakes them at any write.
var contentAttributes = []string{"security.capability", "security.ima", "security.evm"}

// startWriteback sets the disk to work, so that the fsync to come has less to wait for. It is only a hint.
func startWriteback(file afero.File) {
	if fd, onDisk := descriptor(file); onDisk {
		_ = unix.SyncFileRange(fd, 0, 0, unix.SYNC_FILE_RANGE_WRITE)
	}
}

func readAttributes(file afero.File) (attributes, error) {
	fd, onDisk := descriptor(file)
	if !onDisk {
		return nil, nil
	}
	size, err := unix.Flistxattr(fd, nil)
	if errors.Is(err, errors.ErrUnsupported) || err == nil && size == 0 {
		return nil, nil
	}
	buffer := make([]byte, maxAttribute)
	size, err = unix.Flistxattr(fd, buffer)
	if err != nil {
		return nil, fmt.Errorf("cannot list its attributes: %w", err)
	}
	found := attributes{}
	for name := range strings.SplitSeq(string(buffer[:size]), "\x00") {
		if name == "" || slices.Contains(contentAttributes, name) {
			continue
		}
		size, err := unix.Fgetxattr(fd, name, buffer)
		if err != nil {
			return nil, fmt.Errorf("cannot read its attribute %s: %w", name, err)
		}
		found[name] = bytes.Clone(buffer[:size])
	}
	return found, nil
}

// writeAttributes gives a new file the wanted attributes, and takes away an ACL that it only inherited.
func writeAttributes(file afero.File, want attributes) error {
	fd, onDisk := descriptor(file)
	have, err := readAttributes(file)
	if err != nil || !onDisk {
		return err
	}
	for _, acl := range []string{aclAttribute, defaultACLAttribute} {
		if have[acl] == nil || want[acl] != nil {
			continue
		}
		if err := unix.Fremovexattr(fd, acl); err != nil {
			return fmt.Errorf("cannot drop the ACL that its folder hands down: %w", err)
		}
	}
	for name, value := range want {
		if old, has := have[name]; has && bytes.Equal(old, value) {
			continue
		}
		if err := unix.Fsetxattr(fd, name, value, 0); err != nil {
			return fmt.Errorf("cannot keep its attribute %s (%w); run petgen as a user who may set it", name, err)
		}
	}
	return nil
}

// isMounted reports whether a file is a mount point. A kernel that cannot tell leaves it to the rename to fail.
func isMounted(file afero.File) bool {
	fd, onDisk := descriptor(file)
	var stat unix.Statx_t
	return onDisk && unix.Statx(fd, "", unix.AT_EMPTY_PATH, 0, &stat) == nil && stat.Attributes&unix.STATX_ATTR_MOUNT_ROOT != 0
}

// checkWritable says why no file could be made in a folder.
func checkWritable(folder afero.File) error {
	if fd, onDisk := descriptor(folder); onDisk {
		return unix.Faccessat(fd, ".", unix.W_OK, 0)
	}
	return nil
}

// flushableVolumes are the local file systems on which syncfs does all that an fsync of each file would.
var flushableVolumes = []uint32{unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.OVERLAYFS_SUPER_MAGIC, unix.TMPFS_MAGIC}

// reportsFlushErrors holds from Linux 5.8 on. Before that, syncfs said nothing of a write that failed.
var reportsFlushErrors = sync.OnceValue(func() bool {
	var system unix.Utsname
	var major, minor int
	if unix.Uname(&system) == nil {
		_, _ = fmt.Sscanf(unix.ByteSliceToString(system.Release[:]), "%d.%d", &major, &minor) // one that cannot be read counts as old
	}
	return major > 5 || major == 5 && minor >= 8
})

// volumeOf returns the file system that holds a file, and whether syncVolume is safe for it.
func volumeOf(file afero.File) (volume uint64, canFlush bool) {
	fd, onDisk := descriptor(file)
	var stat unix.Stat_t
	var system unix.Statfs_t
	if !onDisk || !reportsFlushErrors() || unix.Fstat(fd, &stat) != nil || unix.Fstatfs(fd, &system) != nil {
		return 0, false
	}
	return uint64(stat.Dev), slices.Contains(flushableVolumes, uint32(system.Type)) //nolint:unconvert // Its type differs by processor.
}

func syncVolume(file afero.File) error {
	fd, _ := descriptor(file) // volumeOf found it
	return unix.Syncfs(fd)
}
