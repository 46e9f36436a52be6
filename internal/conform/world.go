// Package conform tests a generator in memory. It serves `petgen test`, and petgen's own conformance and golden tests.
package conform

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/afero"

	"petgen/generate"
	"petgen/generate/install"
	"petgen/internal/safepath"
	"petgen/plan"
)

// files is the content of a world, by slash-separated path.
type files map[string]string

// world is a project in memory. Its HOME is the folder home in it.
type world struct {
	*install.Installer
	disk afero.Fs
	root string
}

func newWorld(start files) (world, error) {
	root, err := filepath.Abs(filepath.FromSlash("/project"))
	if err != nil {
		return world{}, err
	}
	home := filepath.Join(root, "home")
	environ := []string{"HOME=" + home, "USERPROFILE=" + home, "APPDATA=" + filepath.Join(home, "AppData"), "OPENCODE_TEST_MANAGED_CONFIG_DIR=managed"}
	w := world{disk: afero.NewMemMapFs(), root: root}
	w.Installer = install.New(w.disk, root, environ)
	err = w.disk.MkdirAll(root, 0o700)
	for name, content := range start {
		err = cmp.Or(err, afero.WriteFile(w.disk, filepath.Join(root, name), []byte(content), 0o600))
	}
	return w, err
}

// errRegistry refuses a version of latest. npm would need the real project and HOME, and its answer changes from day to day.
var errRegistry = errors.New("a test runs in memory and does not ask npm; give an exact version in place of latest")

// files returns all but the backups.
func (w world) files() files {
	found := files{}
	_ = afero.Walk(w.disk, w.root, func(path string, info fs.FileInfo, _ error) error { // nothing in memory fails
		if info.IsDir() && info.Name() == safepath.Store {
			return filepath.SkipDir
		}
		if content, _ := afero.ReadFile(w.disk, path); !info.IsDir() {
			found[filepath.ToSlash(path[len(w.root)+1:])] = string(content)
		}
		return nil
	})
	return found
}

// textOf reads a file by its path in a result.
func (w world) textOf(root, name string) (content string, exists bool) {
	if !filepath.IsAbs(name) {
		name = filepath.Join(root, name)
	}
	data, err := afero.ReadFile(w.disk, name)
	return string(data), err == nil
}

// difference names the first file in which two worlds differ, or returns "".
func (f files) difference(other files) string {
	both := maps.Clone(f)
	maps.Copy(both, other)
	for _, name := range slices.Sorted(maps.Keys(both)) {
		content, here := f[name]
		otherContent, there := other[name]
		if here != there || content != otherContent {
			return name
		}
	}
	return ""
}

// step is one line of a golden file, ready to be played.
type step func(ctx context.Context) (install.Result, error)

// step reads a line such as "generate openpets pet=fixer host=codex force". An empty value clears.
func (w world) step(line string, load func(name string) (*generate.Generator, error)) (step, error) {
	calls := map[string]func(context.Context, install.Options, ...install.Unit) (install.Result, error){
		"generate": w.Install, "status": w.Status, "remove": w.Remove,
	}
	words, err := wordsOf(line)
	if err != nil {
		return nil, err
	}
	if len(words) < 2 || calls[words[0]] == nil {
		return nil, errors.New("the line must start with generate, status or remove, and a generator's name")
	}
	g, err := load(words[1])
	if err != nil {
		return nil, err
	}
	var options install.Options
	unit := install.Unit{Generator: g, Flags: plan.Values{}}
	for _, word := range words[2:] {
		name, value, isParameter := strings.Cut(word, "=")
		switch {
		case word == "force":
			options.Force = true
		case word == "global":
			options.Global = true
		case !isParameter:
			return nil, fmt.Errorf("%q is neither force, global nor NAME=VALUE", word)
		case name == "host" && g.Format() > 1:
			unit.Hosts = append(unit.Hosts, strings.Split(value, ",")...)
		case value == "":
			unit.Flags[name] = []string{}
		default:
			unit.Flags[name] = append(unit.Flags[name], value)
		}
	}
	if g.AsksRegistry(unit.Flags) {
		return nil, errRegistry
	}
	return func(ctx context.Context) (install.Result, error) { return calls[words[0]](ctx, options, unit) }, nil
}

var wordPattern = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\S+`)

// wordsOf splits a line at its spaces. A word that starts with a double quote is a Go string.
func wordsOf(line string) ([]string, error) {
	words := wordPattern.FindAllString(line, -1)
	for i, word := range words {
		if !strings.HasPrefix(word, `"`) {
			continue
		}
		unquoted, err := strconv.Unquote(word)
		if err != nil {
			return nil, errors.New("a quoted word is not closed, or has an unknown escape")
		}
		words[i] = unquoted
	}
	return words, nil
}
