package place

import (
	"context"
	"maps"
	"slices"
	"strings"

	"petgen/internal/kind"
	"petgen/internal/project"
	"petgen/internal/worktree"
	"petgen/plan"
)

// What git ignores is private. This file keeps a copy of it from where git would take that.

// keepPrivate leaves out each private item on the hosts where git would take its copy. It returns the addresses of the copies
// that git tracks already, which are spared.
func keepPrivate(ctx context.Context, p *project.Project, key string, all []kind.Placed) (spared map[string]bool, err error) {
	var files []string
	for _, placed := range all {
		for _, piece := range privateCopies(placed) {
			files = append(files, p.RealFileOf(piece))
		}
	}
	if files == nil {
		return map[string]bool{}, nil
	}
	git := worktree.New(p.Machine)
	exposed, err := git.Exposed(ctx, files)
	if err != nil {
		return nil, err
	}
	tracked, err := git.Tracked(ctx, slices.Collect(maps.Keys(exposed)))
	recorded, _ := p.Ledger.Written(key) // reconciling reports a lock that names a wrong place
	spared = map[string]bool{}
	for i, placed := range all {
		isTracked := false
		for _, piece := range privateCopies(placed) {
			file := p.RealFileOf(piece)
			isTracked = isTracked || tracked[file]
			switch {
			case tracked[file] && p.Snapshot.Standing(piece) >= plan.Foreign:
				leaveOut(&all[i], conflictf("git ignores its source, but tracks a copy in %s, which stays as it is; take it out of git if it is private", p.FileOf(piece)))
			case exposed[file] && all[i].LeftOut == nil:
				leaveOut(&all[i], conflictf("git ignores its source, and would take a copy; have git ignore %s too", placeToIgnore(placed, p.FileOf(piece))))
			}
		}
		for j := 0; j < len(recorded) && isTracked; j++ {
			if recorded[j].Name == placed.Entry && recorded[j].Host == placed.Host {
				spared[p.Snapshot.Address(recorded[j])] = true
			}
		}
	}
	return spared, err
}

func privateCopies(placed kind.Placed) []plan.Piece {
	var copies []plan.Piece
	for _, piece := range placed.Pieces {
		if piece.Private && !piece.Common && !piece.Retired {
			copies = append(copies, piece)
		}
	}
	return copies
}

// placeToIgnore returns a skill's folder for one of its files, and any other file as it is.
func placeToIgnore(placed kind.Placed, file string) string {
	if before, _, found := strings.Cut(file, "/"+placed.Name+"/"); found {
		return before + "/" + placed.Name + "/"
	}
	return file
}

// absentFiles returns those of some pieces, by their real paths.
func absentFiles(p *project.Project, pieces []plan.Piece) map[string]string {
	absent := map[string]string{}
	for _, piece := range pieces {
		if !p.Global && !piece.Retired && !p.Snapshot.Before(piece.Path()).Exists {
			absent[p.RealFileOf(piece)] = p.FileOf(piece)
		}
	}
	return absent
}

// absentAndIgnored returns the files of some pieces that no clone has. A command named "build" easily meets a rule for something else.
func absentAndIgnored(ctx context.Context, p *project.Project, pieces []plan.Piece) (map[string]bool, error) {
	absent := absentFiles(p, pieces)
	ignored, err := worktree.New(p.Machine).Ignored(ctx, slices.Collect(maps.Keys(absent)))
	files := map[string]bool{}
	for physical := range ignored {
		files[absent[physical]] = true
	}
	return files, err
}

// absentAndTracked returns the files of some pieces that were deleted since git last took them.
func absentAndTracked(ctx context.Context, p *project.Project, pieces []plan.Piece) ([]string, error) {
	absent := absentFiles(p, slices.DeleteFunc(slices.Clone(pieces), plan.Piece.InConfig))
	tracked, err := worktree.New(p.Machine).Tracked(ctx, slices.Collect(maps.Keys(absent)))
	var files []string
	for _, physical := range slices.Sorted(maps.Keys(tracked)) {
		files = append(files, absent[physical])
	}
	return files, err
}
