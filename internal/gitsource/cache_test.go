package gitsource

import (
	"bytes"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"petgen/internal/testkit"
)

// origin is a bare repository whose HEAD names no branch, and a cache to fetch it into.
type origin struct {
	Cache
	t    *testing.T
	path string
}

func newOrigin(t *testing.T) origin {
	t.Parallel()
	testkit.Need(t, "git")
	environ := []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "GIT_CONFIG_NOSYSTEM=1"}
	o := origin{Cache{Dir: t.TempDir(), Environ: environ}, t, t.TempDir()}
	o.git("", "init", "--quiet", "--bare", "--initial-branch=unborn")
	return o
}

func (o origin) git(stdin string, args ...string) string {
	o.t.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.invalid"}, args...)...)
	cmd.Dir, cmd.Env, cmd.Stdin = o.path, o.Environ, strings.NewReader(stdin)
	output, err := cmd.CombinedOutput()
	if err != nil {
		o.t.Fatalf("git %v: %v\n%s", args, err, output)
	}
	return strings.TrimSpace(string(output))
}

// file returns a line for commit.
func (o origin) file(mode, name, content string) string {
	return fmt.Sprintf("%s blob %s\t%s\n", mode, o.git(content, "hash-object", "-w", "--stdin"), name)
}

// copies returns lines for many files of one content.
func (o origin) copies(count int, content string) string {
	start := strings.TrimSuffix(o.file("100644", "f", content), "\n")
	var lines strings.Builder
	for i := range count {
		fmt.Fprintf(&lines, "%s%d\n", start, i)
	}
	return lines.String()
}

// commit makes main hold just these files.
func (o origin) commit(lines string) string {
	commit := o.git("", "commit-tree", "-m", "test", o.git(lines, "mktree"))
	o.git("", "update-ref", "refs/heads/main", commit)
	return commit
}

func (o origin) get(fragment, pin string) (fs.FS, string, error) {
	s, err := Parse("git+file://" + filepath.ToSlash(o.path) + fragment)
	testkit.Must(o.t, err)
	return o.Get(o.t.Context(), s, pin)
}

func (o origin) refuses(fragment, pin, cause string) {
	o.t.Helper()
	before := testkit.Snapshot(o.t, o.Dir)
	if _, _, err := o.get(fragment, pin); err == nil || !strings.Contains(err.Error(), cause) {
		o.t.Errorf("got %v, want %q", err, cause)
	}
	testkit.Snapshot(o.t, o.Dir).Expect(o.t, before, "the cache after a refusal")
}

func TestEveryKindOfRef(t *testing.T) {
	o := newOrigin(t)
	first := o.commit(o.file("100644", "a", "one"))
	o.git("", "tag", "-a", "-m", "test", "v1", first)
	second := o.commit(o.file("100644", "a", "two"))
	for ref, want := range map[string]string{"main": second, "v1": first, first: first, first[:10]: first} {
		if _, got, err := o.get("#"+ref, ""); got != want {
			t.Errorf("%s: got %s (%v), want %s", ref, got, err, want)
		}
	}
	o.refuses("#nope", "", "no branch, tag or commit named nope")
	o.refuses("#main:a", "", "no folder a")
	o.refuses("#main", "--all", "no commit")
}

func TestServerOfPlainFiles(t *testing.T) {
	o := newOrigin(t)
	want := o.commit(o.file("100644", "a", "one"))
	o.git("", "symbolic-ref", "HEAD", "refs/heads/main")
	o.git("", "update-server-info")
	server := httptest.NewServer(http.FileServer(http.Dir(o.path)))
	defer server.Close()
	s, err := Parse("git+" + server.URL)
	testkit.Must(t, err)
	if _, got, err := o.Get(t.Context(), s, ""); got != want {
		t.Errorf("got %s (%v), want %s", got, err, want)
	}
}

func TestLimits(t *testing.T) {
	o := newOrigin(t)
	o.commit(o.copies(64, strings.Repeat("x", 1<<20)) + o.file("100644", "last", "x"))
	o.refuses("#main", "", "larger than the limit of 64 MiB")
	o.commit(o.copies(10_001, "x"))
	o.refuses("#main", "", "more than the limit of 10000 files")
	o.commit(o.copies(10_000, "x"))
	_, _, err := o.get("#main", "")
	testkit.Must(t, err)
}

func TestWhatLeavesTheSource(t *testing.T) {
	o := newOrigin(t)
	o.commit(o.file("100644", `..\a`, "x"))
	o.refuses("#main", "", "leaves the source")
}

func TestDamagedCache(t *testing.T) {
	o := newOrigin(t)
	commit := o.commit(o.file("100644", "a", "the content"))
	_, _, err := o.get("#main", "")
	testkit.Must(t, err)
	archive := o.archive(Spec{}, commit)
	whole, err := os.ReadFile(archive)
	testkit.Must(t, err)
	for _, damaged := range [][]byte{nil, whole[:len(whole)/2], bytes.Replace(whole, []byte("content"), []byte("CONTENT"), 1)} {
		testkit.Must(t, os.WriteFile(archive, damaged, 0o600))
		o.refuses("#main", commit, "delete "+archive)
	}
	testkit.Must(t, os.Remove(archive))
	_, _, err = o.get("#main", commit)
	testkit.Must(t, err)
}

// A checkout would run the hook and the filter that the user's config names, and would fail on the submodule.
func TestNothingOfTheSourceIsRun(t *testing.T) {
	o := newOrigin(t)
	marks := t.TempDir()
	script := "#!/bin/sh\ntouch " + marks + "/ran\n"
	o.git("", "config", "--global", "core.hooksPath", ".")
	o.git("", "config", "--global", "filter.mark.smudge", "touch "+marks+"/filtered")
	o.git("", "config", "--global", "submodule.recurse", "true")
	o.commit(o.file("100755", "post-checkout", script) + o.file("100755", "reference-transaction", script) +
		o.file("100644", ".gitattributes", "* filter=mark\n") +
		o.file("100644", ".gitmodules", "[submodule \"sub\"]\npath = sub\nurl = ./missing\n") +
		"160000 commit " + strings.Repeat("1", 40) + "\tsub\n")
	o.Environ = append(o.Environ, "GIT_OBJECT_DIRECTORY="+marks) // as inside a hook of another repository
	files, _, err := o.get("#main", "")
	testkit.Must(t, err)
	names, err := fs.Glob(files, "*")
	testkit.Must(t, err)
	if got := strings.Join(names, " "); got != ".gitattributes .gitmodules post-checkout reference-transaction sub" {
		t.Errorf("got the files %s", got)
	}
	testkit.Snapshot(t, marks).Expect(t, testkit.Tree{}, "after the fetch")
}
