//go:build unix

package fsguard

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"testing"

	"petgen/internal/e2e/testkit"
)

func holds(text string) State { return State{true, text} }

// twoFiles creates a file in a new folder, and then edits one that is there.
var twoFiles = []Change{{"sub/new.md", State{}, holds("new")}, {"config", holds("old"), holds("edited")}}

func project(t *testing.T) string { return testkit.Tree{"config": "old"}.OnDisk(t) }

// locked runs do on a locked guard. hook, if any, sees each file-system call.
func locked(t *testing.T, root string, hook func(op, name string) error, do func(*Guard) error) error {
	t.Helper()
	disk := OS()
	if hook != nil {
		disk = testkit.Hooked{Fs: disk, Hook: hook}
	}
	g, err := Open(disk, root, Options{})
	testkit.Must(t, err)
	defer g.Close()
	if err := g.Lock(t.Context()); err != nil {
		return err
	}
	return do(g)
}

func apply(t *testing.T, root string, hook func(op, name string) error, changes ...Change) error {
	t.Helper()
	return locked(t, root, hook, func(g *Guard) error {
		_, err := g.Do(t.Context(), Work{Command: "test", Changes: changes})
		return err
	})
}

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("got %v, want %q", err, want)
	}
}

func stat(t *testing.T, path ...string) *access {
	t.Helper()
	info, err := os.Lstat(filepath.Join(path...))
	testkit.Must(t, err)
	return accessOf(info)
}

func TestReadRefusesWhatIsUnsafe(t *testing.T) {
	root := testkit.Tree{"real/file": "x", "folder/": "", "large": strings.Repeat(" ", maxSize+1), "fits": strings.Repeat(" ", maxSize)}.OnDisk(t)
	for link, target := range map[string]string{"link": "real/file", "linked": "real", "dangling": "nowhere"} {
		testkit.Must(t, os.Symlink(target, filepath.Join(root, link)))
	}
	testkit.Must(t, syscall.Mkfifo(filepath.Join(root, "fifo"), 0o600))
	g, err := Open(OS(), root, Options{})
	testkit.Must(t, err)
	defer g.Close()
	for path, want := range map[string]string{
		"link":        "link is a symlink to real/file; pass --follow-symlinks",
		"linked/file": "linked is a symlink to real",
		"dangling":    "dangling is a symlink to nowhere",
		"fifo":        "not a regular file",
		"folder":      "not a regular file",
		"real/file/x": "real/file is not a folder",
		"large":       "limit of 1 MiB",
		"../x":        "must stay inside",
		"/etc/passwd": "must stay inside",
		".git/config": "must not lead into",
	} {
		_, err := g.Read(path)
		expectError(t, err, want)
	}
	if file, err := g.Read("fits"); err != nil || len(file.Text) != maxSize {
		t.Errorf("a file at the limit: %v", err)
	}

	_, err = Open(OS(), filepath.Join(root, "linked"), Options{})
	expectError(t, err, "is a symlink to real")
	testkit.Must(t, os.Mkdir(filepath.Join(root, "real/below"), 0o700))
	below, err := Open(OS(), filepath.Join(root, "linked/below"), Options{})
	testkit.Must(t, err) // a link above the root is fine
	below.Close()
}

func TestWritesComeInADurableOrder(t *testing.T) {
	var calls []string
	testkit.Must(t, apply(t, project(t), func(op, name string) error {
		if before, _, isTemp := strings.Cut(name, ".petgen-"); isTemp && strings.HasSuffix(name, ".tmp") {
			name = before + "~"
		}
		if op == "sync" || op == "rename" {
			calls = append(calls, op+" "+strings.TrimPrefix(name, backupsDir+"/"))
		}
		return nil
	}, twoFiles...))
	want := []string{
		"sync .petgen/.gitignore", "sync 0001.tmp/2-config.bak", "sync 0001.tmp/record.json",
		"sync sub/.new.md~", "sync .config~",
		"sync .", "sync .petgen", "sync .petgen/backups", "sync 0001.tmp",
		"rename sub/new.md", "sync sub", "rename config", "sync .", "rename 0001",
	}
	if !slices.Equal(calls, want) {
		t.Errorf("got  %q\nwant %q", calls, want)
	}
}

func TestNewFilesArePrivateAndOldOnesKeepTheirAccess(t *testing.T) {
	for _, mode := range []fs.FileMode{0o600, 0o664, 0o755} {
		root := project(t)
		testkit.Must(t, os.Chmod(filepath.Join(root, "config"), mode))
		if os.Getuid() == 0 {
			testkit.Must(t, os.Chown(filepath.Join(root, "config"), 1234, 5678))
		}
		before := stat(t, root, "config")
		testkit.Must(t, apply(t, root, nil, twoFiles...))
		if after := stat(t, root, "config"); !reflect.DeepEqual(after, before) {
			t.Errorf("%v became %v", before, after)
		}
		for name := range testkit.Snapshot(t, root) {
			want := map[bool]fs.FileMode{true: privateDir, false: privateFile}[strings.HasSuffix(name, "/")]
			if got := stat(t, root, name).Mode; name != "config" && got != want {
				t.Errorf("%s has mode %o", name, got)
			}
		}
	}
}

func TestAnOwnerThatCannotBeKeptRefusesTheRun(t *testing.T) {
	if os.Getuid() != 0 {
		t.Skip("only root can set up a file of another owner")
	}
	root := project(t)
	testkit.Must(t, os.Chown(filepath.Join(root, "config"), 1234, 5678))
	expectError(t, apply(t, root, func(op, _ string) error { return map[string]error{"chown": syscall.EPERM}[op] }, twoFiles...), "cannot keep its owner")
	testkit.Snapshot(t, root).Expect(t, testkit.Tree{"config": "old"}, "after the refusal")
}

func TestRefusalsWriteNothing(t *testing.T) {
	root := project(t)
	expectError(t, apply(t, root, nil, Change{"config", holds("old"), holds(strings.Repeat(" ", maxSize+1))}), "past the limit")
	testkit.Must(t, os.Chmod(filepath.Join(root, "config"), 0o444))
	expectError(t, apply(t, root, nil, twoFiles...), "config: the file is read-only")
	testkit.Snapshot(t, root).Expect(t, testkit.Tree{"config": "old"}, "after the refusals")
}

func TestTempFilesAndBackupsAreCreatedExclusively(t *testing.T) {
	for _, suffix := range []string{".tmp", ".bak"} {
		root, planted := project(t), ""
		err := apply(t, root, func(op, name string) error {
			if op != "create" || !strings.HasSuffix(name, suffix) {
				return nil
			}
			planted = filepath.Join(root, name)
			return os.Symlink(filepath.Join(root, "config"), planted)
		}, twoFiles[1])
		if !errors.Is(err, fs.ErrExist) && !strings.Contains(err.Error(), "file exists") || testkit.Snapshot(t, root)["config"] != "old" {
			t.Errorf("with %s taken: %v", planted, err)
		}
	}
}

// once runs do at the first call of op on a name that holds part.
func once(op, part string, do func() error) func(string, string) error {
	return func(called, name string) error {
		if called != op || !strings.Contains(name, part) || do == nil {
			return nil
		}
		defer func() { do = nil }()
		return do()
	}
}

func TestAFileEditedAfterPlanningIsNotOverwritten(t *testing.T) {
	for _, moment := range [][2]string{{"lstat", "config"}, {"create", "record"}, {"sync", ".config.petgen-"}, {"rename", "new.md"}} {
		root := project(t)
		edit := once(moment[0], moment[1], func() error { return os.WriteFile(filepath.Join(root, "config"), []byte("theirs"), 0o600) })
		expectError(t, apply(t, root, edit, twoFiles...), "config: changed while petgen was working")
		testkit.Snapshot(t, root).Expect(t, testkit.Tree{"config": "theirs"}, "edited at "+moment[0])
	}
}

func TestASymlinkSwappedInAtAnyCallIsNotFollowed(t *testing.T) {
	changes := []Change{{"dir/config", holds("old"), holds("edited")}}
	for link, target := range map[string]string{"dir": "other", "dir/config": "../other/config"} {
		for at, swapped := 0, true; swapped; at++ {
			root, call := testkit.Tree{"dir/config": "old", "other/config": "old"}.OnDisk(t), -1
			swapped = false
			_ = apply(t, root, func(string, string) error {
				call++
				if call != at+2 { // the first two open the root
					return nil
				}
				swapped = true
				return errors.Join(os.Rename(filepath.Join(root, link), filepath.Join(root, "moved")), os.Symlink(target, filepath.Join(root, link)))
			}, changes...)
			testkit.Snapshot(t, filepath.Join(root, "other")).Expect(t, testkit.Tree{"config": "old"}, link+" swapped")
		}
	}
}

func TestTheLockExcludesAndLeavesNoFile(t *testing.T) {
	root := project(t)
	testkit.Must(t, locked(t, root, nil, func(*Guard) error {
		second, err := Open(OS(), root, Options{})
		testkit.Must(t, err)
		defer second.Close()
		ctx, giveUp := context.WithCancel(t.Context())
		giveUp()
		if err := second.Lock(ctx); !errors.Is(err, context.Canceled) {
			t.Errorf("a second lock: %v", err)
		}
		testkit.Snapshot(t, root).Expect(t, testkit.Tree{"config": "old"}, "while locked")
		return nil
	}))
	testkit.Must(t, apply(t, root, nil, twoFiles...))
}

func TestBackupsStayOutOfGitAndInsideTheRoot(t *testing.T) {
	expectError(t, apply(t, testkit.Tree{"config": "old", ignoreFile: "*.log\n", ".petgen/x": ""}.OnDisk(t), nil, twoFiles...), "must hold a line with just *")
	root := project(t)
	testkit.Must(t, os.Symlink(t.TempDir(), filepath.Join(root, ".petgen")))
	expectError(t, apply(t, root, nil, twoFiles...), ".petgen is a symlink")
}
