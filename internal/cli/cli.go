// Package cli is petgen's command line: flags, output and exit codes. It is the only reader of the environment.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"github.com/urfave/cli/v2"

	"petgen/fsguard"
	"petgen/generate"
	"petgen/internal/app"
	"petgen/plan/opencode"
)

// The exit codes, beside 0.
const (
	exitFailed = 1
	exitUsage  = 2
	exitDrift  = 3
)

const signalGrace = 3 * time.Second

// session is one run of the program.
type session struct {
	app          *app.App
	args         []string
	out, log     *stream
	json         bool
	generator    *generate.Generator // for the commands that take one
	generatorArg string              // as it was named
	doc          document            // what --json prints
	exit         int                 // for an outcome that is no error, such as drift
}

// Main runs petgen on the process's arguments, and returns its exit code.
func Main() int {
	signals := make(chan context.Context, 1)
	go func() { signals <- catchSignals() }() // it waits on a new thread, and meanwhile the generator can load
	s := &session{args: os.Args[1:], out: newStream(os.Stdout), log: newStream(os.Stderr)}
	s.json = asksForJSON(s.args)
	var err error
	if s.app, err = newApp(); err == nil {
		err = s.run(signals)
	}
	return s.finish(err)
}

// catchSignals makes a signal only cancel: a run that is writing then finishes, or goes back.
// If it is stuck and does neither, a later signal ends it after all.
func catchSignals() context.Context {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, func() { time.AfterFunc(signalGrace, stop) })
	return ctx
}

func newApp() (*app.App, error) {
	cwd, err := os.Getwd()
	if err == nil {
		cwd, err = filepath.EvalSymlinks(cwd)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot find the working directory: %w", err)
	}
	a := &app.App{Disk: fsguard.OS(), Cwd: cwd, Environ: os.Environ()}
	path := func(variable string) string {
		if value := os.Getenv(variable); value != "" {
			return a.Abs(value)
		}
		return ""
	}
	disable := os.Getenv("OPENCODE_DISABLE_PROJECT_CONFIG")
	a.Env = opencode.Env{
		Platform:       opencode.PlatformOf(cwd),
		XDGConfigHome:  os.Getenv("XDG_CONFIG_HOME"),
		ConfigDir:      path("OPENCODE_CONFIG_DIR"),
		ConfigFile:     path("OPENCODE_CONFIG"),
		ConfigContent:  os.Getenv("OPENCODE_CONFIG_CONTENT"),
		DisableProject: disable == "1" || disable == "true",
	}
	a.Env.Home, _ = os.UserHomeDir() // only --global needs one, and says so
	// OpenCode offers this variable to keep tests off the real folder.
	if a.Env.ManagedDir = path("OPENCODE_TEST_MANAGED_CONFIG_DIR"); a.Env.ManagedDir == "" && runtime.GOOS == "linux" {
		a.Env.ManagedDir = "/etc/opencode"
	}
	return a, nil
}

func (s *session) run(signals <-chan context.Context) error {
	commands, flags := s.commands()
	args, err := s.arrange(commands, flags)
	if err != nil {
		return err
	}
	return (&cli.App{
		Name:                      "petgen",
		Usage:                     "merge generated entries into an OpenCode config, and take them back",
		UsageText:                 "petgen COMMAND [GENERATOR] [flags]\npetgen COMMAND [GENERATOR] --help",
		Commands:                  commands,
		Writer:                    s.out,
		ErrWriter:                 io.Discard,
		HideHelpCommand:           true,
		DisableSliceFlagSeparator: true,
		ExitErrHandler:            func(*cli.Context, error) {}, // finish alone decides how to exit
	}).RunContext(<-signals, append([]string{"petgen"}, args...))
}

// finish reports an error, prints the JSON document, and returns the exit code.
func (s *session) finish(err error) int {
	if err != nil {
		s.exit = exitFailed
		if usage, ok := errors.AsType[*generate.UsageError](err); ok {
			s.exit = exitUsage
			if usage.Append != nil {
				err = fmt.Errorf("%w:\n  %s", err, commandLine(append(s.args, usage.Append...)...))
			}
		}
		s.doc.Error = errorOf(err)
		s.log.line("petgen: %s", err)
	}
	if s.json {
		s.printDocument()
	}
	if s.out.failed != nil {
		s.log.line("petgen: cannot write the output: %s", s.out.failed)
		return exitFailed
	}
	return s.exit
}

func usageError(format string, args ...any) error {
	return &generate.UsageError{Message: fmt.Sprintf(format, args...)}
}
