package finish

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/load"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/remote"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/step/handofffile"
	"git-session/cmd/git-session/internal/step/verify"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/cmd/git-session/internal/worktree"
)

const endHint = `git session end -m "where it stands" --next "what to do first"`

// CheckRequest asks for the closing check.
type CheckRequest struct {
	Strict bool `help:"The gate for CI: pass only if HEAD's content is proven and handed off or closed, and no blocking question, feedback or undone item is open."`
}

// Check returns the closing lines of end as they stand now. It uses no network,
// runs no check and records nothing.
func Check(ctx context.Context, w *workspace.Workspace, request CheckRequest) (*report.Report, error) {
	if err := w.Settings().Err(); err != nil {
		return nil, err
	}
	if w.Position.Branch == "" && w.Env.Task == "" && w.LoadSession().Task == "" { // CI also checks a task that has been merged
		var err error
		if w.Env.Task, err = workspace.TaskOfCommit(ctx, w); err != nil {
			return nil, err
		}
		w.ForgetTask()
	}
	w.StayOnClosedTask(ctx)
	if request.Strict {
		return checkStrictly(ctx, w)
	}
	c, err := w.Current(ctx)
	if err != nil {
		return nil, err
	}
	closing, err := closingLines(ctx, w, c)
	if err != nil {
		return nil, err
	}
	target, err := remote.TargetOf(ctx, w)
	if err != nil {
		return nil, err
	}
	limits := remote.Limits{Unverified: isClosedUnproven(c)}
	if end := standingEnd(w, c); end != nil {
		limits.NoPush = end.End.NoPush
		limits.Unverified = limits.Unverified || end.End.Unverified != ""
		content, err := w.Tree.CommitContent(ctx, w.Position.Head)
		if err != nil {
			return nil, err
		}
		limits.Unverified = limits.Unverified || !c.State.Verify(c.Checks, content).Gate().IsOpen()
	}
	pushed, err := remote.Sent(ctx, w, target.Plan(limits))
	return report.New(slices.Concat(closing, pushed)...), err
}

func standingEnd(w *workspace.Workspace, c *workspace.Current) *record.Record {
	return c.State.StandingEnd(c.Code, w.Position.Head, len(c.Work()) > 0)
}

// closingLines are all the lines of the closing check but those on pushing.
func closingLines(ctx context.Context, w *workspace.Workspace, c *workspace.Current, saved ...task.Check) ([]report.Line, error) {
	end := standingEnd(w, c)
	var unverified string
	if end != nil {
		unverified = end.End.Unverified
	}
	if c.State.IsAbandoned() {
		unverified = "the task is abandoned"
	}
	lines, verifyErr := verify.ClosingLines(ctx, w, c, unverified, saved...)
	view, err := load.Here(ctx, w, c.State, c.Code)
	if err := cmp.Or(verifyErr, err); err != nil {
		return nil, err
	}
	handoff, err := handoffLine(ctx, w, view, end)
	lines = slices.Concat(lines, verify.MissingWork(view), []report.Line{workLogLine(c.State), handoff})
	if op := w.Position.Operation; op != "" {
		return append(lines, report.Warn("in-progress", "a %s is in progress", op).Hint(w.Position.WaysOut())), err
	}
	return append(lines, commitLines(w, c, end)...), err
}

func workLogLine(state *task.State) report.Line {
	count := 0
	for _, r := range state.Records {
		if r.Kind.IsLogged() {
			count++
		}
	}
	if count == 0 {
		return report.Warn("log", "work log: nothing is recorded for %s", state.Name).Hint(`git session note "what was done"`)
	}
	return report.OK("log", "work log: %s", text.Count(count, "record"))
}

func handoffLine(ctx context.Context, w *workspace.Workspace, view *task.View, end *record.Record) (report.Line, error) {
	const (
		step     = "handoff"
		nextHint = `git session end --next "what to do first"; or, if the task is finished: git session end --done`
	)
	state := view.State
	latest := state.Handoffs.Latest()
	place := workspace.FindHandoff(w, state.Name)
	path := place.Name
	block := place.Read().Block
	switch {
	case state.Closed != nil:
		return report.OK(step, "%s is closed, and needs no handoff", state.Name), nil
	case latest == nil:
		return report.Warn(step, "no handoff yet, Next: missing").Hint(endHint), nil
	case state.End == nil:
		return report.Warn(step, "the last end did not finish; its summary and Next are saved").Hint("git session end"), nil
	case len(state.SinceHandoff) > 0:
		return report.Warn(step, "the handoff is older than %s", text.Count(len(state.SinceHandoff), "record")).Hint(endHint), nil
	case end == nil && state.End.Commit != w.Position.Head:
		return report.Warn(step, "the code has changed since the handoff").Hint(endHint), nil
	case view.NextText() == "":
		return report.Warn(step, "%s written, Next: missing", path).Hint(nextHint), nil
	case text.Loose(view.NextText()) == text.Loose(latest.Text):
		return report.Warn(step, "%s written, but Next: only repeats the summary", path).Hint(nextHint), nil
	case block != nil && strings.HasPrefix(latest.ID, block.ID):
		return report.OK(step, "%s written, Next: present", path), nil
	}
	if isCommitted, err := handofffile.IsCommitted(ctx, w, path); !isCommitted || err != nil {
		return report.OK(step, "handoff recorded, Next: present"), err
	}
	return report.Warn(step, "%s does not hold the latest handoff", path).Hint("git session end"), nil
}

func commitLines(w *workspace.Workspace, c *workspace.Current, end *record.Record) []report.Line {
	const step = "commit"
	settings := w.Settings()
	work := worktree.Paths(c.Work())
	isUnfinished := c.State.End == nil && len(c.State.Handoffs) > 0
	if path := settings.HandoffPath(c.State.Name); len(work) == 0 && settings.Policy.CommitHandoff && isUnfinished && slices.Contains(worktree.Paths(c.Code.Changes), path) {
		work = []string{path}
	}
	var lines []report.Line
	isKept := end != nil && len(end.Dirty) > 0
	if end != nil && end.End.Committed > 0 && end.Commit == w.Position.Head && (isKept || len(work) == 0) {
		lines = append(lines, report.OK(step, "%s committed (%s)", text.Count(end.End.Committed, "file"), record.Short(end.Commit)))
	} else if len(work) == 0 {
		lines = append(lines, report.OK(step, "nothing to commit"))
	}
	count := text.Count(len(work), "file")
	switch {
	case len(work) == 0:
	case settings.Policy.IsJujutsu && (!isKept || end.End.Carried == ""):
		lines = append(lines, report.Skip(step, "%s left in the working change, since Jujutsu makes the commits here", count))
	case isKept && end.End.Carried != "":
		lines = append(lines, report.Skip(step, "%s left uncommitted, and carried for git session start --restore", count))
	case isKept:
		lines = append(lines, report.Skip(step, "%s left uncommitted, in this worktree only", count))
	case len(c.Work()) > 0 && len(worktree.Committable(c.Work())) == 0:
		lines = append(lines, report.Warn(step, "uncommitted, in a repository of its own: %s", text.List(work)).
			Hint("commit inside it if it is a submodule, and else list it in .gitignore; or git session end --keep"))
	default:
		lines = append(lines, report.Warn(step, "%s uncommitted: %s", count, text.List(work)).Hint("git session end --commit, --keep or --carry"))
	}
	outputs := slices.DeleteFunc(worktree.Paths(c.Code.Work), func(path string) bool { return slices.Contains(work, path) })
	if len(outputs) > 0 {
		lines = append(lines, report.Skip(step, "not committed, since a check made them: %s", text.List(outputs)).
			Hint("git add them, or list them in .gitignore"))
	}
	return lines
}
