package runner

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

func configure(cmd *exec.Cmd, isDetached bool) {
	cmd.SysProcAttr = new(syscall.SysProcAttr)
	if isDetached {
		cmd.SysProcAttr.CreationFlags = syscall.CREATE_NEW_PROCESS_GROUP
	}
	if cmd.Args[0] == "sh" {
		cmd.SysProcAttr.CmdLine = msysCommandLine(cmd.Args)
	}
}

// terminate does nothing to a process that has been waited for, whose id may be another's by now.
func terminate(p *os.Process, _ bool) (err error) {
	held := p.WithHandle(func(uintptr) { // the id is not given out again while the handle is open
		err = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(p.Pid)).Run()
	})
	if held != nil {
		return os.ErrProcessDone
	}
	return err
}

func killGroup(p *os.Process) { _ = terminate(p, true) } // it may be gone already

func exitCode(state *os.ProcessState) int { return state.ExitCode() }
