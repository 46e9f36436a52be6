package kind

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"

	"petgen/internal/frontmatter"
	"petgen/internal/item"
	"petgen/plan"
	"petgen/plan/host"
	"petgen/plan/jsonc"
)

// Most hosts offer every skill in the shared folder to the model. So a skill that only its user may start goes where commands go.

var errWouldOffer = errors.New("only its user may start it, and the agent has no way to keep a skill from the model")

// plainSuffix makes a SKILL.md inside a skill a file that no host takes for a skill.
const plainSuffix = ".txt"

// mayOfferInnerSkills reports whether any host that gets the skill would offer the model a SKILL.md inside it.
// Every such host counts, since hosts read one another's copies.
func (p *placing) mayOfferInnerSkills() bool {
	return slices.ContainsFunc(slices.Concat(p.Peers, p.Unlike), func(h *host.Host) bool { return h.Support(item.InnerSkillFiles.Name) != host.Native })
}

// userFolderOn returns the skill's folder on a host that can keep a skill from the model, and "" on any other.
func (s skillItem) userFolderOn(h *host.Host, e host.Env) string {
	if form := h.Forms().Commands; !form.AsWritten {
		return withName(form.Skill.In(e.Global), s.Name)
	}
	return s.folderOn(h, e)
}

func (s skillItem) placeForUser(p *placing, mended string, doc frontmatter.Document) {
	hasSwitch := doc.IsTrue(item.UserOnlyField)
	if doc.Text(item.UserOnlyField) != "true" {
		doc = doc.WithWords(item.UserOnlyField, "true") // the one spelling that every host takes
	}
	_, noCommands := p.Host.Command(p.Env, s.Name)
	switch {
	case p.isOwner() && !s.isInSharedFolder(p) && noCommands == nil:
		return // the agent has it as its author left it
	case s.userFolderOn(p.Host, p.Env) != "":
		s.placeInUserFolder(p, mended, doc)
	case noCommands == nil:
		s.placeAsCommand(p, doc)
	default:
		p.LeftOut = errWouldOffer
	}
	isDenied := p.LeftOut == nil && s.denyClaudesCopy(p)
	readsOriginal := host.MatchesAny(p.forms.AlsoLoads[item.OfSkill], p.Original)
	if !isDenied && !p.forms.Commands.AsWritten && (readsOriginal && !hasSwitch || s.isInSharedFolder(p) && !s.hasOwnSwitch(p, hasSwitch)) {
		p.limit("only its user may start it, but the agent reads the source itself, and may offer it to the model")
	}
}

// hasOwnSwitch reports whether the source keeps the skill from the model in the host's own way. hasField is about its front matter.
func (s skillItem) hasOwnSwitch(p *placing, hasField bool) bool {
	form := p.forms.Commands
	if len(form.Beside) == 0 {
		return hasField && form.Skill.In(p.Env.Global) != ""
	}
	return slices.ContainsFunc(s.Files, func(f item.File) bool {
		settings, isBeside := form.Beside[f.Path]
		return isBeside && frontmatter.ParseFields(f.Content).Includes(frontmatter.ParseFields(settings))
	})
}

func (s skillItem) placeInUserFolder(p *placing, mended string, doc frontmatter.Document) {
	p.Dropped = flawFor(p.forms.Skills.Drops, doc, s.Name)
	folder := s.pickFolder(p, mended, s.userFolderOn)
	if folder == "" {
		return
	}
	if frontmatter.Parse(mended).Text(item.UserOnlyField) != "true" {
		mended = doc.String()
	}
	s.Files = slices.Clone(s.Files)
	for _, name := range slices.Sorted(maps.Keys(p.forms.Commands.Beside)) {
		s.Files = withSettings(s.Files, name, p.forms.Commands.Beside[name])
	}
	s.addFiles(p, folder, mended)
}

// withSettings returns a skill's files with a host's YAML file among them. If the skill has that file, its other fields stay.
func withSettings(files []item.File, name, settings string) []item.File {
	i := slices.IndexFunc(files, func(f item.File) bool { return f.Path == name })
	if i < 0 {
		return append(files, item.File{Path: name, Content: settings})
	}
	files[i].Content = frontmatter.ParseFields(files[i].Content).Without(frontmatter.ParseFields(settings).Keys()...).Fields() + settings
	return files
}

// placeAsCommand is for a host whose command is one file. The skill's other files go to a folder that no host scans.
func (s skillItem) placeAsCommand(p *placing, doc frontmatter.Document) {
	command := frontmatter.Document{Body: doc.Body}.WithText("description", doc.Text("description"))
	if doc.Has("argument-hint") {
		command = command.WithText("argument-hint", doc.Text("argument-hint"))
	}
	folder := p.sharedPath("skill-files/" + s.Name)
	hasFiles := len(s.Files) > 1
	if hasFiles {
		command.Body = fmt.Sprintf("The files that this text names by a relative path are in `%s`.\n\n%s", p.pathFor(folder), doc.Body)
	}
	command.Body = withFolders(command.Body, p.pathFor(folder))
	alone := &placing{Target: p.Target, forms: p.forms}
	alone.Peers, alone.Home = []*host.Host{p.Host}, item.Home{Twins: p.Twins} // no other host has this command for it to read
	commandItem{item.Command{Name: s.Name, Text: command.String()}}.place(alone)
	p.Placement, p.isAsCommand = alone.Placement, true
	s.Files = slices.DeleteFunc(slices.Clone(s.Files), func(f item.File) bool { return f.Path == item.SkillFile })
	s.addFiles(p, folder, "")
}

// denyClaudesCopy hides the skill from a host that also loads Claude Code's folder, and reports whether it did.
func (s skillItem) denyClaudesCopy(p *placing) bool {
	isInClaudesFolder := p.Original != "" || slices.ContainsFunc(p.Peers, func(h *host.Host) bool { return h.Forms().Commands.AsWritten })
	in := p.forms.Skills.DeniedIn
	if in == nil || !isInClaudesFolder && !s.isInSharedFolder(p) {
		return false
	}
	p.add(plan.Site{Kind: plan.Member, In: in, Key: s.Name}, &plan.Content{Value: jsonc.NewString("deny")})
	return true
}

// isInSharedFolder reports whether the skill's source is itself among the host's skills, where petgen cannot take it from.
func (s skillItem) isInSharedFolder(p *placing) bool {
	return s.Folder != "" && p.Start(p.Host).IsSameFile(p.pathFor(path.Join(s.folderOn(p.Host, p.Env), item.SkillFile)), path.Join(s.Folder, item.SkillFile))
}
