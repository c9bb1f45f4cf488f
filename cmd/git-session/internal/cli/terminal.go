package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"git-session/cmd/git-session/internal/runner"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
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

func (t *terminal) Choose(_ context.Context, question string, choices workspace.Choices) (string, error) {
	lines, keys := menu(choices)
	prompt := question + "\n" + lines
	for {
		answer, err := t.ask(prompt + "[" + strings.Join(keys, "/") + "]")
		if chosen := choices.Match(answer); chosen != "" || answer == "" || err != nil {
			return chosen, err
		}
		prompt = "Type one of these, or Enter for none. "
	}
}

// menu returns a line for each choice, and what to type for it.
func menu(choices workspace.Choices) (lines string, keys []string) {
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', tabwriter.DiscardEmptyColumns)
	for _, choice := range choices {
		key := choices.Key(choice)
		keys = append(keys, key)
		if choice.Name == key {
			choice.Name = ""
		}
		fmt.Fprintf(table, "  %s\v%s\v%s\n", key, choice.Name, text.OneLine(choice.Meaning))
	}
	_ = table.Flush() // it writes to memory
	return out.String(), keys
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
