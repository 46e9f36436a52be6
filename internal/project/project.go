package project

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"sync"

	"petgen/fsguard"
	"petgen/internal/item"
	"petgen/internal/kind"
	"petgen/internal/ledger"
	"petgen/internal/teamfile"
	"petgen/internal/text"
	"petgen/plan"
	"petgen/plan/host"
)

// Project is an open scope: its files as they were when it was opened, its petgen.jsonc and its records. It cannot write to the disk.
type Project struct {
	Scope
	Snapshot *plan.Snapshot
	Team     Team
	// Records and Ledger are set by Recall.
	Records Records
	Ledger  *ledger.Ledger

	claudesOrigin func() Origin
	files         *files
	starts        map[*host.Host]host.Start
}

// Team is a scope's petgen.jsonc.
type Team struct {
	*teamfile.File // nil where there is none, or it cannot be read
	Stored         plan.File
	// Err stops only a command that needs the file.
	Err error
}

// Open calls work with a scope opened, and again if another writer overtakes it. Only the guard can write.
func Open(ctx context.Context, s Scope, access Access, work func(*Project, *fsguard.Guard) error) error {
	return Guard(ctx, s, s.Store(), access, func(guard *fsguard.Guard) error {
		guard.Include(fsguard.Root{Path: filepath.ToSlash(s.Store()), Stays: true})
		if dir := s.Machine.ConfigDir(); dir != "" {
			guard.Include(fsguard.Root{Path: filepath.ToSlash(dir)})
		}
		defer guard.Survey()()
		p := Blank(s)
		p.files = &files{Scope: s, guard: guard, included: map[string]bool{}, followed: map[string]string{}}
		p.Snapshot = plan.NewSnapshot(p.files.read)
		p.Team = p.readTeam()
		return work(p, guard)
	})
}

// Blank returns a scope as if it had no config and no records.
func Blank(s Scope) *Project {
	p := &Project{Scope: s, Snapshot: plan.NewSnapshot(func(string) plan.File { return plan.File{} }), starts: map[*host.Host]host.Start{}}
	p.files = &files{followed: map[string]string{}}
	p.Ledger = ledger.Open(nil, nil, ledger.Scope{Snapshot: p.Snapshot})
	p.claudesOrigin = sync.OnceValue(func() Origin { return originOf(s) })
	return p
}

func (p *Project) readTeam() Team {
	t := Team{Stored: p.files.read(p.TeamPath())}
	if p.Global && errors.Is(t.Stored.Err, fsguard.ErrSymlink) {
		// The user's own file often lies among their dotfiles. Only writing through the link needs their consent.
		const limit = 1 << 20 // as for any config
		state, err := fsguard.ReadUpTo(p.Machine.Disk, p.Abs(p.TeamPath()), limit)
		t.Stored = plan.File{Exists: state.Exists, Text: state.Text, Real: p.Real(p.TeamPath()), Err: err}
	}
	p.files.fault = nil // Err tells of it
	err := t.Stored.Err
	if err == nil && t.Stored.Exists {
		t.File, err = teamfile.Parse(t.Stored.Text)
	}
	if err != nil {
		t.Err = text.InFile(p.TeamPath(), err)
	}
	return t
}

// TeamChange returns the change that gives petgen.jsonc another content, if it differs.
func (p *Project) TeamChange(next *teamfile.File) []plan.Change {
	if next == nil || next.String() == p.Team.Stored.Text {
		return nil
	}
	return []plan.Change{{Path: p.TeamPath(), Before: p.Team.Stored, After: plan.File{Exists: true, Text: next.String()}}}
}

// Place returns entries on some hosts, and lets the Snapshot reach their pieces' files. beside is as in a kind.Audience.
func (p *Project) Place(entries []item.Entry, hosts, beside []*host.Host) []kind.Placed {
	all := kind.PlaceAll(entries, kind.Audience{Env: p.Env, Hosts: hosts, Beside: beside, Start: p.Start})
	for _, placed := range all {
		for _, piece := range placed.Pieces {
			p.files.admit(piece)
		}
	}
	return all
}

// Start returns a host as if it were started, which reads its settings once.
func (p *Project) Start(h *host.Host) host.Start {
	if _, known := p.starts[h]; !known {
		p.starts[h] = p.Machine.Start(h, p.Env, p.StartDir())
	}
	return p.starts[h]
}

// List returns the names in a folder.
func (p *Project) List(dir string) ([]string, error) { return p.files.guard.List(p.Shown(dir)) }

// Shown returns a plan's path as the guard and a result have it. In a global run all are absolute.
func (p *Project) Shown(path string) string { return p.files.shown(path) }

// ShownChanges returns some changes with their paths as Shown.
func (p *Project) ShownChanges(changes []plan.Change) []plan.Change {
	for i := range changes {
		changes[i].Path = p.Shown(changes[i].Path)
	}
	return changes
}

// FileOf returns the path of the file that a piece is in, or would go into.
func (p *Project) FileOf(piece plan.Piece) string {
	piece.Retired = false
	return p.Snapshot.Unit("", "", []plan.Piece{piece}).Classify()[0].File
}

// RealFileOf is FileOf as an absolute path with no link in it. The file need not exist.
func (p *Project) RealFileOf(piece plan.Piece) string {
	file := p.FileOf(piece)
	if physical := p.Snapshot.Before(file).Real; physical != "" || filepath.IsAbs(file) {
		return cmp.Or(physical, filepath.FromSlash(file))
	}
	return filepath.Join(p.Real("."), file)
}
