package session

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/runner"
	"git-session/cmd/git-session/internal/secret"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/worktree"
)

// adHoc returns the check for a typed command, and the arguments that run it. Its
// text says which directory it ran in.
func (s *Session) adHoc(words []string) (task.Check, []string) {
	argv, isShell := runner.Typed(words)
	command := text.CommandLine(words)
	if isShell {
		command = words[0]
	}
	if s.repo.Prefix != "" {
		command = "cd " + text.Quote(strings.TrimSuffix(s.repo.Prefix, "/")) + " && " + command
	}
	return task.Check{Name: task.AdHoc, Command: command}, argv
}

// run runs one check, and records its result against the code that it ran on.
func (v *taskView) run(ctx context.Context, check task.Check, options runOptions) error {
	result, err := v.execute(ctx, check, options.argv)
	if err != nil {
		return err
	}
	before, commit := v.code, v.position.Head
	if v.code, err = v.scan(ctx); err != nil {
		return err
	}
	bindResult(result, before, v.code, v.state.Outputs())
	if item := v.state.FirstOpen(before); item != nil {
		result.Item = item.Key
	}
	if err := v.reposition(ctx); err != nil { // someone may have committed meanwhile
		return err
	}
	return v.record(ctx, func(d *draft) error {
		return d.add(record.Record{
			Kind: record.KindVerify, Key: check.Name, Commit: commit, Supersedes: d.state.LatestResults(check.Name).IDs(),
			Text: fmt.Sprintf("%s: %s in %s", text.Shorten(result.Command, 200), packet.Outcome(result), text.Span(time.Duration(result.Millis)*time.Millisecond)),
			Body: record.Body{Result: result, Dirty: limited(before.Dirty(), maxListedFiles)},
		})
	})
}

func (v *taskView) execute(ctx context.Context, check task.Check, argv []string) (*record.Result, error) {
	var tail secret.Tail
	live := secret.NewLive(v.env.Progress, v.secrets())
	output := io.MultiWriter(live, &tail)
	command := runner.Command{Args: runner.Shell(check.Command), Dir: v.repo.WorkTree, Timeout: check.Timeout, Stdout: output, Stderr: output}
	if argv != nil {
		command.Args, command.Dir = argv, v.userDir()
	}
	shown := v.secrets().Mask(check.Command)

	started := v.env.Now()
	outcome, err := command.Run(ctx)
	live.Flush()
	if err == nil && outcome.ShellCouldNotStart() && command.Args[0] == "sh" {
		err = fmt.Errorf("%w: the shell exited with %d", runner.ErrNotStarted, outcome.ExitCode)
	}
	if errors.Is(err, runner.ErrNotStarted) {
		return nil, fault.Environment("not-started", "%s %w; no result was recorded", text.Shorten(shown, 100), err).
			Hint("install the program or mend the command, then: git session verify")
	} else if err != nil {
		return nil, err
	}

	result := &record.Result{
		Command: shown, Paths: check.Paths, Optional: check.Optional, Machine: v.env.Machine,
		ExitCode: outcome.ExitCode, TimedOut: outcome.TimedOut, Millis: v.env.Now().Sub(started).Milliseconds(),
	}
	if shown != check.Command {
		result.CommandDigest = record.Digest(check.Command)
	}
	if !result.Passed() {
		result.Output = tail.Masked(v.secrets())
	}
	return result, nil
}

// bindResult sorts what changed during a run into the check's own outputs and
// edits that disturbed it, and sets the fingerprint.
//
// An output is an untracked file that the run created, or that an earlier run
// created and this one wrote again. It is left out of the fingerprint only while
// its content is as the run left it, so a clone without it has the same
// fingerprint, and editing it counts as any edit does.
func bindResult(result *record.Result, before, after *worktree.Scan, earlier []record.File) {
	wasOutput := make(map[string]bool, len(earlier))
	for _, f := range earlier {
		wasOutput[f.Path] = true
	}
	wasUntracked, isUntracked, inScope := before.Untracked(), after.Untracked(), before.Scope(result.Paths)
	outputs := slices.DeleteFunc(slices.Clone(earlier), func(f record.File) bool { return after.Blob(f.Path) != f.Blob })
	for _, f := range before.Diff(after.Content) {
		switch {
		case before.Blob(f.Path) == "" && isUntracked(f.Path), wasOutput[f.Path] && wasUntracked(f.Path):
			if f.Blob != "" {
				outputs = append(outputs, f)
			}
		case inScope(f.Path):
			result.Disturbed = append(result.Disturbed, f.Path)
		}
	}
	slices.SortFunc(outputs, func(a, b record.File) int { return strings.Compare(a.Path, b.Path) })
	// Outputs beyond the limit simply count as code.
	result.Outputs, result.Disturbed = limited(slices.Compact(outputs), maxListedFiles), limited(result.Disturbed, 20)
	result.Fingerprint = after.Fingerprint(result.Paths, result.Outputs)
	if len(result.Disturbed) > 0 {
		result.Fingerprint = before.Fingerprint(result.Paths, earlier)
	}
}
