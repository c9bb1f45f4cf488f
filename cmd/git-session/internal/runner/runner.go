// Package runner runs the user's commands: checks, services and once steps.
package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"
)

// killDelay is how long a command may take to end after it is asked to.
const killDelay = 2 * time.Second

// ErrNotStarted reports a command that could not run at all, which says nothing
// about the code.
var ErrNotStarted = errors.New("could not start")

// A Command is a program to run. It never inherits our standard streams, which
// may be an agent's protocol.
type Command struct {
	Args           []string
	Dir            string
	Env            []string // added to ours
	Timeout        time.Duration
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Foreground leaves the command its terminal, so that it may ask questions.
	Foreground bool
}

// Shell returns the arguments that run a line of shell.
func Shell(line string) []string { return []string{shellPath(), "-c", line} }

// Typed returns the arguments for words typed after "--". A single word with
// spaces in it, which names no program, is a line of shell.
func Typed(words []string) (args []string, isShell bool) {
	if len(words) == 1 && strings.ContainsAny(words[0], " \t\n") {
		if _, err := exec.LookPath(words[0]); err != nil {
			return Shell(words[0]), true
		}
	}
	return words, false
}

// An Outcome is how a command ended.
type Outcome struct {
	ExitCode int // 128 plus the signal, if one ended it
	TimedOut bool
}

// Run runs the command to its end. A time-out or the end of ctx stops it with
// all its children; the latter returns ctx's error.
func (c Command) Run(ctx context.Context) (Outcome, error) {
	running := ctx
	cancel := context.CancelFunc(func() {})
	if c.Timeout > 0 {
		running, cancel = context.WithTimeout(ctx, c.Timeout)
	}
	defer cancel()

	cmd := c.prepare(running)
	cmd.Cancel = func() error { return terminate(cmd.Process, !c.Foreground) }
	cmd.WaitDelay = killDelay
	if err := cmd.Start(); err != nil {
		if ctx.Err() != nil {
			return Outcome{}, ctx.Err()
		}
		return Outcome{}, fmt.Errorf("%w: %w", ErrNotStarted, err)
	}
	err := cmd.Wait()
	if running.Err() != nil && !c.Foreground {
		killGroup(cmd.Process) // children that outlived their parent
	}
	if ctx.Err() != nil {
		return Outcome{}, ctx.Err()
	}
	if cmd.ProcessState == nil {
		return Outcome{}, err
	}
	return Outcome{ExitCode: exitCode(cmd.ProcessState), TimedOut: running.Err() != nil}, nil
}

func (c Command) prepare(ctx context.Context) *exec.Cmd {
	args := runnable(c.Args)
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Dir = c.Dir
	cmd.Stdin = c.Stdin
	cmd.Stdout = c.Stdout
	cmd.Stderr = c.Stderr
	cmd.Env = append(cmd.Environ(), c.Env...)
	configure(cmd, !c.Foreground)
	return cmd
}

// ShellCouldNotStart reports the statuses by which a shell says that it found no
// such program, or could not execute it.
func (o Outcome) ShellCouldNotStart() bool {
	return !o.TimedOut && (o.ExitCode == 126 || o.ExitCode == 127)
}

// IsShell reports whether the command is a line of shell.
func (c Command) IsShell() bool { return c.Args[0] == shellPath() }
