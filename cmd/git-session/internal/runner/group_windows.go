package runner

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
)

func configure(cmd *exec.Cmd, isDetached bool) {
	cmd.SysProcAttr = new(syscall.SysProcAttr)
	if isDetached {
		cmd.SysProcAttr.CreationFlags = syscall.CREATE_NEW_PROCESS_GROUP
	}
	if cmd.Args[0] == shellPath() {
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

// shellPath finds Git's sh, whose folder is usually not on PATH outside Git Bash.
var shellPath = sync.OnceValue(func() string {
	candidates := []string{"sh"}
	if git, err := exec.LookPath("git"); err == nil { // in cmd, bin or mingw64/bin
		candidates = append(candidates, filepath.Join(git, `..\..\usr\bin\sh.exe`), filepath.Join(git, `..\..\..\usr\bin\sh.exe`))
	}
	for _, candidate := range candidates {
		if found, err := exec.LookPath(candidate); err == nil {
			return found
		}
	}
	return "sh"
})

// runnable has sh run a script, which Windows cannot start by itself.
func runnable(args []string) []string {
	program := args[0]
	if !strings.ContainsAny(program, `/\`) {
		program, _ = exec.LookPath(program) // sh may still find it
	}
	if isWindowsProgram(program) {
		return args
	}
	return slices.Concat(Shell(`"$0" "$@"`), []string{filepath.ToSlash(args[0])}, args[1:])
}
