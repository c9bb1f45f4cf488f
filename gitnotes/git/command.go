// Package git starts the git program. It finds a repository, reads its
// configuration and refs, and reports failures with git's own words.
//
// No answer depends on a message that git translates, so it works in any locale.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"
)

// stopGrace is how long a cancelled git may take to remove its lock files, and
// how long a process that git left behind may keep git's output open.
const stopGrace = 500 * time.Millisecond

var program = sync.OnceValues(func() (string, error) { return exec.LookPath("git") })

// A Runner says where git runs. The zero value uses the current directory and
// environment.
type Runner struct {
	Dir string
	// Env is added to the environment. An entry with no "=" removes that variable.
	Env []string

	// hooks names those that the repository's settings define, as git 2.54 allows.
	hooks []string
}

// Command prepares git with the given arguments.
func (r Runner) Command(args ...string) *Command {
	return &Command{dir: r.Dir, env: slices.Clip(r.Env), hooks: r.hooks, args: args}
}

// A Command is one run of git. Its With methods change and return the receiver.
type Command struct {
	dir        string
	env        []string
	settings   []string
	hooks      []string
	args       []string
	stdin      io.Reader
	stderr     io.Writer
	unattended bool
}

// WithEnv adds entries to the environment, as Runner.Env does.
func (c *Command) WithEnv(entries ...string) *Command {
	c.env = append(c.env, entries...)
	return c
}

// WithConfig sets "key=value" settings for this run alone.
func (c *Command) WithConfig(settings ...string) *Command {
	for _, setting := range settings {
		c.settings = append(c.settings, "-c", setting)
	}
	return c
}

// WithoutHooks keeps git from running the repository's hooks.
func (c *Command) WithoutHooks() *Command {
	for _, name := range c.hooks {
		c.WithConfig("hook." + name + ".enabled=false")
	}
	return c.WithConfig("core.hooksPath=" + os.DevNull)
}

// WithStdin gives git its standard input, which is otherwise empty.
func (c *Command) WithStdin(r io.Reader) *Command {
	c.stdin = r
	return c
}

// WithStderr copies git's standard error to w as it is written.
func (c *Command) WithStderr(w io.Writer) *Command {
	c.stderr = w
	return c
}

// Unattended keeps git, ssh and credential helpers from asking anything, and
// makes cancellation end them all. A program that GIT_ASKPASS names still runs,
// since it may need no person.
func (c *Command) Unattended() *Command {
	c.unattended = true
	// An empty GIT_ASKPASS also outranks core.askPass and SSH_ASKPASS.
	return c.WithEnv("GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS="+os.Getenv("GIT_ASKPASS"), "SSH_ASKPASS_REQUIRE=never", "GCM_INTERACTIVE=never")
}

// Run runs the command and discards its output.
func (c *Command) Run(ctx context.Context) error { return c.Stream(ctx, nil) }

// Output returns the command's standard output, on failure too.
func (c *Command) Output(ctx context.Context) ([]byte, error) {
	var stdout bytes.Buffer
	err := c.Stream(ctx, &stdout)
	return stdout.Bytes(), err
}

// Text returns the command's standard output without its last line end.
func (c *Command) Text(ctx context.Context) (string, error) {
	var stdout strings.Builder
	err := c.Stream(ctx, &stdout)
	return strings.TrimSuffix(stdout.String(), "\n"), err
}

// Stream copies the command's standard output to w. A failure of git itself is
// an [*Error].
func (c *Command) Stream(ctx context.Context, w io.Writer) error {
	cmd, stderr, err := c.build(ctx)
	if err != nil {
		return err
	}
	cmd.Stdout = w
	return c.explain(ctx, cmd.Run(), stderr)
}

func (c *Command) build(ctx context.Context) (*exec.Cmd, *tailBuffer, error) {
	path, err := program()
	if err != nil {
		return nil, nil, fmt.Errorf("find git: %w", err)
	}
	stderr := new(tailBuffer)
	cmd := exec.CommandContext(ctx, path, slices.Concat(c.settings, c.args)...)
	cmd.Dir = c.dir
	cmd.Stdin = c.stdin
	cmd.Stderr = stderr
	cmd.Env = withEntries(cmd.Environ(), c.env)
	if c.stderr != nil {
		cmd.Stderr = io.MultiWriter(stderr, c.stderr)
	}
	cmd.WaitDelay = stopGrace
	stopGently(cmd, c.unattended)
	return cmd, stderr, nil
}

func (c *Command) explain(ctx context.Context, err error, stderr *tailBuffer) error {
	// ErrWaitDelay means that git succeeded and a child of it, such as an ssh
	// control master, still holds a pipe.
	if err == nil || errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && ctx.Err() == nil {
		return &Error{Args: c.args, ExitCode: exit.ExitCode(), Stderr: strings.TrimSpace(string(stderr.data))}
	}
	if ctx.Err() != nil {
		err = ctx.Err()
	}
	return fmt.Errorf("git %s: %w", c.args[0], err)
}

func withEntries(env, entries []string) []string {
	for _, entry := range entries {
		if strings.Contains(entry, "=") {
			env = append(env, entry)
			continue
		}
		env = slices.DeleteFunc(env, func(e string) bool { return strings.HasPrefix(e, entry+"=") })
	}
	return env
}

// tailBuffer keeps the end of what is written to it, since hooks may print a lot.
type tailBuffer struct{ data []byte }

func (b *tailBuffer) Write(p []byte) (int, error) {
	const keep = 16 << 10
	b.data = append(b.data, p...)
	if extra := len(b.data) - keep; extra > 0 {
		b.data = b.data[:copy(b.data, b.data[extra:])]
	}
	return len(p), nil
}
