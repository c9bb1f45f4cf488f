// Package cli is the command line: it parses arguments, calls a use case, prints
// the result and picks the exit status. It holds no rule of its own.
package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"git-session/cmd/git-session/internal/client/registry"
	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

// exitInterrupted is what a shell reports for Ctrl-C.
const exitInterrupted = 130

// A Process is the world outside the command.
type Process struct {
	Args           []string // without the program's name
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Now            func() time.Time
	Machine        string
	Version        string
	// Terminal, if set, is asked in place of a person at the streams.
	Terminal workspace.Terminal
}

// globals are the flags that every command takes.
type globals struct {
	Dir  string `short:"C" name:"directory" placeholder:"DIR" help:"Run as if started in DIR."`
	Task string `placeholder:"NAME" help:"The task. The default is the one bound to this branch, else the branch's name."`
	JSON bool   `help:"Print one JSON document."`
}

// An app is one run of the program.
type app struct {
	Process
	globals
	ctx context.Context
	out *printer
	// command is what followed "--", for the commands that run one.
	command []string
	// isUnasked says that a prompt or a completion runs us, in whatever repository the shell is.
	isUnasked  bool
	scansFirst bool
	opened     *workspace.Workspace
}

// Run runs one command and returns its exit status.
func Run(p Process) int {
	a := &app{Process: p, ctx: context.Background()}
	a.out = newPrinter(a)
	if isGitBash := os.Getenv("SHELL") != ""; runtime.GOOS == "windows" && !isGitBash {
		text.UserShell = text.PowerShell
	}
	invocation := splitArgs(p.Args)
	a.JSON = invocation.wantsJSON()
	if invocation.name == "hook" {
		return a.runHook(invocation)
	}
	return a.exit(a.run(invocation))
}

func (a *app) run(invocation invocation) error {
	run, err := a.parse(invocation)
	if err != nil || run == nil {
		return err
	}
	defer func() {
		if a.opened != nil {
			a.opened.Close()
		}
	}()
	return run(a)
}

// errReported wraps a failure that the result has already described.
type errReported struct{ cause *fault.Error }

func (e errReported) Error() string { return e.cause.Error() }

// reported turns a result's own error into the exit status.
func reported(cause *fault.Error) error {
	if cause == nil {
		return nil
	}
	return errReported{cause}
}

func (a *app) exit(err error) int {
	if described, ok := errors.AsType[errReported](err); ok {
		return described.cause.Exit()
	}
	switch {
	case err == nil:
		return 0
	case a.ctx.Err() != nil:
		a.out.failure(fault.Environment("interrupted", "interrupted; what was recorded before is kept").Hint("repeat the command to go on"))
		return exitInterrupted
	}
	described := fault.From(err)
	a.out.failure(described)
	return described.Exit()
}

// catchSignals lets Ctrl-C stop the processes that we started. A second one ends
// us at once.
func (a *app) catchSignals() {
	ctx, stop := signal.NotifyContext(a.ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop)
	a.ctx = ctx
}

func (a *app) env() workspace.Env {
	env := workspace.Env{
		Dir:      a.Dir,
		Task:     a.Task,
		Machine:  a.Machine,
		Now:      a.Now,
		Stdin:    a.Stdin,
		Progress: a.Stderr,
		Warn:     a.out.warn,
		Hint:     a.out.hint,
		Doing:    a.out.doing,
		Edit:     a.edit,
	}
	switch {
	case a.Terminal != nil:
		env.Terminal = a.Terminal
	case !isTerminal(a.Stdin) || !isTerminal(a.Stderr):
		// Editors' terminals set these variables too, but there a person is typing.
		env.Agent, env.Conversation = registry.Detect(os.Getenv)
	case !a.JSON:
		env.Terminal = &terminal{a}
	}
	return env
}

// open opens the repository. Commands that need none never call it, and so work anywhere.
func (a *app) open() (*workspace.Workspace, error) {
	env := a.env()
	env.ScansFirst = a.scansFirst
	if a.command == nil { // a command that we run gets the real thing
		env.Stdin = interruptible{a}
	}
	a.catchSignals()
	var err error
	a.opened, err = workspace.Open(a.ctx, env)
	if err == nil {
		a.out.settings = a.opened.Repo.Settings
	}
	if err == nil && !a.isUnasked {
		workspace.MarkUsed(a.opened.CloneDir)
	}
	return a.opened, err
}
