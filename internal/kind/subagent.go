package kind

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"petgen/internal/frontmatter"
	"petgen/plan/host"
	"petgen/plan/jsonc"
	"petgen/plan/toml"
)

// Subagent is a helper that the model can hand a task to, in Markdown with front matter.
type Subagent struct{ Name, Text string }

// Label implements Item.
func (s Subagent) Label() Label { return Label{OfSubagent, s.Name} }

// claudesAgents is the folder in which a host that also reads it wants a twin under the same relative name.
const claudesAgents = ".claude/agents/"

func (s Subagent) placeOn(h *host.Host, p *placing) string {
	form := h.Forms().Subagents
	if inside, isOriginal := strings.CutPrefix(p.Original, claudesAgents); isOriginal && form.Twins {
		return withName(form.Project, strings.TrimSuffix(inside, ".md"))
	}
	return withName(form.In(p.Env.Global), s.Name)
}

func (s Subagent) place(p *placing) {
	if s.placeOn(p.Host, p) == "" {
		p.need(p.Host.Lacks(p.Env, "subagents"))
		return
	}
	owner, doubles := p.provider(p.reachOf(OfSubagent, func(h *host.Host) string { return s.placeOn(h, p) }))
	p.limitByDoubles(doubles, "")
	if owner == nil {
		return
	}
	doc := frontmatter.Parse(s.Text)
	description := cmp.Or(strings.TrimSpace(doc.Text("description")), firstLine(doc.Body), s.Name)
	file := s.placeOn(owner, p)
	if owner.Forms().Subagents.AsWritten {
		p.addFile(OfSubagent, file, s.asWritten(doc, description))
		return
	}
	form := p.forms.Subagents
	if slices.Contains(form.Reserved, s.Name) {
		p.LeftOut = errors.New("its name is that of one of the agent's own, which it would replace")
	}
	if model := doc.Text("model"); model != "" && model != "inherit" {
		p.limit("it runs on the agent's own model")
	}
	own := frontmatter.Document{Body: "\n" + wholeLines(cmp.Or(strings.TrimSpace(doc.Body), description))}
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
	p.addFile(OfSubagent, file, content)
}

// asWritten changes only what would keep the subagent from loading under its name.
func (s Subagent) asWritten(doc frontmatter.Document, description string) string {
	if doc.Text("name") == s.Name && doc.Has("description") && !doc.Loose {
		return s.Text
	}
	return doc.WithText("name", s.Name).WithText("description", description).String()
}
