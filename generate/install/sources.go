package install

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/afero"

	"petgen/generate"
	"petgen/internal/gitsource"
	"petgen/internal/lockfile"
)

func isPath(name string) bool {
	return !gitsource.Is(name) && (strings.ContainsAny(name, `/\`) || strings.HasPrefix(name, "."))
}

// ErrNoGenerator is in the error of Load for a folder that is not there, and of LoadInstalled for such a name.
var ErrNoGenerator = errors.New("no generator")

// Load returns what a source holds: a built-in generator, a folder, git+URL[#REF[:FOLDER]] or github:OWNER/REPO[#REF[:FOLDER]].
// That is one generator, or one for each skill of a folder of skills, from which PickSkills picks.
// A repository is taken at the commit that the lock of the options' scope pins, unless they say Update.
func (in *Installer) Load(ctx context.Context, options Options, source string) ([]*generate.Generator, error) {
	l := loader{in, options, in.machine.Cwd, nil, false}
	if gitsource.Is(source) {
		r, err := in.look(ctx, options, (*run).readLock)
		if err != nil {
			return nil, err
		}
		l.lock = r.lock
	}
	return l.load(ctx, source, nil)
}

// look opens a scope for reading, and calls work.
func (in *Installer) look(ctx context.Context, options Options, work func(*run) error) (*run, error) {
	req := request{action: looking, Options: Options{Dir: options.Dir, Global: options.Global, FollowSymlinks: options.FollowSymlinks}}
	scope, err := in.accept(&req)
	if err != nil {
		return nil, err
	}
	r := in.newRun(req, scope, true)
	return r, r.open(ctx, func() error { return work(r) })
}

// loader loads the sources of one scope.
type loader struct {
	*Installer
	options Options
	base    string // the folder that paths start from
	lock    lockfile.Lock
	offline bool
}

func (l loader) load(ctx context.Context, source string, skills []string) (all []*generate.Generator, err error) {
	switch {
	case gitsource.Is(source):
		all, err = l.repository(ctx, source)
	case isPath(source):
		all, err = l.folder(source)
	default:
		all = make([]*generate.Generator, 1)
		all[0], err = generate.Builtin(source)
	}
	if err != nil || skills == nil {
		return all, err
	}
	return PickSkills(all, skills)
}

// PickSkills returns those of a source's generators that some names pick.
func PickSkills(all []*generate.Generator, skills []string) ([]*generate.Generator, error) {
	var names []string
	for _, g := range all {
		names = append(names, g.Name)
	}
	for _, skill := range skills {
		if !all[0].Source.Skill {
			return nil, usageError("%s has a manifest, and so no skills to pick from", all[0].Name)
		}
		if !slices.Contains(names, skill) {
			return nil, usageError("there is no skill %q; the source has %s", skill, strings.Join(names, ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(g *generate.Generator) bool { return !slices.Contains(skills, g.Name) }), nil
}

// folder follows a link to the folder itself, and none inside it.
func (l loader) folder(source string) ([]*generate.Generator, error) {
	dir := filepath.Clean(resolve(l.base, source))
	info, err := l.machine.Disk.Stat(dir)
	if err != nil {
		return nil, fmt.Errorf("%w at %s; petgen new %[2]s makes one", ErrNoGenerator, source)
	}
	if !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder; name one", source)
	}
	return loadAll(filepath.ToSlash(source), afero.NewIOFS(afero.NewBasePathFs(l.machine.Disk, dir)), generate.Source{Folder: dir})
}

func loadAll(name string, files fs.FS, source generate.Source) ([]*generate.Generator, error) {
	all, err := generate.LoadAll(name, files)
	if err != nil {
		return nil, err
	}
	for _, g := range all {
		source.Skill = g.Source.Skill
		g.Source = source
	}
	return all, nil
}

func (l loader) repository(ctx context.Context, source string) ([]*generate.Generator, error) {
	spec, err := gitsource.Parse(source)
	if err != nil {
		return nil, usageError("the source is not valid: %s", err)
	}
	var pinned []lockfile.Unit
	for _, key := range slices.Sorted(maps.Keys(l.lock)) {
		if l.lock[key].Source == spec.String() && !l.options.Update {
			pinned = append(pinned, l.lock[key])
		}
	}
	if pinned == nil {
		return l.commit(ctx, spec, "")
	}
	// One skill can be updated alone, so each comes from its own commit. One that is not installed comes from the first that has it.
	var all []*generate.Generator
	loaded := map[string][]*generate.Generator{}
	for _, unit := range pinned {
		if loaded[unit.Commit] == nil {
			loaded[unit.Commit], err = l.commit(ctx, spec, unit.Commit)
		}
		if err != nil {
			return nil, err
		}
		for _, g := range loaded[unit.Commit] {
			i := slices.IndexFunc(all, func(other *generate.Generator) bool { return other.Name == g.Name })
			if i < 0 {
				all = append(all, g)
			} else if g.Name == unit.Generator {
				all[i] = g
			}
		}
	}
	return all, nil
}

// commit loads a repository at a pin or, given none, as it is now.
func (l loader) commit(ctx context.Context, spec gitsource.Spec, pin string) ([]*generate.Generator, error) {
	cache := gitsource.Cache{Dir: l.machine.CacheDir(), Environ: l.machine.Environ, Offline: l.offline, Fetching: l.options.Fetching}
	files, commit, err := cache.Get(ctx, spec, pin)
	if err != nil {
		return nil, err
	}
	return loadAll(spec.Name(), files, generate.Source{Repository: spec.String(), Commit: commit})
}

// Unconfirmed is the error of a run that would install from a repository that is new here, or has moved. Nothing was written,
// and the Result has the changes. To go on, call again with these Commits in Options.Accept.
type Unconfirmed struct{ Sources, Commits []string }

func (u *Unconfirmed) Error() string {
	return strings.Join(u.Sources, ", ") + " is new here or has moved, and can add commands to your agents' config"
}

// AnyCommit confirms every repository when it is in Options.Accept.
const AnyCommit = "any"

func (r *run) unconfirmed(tasks []*task) error {
	var u Unconfirmed
	for _, t := range tasks {
		if t.generator == nil || r.action != installing || !r.writes() || slices.Contains(r.Accept, AnyCommit) {
			continue
		}
		source := t.generator.Source
		isKnown := source.Commit == t.record.Commit && source.Repository == t.record.Source
		if source.Commit != "" && !isKnown && !slices.Contains(slices.Concat(r.Accept, u.Commits), source.Commit) {
			u.Sources = append(u.Sources, source.Repository)
			u.Commits = append(u.Commits, source.Commit)
		}
	}
	if u.Commits == nil {
		return nil
	}
	return &u
}
