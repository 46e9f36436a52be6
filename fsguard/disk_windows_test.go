package fsguard

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/spf13/afero"

	"petgen/internal/e2e/testkit"
)

// applyWhileHeld makes a change with a file held open, as a scanner would hold it. release runs between the first two tries of op.
func applyWhileHeld(t *testing.T, root, op string, change Change, release func()) error {
	t.Helper()
	held, err := os.Open(filepath.Join(root, change.Path))
	testkit.Must(t, err)
	tries := 0
	hook := func(called, name string) error {
		if filepath.Base(name) != change.Path {
			return nil
		}
		if called == op {
			tries++
		} else if tries == 1 && held != nil {
			testkit.Must(t, held.Close())
			held = nil
			release()
		}
		return nil
	}
	return applyOn(t, testkit.Hooked{Fs: OS(), Hook: hook}, root, change)
}

func applyOn(t *testing.T, disk afero.Fs, root string, change Change) error {
	t.Helper()
	g, err := Open(disk, root, Options{})
	testkit.Must(t, err)
	defer g.Close()
	testkit.Must(t, g.Lock(t.Context()))
	_, err = g.Do(t.Context(), Work{Command: "test", Changes: []Change{change}})
	return err
}

var heldChanges = map[string]Change{
	"rename": {"config", State{true, "old"}, State{true, "new"}},
	"remove": {"config", State{true, "old"}, State{}},
}

func TestAHeldFileIsTriedAgain(t *testing.T) {
	for op, want := range map[string]testkit.Tree{"rename": {"config": "new"}, "remove": {}} {
		root := testkit.Tree{"config": "old"}.OnDisk(t)
		testkit.Must(t, applyWhileHeld(t, root, op, heldChanges[op], func() {}))
		testkit.Snapshot(t, root).Project().Expect(t, want, op)
	}
}

func TestAnEditSavedDuringTheWaitStays(t *testing.T) {
	for op, change := range heldChanges {
		root := testkit.Tree{"config": "old"}.OnDisk(t)
		save := func() { testkit.Must(t, os.WriteFile(filepath.Join(root, "config"), []byte("own"), 0o600)) }
		if err := applyWhileHeld(t, root, op, change, save); !errors.Is(err, errChanged) {
			t.Errorf("%s: got %v", op, err)
		}
		testkit.Snapshot(t, root).Expect(t, testkit.Tree{"config": "own"}, op)
	}
}

func TestAHeldBackupIsStillFinished(t *testing.T) {
	root := testkit.Tree{"config": "old"}.OnDisk(t)
	var held *os.File
	hook := func(op, name string) (err error) {
		switch {
		case op != "rename" || filepath.Base(name) != "0001":
		case held == nil:
			held, err = os.Open(filepath.Join(root, backupsDir, "0001"+pending))
		default:
			err = held.Close()
		}
		return err
	}
	testkit.Must(t, applyOn(t, testkit.Hooked{Fs: OS(), Hook: hook}, root, heldChanges["rename"]))
	if tree := testkit.Snapshot(t, root); tree[backupsDir+"/0001/1-config.bak"] != "old" {
		t.Errorf("the store holds %q", tree)
	}
}

// A folder in the lock's place is denied as a file that is being deleted is.
func TestTheLockOutlastsAShortDenial(t *testing.T) {
	const lock = ".petgen-lock" + tempSuffix
	root := testkit.Tree{"config": "old", lock + "/": ""}.OnDisk(t)
	removed := make(chan error, 1)
	time.AfterFunc(300*time.Millisecond, func() { removed <- os.Remove(filepath.Join(root, lock)) })
	testkit.Must(t, applyOn(t, OS(), root, heldChanges["rename"]))
	testkit.Must(t, <-removed)
	testkit.Snapshot(t, root).Project().Expect(t, testkit.Tree{"config": "new"}, "after the run")
}

func TestTheWholeDiskReplacesAFile(t *testing.T) {
	root := testkit.Tree{"config": "old", "temp": "new"}.OnDisk(t)
	testkit.Must(t, OS().Rename(filepath.Join(root, "temp"), filepath.Join(root, "config")))
	testkit.Snapshot(t, root).Expect(t, testkit.Tree{"config": "new"}, "after the rename")
}
