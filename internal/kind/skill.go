package kind

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"petgen/internal/frontmatter"
	"petgen/internal/item"
	"petgen/plan/host"
)

const maxNameLength = 64

type skillItem struct{ item.Skill }

func (s skillItem) topFile() item.File {
	return s.Files[slices.IndexFunc(s.Files, func(f item.File) bool { return f.Path == item.SkillFile })]
}

func (s skillItem) place(p *placing) {
	if _, err := p.Host.Skills(p.Env); err != nil {
		p.need(err)
		return
	}
	mended, doc := item.MendSkill(s.topFile().Content, s.Name)
	if doc.IsTrue(item.UserOnlyField) || p.UserOnly {
		s.placeForUser(p, mended, doc)
		return
	}
	p.Dropped = flawFor(p.forms.Skills.Drops, doc, s.Name)
	if folder := s.pickFolder(p, mended, s.folderOn); folder != "" {
		s.addFiles(p, folder, mended)
	}
}

// folderOn returns the skill's folder among a host's skills, or "".
func (s skillItem) folderOn(h *host.Host, e host.Env) string {
	folder, err := h.Skills(e)
	if err != nil {
		return ""
	}
	return path.Join(folder, s.Name)
}

// pickFolder returns the folder that serves the host, or "" if it reads the original.
func (s skillItem) pickFolder(p *placing, mended string, folderOn func(*host.Host, host.Env) string) string {
	reach := p.reachOf(item.OfSkill, func(h *host.Host) string { return folderOn(h, p.Env) })
	if mended != s.topFile().Content {
		reach.original = ""
	}
	if namesFolders(mended) {
		reach = reach.onlyOwnCopy()
	}
	owner, doubles := p.provider(reach)
	p.limitByDoubles(doubles, "")
	if owner == nil {
		return ""
	}
	return folderOn(owner, p.Env)
}

// addFiles copies the skill with top as its SkillFile. The copy holds nothing that a host would run by itself.
func (s skillItem) addFiles(p *placing, folder, top string) {
	p.leaveOut(s.LeftOut)
	for _, f := range s.Files {
		switch {
		case slices.Contains(strings.Split(strings.ToLower(f.Path), "/"), item.PluginFolder):
			p.limit("left out %s (Claude Code would load the skill as a plugin, and run its hooks and servers)", f.Path)
			continue
		case f.Path == item.SkillFile:
			f.Content = top
			if namesFolders(top) {
				f.Content = p.skillWithFolders(top, folder)
			}
		case item.IsSkillFile(f) && (item.IsForUserOnly(top) || item.IsForUserOnly(f.Content)) && p.mayOfferInnerSkills():
			p.limit("%s is named %[1]s%s in the copy, since an agent would offer it to the model", f.Path, plainSuffix)
			f.Path += plainSuffix
		case item.IsSkillFile(f):
			if doc := frontmatter.Parse(f.Content); doc.Loose {
				f.Content = doc.String()
			}
		}
		p.addFile(item.OfSkill, path.Join(folder, f.Path), f.Content).Executable = f.Executable
	}
}

// flawFor returns why a host drops a skill, of the flaws that it minds, or "".
func flawFor(minded []string, doc frontmatter.Document, folder string) string {
	name := doc.Text("name")
	for _, flaw := range []struct {
		name   string
		holds  bool
		reason string
	}{
		{"long description", utf8.RuneCountInString(strings.TrimSpace(doc.Text("description"))) > item.MaxDescriptionLength, "its description is over 1,024 characters"},
		{"long name", utf8.RuneCountInString(name) > maxNameLength, "its name is over 64 characters"},
		{"slash in name", strings.Contains(name, "/"), "its name has a slash"},
		{"unplain name", name != folder || name != item.PlainName(name), "its name is not its folder's, in lower-case letters, digits and -"},
	} {
		if flaw.holds && slices.Contains(minded, flaw.name) {
			return flaw.reason + ", and the agent drops such a skill"
		}
	}
	return ""
}

// GrantingFields are those by which a skill gets rights on Claude Code, and on no host that it could be read from.
var GrantingFields = []string{"hooks", "allowed-tools"}

func (r *reading) skill(content string) {
	r.Text = content
	doc := r.doc.Without(GrantingFields...)
	if doc.Body = withoutShellLines(doc.Body); doc.Body != r.doc.Body || slices.ContainsFunc(GrantingFields, r.doc.Has) {
		r.Text = doc.String()
	}
}

// DropsSkill reports whether a host passes over a skill with some SkillFile.
func DropsSkill(h *host.Host, skillFile, folder string) bool {
	return h.Forms().Skills.Drops != nil && flawFor(h.Forms().Skills.Drops, frontmatter.Parse(skillFile), folder) != ""
}
