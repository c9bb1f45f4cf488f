package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/runner"
	"git-session/cmd/git-session/internal/text"
)

// interruptible is standard input that Ctrl-C stops the wait for.
type interruptible struct{ app *app }

func (r interruptible) Read(p []byte) (int, error) {
	type outcome struct {
		n   int
		err error
	}
	buffer := make([]byte, min(len(p), 64<<10))
	done := make(chan outcome, 1)
	go func() {
		n, err := r.app.Stdin.Read(buffer)
		done <- outcome{n, err}
	}()
	select {
	case read := <-done:
		return copy(p, buffer[:read.n]), read.err
	case <-r.app.ctx.Done():
		return 0, r.app.ctx.Err()
	}
}

// A terminal asks on standard error, and reads a line of standard input.
type terminal struct{ app *app }

func (t *terminal) ask(prompt string) (string, error) {
	fmt.Fprint(t.app.Stderr, styleFor(t.app.Stderr, t.app.out.settings).document(text.Clean(prompt)), " ")
	line := make([]byte, 4096) // a terminal hands over one line at a time
	n, err := interruptible{t.app}.Read(line)
	if err != nil {
		fmt.Fprintln(t.app.Stderr)
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return strings.ToLower(text.Normal(string(line[:n]))), err
}

func (t *terminal) Confirm(_ context.Context, question string) (bool, error) {
	answer, err := t.ask(question + " [y/N]")
	return answer == "y" || answer == "yes", err
}

func (t *terminal) Choose(_ context.Context, question string, choices ...string) (string, error) {
	for {
		answer, err := t.ask(question + " [" + strings.Join(choices, "/") + "]")
		if err != nil || answer == "" {
			return "", err
		}
		if matches := slices.DeleteFunc(slices.Clone(choices), func(c string) bool { return !strings.HasPrefix(c, answer) }); len(matches) == 1 {
			return matches[0], nil
		}
		question = "Type one of these, or Enter for none."
	}
}

func (a *app) edit(ctx context.Context, editor, path string) error {
	command := runner.Command{
		Args:       append(runner.Shell(editor+` "$@"`), editor, path),
		Stdin:      a.Stdin,
		Stdout:     a.Stderr,
		Stderr:     a.Stderr,
		Foreground: true,
	}
	if isTerminal(a.Stdout) {
		command.Stdout = a.Stdout
	}
	outcome, err := command.Run(ctx)
	if err == nil && outcome.ExitCode != 0 {
		err = fmt.Errorf("%s exited with %d", editor, outcome.ExitCode)
	}
	return err
}
