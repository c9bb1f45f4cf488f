package finish

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/step/overview"
	"git-session/cmd/git-session/internal/step/snapshot"
	"git-session/cmd/git-session/internal/step/trail"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/cmd/git-session/internal/worktree"
)

// CloseRequest finishes a task.
type CloseRequest struct {
	Abandon workspace.Text `json:"abandon,omitempty" placeholder:"WHY" help:"Give the task up, whatever its state."`
	At      string         `json:"at,omitempty" placeholder:"COMMIT" help:"The commit that the task was merged as. It is judged by that content, and gets a digest."`
	Merged  bool           `json:"merged,omitempty" help:"Its branch was merged: close it as done, whatever is left open."`
}

// Close closes the task if it meets the definition of done, and else lists what is missing.
func Close(ctx context.Context, w *workspace.Workspace, request CloseRequest) (*report.Report, error) {
	if err := cmp.Or(w.Accept(&request), w.Settings(ctx).Err()); err != nil {
		return nil, err
	}
	c, err := w.Current(ctx)
	if err != nil {
		return nil, err
	}
	if len(c.State.Records) == 0 {
		return nil, fault.Usage(fault.NotFound, "nothing is recorded for %s", c.State.Name).Hint("git session tasks")
	}
	homes, err := overview.Homes(ctx, w, []*task.State{c.State})
	if err != nil {
		return nil, err
	}
	home := homes[0]
	if request.Merged && home.MergedAs+request.At == "" {
		return nil, fault.Refused("not-merged", "%s is not known to be merged", c.State.Name).Hint("git pull, or name the commit with --at COMMIT")
	}
	commit, judge, err := judgeForClosing(ctx, w, c, cmp.Or(request.At, home.MergedAs))
	if err != nil {
		return nil, err
	}
	result := report.New()
	if c.State.Closed == nil && request.Abandon == "" {
		obstacles := obstacleLines(judge, c.State.Verify(c.Checks, judge.Sight).Gate())
		if request.Merged || request.At == "" && home.Life == task.Merged {
			obstacles = leftOpenLines(judge, obstacles, request.Merged)
		}
		result.Add(obstacles...)
	}
	if result.Error != nil || judge.Err() != nil {
		return result, judge.Err()
	}
	if closing, isNew := closingRecord(judge, string(request.Abandon), commit); isNew {
		if err := result.Include(w.Update(ctx, c, func(tx *workspace.Tx) error { return tx.Add(closing) })); err != nil {
			return nil, err
		}
	}
	trail.Cover(ctx, w)
	result.Add(report.OK("close", "%s is closed: %s", c.State.Name, c.State.AsRecorded().Status()))
	head := w.Position.Head
	tidied, err := tidy(ctx, w, c, home, commit)
	if err != nil {
		return nil, err
	}
	result.Add(tidied...)
	if w.Remotes().Notes != "" {
		if err := releaseCarried(ctx, w, c.State); err != nil {
			return nil, err
		}
		result.Add(report.Skip("push", "close pushes nothing").Hint(publishCommand(w, c.State, commit != "", w.Position.Head != head)))
	}
	return result, nil
}

// publishCommand returns what publishes a close. End does that only on the task's own branch,
// before it is merged: elsewhere it would hand off another task.
func publishCommand(w *workspace.Workspace, state *task.State, isMerged, hasCommitted bool) string {
	isOnItsBranch := !isMerged && state.HomeBranch() == w.Position.Branch
	switch {
	case isOnItsBranch && w.Env.Task != "":
		return "git session end --task " + text.Quote(state.Name)
	case isOnItsBranch:
		return "git session end"
	case hasCommitted:
		return "git push && git session sync"
	}
	return "git session sync"
}

// judgeForClosing judges by the commit that --at names, or else by the work tree.
func judgeForClosing(ctx context.Context, w *workspace.Workspace, c *workspace.Current, at string) (commit string, judge *task.Judge, err error) {
	if at == "" {
		judge, err = w.Judge(ctx, c.State, c.Code)
		return "", judge, err
	}
	if commit, err = w.Repo.Resolve(ctx, at+"^{commit}"); err != nil {
		return "", nil, err
	}
	if commit == "" {
		return "", nil, fault.Usage(fault.NotFound, "%q names no commit", at).Hint("git log --oneline")
	}
	judge, err = w.JudgeAt(ctx, c.State, commit, c.State.HomeBranch())
	return commit, judge, err
}

// closingRecord is not new if the task is closed in the same way already.
func closingRecord(judge *task.Judge, reason, commit string) (closing record.Record, isNew bool) {
	closed := judge.State.Closed
	if closed != nil {
		reason = cmp.Or(reason, closed.Reason)
	}
	closing = record.Record{
		Kind:   record.KindClose,
		Commit: commit,
		Text:   packet.Digest(judge, reason != ""),
		Body:   record.Body{Reason: reason},
	}
	closing.Content = judge.Sight.Fingerprint(nil, judge.State.Outputs())
	return closing, closed == nil || commit != "" && closed.Commit != commit || closed.Reason != reason
}

func obstacleLines(judge *task.Judge, gate task.Gate) []report.Line {
	var lines []report.Line
	obstacles := judge.Obstacles()
	for _, criterion := range obstacles.Criteria {
		lines = append(lines, report.Warn("acceptance", "criterion not marked done: %s", criterion).
			Hint("git session done "+record.Short(record.ItemKey(judge.State.Name, criterion))))
	}
	for _, item := range obstacles.Items {
		lines = append(lines, itemLine(item, judge.Item(item)))
	}
	for _, blocker := range obstacles.Blockers {
		lines = append(lines, report.Warn("blockers", "blocker: %s", blocker.Text).Hint("once it is out of the way: git session drop "+record.Short(blocker.ID)))
	}
	lines = append(lines, questionLines(obstacles.Questions)...)
	switch {
	case gate.Suffices():
	case len(gate.Deciding) == 0:
		lines = append(lines, report.Warn("verify", "no check has passed, and none is configured").Hint("git session verify -- COMMAND"))
	default:
		lines = append(lines, report.Warn("verify", "no current pass: verify is %s", gate.State).Hint("git session verify"))
	}
	return lines
}

func itemLine(item *task.Item, standing task.Standing) report.Line {
	hint := fmt.Sprintf("git session done %s, or git session skip %[1]s WHY", record.Short(item.Key))
	switch {
	case standing.Change == task.Edited && !item.IsManual():
		hint = "git session verify, or git session done " + record.Short(item.Key)
	case standing.Change == task.Absent:
		hint = "bring its change here; git session status says how"
	}
	return report.Warn("items", "item is %s: %s", packet.Describe(standing), item.First.Text).Hint(hint)
}

func questionLines(blocking []*task.Question) (lines []report.Line) {
	for _, q := range blocking {
		lines = append(lines, report.Warn("questions", "blocking question: %s", q.Text).Hint("git session answer "+record.Short(q.ID)+" ANSWER"))
	}
	return lines
}

// tidy leaves the branch ready to be merged, or says why it is not. Merge is the commit that
// it was merged as, if it has been.
func tidy(ctx context.Context, w *workspace.Workspace, c *workspace.Current, home task.Home, merge string) (lines []report.Line, err error) {
	if merge != "" {
		lines, err = tidyAfterMerge(ctx, w, c.State, home, merge)
		return slices.Insert(lines, 0, report.OK("digest", "its digest is on %s", record.Short(merge))), err
	}
	if work := worktree.Paths(c.Work()); len(work) > 0 {
		lines = append(lines, report.Skip("commit", "it was judged with work that is in no commit yet: %s", text.List(work)).
			Hint("git add -A, then git commit"))
	}
	fork, err := w.ForkPoint(ctx, c.State)
	return append(lines, withdrawLines(ctx, w, c.State, fork)...), err
}

// releaseCarried withdraws the carried snapshots whose work this worktree has had.
func releaseCarried(ctx context.Context, w *workspace.Workspace, state *task.State) error {
	if len(state.Carried) == 0 {
		return nil
	}
	keeper, err := snapshot.Open(ctx, w)
	if err != nil {
		return err
	}
	defer keeper.Close()
	for _, end := range keeper.Served(ctx, state, nil, true) {
		err = cmp.Or(err, snapshot.Release(ctx, w, end))
	}
	return err
}
