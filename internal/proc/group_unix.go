//go:build unix

package proc

import (
	"os"
	"syscall"
)

// ownGroup takes the terminal away too. In a group of the terminal's, a program that prompts there, as ssh does, would be stopped
// until its time is up.
func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func killGroup(p *os.Process) error { return syscall.Kill(-p.Pid, syscall.SIGKILL) }

func terminateGroup(p *os.Process) error { return syscall.Kill(-p.Pid, syscall.SIGTERM) }
