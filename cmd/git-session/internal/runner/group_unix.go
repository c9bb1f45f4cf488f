//go:build unix

package runner

import (
	"os"
	"os/exec"
	"syscall"
)

// configure gives a detached command a session, and so a process group, of its own.
func configure(cmd *exec.Cmd, isDetached bool) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: isDetached}
}

func terminate(p *os.Process, wholeGroup bool) error {
	if wholeGroup {
		return syscall.Kill(-p.Pid, syscall.SIGTERM)
	}
	return p.Signal(syscall.SIGTERM)
}

func killGroup(p *os.Process) { _ = syscall.Kill(-p.Pid, syscall.SIGKILL) } // it may be gone already

func exitCode(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}

// shellPath is the one that git is built to use, which need not be on PATH.
func shellPath() string {
	const usual = "/bin/sh"
	if _, err := os.Stat(usual); err != nil {
		return "sh"
	}
	return usual
}

func runnable(args []string) []string { return args }
