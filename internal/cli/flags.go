package cli

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"petgen/generate/install"
	"petgen/internal/doctor"
)

// This file reads petgen's own flags.

// withOptions gives a command the flags that say where to work, and how. The installer validates them.
func withOptions(do func(*cli.Context, install.Options) (view, error)) action {
	return func(c *cli.Context) (view, error) {
		if c.IsSet("dir") && c.String("dir") == "" {
			return nil, usageError("--dir is empty; it accepts a folder")
		}
		return do(c, install.Options{
			Dir:            c.String("dir"),
			Global:         c.Bool("global"),
			Recursive:      c.Bool("recursive"),
			FollowSymlinks: c.Bool("follow-symlinks"),
			DryRun:         c.Bool("dry-run") || c.Bool("check"),
			Check:          c.Bool("check"),
			CustomIsDrift:  true,
			Force:          c.Bool("force"),
			Save:           ownSwitch(c, "save"),
			Update:         ownSwitch(c, "update"),
		})
	}
}

// isOwnFlag reports whether a flag that was given is petgen's, and not a parameter that has taken its name.
func isOwnFlag(c *cli.Context, name string) bool {
	return slices.ContainsFunc(c.Command.Flags, func(flag cli.Flag) bool { return flag.Names()[0] == name && !isParameterFlag(flag) })
}

func ownSwitch(c *cli.Context, name string) bool { return isOwnFlag(c, name) && c.Bool(name) }

// listOf returns the values of a repeatable flag that also takes commas, or nil. A generator's parameter of that name is not it.
func listOf(c *cli.Context, flag string) []string {
	if !isOwnFlag(c, flag) {
		return nil
	}
	var words []string
	for _, value := range c.StringSlice(flag) {
		for word := range strings.SplitSeq(value, ",") {
			words = append(words, strings.TrimSpace(word))
		}
	}
	return words
}

// hostsOf returns the names that --host was given, or nil. A generator's parameter of that name is not it.
func hostsOf(c *cli.Context) []string { return listOf(c, "host") }

func hostsOrDetected(c *cli.Context) []string {
	if names := hostsOf(c); names != nil {
		return names
	}
	return []string{install.Detected}
}

// secondsOf returns what --timeout says, or 0.
func secondsOf(c *cli.Context) (time.Duration, error) {
	if !c.IsSet("timeout") {
		return 0, nil
	}
	seconds, err := strconv.ParseFloat(c.String("timeout"), 64)
	if isInRange := seconds >= 0.001 && seconds <= doctor.MaxTimeout.Seconds(); err != nil || !isInRange {
		return 0, usageError("--timeout takes a number of seconds, above 0 and at most %.0f", doctor.MaxTimeout.Seconds())
	}
	return time.Duration(seconds * float64(time.Second)), nil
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

// peek returns the values that the line gives a flag. It is for what must be known before the line can be parsed.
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
