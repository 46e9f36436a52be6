package cli

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/afero"
	"github.com/urfave/cli/v2"

	"petgen/generate"
	"petgen/internal/conform"
	"petgen/internal/text"
	"petgen/plan"
)

// The statuses of a test.
const (
	passed  = "ok"
	skipped = "skip"
	failed  = "fail"
)

// testsView is an author's tests of a generator.
type testsView struct {
	tests []testJSON
	diffs []string
}

func (s *session) test(c *cli.Context) (view, error) {
	_, unit, err := s.request(c)
	if err != nil {
		return nil, err
	}
	if !s.generatorNamed {
		return nil, usageError("usage: petgen test DIR")
	}
	v := &testsView{}
	for _, g := range s.generators {
		flags, err := conform.WithRequired(g, unit.Flags)
		if err == nil {
			err = g.CheckFlags(flags)
		}
		if err != nil {
			return nil, err
		}
		hosts := v.laws(c.Context, g, flags)
		if g == s.generator && g.Source.Folder != "" && !g.Source.Skill {
			if err := s.testGolden(c, v, conform.FirstGolden(g, flags, hosts)); err != nil {
				return nil, err
			}
		}
	}
	if slices.ContainsFunc(v.tests, func(test testJSON) bool { return test.Status == failed }) {
		s.exit = exitFailed
	}
	return v, context.Cause(c.Context)
}

// laws returns the hosts on which the generator passed in a project.
func (v *testsView) laws(ctx context.Context, g *generate.Generator, flags plan.Values) (hosts []string) {
	anyPassed := false
	for _, verdict := range conform.Laws(ctx, g, flags) {
		test := testJSON{Name: g.Name + " on " + verdict.Host, Status: passed}
		if verdict.Global {
			test.Name += ", globally"
		}
		switch {
		case verdict.Err != nil:
			test.Status, test.Message = failed, strings.TrimSuffix(verdict.Err.Error(), "\nNothing was changed.")
		case verdict.Skipped != "":
			test.Status, test.Message = skipped, verdict.Skipped
		case !verdict.Global:
			hosts = append(hosts, verdict.Host)
		}
		anyPassed = anyPassed || test.Status == passed
		v.tests = append(v.tests, test)
	}
	if !anyPassed {
		v.tests = append(v.tests, testJSON{g.Name, failed, "it works on no host"})
	}
	return hosts
}

// testGolden replays the generator's golden files. With --update it rewrites them, and starts with first if there is none.
func (s *session) testGolden(c *cli.Context, v *testsView, first string) error {
	dir := filepath.Join(s.generator.Source.Folder, "testdata")
	found, _ := afero.ReadDir(s.machine.Disk, dir) // there may be no such folder
	goldens := map[string]string{}
	for _, file := range found {
		if filepath.Ext(file.Name()) != ".txtar" {
			continue
		}
		content, err := afero.ReadFile(s.machine.Disk, filepath.Join(dir, file.Name()))
		if err != nil {
			return err
		}
		goldens[file.Name()] = text.Normalize(string(content))
	}
	update := ownSwitch(c, "update")
	if len(goldens) == 0 && update {
		goldens["install.txtar"] = first
	}
	if len(goldens) == 0 {
		v.tests = append(v.tests, testJSON{"testdata", skipped, "there is no golden file; --update writes one"})
	}
	for _, name := range slices.Sorted(maps.Keys(goldens)) {
		test := testJSON{Name: "testdata/" + name, Status: passed}
		fresh, err := conform.Replay(c.Context, goldens[name], s.generatorOfGolden)
		switch {
		case err != nil:
			return text.InFile(test.Name, err)
		case fresh == goldens[name]:
		case update:
			test.Message = "written"
			err = errors.Join(s.machine.Disk.MkdirAll(dir, 0o777), afero.WriteFile(s.machine.Disk, filepath.Join(dir, name), []byte(fresh), 0o666))
		default:
			test.Status, test.Message = failed, "stale; if the difference is right, --update writes it"
			v.diffs = append(v.diffs, udiff.Unified(test.Name, "now", goldens[name], fresh))
		}
		if err != nil {
			return err
		}
		v.tests = append(v.tests, test)
	}
	return nil
}

func (s *session) generatorOfGolden(name string) (*generate.Generator, error) {
	if name == s.generator.Name {
		return s.generator, nil
	}
	return generate.Builtin(name)
}

func (v *testsView) describe(doc *document) {
	doc.Tests = v.tests
	doc.OK = new(!slices.ContainsFunc(v.tests, func(test testJSON) bool { return test.Status == failed }))
}

func (v *testsView) print(t terminal) {
	counts := map[string]int{}
	var rows [][]string
	for _, test := range v.tests {
		counts[test.Status]++
		if test.Message != "" {
			rows = append(rows, []string{test.Status, test.Name, test.Message})
		}
	}
	for _, diff := range v.diffs {
		t.out.line("%s", diff)
	}
	t.out.table("", rows)
	t.out.line("%d passed, %d skipped, %d failed.", counts[passed], counts[skipped], counts[failed])
}
