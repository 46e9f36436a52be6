//go:build unix

package fsguard

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/afero"

	"petgen/internal/e2e/testkit"
)

func undo(t *testing.T, root string) error {
	t.Helper()
	return locked(t, root, nil, func(g *Guard) error {
		u, err := g.PlanUndo()
		if err == nil {
			_, err = g.ApplyUndo(t.Context(), u)
		}
		return err
	})
}

func TestTheFirstRunAndTheLastTwentyAreKept(t *testing.T) {
	root := testkit.Tree{"config": "0"}.OnDisk(t)
	for i := range 30 {
		testkit.Must(t, apply(t, root, nil, Change{"config", holds(fmt.Sprint(i)), holds(fmt.Sprint(i + 1))}))
	}
	testkit.Must(t, locked(t, root, nil, func(g *Guard) error {
		runs, err := g.Runs()
		if len(runs) != 21 || runs[0].ID != "0030" || runs[19].ID != "0011" || runs[20].ID != "0001" {
			t.Errorf("kept %v", runs)
		}
		return err
	}))
}

func TestUndoBringsBackModesAndOnlyRemovesFoldersThatTheRunMade(t *testing.T) {
	files := testkit.Tree{"a/": "", "a/b/": "", "a/b/gone": "x", "empty/": ""}
	root := files.OnDisk(t)
	testkit.Must(t, os.Chmod(filepath.Join(root, "a/b/gone"), 0o640))
	testkit.Must(t, os.Chmod(filepath.Join(root, "a/b"), 0o750))
	testkit.Must(t, apply(t, root, nil, Change{"a/b/gone", holds("x"), State{}}, Change{"empty/made/new", State{}, holds("")}))
	testkit.Snapshot(t, root).Project().Expect(t, testkit.Tree{"empty/": "", "empty/made/": "", "empty/made/new": ""}, "after the run")
	testkit.Must(t, undo(t, root))
	testkit.Snapshot(t, root).Expect(t, files, "after undo")
	if file, dir := stat(t, root, "a/b/gone").Mode, stat(t, root, "a/b").Mode; file != 0o640 || dir != 0o750 {
		t.Errorf("modes %o and %o", file, dir)
	}
}

func TestARecordIsUntrusted(t *testing.T) {
	for _, c := range []struct{ file, old, replacement, want string }{
		{recordName, `"config"`, `"../outside"`, "must stay inside"},
		{recordName, `"config"`, `"/etc/hostname"`, "must stay inside"},
		{recordName, `"config"`, `".git/hooks/pre-commit"`, "must not lead into"},
		{recordName, `"sub"`, `".."`, "must stay inside"},
		{recordName, `"format": 1`, `"format": 2`, "upgrade petgen"},
		{recordName, `{`, `[`, "missing or damaged"},
		{"2-config.bak", "old", "forged", "not the file that was backed up"},
	} {
		root := project(t)
		testkit.Must(t, apply(t, root, nil, twoFiles...))
		name := backupsDir + "/0001/" + c.file
		testkit.Must(t, os.WriteFile(filepath.Join(root, name), []byte(strings.Replace(testkit.Snapshot(t, root)[name], c.old, c.replacement, 1)), 0o600))
		before := testkit.Snapshot(t, root)
		expectError(t, undo(t, root), c.want)
		testkit.Snapshot(t, root).Expect(t, before, "after the refusal")
	}
}

func TestTheRecordTellsWhatARunLeft(t *testing.T) {
	for _, c := range [][2]string{{"", "new"}, {"aa", "aaa"}, {"aaa", "a"}, {"é1", "è1"}, {"1é", "1©"}, {"\xe9 a", "\xe9 b"}} {
		change := Change{"config", holds(c[0]), holds(c[1])}
		root := testkit.Tree{"config": c[0]}.OnDisk(t)
		testkit.Must(t, apply(t, root, nil, change))
		testkit.Tree{"config": "edited"}.Write(t, OS(), root)
		testkit.Must(t, locked(t, root, nil, func(g *Guard) error {
			u, err := g.PlanUndo()
			if err == nil && u.Drift[0].Before != change.After {
				t.Errorf("%q: it left %q", c, u.Drift[0].Before.Text)
			}
			return err
		}))
	}
}

func TestARunOfThousandsOfFilesCanBeUndone(t *testing.T) {
	disk, files := afero.NewMemMapFs(), testkit.Tree{}
	var changes []Change
	for i := range 7000 {
		name := fmt.Sprintf("a-file-with-a-long-name-%d.md", i)
		files[name] = "x"
		changes = append(changes, Change{name, holds("x"), State{}})
	}
	files.Write(t, disk, "/p")
	g, err := Open(disk, "/p", Options{})
	testkit.Must(t, err)
	defer g.Close()
	_, err = g.Do(t.Context(), Work{Command: "test", Changes: changes})
	testkit.Must(t, err)
	record, err := disk.Stat("/p/" + backupsDir + "/0001/" + recordName)
	testkit.Must(t, err)
	u, err := g.PlanUndo()
	if err != nil || len(u.Changes) != len(changes) || record.Size() <= maxSize {
		t.Fatalf("a record of %d bytes: %v", record.Size(), err)
	}
}
