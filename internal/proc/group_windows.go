package proc

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// killGroup ends the tree below a live process. Windows reuses the number of one that has ended too soon to try then.
func killGroup(p *os.Process) error {
	return p.WithHandle(func(uintptr) {
		if exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(p.Pid)).Run() != nil {
			_ = p.Kill()
		}
	})
}

// terminateGroup kills, since Windows has no TERM.
func terminateGroup(p *os.Process) error { return killGroup(p) }
