package cli

import (
	"errors"
	"strings"

	"petgen/generate"
	"petgen/generate/install"
	"petgen/internal/item"
	"petgen/internal/lines"
	"petgen/internal/source"
)

// offersView is what a source has.
type offersView []lines.Offered

func listOffers(in invocation, p install.Package) (view, error) {
	offers, err := in.installer.Offers(in.ctx(), in.options, p)
	if errors.Is(err, source.ErrGenerator) {
		return nil, generate.Usagef("%s is a generator; `%s` shows what it renders", source.Shown(p.Source), commandLine("preview", source.Shown(p.Source)))
	}
	if err != nil {
		return nil, err
	}
	return offersView(offers), nil
}

func (v offersView) describe(doc *document) {
	for _, offer := range v {
		described := packageJSON{Name: offer.Name, Description: offer.Description, Remote: offer.Remote, Items: []itemJSON{}, Error: errorOf(offer.Err)}
		for _, item := range offer.Items {
			described.Items = append(described.Items, itemJSON{item.Kind, item.Name, item.Description, errorOf(item.Broken)})
		}
		doc.Packages = append(doc.Packages, described)
	}
}

func (v offersView) print(t terminal) {
	if len(v) == 1 && v[0].Remote == "" {
		printItems(t, v[0])
		return
	}
	rows := [][]string{{"PLUGIN", "HAS", "DESCRIPTION"}}
	for _, offer := range v {
		var labels []item.Label
		for _, each := range offer.Items {
			labels = append(labels, each.Label)
		}
		row := []string{offer.Name, counted(labels), shortened(offer.Description)}
		switch {
		case offer.Err != nil:
			row = []string{offer.Name, "nothing", offer.Err.Error()}
		case offer.Remote != "":
			row[1] = "(in another repository)"
		}
		rows = append(rows, row)
	}
	t.out.table("", rows)
	t.out.line("\n--plugin NAME picks one, and with --list shows its items.")
}

func printItems(t terminal, offer lines.Offered) {
	t.out.line("%s", escape(strings.TrimSuffix(offer.Name+": "+shortened(offer.Description), ": "), ""))
	var rows [][]string
	for _, each := range offer.Items {
		row := []string{item.Noun(each.Kind, 1), each.Name, shortened(each.Description)}
		if each.Broken != nil {
			row[2] = "left out: " + each.Broken.Error()
		}
		rows = append(rows, row)
	}
	t.out.table("  ", rows)
}

// shortened keeps a stranger's description to a part of one line.
func shortened(description string) string {
	const most = 60
	letters := []rune(strings.Join(strings.Fields(description), " "))
	if len(letters) <= most {
		return string(letters)
	}
	return string(letters[:most-len("...")]) + "..."
}
