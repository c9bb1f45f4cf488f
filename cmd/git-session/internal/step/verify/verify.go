// Package verify runs checks, binds each result to the code that it ran on, and
// describes the verdicts.
package verify

import (
	"context"
	"slices"

	"git-session/cmd/git-session/internal/config"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

// Options say how checks are run.
type Options struct {
	Force bool
	// Argv runs the ad hoc check, which has no shell of its own.
	Argv []string
}

// Due returns those of the checks that have to run.
func Due(c *workspace.Current, checks []task.Check, isLocal func(id string) bool) []task.Check {
	return slices.DeleteFunc(slices.Clone(checks), func(check task.Check) bool { return !judge(c, check).MustRun(isLocal) })
}

func judge(c *workspace.Current, check task.Check) task.Verdict {
	return c.State.Verify([]task.Check{check}, c.Code)[0]
}

// Run runs the checks that are due, reports on each, and confirms stale items if the
// task's checks then pass. It keeps c current.
func Run(ctx context.Context, w *workspace.Workspace, c *workspace.Current, checks []task.Check, options Options) (*report.Report, error) {
	due := checks
	if !options.Force {
		due = Due(c, checks, w.Journal.IsLocal)
	}
	if err := w.RequireTrust(ctx, config.ApprovalsForChecks(due)); err != nil {
		return nil, err
	}
	result := report.New()
	for _, check := range due {
		if err := result.Include(runOne(ctx, w, c, check, options.Argv)); err != nil {
			return nil, err
		}
	}
	for _, check := range checks {
		line, err := Line(ctx, w, judge(c, check), c.Code)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(due, func(ran task.Check) bool { return ran.Name == check.Name }) {
			line.Text += "; not run again, since the code is the same"
		}
		result.Add(line)
	}
	return result, confirm(ctx, w, c, result)
}

// confirm marks stale items done again after a pass, except those that were checked
// by hand.
func confirm(ctx context.Context, w *workspace.Workspace, c *workspace.Current, result *report.Report) error {
	isConfirmable := func(i *task.Item) bool { return i.State(c.Code) == task.Stale && !i.IsManual() }
	if c.Verdicts().Gate().Proof != task.Proven || !slices.ContainsFunc(c.State.Items, isConfirmable) {
		return nil
	}
	written, err := w.Update(ctx, c, func(tx *workspace.Tx) error {
		for _, item := range tx.State.Open(c.Code) {
			if !isConfirmable(item) {
				continue
			}
			files := c.Code.Followed(item.Current().Files)
			if err := tx.Add(task.Finished(item.NextRecord(), files, record.Item{Confirmed: true}, c.Code)); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil {
		result.Add(report.OK("items", "%s confirmed again", text.Count(len(written.Records), "stale item")))
	}
	return result.Include(written, err)
}
