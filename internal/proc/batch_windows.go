package proc

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/windows"
)

// quoteForBatch keeps the arguments of a batch file, such as npm.cmd, as text. Windows runs one through cmd.exe, for which Go does
// not quote: the argument a&b would start the program b.
func quoteForBatch(cmd *exec.Cmd) error {
	script, isBatch := batchFile(cmd)
	if !isBatch {
		return nil
	}
	var words []string
	for _, word := range slices.Concat([]string{script}, cmd.Args[1:]) {
		// Quotes do not protect these. The error leaves the argument out, since it may hold a secret.
		if strings.ContainsAny(word, "\"%\r\n") {
			return fmt.Errorf(`%s is a batch file, whose path and arguments cannot safely hold ", %% or a line break`, filepath.Base(script))
		}
		words = append(words, quote(word))
	}
	system, err := windows.GetSystemDirectory()
	if err != nil {
		return err
	}
	cmd.Path = filepath.Join(system, "cmd.exe")
	// /d skips the user's AutoRun commands, /v:off keeps ! as text, and /s takes off only the outer quotes.
	cmd.SysProcAttr.CmdLine = `cmd.exe /d /v:off /s /c "` + strings.Join(words, " ") + `"`
	return nil
}

// batchFile returns the file that a command would start, with its extension, and whether that is a batch file.
func batchFile(cmd *exec.Cmd) (string, bool) {
	program := cmd.Path
	if filepath.VolumeName(program) == "" && !strings.HasPrefix(filepath.ToSlash(program), "/") {
		program = filepath.Join(cmd.Dir, program)
	}
	// Abs also drops the dots and spaces at a name's end, which Windows ignores.
	program, err := filepath.Abs(program)
	if err == nil {
		program, err = exec.LookPath(program)
	}
	extension := strings.ToLower(filepath.Ext(program))
	return program, err == nil && (extension == ".cmd" || extension == ".bat")
}

// quote leaves a plain word bare, since a script may compare it with one.
func quote(word string) string {
	const plain = `abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.@:/\`
	if word != "" && strings.Trim(word, plain) == "" {
		return word
	}
	// The program behind the script would take a backslash before the closing quote for an escape.
	backslashes := word[len(strings.TrimRight(word, `\`)):]
	return `"` + word + backslashes + `"`
}
