// Package verify runs checks, binds each result to the code that it ran on, and
// describes the verdicts.
package verify

import (
	"context"
	"slices"

	"git-session/cmd/git-session/internal/config"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/load"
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

// Due returns those of the checks that have to run in a session.
func Due(w *workspace.Workspace, c *workspace.Current, checks []task.Check, session string) []task.Check {
	return slices.DeleteFunc(slices.Clone(checks), func(check task.Check) bool { return !verdictOf(c, check).MustRun(session, w.Journal.IsLocal) })
}

// notRunAgain ends the line of a pass that saved a run.
const notRunAgain = "; not run again, since it passed on this code earlier in this session"

func verdictOf(c *workspace.Current, check task.Check) task.Verdict {
	return c.State.Verify([]task.Check{check}, c.Code)[0]
}

// Run runs the checks that are due, reports on each, and confirms edited items if the
// task's checks then pass. It keeps c current.
func Run(ctx context.Context, w *workspace.Workspace, c *workspace.Current, checks []task.Check, options Options) (*report.Report, error) {
	due := checks
	if !options.Force {
		due = Due(w, c, checks, w.SessionID())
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
		line, err := Line(ctx, w, verdictOf(c, check), c.Code)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(due, func(ran task.Check) bool { return ran.Label() == check.Label() }) {
			line.Text += notRunAgain
		}
		result.Add(line)
	}
	for _, warning := range PipeWarnings(w, due) {
		w.Env.Warn(warning.Text)
	}
	for _, warning := range load.PathProblems(w, c.Code.Files) {
		w.Env.Warn(warning.Text)
	}
	return result, confirm(ctx, w, c, result)
}

// confirm writes one record for all the edited items that a pass speaks for.
func confirm(ctx context.Context, w *workspace.Workspace, c *workspace.Current, result *report.Report) error {
	view, err := load.Here(ctx, w, c.State, c.Code)
	if err != nil || view.Gate.Proof != task.Proven {
		return err
	}
	items := list.Where(view.Items, func(s *task.Standing) bool { return s.PassConfirms })
	if len(items) == 0 {
		return nil
	}
	result.Add(report.OK("items", "%s rechecked", text.Count(len(items), "finished item")))
	return result.Include(w.Update(ctx, c, func(tx *workspace.Tx) error { return tx.Add(task.Confirmation(items, c.Code)) }))
}
