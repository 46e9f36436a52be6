package place

import (
	"path"
	"path/filepath"
	"slices"

	"petgen/internal/item"
	"petgen/internal/kind"
	"petgen/internal/text"
	"petgen/plan"
)

// A local package's skill may lie in the very folder where a host keeps it. This file keeps it from being taken for a stranger there.

// topFileAtHome returns the piece for a skill's top file if that file is the skill's source, or else nil.
func topFileAtHome(s placer, placed kind.Placed) *plan.Piece {
	carried, _ := placed.Item.(item.Carried)
	skill, isSkill := carried.Item.(item.Skill)
	if !isSkill || skill.Folder == "" {
		return nil
	}
	i := slices.IndexFunc(placed.Pieces, func(p plan.Piece) bool {
		isThere := p.Want != nil && path.Base(p.File) == item.SkillFile && s.Snapshot.Before(p.Path()).Exists
		return isThere && s.Snapshot.Before(p.Path()).Real == s.Real(filepath.Join(filepath.FromSlash(skill.Folder), item.SkillFile))
	})
	if i < 0 {
		return nil
	}
	return &placed.Pieces[i]
}

func isAtHome(s placer, placed kind.Placed) bool { return topFileAtHome(s, placed) != nil }

// itemsAtHome returns those that any host reads from their source. Under another name, that host would have them twice.
func itemsAtHome(s placer, all []kind.Placed) map[item.Label]bool {
	atHome := map[item.Label]bool{}
	for _, placed := range all {
		atHome[placed.Label] = atHome[placed.Label] || isAtHome(s, placed)
	}
	return atHome
}

// limitUnmended tells of a host that reads a skill's source, where a copy would differ from that.
func limitUnmended(s placer, all []kind.Placed) {
	for i, placed := range all {
		if top := topFileAtHome(s, placed); top != nil && text.Normalize(s.Snapshot.Before(top.Path()).Text) != text.Normalize(top.Want.Text) {
			all[i].Limits = append(all[i].Limits, "the agent reads the source itself, which lacks what petgen mends or translates in a copy")
		}
	}
}
