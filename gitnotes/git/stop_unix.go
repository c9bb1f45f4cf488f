//go:build unix

package git

import (
	"os/exec"
	"syscall"
)

// stopGently makes cancellation send SIGTERM, on which git removes its lock
// files. A detached git has no terminal for ssh to ask on, and is stopped with
// its children.
func stopGently(cmd *exec.Cmd, detach bool) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: detach}
	cmd.Cancel = func() error {
		if detach {
			return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM)
		}
		return cmd.Process.Signal(syscall.SIGTERM)
	}
}
