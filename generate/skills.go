package generate

import (
	"errors"
	"io/fs"
	"path"
	"strings"

	"petgen/internal/text"
)

// LoadAll is LoadFS, but takes a folder of skills too: one with no manifest, and with a SKILL.md or with skills/*/SKILL.md.
// Each skill there is a generator of its own.
func LoadAll(dir string, files fs.FS) ([]*Generator, error) {
	from := &fsFolder{fs: files, entries: map[string][]fs.DirEntry{}}
	folders, _ := fs.Glob(files, "skills/*/"+skillFile) // the pattern is well formed
	if _, err := from.lstat(skillFile); err == nil {
		folders = []string{skillFile}
	}
	if _, err := from.lstat(manifestName); !errors.Is(err, fs.ErrNotExist) || folders == nil {
		g, err := loadFrom(dir, from)
		return []*Generator{g}, err
	}
	var skills []*Generator
	for _, file := range folders {
		g, err := loadSkill(dir, from, path.Dir(file))
		if err != nil {
			return nil, err
		}
		skills = append(skills, g)
	}
	return skills, nil
}

func loadSkill(dir string, from folder, at string) (*Generator, error) {
	file := path.Join(at, skillFile)
	top, err := from.read(file)
	if err == nil {
		err = checkSkillFile(top.content)
	}
	if err != nil {
		return nil, &text.Error{File: path.Join(dir, file), Line: 1, Cause: err.Error()}
	}
	front, _, _ := splitFrontMatter(top.content) // it was just checked
	name := nameFrom(path.Base(at))
	if at == "." {
		name = nameFrom(front.Name)
	}
	assets, err := copies(from, at)
	if err == nil && !isName(name) {
		err = errors.New("a skill's name must be " + nameRule)
	}
	if err != nil {
		return nil, text.InFile(path.Join(dir, at), err)
	}
	skill := entry{assets: assets, from: path.Join(dir, at)}
	skill.Name, skill.Kind, skill.Key = string(skillKind), skillKind, name
	return &Generator{
		Name: name, Description: strings.TrimSpace(front.Description), Tools: map[string][]string{}, Source: Source{Skill: true},
		format: 2, manifest: path.Join(dir, file), entries: []entry{skill}, templates: newTemplateSet(),
	}, nil
}
