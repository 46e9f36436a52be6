package generate

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"petgen/internal/text"
)

// LoadAll is LoadFS, but takes a folder of skills too: one with no manifest, and with a SKILL.md or with skills/*/SKILL.md.
// Each skill there is a generator of its own.
func LoadAll(dir string, files fs.FS) ([]*Generator, error) {
	from := &fsFolder{fs: files, entries: map[string][]fs.DirEntry{}}
	var folders []string
	if _, err := from.lstat(manifestName); errors.Is(err, fs.ErrNotExist) {
		folders = skillFolders(from)
		if folders == nil {
			return nil, &text.Error{File: path.Join(dir, manifestName), Cause: "it is missing, and so are " + skillFile + " and skills/*/" + skillFile +
				"; name the folder that has one of them"}
		}
	}
	if folders == nil {
		g, err := loadFrom(dir, from)
		return []*Generator{g}, err
	}
	var skills []*Generator
	for _, at := range folders {
		g, err := loadSkill(dir, from, at)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(skills, func(other *Generator) bool { return other.Name == g.Name }) {
			return nil, text.InFile(path.Join(dir, at), fmt.Errorf("another skill is named %s too; rename one", g.Name))
		}
		skills = append(skills, g)
	}
	return skills, nil
}

// skillFolders counts a link as one, so that it is refused and not passed over.
func skillFolders(from *fsFolder) []string {
	holdsSkill := func(at string) bool {
		_, err := from.lstat(path.Join(at, skillFile))
		return !errors.Is(err, fs.ErrNotExist)
	}
	if holdsSkill(".") {
		return []string{"."}
	}
	var folders []string
	entries, _ := from.list("skills") // without that folder there are none
	for _, entry := range entries {
		if at := path.Join("skills", entry.Name()); !entry.Type().IsRegular() && holdsSkill(at) {
			folders = append(folders, at)
		}
	}
	return folders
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
