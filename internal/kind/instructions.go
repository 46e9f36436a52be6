package kind

import (
	"strings"

	"petgen/plan"
)

// Instructions is text that the model always gets.
type Instructions struct{ Name, Text string }

func (in Instructions) place(p *placing) {
	sites, head, err := p.Host.Instructions(p.Env, in.Name)
	p.need(err)
	body := strings.Trim(in.Text, "\n") + "\n"
	for _, site := range sites {
		site.Role = "instructions"
		switch site.Kind {
		case plan.Element:
			p.add(site, p.pathOf(site.Lists))
		case plan.Block:
			p.add(site, &plan.Content{Text: "\n" + body + "\n"}) // formatters want a blank line inside each marker
		default:
			p.add(site, &plan.Content{Text: head + body})
		}
	}
}
