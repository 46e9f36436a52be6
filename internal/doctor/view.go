package doctor

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"petgen/fsguard"
	"petgen/internal/mcpclient"
	"petgen/internal/text"
	"petgen/plan"
	"petgen/plan/jsonc"
	"petgen/plan/opencode"
)

// view is what one version of OpenCode sees from the folder of a layersExam. A configReader fills it, and the checks only ask it.
type view struct {
	layersExam
	version opencode.Version
	// faults are what that version would stumble over as it reads.
	faults []Check

	sources    []*opencode.Source              // as they are written
	filled     map[*opencode.Source]*jsonc.Doc // each with its placeholders filled in
	dropped    map[*jsonc.Node]bool            // the values of filled that hold something for which OpenCode drops an entry
	agents     []definition
	agentFiles int
}

// viewAs reads all that a version reads.
func (x layersExam) viewAs(version opencode.Version) *view {
	v := &view{layersExam: x, version: version, filled: map[*opencode.Source]*jsonc.Doc{}, dropped: map[*jsonc.Node]bool{}}
	configReader{v}.readSources()
	return v
}

// soundSources is the line for sources in which nothing failed.
func (v *view) soundSources() Check {
	return Check{Name: "config", Verdict: OK, Message: fmt.Sprintf(
		"configs: %d, agent files: %d; checked their syntax, placeholders, MCP servers and agents", len(v.sources), v.agentFiles)}
}

// filledMember returns a member of a config's object as OpenCode sees it, with its placeholders filled in.
func (v *view) filledMember(c opencode.Claim) *jsonc.Node {
	return v.filled[c.Source].Root.Get(c.Slot...).Get(c.Node.Key)
}

// ignores says why OpenCode passes over a claim, or returns "".
func (v *view) ignores(c opencode.Claim) string {
	reason := v.version.Ignores(c, v.sources)
	if reason == "" && v.dropped[v.filledMember(c)] {
		return fmt.Sprintf("OpenCode %s drops it as invalid", v.version)
	}
	return reason
}

// scopes lists the places from which OpenCode would find a generator's files, nearest first.
func (v *view) scopes() []opencode.Scope {
	var scopes []opencode.Scope
	for _, dir := range v.env.Projects(v.version, v.ancestors, v.inRepo) {
		scopes = append(scopes, opencode.ProjectScope(v.env, dir))
	}
	envs := []opencode.Env{v.env}
	if v.version == opencode.V1 && v.env.ConfigDir != "" {
		withoutConfigDir := v.env
		withoutConfigDir.ConfigDir = ""
		envs = append(envs, withoutConfigDir)
	}
	for _, env := range envs {
		global, err := opencode.GlobalScope(env)
		if err == nil && (len(scopes) == 0 || scopes[len(scopes)-1].Root != global.Root) {
			scopes = append(scopes, global)
		}
	}
	return scopes
}

func (v *view) present(e entry) bool {
	if e.InConfig() {
		return len(v.claims(e)) > 0
	}
	return len(v.files(e)) > 0
}

// claims returns what holds the entry's place in each source, in load order.
func (v *view) claims(e entry) []claim {
	var claims []claim
	for _, source := range v.sources {
		for _, scope := range append(v.scopes(), opencode.ProjectScope(v.env, v.dir())) {
			for _, place := range e.in(scope).FindIn(source.Doc) {
				if !slices.ContainsFunc(claims, func(c claim) bool { return c.Node == place.Node }) {
					claims = append(claims, claim{opencode.Claim{Source: source, Slot: place.Slot, Node: place.Node}, place})
				}
			}
		}
	}
	return claims
}

// leadsTo reports whether a path in a config names an existing copy of a generator's file.
func (v *view) leadsTo(reference, file string) bool {
	return slices.ContainsFunc(v.scopes(), func(scope opencode.Scope) bool {
		_, err := v.disk.Stat(filepath.Join(scope.Root, scope.Place(file)))
		return err == nil && scope.Refers(reference, file)
	})
}

// files returns the paths at which a block or a whole file of ours stands.
func (v *view) files(e entry) []string {
	var paths []string
	for _, scope := range v.scopes() {
		for _, file := range scope.Spellings(e.File) {
			path := filepath.Join(scope.Root, file)
			state, err := fsguard.ReadAnywhere(v.disk, path)
			files := map[string]plan.File{file: {Exists: state.Exists, Text: state.Text, Err: err}}
			if plan.NewSnapshot(func(name string) plan.File { return files[name] }).Unit(v.generator.Name, "", []plan.Piece{e.in(scope)}).Present() {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// settings returns what the claims on one server add up to, with the placeholders filled in.
func (v *view) settings(merged []opencode.Claim) *jsonc.Node {
	settings := jsonc.NewObject()
	for _, c := range merged {
		if n := v.filledMember(c); n.Get("type") != nil { // an override brings only its switch
			settings = mergeDeep(settings, n)
		}
	}
	return settings
}

func (v *view) workDir(settings *jsonc.Node) string {
	return resolve(v.dir(), textOf(settings.Get("cwd")))
}

// serverClaims returns, for each key of a server, the claims that OpenCode does not ignore.
func (v *view) serverClaims() [][]opencode.Claim {
	byKey := map[string][]opencode.Claim{}
	for _, source := range v.sources {
		for _, slot := range opencode.MCP.Shapes(source.Doc.Root) {
			for _, n := range slot.Servers(source.Doc.Root) {
				if c := (opencode.Claim{Source: source, Slot: slot, Node: n}); v.ignores(c) == "" {
					byKey[n.Key] = append(byKey[n.Key], c)
				}
			}
		}
	}
	var claims [][]opencode.Claim
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		claims = append(claims, byKey[key])
	}
	return claims
}

func (v *view) serverNames() []string {
	var names []string
	for _, source := range v.sources {
		for _, slot := range opencode.MCP.Shapes(source.Doc.Root) {
			for _, n := range slot.Servers(source.Doc.Root) {
				names = append(names, n.Key)
			}
		}
	}
	return text.Distinct(names)
}

func (v *view) client(settings *jsonc.Node) mcpclient.Server {
	l := launch{environ: v.environ, dir: v.workDir(settings)}
	l.AnyRemote = v.version == opencode.V1
	l.Server, _ = filledServer(settings) // the client reports an empty command
	return l.client(cmp.Or(l.timeout(), v.limits.probe))
}
