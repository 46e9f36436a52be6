package kind

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"petgen/internal/frontmatter"
	"petgen/internal/item"
	"petgen/plan/host"
	"petgen/plan/jsonc"
	"petgen/plan/toml"
)

// claudesAgents holds Claude Code's subagents. A host that also reads it needs its own copy under the same relative name.
const claudesAgents = ".claude/agents/"

type subagentItem struct{ item.Subagent }

func (s subagentItem) placeOn(h *host.Host, p *placing) string {
	form := h.Forms().Subagents
	if inside, isOriginal := strings.CutPrefix(p.Original, claudesAgents); isOriginal && form.HidesByPath {
		return withName(form.Project, strings.TrimSuffix(inside, ".md"))
	}
	return withName(form.In(p.Env.Global), s.Name)
}

func (s subagentItem) place(p *placing) {
	if s.placeOn(p.Host, p) == "" {
		p.need(p.Host.Lacks(p.Env, "subagents"))
		return
	}
	owner, doubles := p.provider(p.reachOf(item.OfSubagent, func(h *host.Host) string { return s.placeOn(h, p) }))
	p.limitByDoubles(doubles, "")
	if owner == nil {
		return
	}
	doc := frontmatter.Parse(s.Text)
	description := cmp.Or(strings.TrimSpace(doc.Text("description")), item.FirstLine(doc.Body), s.Name)
	file := s.placeOn(owner, p)
	if owner.Forms().Subagents.AsWritten {
		p.addFile(item.OfSubagent, file, s.asWritten(doc, description))
		return
	}
	form := p.forms.Subagents
	if slices.Contains(form.Reserved, s.Name) {
		p.LeftOut = errors.New("its name is that of one of the agent's own, which it would replace")
	}
	body := cmp.Or(strings.TrimSpace(doc.Body), description)
	if skills := doc.List("skills"); skills != nil {
		body = fmt.Sprintf("Before anything else, read and follow these skills: %s.\n\n%s", p.skillsInWords(skills), body)
	}
	if form.FillsVariables {
		body = withoutVariables(body)
	}
	own := frontmatter.Document{Body: "\n" + wholeLines(body)}
	if form.Named {
		own = own.WithText("name", s.Name)
	}
	own = own.WithText("description", description)
	for _, field := range form.Beside {
		own = own.WithWords(field[0], field[1])
	}
	own = rightsOf(doc).limit(p, own)
	content := own.String()
	if path.Ext(file) == ".toml" {
		var err error
		content, err = toml.Print(jsonc.NewObject(jsonc.NewString(s.Name).Named("name"), jsonc.NewString(description).Named("description"),
			jsonc.NewString(wholeLines(own.Body)).Named(form.Body)))
		p.LeftOut = cmp.Or(p.LeftOut, err)
	}
	p.addFile(item.OfSubagent, file, content)
}

// asWritten changes only what would keep the subagent from loading under its name.
func (s subagentItem) asWritten(doc frontmatter.Document, description string) string {
	if doc.Text("name") == s.Name && doc.Has("description") && !doc.Loose {
		return s.Text
	}
	return doc.WithText("name", s.Name).WithText("description", description).String()
}

// skillsInWords names some skills with their files, since a subagent may lack the tool that loads one.
func (p *placing) skillsInWords(names []string) string {
	var words []string
	for _, name := range names {
		if folder, err := p.Host.Skills(p.Env); err == nil && name == item.PlainName(name) {
			name += " (`" + p.pathFor(path.Join(folder, name, item.SkillFile)) + "`)"
		}
		words = append(words, name)
	}
	return strings.Join(words, ", ")
}

// withoutVariables respells each ${NAME} in a way that means the same to a shell or, for a name in lower case, to JavaScript.
func withoutVariables(body string) string {
	return item.BracedVariable().ReplaceAllStringFunc(body, func(variable string) string {
		name := variable[len("${") : len(variable)-len("}")]
		if name == strings.ToUpper(name) {
			return "${" + name + ":-}"
		}
		return "${ " + name + " }"
	})
}
