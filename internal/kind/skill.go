package kind

import (
	"path"
	"slices"
	"strings"
)

// SkillFile is the file that makes a folder a skill.
const SkillFile = "SKILL.md"

// Skill is a folder with a SkillFile.
type Skill struct {
	Name  string
	Files []File
	// LeftOut names the files of its folder that are not among them, each with the reason.
	LeftOut []string
}

// IsClutter holds for a file or folder that lies in a skill's folder on one machine, and is no part of the skill.
func IsClutter(name string) bool {
	if suffix, isEnv := strings.CutPrefix(name, ".env."); isEnv {
		return !slices.Contains([]string{"example", "sample", "template"}, suffix)
	}
	return slices.Contains([]string{".env", ".git", "__pycache__"}, name)
}

func (s Skill) place(p *placing) {
	folder, err := p.Host.Skills(p.Env)
	p.need(err)
	p.leaveOut(s.LeftOut)
	for _, f := range s.Files {
		p.addFile("skill", path.Join(folder, s.Name, f.Path), f.Content).Executable = f.Executable
	}
}
