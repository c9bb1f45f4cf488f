package verify

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/load"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/runner"
	"git-session/cmd/git-session/internal/secret"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

// runOne runs a check, and records its result against the code that it ran on.
func runOne(ctx context.Context, w *workspace.Workspace, c *workspace.Current, check task.Check, argv []string) (*report.Recorded, error) {
	result, err := execute(ctx, w, check, argv)
	if err != nil {
		return nil, err
	}
	before := c.Code
	commit := w.Position.Head
	if c.Code, err = w.Scan(ctx); err != nil {
		return nil, err
	}
	bind(result, before, c.Code, c.State.Outputs())
	if err := w.Reposition(ctx); err != nil { // someone may have committed meanwhile
		return nil, err
	}
	view, err := load.Here(ctx, w, c.State, c.Code)
	if err != nil {
		return nil, err
	}
	if item := view.InHand(!result.Passed()); item != nil {
		result.Item = item.Key
	}
	return w.Update(ctx, c, func(tx *workspace.Tx) error {
		return tx.Add(record.Record{
			Kind:       record.KindVerify,
			Key:        check.Name,
			Commit:     commit,
			Supersedes: tx.State.LatestResults(check).IDs(),
			Text:       fmt.Sprintf("%s: %s in %s", text.Shorten(result.Command, 200), result.Outcome(), duration(result)),
			Body:       record.Body{Result: result, Dirty: list.First(before.Dirty(), record.MaxFiles)},
		})
	})
}

func duration(result *record.Result) string {
	return text.Span(time.Duration(result.Millis) * time.Millisecond)
}

func execute(ctx context.Context, w *workspace.Workspace, check task.Check, argv []string) (*record.Result, error) {
	var tail secret.Tail
	live := secret.NewLive(w.Env.Progress, w.Secrets())
	output := io.MultiWriter(live, &tail)
	command := runner.Command{Args: runner.Shell(check.Command), Dir: w.Repo.WorkTree, Timeout: check.Timeout, Stdout: output, Stderr: output}
	if argv != nil {
		command.Args = argv
		command.Dir = w.Paths.UserDir()
	}
	shown := w.MaskCommand(check.Command)

	started := w.Env.Now()
	outcome, err := command.Run(ctx)
	live.Flush()
	if err == nil && outcome.ShellCouldNotStart() && command.IsShell() {
		err = fmt.Errorf("%w: the shell exited with %d", runner.ErrNotStarted, outcome.ExitCode)
	}
	if errors.Is(err, runner.ErrNotStarted) {
		return nil, fault.Environment(fault.NotStarted, "%s %w; no result was recorded", text.Shorten(shown, 100), err).
			Hint("install the program or mend the command, then: git session verify")
	} else if err != nil {
		return nil, err
	}

	result := &record.Result{
		Command:  shown,
		Paths:    check.Paths,
		Optional: check.Optional,
		Machine:  w.Env.Machine,
		ExitCode: outcome.ExitCode,
		TimedOut: outcome.TimedOut,
		Millis:   w.Env.Now().Sub(started).Milliseconds(),
	}
	if shown != check.Command {
		result.CommandDigest = record.Digest(check.Command)
	}
	if !result.Passed() {
		result.Output = tail.Masked(w.Secrets())
	}
	return result, nil
}
