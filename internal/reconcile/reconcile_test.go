package reconcile

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"petgen/internal/e2e/testkit"
	"petgen/internal/ledger"
	"petgen/internal/lines"
	"petgen/internal/lockfile"
	"petgen/plan"
	"petgen/plan/host"
)

var root = filepath.FromSlash("/project")

type files = map[string]string

func pieceAt(name string, site plan.Site) (plan.Piece, error) {
	h, err := host.Named(name)
	if err != nil {
		return plan.Piece{}, err
	}
	return h.Piece(host.Env{}, site)
}

// wanting returns a piece for each of some whole files.
func wanting(wanted files) []plan.Piece {
	var pieces []plan.Piece
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		p, _ := pieceAt("claude-code", plan.Site{Kind: plan.WholeFile, File: name})
		p.Name = "e"
		p.Want = &plan.Content{Text: wanted[name]}
		pieces = append(pieces, p)
	}
	return pieces
}

// record returns a declared unit that wrote some files.
func record(name, source string, written files) lockfile.Unit {
	unit := lockfile.Unit{Generator: name, Source: source, Declared: true, Hosts: []string{"claude-code"}}
	for _, p := range wanting(written) {
		unit.Pieces = append(unit.Pieces, lockfile.Piece{Name: p.Name, Hosts: unit.Hosts, Site: p.Site, Memory: p.Remember()})
	}
	return unit
}

func filesOf(unit lockfile.Unit) string {
	var names []string
	for _, piece := range unit.Pieces {
		names = append(names, piece.File+map[bool]string{true: " found"}[piece.Found]+map[bool]string{true: " adopted"}[piece.Adopted])
	}
	return strings.Join(names, ", ")
}

var (
	syncs     = unitSpec{Goal: lines.Install, Unit: lockfile.OwnUnit{Unit: lockfile.Unit{Declared: true}}}
	generates = unitSpec{Goal: lines.Install, Trust: trustWanted}
	removes   = unitSpec{Goal: lines.Remove, Trust: trustAll}
)

// Each case is about the unit u. The unit v, where there is one, is in the lock and not in the run.
var cases = map[string]struct {
	disk, team, own, other, wanted files
	spec                           unitSpec
	source, input                  string

	after       files
	lock, notes string
	refusal     string
}{
	"a new piece is written and recorded": {wanted: files{"a": "1"}, spec: syncs, after: files{"a": "1"}, lock: "a"},
	"a piece follows its source, on the lock alone": {
		disk: files{"a": "1"}, team: files{"a": "1"}, wanted: files{"a": "2"}, spec: syncs, after: files{"a": "2"}, lock: "a",
	},
	"an edit stands in the way": {disk: files{"a": "mine"}, team: files{"a": "1"}, wanted: files{"a": "2"}, spec: syncs, refusal: "edited"},
	"an ignored piece is updated after a pull": {
		disk: files{"a": "1"}, own: files{"a": "1"}, team: files{"a": "2"}, wanted: files{"a": "2"}, spec: syncs, after: files{"a": "2"}, lock: "a",
	},
	"an ignored piece is removed after a pull":   {disk: files{"a": "1"}, own: files{"a": "1"}, spec: syncs, after: files{}},
	"another branch's file is not that piece":    {disk: files{"a": "mine"}, own: files{"a": "1"}, spec: syncs, after: files{"a": "mine"}},
	"a real hash suffices to take a piece":       {disk: files{"a": "1"}, team: files{"a": "1"}, spec: syncs, after: files{}},
	"a wrong hash takes nothing":                 {disk: files{"a": "mine"}, team: files{"a": "1"}, spec: syncs, after: files{"a": "mine"}, notes: "left alone"},
	"the lock takes nothing of one machine":      {disk: files{"a.local.md": "1"}, team: files{"a.local.md": "1"}, spec: syncs, after: files{"a.local.md": "1"}, notes: "left alone"},
	"the checkout's memory does":                 {disk: files{"a.local.md": "1"}, own: files{"a.local.md": "1"}, spec: syncs, after: files{}},
	"declaring adopts an equal piece":            {disk: files{"a": "1"}, wanted: files{"a": "1"}, spec: syncs, after: files{"a": "1"}, lock: "a adopted", notes: "adopts"},
	"otherwise it stays the user's":              {disk: files{"a": "1"}, wanted: files{"a": "1"}, spec: generates, after: files{"a": "1"}, lock: "a found"},
	"a removal keeps an edited piece's record":   {disk: files{"a": "mine", "b": "1"}, team: files{"a": "1", "b": "1"}, spec: removes, after: files{"a": "mine"}, lock: "a"},
	"a piece stays for another unit":             {disk: files{"a": "1"}, team: files{"a": "1"}, other: files{"a": "1"}, spec: removes, after: files{"a": "1"}},
	"a source is not adopted":                    {disk: files{"s/a": "1"}, wanted: files{"s/a": "1", "t/a": "1"}, input: "s", spec: syncs, after: files{"s/a": "1", "t/a": "1"}, lock: "t/a"},
	"a source that was once recorded stays":      {disk: files{"s/a": "1", "t/a": "1"}, team: files{"s/a": "1", "t/a": "1"}, source: "s", spec: syncs, after: files{"s/a": "1"}},
	"a source that is the project hides nothing": {disk: files{"t/a": "1"}, team: files{"t/a": "1"}, source: ".", spec: syncs, after: files{}},
	"a source does not copy itself":              {disk: files{"a": "1"}, wanted: files{"t/a": "1"}, input: ".", spec: syncs, refusal: "copy itself"},
	"a missed piece stays recorded":              {team: files{"a": "1"}, spec: unitSpec{Goal: lines.Remove, Trust: trustAll, KeepsMissed: true}, after: files{}, lock: "a", notes: "stays in the lock"},
}

func TestReconcile(t *testing.T) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			snapshot := plan.NewSnapshot(func(name string) plan.File {
				content, exists := c.disk[name]
				return plan.File{Exists: exists, Text: content, Real: filepath.Join(root, name)}
			})
			team, own := lockfile.Lock{}, lockfile.Checkout{}
			if c.team != nil {
				team["u"] = record("u", c.source, c.team)
			}
			if c.other != nil {
				team["v"] = record("v", "", c.other)
			}
			if c.own != nil {
				own["u"] = lockfile.OwnUnit{Unit: record("u", c.source, c.own)}
			}
			records := ledger.Open(team, own, ledger.Scope{Snapshot: snapshot, Piece: pieceAt, Root: root, SourceFolder: func(unit lockfile.OwnUnit) string {
				return filepath.Join(root, unit.Source)
			}})
			spec := c.spec
			spec.Unit.Generator, spec.Pieces = "u", wanting(c.wanted)
			if c.wanted != nil {
				spec.Unit.Hosts = []string{"claude-code"}
			}
			if c.input != "" {
				spec.Inputs = []string{filepath.Join(root, c.input)}
			}
			joined, err := carryOut(records, snapshot, spec)
			if c.refusal != "" {
				if err == nil || !strings.Contains(err.Error(), c.refusal) {
					t.Fatalf("got %v, want %q", err, c.refusal)
				}
				return
			}
			testkit.Must(t, err)
			applied(c.disk, snapshot.Changes()).Expect(t, c.after, "on disk")
			nextTeam, nextOwn := nextRecords(records, []settledUnit{{joinedUnit: joined}})
			if got := filesOf(nextTeam["u"]); got != c.lock {
				t.Errorf("the lock has %q, want %q", got, c.lock)
			}
			if got := filesOf(nextOwn["u"].Unit); c.wanted != nil && got != c.lock {
				t.Errorf("the checkout remembers %q, want %q", got, c.lock)
			}
			if notes := strings.Join(joined.Notes, "\n"); !strings.Contains(notes, c.notes) || c.notes == "" && notes != "" {
				t.Errorf("the notes are %q, want %q", notes, c.notes)
			}
		})
	}
}

func carryOut(records *ledger.Ledger, snapshot *plan.Snapshot, spec unitSpec) (joinedUnit, error) {
	all, err := joinAll(records, []unitSpec{spec})
	if err != nil {
		return joinedUnit{}, err
	}
	if spec.Goal == lines.Remove {
		return all[0], snapshot.Remove(false, all[0].View)
	}
	if err := all[0].View.Refusal(false); err != nil {
		return all[0], err
	}
	return all[0], snapshot.Install(all[0].View)
}

func applied(disk files, changes []plan.Change) testkit.Tree {
	after := testkit.Tree{}
	maps.Copy(after, disk)
	for _, c := range changes {
		after[c.Path] = c.After.Text
		if !c.After.Exists {
			delete(after, c.Path)
		}
	}
	return after
}

func TestAnAdoptedPieceStaysAdopted(t *testing.T) {
	unit := record("u", "", files{"a": "1"})
	unit.Pieces[0].Adopted = true
	snapshot := plan.NewSnapshot(func(name string) plan.File {
		return plan.File{Exists: true, Text: "1", Real: filepath.Join(root, name)}
	})
	noFolder := func(lockfile.OwnUnit) string { return "" }
	records := ledger.Open(lockfile.Lock{"u": unit}, lockfile.Checkout{}, ledger.Scope{Snapshot: snapshot, Piece: pieceAt, Root: root, SourceFolder: noFolder})
	spec := syncs
	spec.Unit.Generator, spec.Unit.Hosts, spec.Pieces = "u", unit.Hosts, wanting(files{"a": "1"})
	joined, err := carryOut(records, snapshot, spec)
	testkit.Must(t, err)
	if team, _ := nextRecords(records, []settledUnit{{joinedUnit: joined}}); filesOf(team["u"]) != "a adopted" {
		t.Errorf("the lock has %q", filesOf(team["u"]))
	}
}
