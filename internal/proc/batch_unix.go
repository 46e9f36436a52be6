//go:build unix

package proc

import "os/exec"

// quoteForBatch has nothing to do where no program is started through a shell.
func quoteForBatch(*exec.Cmd) error { return nil }
