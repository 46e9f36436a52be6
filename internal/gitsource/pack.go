package gitsource

import (
	"archive/zip"
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

const (
	maxBlob = 16 << 20
	// maxPack keeps a small download from filling the disk.
	maxPack = 4 << 30

	packPrefix = "blobs-"
)

// A pack is a zip archive of the blobs of one fetch, by their ids. A blob over maxBlob is empty there, with its size as its comment.

// blob is what a repository tells of one before it is read.
type blob struct {
	id   string
	size int64
}

// blobs returns those that came with the last fetch, and that are of use.
func (r *repository) blobs(ctx context.Context, isOfUse map[string]bool) ([]blob, error) {
	var blobs []blob
	err := r.command("", "cat-file", "--batch-all-objects", "--batch-check=%(objectname) %(objectsize)").Stream(ctx, func(stdout io.Reader) error {
		lines := bufio.NewScanner(stdout)
		for lines.Scan() {
			id, number, _ := strings.Cut(lines.Text(), " ")
			if size, err := strconv.ParseInt(number, 10, 64); err == nil && isOfUse[id] {
				blobs = append(blobs, blob{id, size})
			}
		}
		return lines.Err()
	})
	if err != nil {
		return nil, r.errorf("git could not read it: %v", err)
	}
	return blobs, nil
}

// pack puts blobs into a new pack in a folder.
func (r *repository) pack(ctx context.Context, blobs []blob, folder string) error {
	var ids strings.Builder
	var total int64
	for _, b := range blobs {
		if b.size <= maxBlob {
			ids.WriteString(b.id + "\n")
			total += b.size
		}
	}
	if total > maxPack {
		return r.errorf("what came in one fetch is larger than the limit of %d GiB; name a folder in it, as #REF:FOLDER", maxPack>>30)
	}
	return r.publish(filepath.Join(folder, packPrefix+rand.Text()+".zip"), func(archive *zip.Writer) error {
		return r.command(ids.String(), "cat-file", "--buffer", "--batch=%(objectname)").Stream(ctx, func(stdout io.Reader) error {
			contents := bufio.NewReader(stdout)
			for _, b := range blobs {
				if err := b.copy(archive, contents); err != nil {
					return fmt.Errorf("the blob %s: %w", b.id, err)
				}
			}
			return nil
		})
	})
}

func (b blob) copy(archive *zip.Writer, contents *bufio.Reader) error {
	if b.size > maxBlob {
		_, err := archive.CreateHeader(&zip.FileHeader{Name: b.id, Comment: strconv.FormatInt(b.size, 10)})
		return err
	}
	if header, _ := contents.ReadString('\n'); header != b.id+"\n" {
		return errors.New("git could not read it")
	}
	file, err := archive.CreateHeader(&zip.FileHeader{Name: b.id})
	if err != nil {
		return err
	}
	if _, err := io.CopyN(file, contents, b.size); err != nil {
		return err
	}
	_, err = contents.Discard(len("\n"))
	return err
}

// publish writes an archive in the folder of this fetch and ends with a rename, so that runs at once do not meet.
func (r *repository) publish(name string, write func(*zip.Writer) error) error {
	staged, err := os.CreateTemp(r.work, "archive")
	if err != nil {
		return r.errorf("cannot write to the cache: %v", err)
	}
	archive := zip.NewWriter(staged)
	err = cmp.Or(write(archive), archive.Close(), staged.Close())
	if err == nil {
		err = os.MkdirAll(filepath.Dir(name), 0o700)
	}
	if err == nil {
		err = os.Rename(staged.Name(), name)
	}
	// Windows does not replace a file that another run is reading. That one has the same content.
	if err != nil && !exists(name) {
		return r.errorf("cannot write to the cache: %v", err)
	}
	return nil
}

// onDisk is a file that is open only while it is read, since nobody closes an fs.FS.
type onDisk string

func (name onDisk) ReadAt(p []byte, offset int64) (int, error) {
	file, err := os.Open(string(name))
	if err != nil {
		return 0, err
	}
	defer file.Close() //nolint:errcheck // It was only read.
	return file.ReadAt(p, offset)
}

// openArchive reads just the index.
func openArchive(name string) ([]*zip.File, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(onDisk(name), info.Size())
	if err != nil {
		return nil, err
	}
	return archive.File, nil
}

func sizeOf(file *zip.File) int64 {
	if size, err := strconv.ParseInt(file.Comment, 10, 64); err == nil {
		return size
	}
	return file.FileInfo().Size()
}

// contentOf reads on to the end, since that is when the checksum is compared.
func contentOf(file *zip.File) ([]byte, error) {
	if file.UncompressedSize64 > maxListing {
		return nil, zip.ErrFormat
	}
	data, err := file.Open()
	if err != nil {
		return nil, err
	}
	content := make([]byte, file.UncompressedSize64)
	if _, err := io.ReadFull(data, content); err != nil {
		return nil, err
	}
	_, err = io.Copy(io.Discard, data)
	return content, err
}
