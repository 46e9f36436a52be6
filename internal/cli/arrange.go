package cli

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"petgen/generate"
	"petgen/generate/install"
	"petgen/internal/gitsource"
	"petgen/internal/source"
)

// line is a command line being put into the order that urfave/cli needs. Left alone, that library takes
// flags after an argument for arguments, so `generate x --dry-run` would write; and `--pet --dry-run` eats the flag.
type line struct {
	s        *session
	commands []*cli.Command
	known    map[string]cli.Flag // of any command, by each of their names

	command     *cli.Command
	path        []string
	flags       []string
	arguments   []string
	afterDashes int    // how many words follow the first --
	previous    string // the flag that came last, if no other word has come since
	hasBareURL  bool
	help        bool
}

// arrange returns the arguments as command, flags, arguments. It loads the generator, and adds its flags to the command.
// A line that asks for help gets that as its result at once.
func (s *session) arrange(commands []*cli.Command) ([]string, error) {
	l := &line{s: s, commands: commands, known: map[string]cli.Flag{}}
	for _, command := range commands {
		l.learn(command.Flags)
		for _, sub := range command.Subcommands {
			l.learn(sub.Flags)
		}
	}
	args, err := l.read()
	// A generator's flags are known only once `add` has become `generate`.
	if err != nil && s.command == addCommand && len(l.arguments) > 0 && !s.peekSwitch("help") && !l.help && s.isGenerator(l.arguments[0]) {
		s.result, err = s.addGenerator(l.arguments[0])
	}
	return args, err
}

func (l *line) read() ([]string, error) {
	s := l.s
	for rest, literal := s.args, false; len(rest) > 0; {
		word := rest[0]
		rest = rest[1:]
		var err error
		switch {
		case !literal && s.command == addServerCommand && !strings.HasPrefix(word, "-"):
			l.serverWord(word)
		case literal || !strings.HasPrefix(word, "-") || word == "-":
			err = l.word(word)
		case word == "--":
			literal = true
			l.afterDashes = len(rest)
		default:
			rest, err = l.flag(word, rest)
		}
		if err != nil {
			return nil, err
		}
	}
	return l.finish()
}

func (l *line) choices() []*cli.Command {
	if l.command == nil {
		return l.commands
	}
	return l.command.Subcommands
}

func (l *line) word(word string) error {
	switch {
	case l.command == nil && word == "help":
		l.help = true
	case l.choices() != nil:
		i := slices.IndexFunc(l.choices(), func(c *cli.Command) bool { return c.Name == word })
		if i < 0 {
			return usageError("unknown command %q; use one of %s", source.Shown(word), strings.Join(commandNames(l.choices()), ", "))
		}
		l.command = l.choices()[i]
		l.path = append(l.path, word)
		l.s.command = strings.Join(l.path, " ")
	case l.command.ArgsUsage != takesGenerator:
		l.arguments = append(l.arguments, word)
	case l.s.generatorNamed && l.command.Name == removeCommand:
		l.arguments = append(l.arguments, word)
	case l.s.generatorArg != "":
		return usageError("unexpected argument %q; a generator's name comes once, before its flags", source.Shown(word))
	default:
		l.s.generatorNamed = true
		return l.useGenerator(word)
	}
	return nil
}

// useDefaultGenerator is for a line that names none. A test has no default.
func (l *line) useDefaultGenerator() error {
	if l.command != nil && l.command.Name == testCommand {
		return nil
	}
	return l.useGenerator(defaultGenerator)
}

// useGenerator does nothing if the command takes none, or has one.
func (l *line) useGenerator(name string) (err error) {
	if l.command == nil || l.command.ArgsUsage != takesGenerator || l.s.generatorArg != "" {
		return nil
	}
	err = l.s.load(l.command.Name, name)
	_, isUnknown := errors.AsType[*generate.UsageError](err)
	switch {
	case err == nil:
		l.addParameters(parameterFlags(l.command, l.s.generator))
	case isUnknown && !gitsource.Is(name) || errors.Is(err, install.ErrNoGenerator):
		// The lock may know it, even if its source is gone.
		l.s.unloaded = err
		l.addParameters([]cli.Flag{&cli.StringFlag{Name: "name", Usage: "the instance", Category: parameterCategory}})
	default:
		return err
	}
	if l.command.Name == previewCommand || l.command.Name == testCommand {
		return l.needGenerator()
	}
	return nil
}

// needGenerator is for a line that cannot do with just a unit's name.
func (l *line) needGenerator() error {
	if l.s.unloaded == nil || gitsource.Is(l.s.generatorArg) {
		return nil
	}
	if err := l.s.loadInstalled(); err != nil {
		return err
	}
	l.command.Flags = slices.DeleteFunc(l.command.Flags, isParameterFlag)
	l.addParameters(parameterFlags(l.command, l.s.generator))
	return nil
}

func (l *line) addParameters(flags []cli.Flag) {
	// A parameter may be older than a flag of petgen's own, and then keeps the name.
	own := slices.DeleteFunc(l.command.Flags, func(flag cli.Flag) bool {
		return slices.ContainsFunc(flags, func(parameter cli.Flag) bool { return namesOfFlag(parameter)[0] == namesOfFlag(flag)[0] })
	})
	l.command.Flags = slices.Concat(flags, own)
	l.learn(flags)
}

// newFlags are those that a command which takes a generator gained after generators could have parameters of their names.
var newFlags = []string{"only"}

// flag takes one flag, and its value from rest if it needs one.
func (l *line) flag(word string, rest []string) ([]string, error) {
	spelled, _, hasValue := strings.Cut(word, "=")
	name := strings.TrimLeft(spelled, "-")
	switch {
	case l.hasBareCommand() && !slices.Contains(pastedFlags, name):
		return nil, usageError("%s may be petgen's flag or the server's; put -- before the server's command, and petgen's flags before that", spelled)
	case name == "help" || name == "h":
		l.help = true
		return rest, nil
	case name == "version" && l.command == nil && !hasValue:
		return rest, l.word("version")
	}
	if l.s.unloaded != nil && l.known[name] != nil && (slices.Contains(newFlags, name) || !slices.Contains(l.command.Flags, l.known[name])) {
		_ = l.needGenerator() // it may have a parameter of that name; if it cannot be had, the flag is petgen's
	}
	if l.known[name] == nil {
		if err := cmp.Or(l.useDefaultGenerator(), l.needGenerator()); err != nil {
			return nil, err
		}
	}
	if l.known[name] == nil {
		return nil, l.unknown(spelled)
	}
	if _, isBool := l.known[name].(*cli.BoolFlag); !isBool && !hasValue {
		if len(rest) == 0 || strings.HasPrefix(rest[0], "--") || rest[0] == "-C" || rest[0] == "-h" {
			return nil, usageError("%s needs a value; write one that starts with a dash as %[1]s=VALUE", spelled)
		}
		word, rest = word+"="+rest[0], rest[1:]
	}
	l.flags = append(l.flags, word)
	l.previous = word
	return rest, nil
}

func (l *line) unknown(flag string) error {
	help := commandLine(append(slices.Clone(l.path), "--help")...)
	if l.s.generator != nil && l.known[strings.TrimLeft(flag, "-")] == nil {
		return usageError("%s is no flag of %s %s; a generator's flags follow its name, and %s lists them", flag, l.path[0], l.s.generator.Name, help)
	}
	if l.command != nil && strings.HasSuffix(l.command.ArgsUsage, takesProgram) {
		return usageError("%s is no flag of %s; put -- before the server's command, or see %s", flag, strings.Join(l.path, " "), help)
	}
	return usageError("%s is no flag of %s; %s lists them", flag, cmp.Or(strings.Join(l.path, " "), "petgen"), help)
}

func (l *line) finish() ([]string, error) {
	if err := l.useDefaultGenerator(); err != nil {
		return nil, err
	}
	if l.help {
		if err := l.needGenerator(); err != nil {
			return nil, err
		}
	}
	if l.help || len(l.s.args) == 0 {
		l.s.json = false
		l.s.result = helpView{l.path, l.command, l.choices(), l.s.generator}
		return nil, nil
	}
	if l.choices() != nil {
		return nil, usageError("a command is needed; use one of %s", strings.Join(commandNames(l.choices()), ", "))
	}
	var used []cli.Flag
	for i, word := range l.flags {
		spelled, _, _ := strings.Cut(word, "=")
		flag := l.known[strings.TrimLeft(spelled, "-")]
		l.flags[i] = "--" + flag.Names()[0] + word[len(spelled):] // the library refuses a flag under two of its names
		if !slices.Contains(l.command.Flags, flag) {
			return nil, l.unknown(spelled)
		}
		if l.hasBareURL && flag == l.known["url"] && slices.Contains(used, flag) {
			return nil, usageError("the server has two URLs; give just one")
		}
		if !slices.Contains(used, flag) {
			used = append(used, flag)
		}
	}
	l.command.Flags = used // the library goes through them all at each look-up, with a regular expression
	if !l.hasItsArguments() {
		return nil, usageError("usage: petgen %s", strings.TrimSpace(strings.Join(l.path, " ")+" "+l.command.ArgsUsage))
	}
	return slices.Concat(l.path, l.flags, []string{"--"}, l.arguments), nil
}

// hasItsArguments goes by the command's ArgsUsage: a word in brackets may be left out, and one with dots repeated.
func (l *line) hasItsArguments() bool {
	own, hasProgram := strings.CutSuffix(l.command.ArgsUsage, takesProgram)
	words := strings.Fields(own)
	given := len(l.arguments)
	if hasProgram {
		given -= l.afterDashes
	}
	isOpen := hasProgram || own == takesGenerator || strings.Contains(own, "...")
	return given >= len(words)-strings.Count(own, "[") && (isOpen || given <= len(words))
}

func (l *line) learn(flags []cli.Flag) {
	for _, flag := range flags {
		for _, name := range namesOfFlag(flag) {
			l.known[name] = flag
		}
	}
}

// namesOfFlag is flag.Names, which the library works out anew each time, with a regular expression.
func namesOfFlag(flag cli.Flag) []string {
	switch flag := flag.(type) {
	case *cli.BoolFlag:
		return append([]string{flag.Name}, flag.Aliases...)
	case *cli.StringFlag:
		return append([]string{flag.Name}, flag.Aliases...)
	case *cli.IntFlag:
		return append([]string{flag.Name}, flag.Aliases...)
	case *cli.StringSliceFlag:
		return append([]string{flag.Name}, flag.Aliases...)
	}
	return flag.Names()
}

func commandNames(commands []*cli.Command) []string {
	names := make([]string, len(commands))
	for i, command := range commands {
		names[i] = command.Name
	}
	return names
}
