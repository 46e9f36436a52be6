package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"petgen/fsguard"
	"petgen/generate"
	"petgen/generate/install"
	"petgen/internal/source"
)

// load takes the generator that a command names. Its flags are not known until then, so the few that loading needs are read ahead.
func (s *session) load(command, name string) error {
	s.generatorArg = name
	ctx := context.Background()
	if from, _ := (source.Scope{}).Parse(name, s.cwd); from.IsRepository() { // Load reports a name that is not valid
		// Each project's lock has a pin of its own, and all that a removal needs.
		inEachProject := (command == generateCommand || command == statusCommand) && s.peekSwitch("recursive") && !s.peekSwitch("update")
		if inEachProject || command == removeCommand {
			return install.ErrNoGenerator
		}
		ctx = s.signals()
	}
	all, err := s.installer.Load(ctx, s.peekOptions(), name)
	if err != nil {
		return err
	}
	s.generators, s.generator = all, all[0]
	return nil
}

// loadInstalled takes a generator that was named only as the lock has it. Most lines can do without, and then need no source.
func (s *session) loadInstalled() error {
	if s.peekSwitch("recursive") {
		return s.unloaded // each project has a lock of its own
	}
	g, err := s.installer.LoadInstalled(s.signals(), s.peekOptions(), s.generatorArg)
	if errors.Is(err, install.ErrNoGenerator) {
		return s.unloaded
	}
	if err == nil {
		s.generators, s.generator, s.unloaded = []*generate.Generator{g}, g, nil
	}
	return err
}

// peekOptions returns those that say which lock and which commit a source is taken from.
func (s *session) peekOptions() install.Options {
	return install.Options{
		Dir:            last(s.peek(true, "dir", "cwd", "C")),
		Global:         s.peekSwitch("global"),
		FollowSymlinks: s.peekSwitch("follow-symlinks"),
		Update:         s.peekSwitch("update"),
		Fetching:       s.fetching,
	}
}

// pickSkills narrows a source of skills to those that --skill names.
func (s *session) pickSkills(c *cli.Context) error {
	if !isOwnFlag(c, "skill") || s.generator == nil {
		return nil
	}
	picked, err := install.PickSkills(s.generators, c.StringSlice("skill"))
	if err == nil {
		s.generators, s.generator = picked, picked[0]
	}
	return err
}

// withOtherSkills returns the unit of the first generator and, for a source of skills, one for each of the others.
func (s *session) withOtherSkills(first install.Unit) []install.Unit {
	units := []install.Unit{first}
	for _, skill := range s.generators[min(1, len(s.generators)):] {
		units = append(units, install.Unit{Generator: skill, Hosts: first.Hosts, Unpicked: first.Unpicked})
	}
	return units
}

// peek returns the values that the line gives a flag.
func (s *session) peek(takesValue bool, names ...string) []string {
	var values []string
	for i, arg := range s.args {
		flag, value, hasValue := strings.Cut(arg, "=")
		switch {
		case arg == "--":
			return values
		case !strings.HasPrefix(flag, "-") || !slices.Contains(names, strings.TrimLeft(flag, "-")):
		case hasValue:
			values = append(values, value)
		case !takesValue:
			values = append(values, "true")
		case i+1 < len(s.args):
			values = append(values, s.args[i+1])
		}
	}
	return values
}

// peekSwitch goes by the last mention. One with a bad value counts as on, and is refused when the line is parsed.
func (s *session) peekSwitch(name string) bool {
	value := last(s.peek(false, name))
	on, err := strconv.ParseBool(value)
	return on || value != "" && err != nil
}

func last(values []string) string {
	if values == nil {
		return ""
	}
	return values[len(values)-1]
}

// confirm tells what a new or moved repository would bring, and asks.
func (s *session) confirm(ctx context.Context, u *install.Unconfirmed) error {
	for i := 0; i < len(u.Summary) && !s.json; i++ {
		s.out.line("%s", u.Summary[i])
	}
	if s.json || !s.log.terminal || !term.IsTerminal(int(os.Stdin.Fd())) {
		return usageError("%s; read the changes (--dry-run shows them), and pass --yes to make them", u)
	}
	s.log.exact(escape(fmt.Sprintf("%s.\nMake these changes? [y/N] ", u), "\n"))
	answers := make(chan string, 1)
	go func() {
		answer, _ := bufio.NewReader(os.Stdin).ReadString('\n') // no answer is a no
		answers <- strings.ToLower(strings.TrimSpace(answer))
	}()
	select {
	case <-ctx.Done():
	case answer := <-answers:
		if answer == "y" || answer == "yes" {
			return nil
		}
	}
	return fsguard.Unchanged(errors.New("not confirmed"))
}

// unitsNamed returns those that a further name on the line stands for. They share the hosts and the items of the first.
func (s *session) unitsNamed(c *cli.Context, opts install.Options, name string, first install.Unit) ([]install.Unit, error) {
	unit := install.Unit{Name: name, Hosts: first.Hosts, Only: first.Only}
	if !slices.Contains(generate.Builtins(), name) {
		return []install.Unit{unit}, nil
	}
	all, err := s.installer.Load(c.Context, opts, name)
	if err != nil {
		return nil, err
	}
	return []install.Unit{{Generator: all[0], Hosts: first.Hosts, Only: first.Only}}, nil
}
