package cli

import (
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"petgen/generate"
	"petgen/internal/app"
	"petgen/plan"
)

// flagged returns the parameters that a user can set.
func flagged(g *generate.Generator) []*generate.Parameter {
	return slices.DeleteFunc(slices.Clone(g.Parameters), func(p *generate.Parameter) bool { return p.Type == generate.Kept })
}

func parameterFlags(command *cli.Command, g *generate.Generator) []cli.Flag {
	var flags []cli.Flag
	category := g.Name + " parameters (each from its flag, else as installed, else its default):"
	for _, p := range flagged(g) {
		if command.Name == "doctor" && p.Type != generate.Identity {
			continue // it looks at what is there, and only needs to know which instance
		}
		usage := strings.ReplaceAll(describe(p), "`", "'") // the library reads backticks as markup
		switch {
		case p.Type == generate.Switch:
			flags = append(flags, &cli.BoolFlag{Name: p.Name, Usage: usage, Category: category, DisableDefaultText: true})
		case p.Repeat:
			flags = append(flags, &cli.StringSliceFlag{Name: p.Name, Usage: usage, Category: category, KeepSpace: true})
		default:
			flags = append(flags, &cli.StringFlag{Name: p.Name, Usage: usage, Category: category})
		}
		if p.Clearable() {
			flags = append(flags, &cli.BoolFlag{Name: "no-" + p.Name, Usage: "drop the installed --" + p.Name, Category: category, DisableDefaultText: true})
		}
	}
	return flags
}

func describe(p *generate.Parameter) string {
	var details []string
	if p.Type == generate.Choice {
		details = append(details, p.Accepts())
	}
	if p.Repeat {
		details = append(details, "repeatable")
	}
	if p.Default != nil {
		details = append(details, "default: "+strings.Join(p.Default, ", "))
	}
	if details == nil {
		return p.Help
	}
	return p.Help + " (" + strings.Join(details, "; ") + ")"
}

// request gathers what a command's flags ask for, and validates it before anything is read.
func (s *session) request(c *cli.Context) (req app.Request, err error) {
	req = app.Request{
		Target:    app.Target{Dir: c.String("dir"), Global: c.Bool("global"), FollowSymlinks: c.Bool("follow-symlinks")},
		Generator: s.generator,
		Flags:     plan.Values{},
		DryRun:    c.Bool("dry-run") || c.Bool("check"),
		Force:     c.Bool("force"),
		Recursive: c.Bool("recursive"),
	}
	if c.IsSet("dir") && req.Dir == "" {
		return req, usageError("--dir is empty; it accepts a folder")
	}
	switch {
	case req.Global && (req.Dir != "" || req.Recursive):
		return req, usageError("--global has one fixed root, and so goes with neither --dir nor --recursive")
	case req.Recursive && req.FollowSymlinks:
		return req, usageError("--recursive follows no links; use --follow-symlinks on one project at a time")
	case s.generator == nil:
		return req, nil
	}
	for _, p := range flagged(s.generator) {
		values, err := s.valuesOf(c, p)
		if err != nil {
			return req, err
		}
		// To remove, only the instance matters; the rest is taken so that a generate line can be reused.
		if values != nil && (c.Command.Name != string(app.Remove) || p.Type == generate.Identity) {
			req.Flags[p.Name] = values
		}
	}
	return req, nil
}

// valuesOf returns nil for a parameter without a flag, and no values for one that is cleared.
func (s *session) valuesOf(c *cli.Context, p *generate.Parameter) ([]string, error) {
	var given []string
	switch cleared := c.Bool("no-" + p.Name); {
	case cleared && c.IsSet(p.Name):
		return nil, usageError("--%s and --no-%[1]s contradict each other; drop one", p.Name)
	case cleared:
		return []string{}, nil
	case !c.IsSet(p.Name):
		return nil, nil
	case p.Type == generate.Switch:
		given = []string{strconv.FormatBool(c.Bool(p.Name))}
	case p.Repeat:
		given = c.StringSlice(p.Name)
	case p.Type == generate.Workspace && c.String(p.Name) != "":
		given = []string{s.app.Abs(c.String(p.Name))}
	default:
		given = []string{c.String(p.Name)}
	}
	var values []string
	for _, value := range given {
		if err := p.Check(value); err != nil {
			return nil, err
		}
		if !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values, nil
}
