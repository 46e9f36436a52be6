package project

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"petgen/internal/item"
	"petgen/internal/ledger"
	"petgen/internal/lockfile"
	"petgen/internal/safepath"
	"petgen/internal/text"
	"petgen/plan"
	"petgen/plan/host"
)

// Records are petgen.lock and the checkout's own memory.
type Records struct {
	LockFile plan.File
	Lock     lockfile.Lock
	Memory   lockfile.Checkout
}

// HasConflict reports whether the lock's file has the markers of a merge conflict.
func (r Records) HasConflict() bool { return text.ConflictLine(r.LockFile.Text) > 0 }

// ReadRecords returns them as they are stored. With an error about the lock's content, the rest is still set.
func (p *Project) ReadRecords() (Records, error) {
	memory, err := p.files.guard.Memory()
	if err != nil {
		return Records{}, err
	}
	r := Records{LockFile: p.files.read(p.LockPath()), Memory: lockfile.ParseCheckout(memory)}
	err = r.LockFile.Err
	if err == nil && r.LockFile.Exists {
		r.Lock, err = lockfile.Parse(r.LockFile.Text)
	}
	if err != nil {
		return r, text.InFile(p.LockPath(), err)
	}
	return r, nil
}

// Recall makes some records the project's, and joins them into its Ledger.
func (p *Project) Recall(ctx context.Context, records Records) error {
	p.Records = records
	remembered, err := p.withoutTrackedFiles(ctx, records.Memory)
	if err == nil {
		remembered, err = p.withoutTrackedServers(ctx, remembered)
	}
	if err != nil {
		return err
	}
	folders := map[string]string{"": ""}
	p.Ledger = ledger.Open(records.Lock, remembered, ledger.Scope{
		Snapshot: p.Snapshot, Piece: p.RecordedPiece, Root: p.Machine.Real(p.Root()), LockPath: p.LockPath(),
		SourceFolder: func(unit lockfile.OwnUnit) string {
			folder := p.SourceOf(unit).Folder
			if unit.Generator == lockfile.OfOwnFiles {
				folder = p.OriginOf(unit.Instance).Folder
			}
			if _, known := folders[folder]; !known {
				folders[folder] = p.Machine.Real(folder)
			}
			return folders[folder]
		},
	})
	return p.files.fault // the ledger forgets a piece of the checkout's that it did not find
}

// RecordedPiece returns the piece at a site that a record names, without content.
func (p *Project) RecordedPiece(hostName string, site plan.Site) (plan.Piece, error) {
	h, err := p.RecordedHost(hostName)
	if err != nil {
		return plan.Piece{}, err
	}
	piece, err := h.Piece(p.Env, site)
	if err == nil {
		p.files.admit(piece)
	}
	return piece, err
}

// RecordedHost returns a host that a record names.
func (p *Project) RecordedHost(name string) (*host.Host, error) {
	h, err := host.Named(name)
	if err != nil {
		return nil, &text.Error{File: p.LockPath(), Cause: fmt.Sprintf("it names the agent %q, which this petgen does not know; upgrade petgen", name)}
	}
	return h, nil
}

// LockChange returns the change that makes the lock say something else, if any is needed.
func (p *Project) LockChange(next lockfile.Lock) []plan.Change {
	before, content := p.Records.LockFile, next.String()
	// A lock that says the same in another layout, or in an older form, stays as it is.
	if content == before.Text || next.SaysTheSame(p.Records.Lock) && !p.Records.HasConflict() {
		return nil
	}
	after := plan.File{Exists: len(next) > 0 || before.Link}
	if after.Exists {
		after.Text = strings.ReplaceAll(content, "\n", text.EOL(before.Text, 0))
	}
	return []plan.Change{{Path: p.LockPath(), Before: before, After: after}}
}

// MemoryChange returns the text of the checkout's next memory, or "" if that says nothing new.
func (p *Project) MemoryChange(next lockfile.Checkout) string {
	if len(next) == 0 && len(p.Records.Memory) == 0 {
		return ""
	}
	if content := next.String(); content != p.Records.Memory.String() {
		return content
	}
	return ""
}

// SkillCopies returns the real folders of the skills that petgen copied from a source that is still there.
// If that is gone, the copy is all that is left, and may serve as a source itself.
func (p *Project) SkillCopies() []string {
	var folders []string
	for _, key := range p.Ledger.Keys() {
		unit := p.Ledger.Unit(key)
		from := p.SourceOf(unit).Folder
		if from != "" && !p.Machine.Exists(from) {
			continue
		}
		for _, stored := range p.Records.Lock[key].Pieces {
			if stored.Role != item.OfSkill && stored.Role != item.OfCommand || path.Base(stored.File) != item.SkillFile || stored.Found || stored.Adopted || len(stored.Hosts) == 0 {
				continue
			}
			piece, err := p.RecordedPiece(stored.Hosts[0], stored.Site)
			if err != nil {
				continue // the run reports it
			}
			folder := p.Machine.Real(filepath.Dir(p.Abs(piece.Path())))
			// In a source that holds the whole project, a copy lies inside it like everything else.
			if from == "" || !safepath.IsWithin(folder, p.Machine.Real(from)) || safepath.IsWithin(p.Machine.Real(p.Base), p.Machine.Real(from)) {
				folders = append(folders, folder)
			}
		}
	}
	return folders
}
