package finish

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"git-session/cmd/git-session/internal/branches"
	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/fix"
	"git-session/cmd/git-session/internal/load"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/render/packet"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/step/carry"
	"git-session/cmd/git-session/internal/step/snapshot"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/trail"
	"git-session/cmd/git-session/internal/transcript"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/cmd/git-session/internal/worktree"
)

// CloseRequest finishes a task.
type CloseRequest struct {
	Abandon workspace.Text `json:"abandon,omitempty" placeholder:"WHY" help:"Give the task up, whatever its state."`
	At      string         `json:"at,omitempty" placeholder:"COMMIT" help:"The commit that the task was merged as. It is judged by that content, and gets its summary as a note."`
	Merged  bool           `json:"merged,omitempty" help:"Its branch was merged: close it as done, whatever is left open."`
}

// Close closes the task if it meets the definition of done, and else lists what is missing.
func Close(ctx context.Context, w *workspace.Workspace, request CloseRequest) (*report.Report, error) {
	if err := cmp.Or(w.Accept(&request), w.Settings().Err()); err != nil {
		return nil, err
	}
	w.StayOnClosedTask(ctx)
	c, err := w.Current(ctx)
	if err != nil {
		return nil, err
	}
	if len(c.State.Records) == 0 {
		return nil, fault.Usage(fault.NotFound, "nothing is recorded for %s", c.State.Name).Hint("git session tasks")
	}
	homes, err := branches.Homes(ctx, w, []*task.State{c.State})
	if err != nil {
		return nil, err
	}
	home := homes[0]
	if request.Merged && home.MergedAs+request.At == "" {
		return nil, fault.Refused("not-merged", "%s is not known to be merged", c.State.Name).Hint("git pull, or name the commit with --at COMMIT")
	}
	commit, view, err := judgeForClosing(ctx, w, c, cmp.Or(request.At, home.MergedAs))
	if err != nil {
		return nil, err
	}
	result := report.New()
	if c.State.Closed == nil && request.Abandon == "" {
		obstacles := obstacleLines(view)
		wasFoundMerged := request.At == "" && home.State == task.Merged
		if request.Merged || wasFoundMerged {
			obstacles = leftOpenLines(view, obstacles, request.Merged)
		}
		result.Add(obstacles...)
	}
	if result.Error != nil {
		return result, nil
	}
	if closing, isNew := closingRecord(view, string(request.Abandon), commit); isNew {
		if err := result.Include(w.Update(ctx, c, func(tx *workspace.Tx) error { return tx.Add(closing) })); err != nil {
			return nil, err
		}
	}
	forgetConversations(ctx, w, c.State)
	outcome := task.PhaseDone
	if c.State.IsAbandoned() {
		outcome = task.PhaseAbandoned
	}
	result.Add(report.OK("close", "%s is closed: %s", c.State.Name, outcome))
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
		return fix.Git("push").Then(fix.Session("sync")).String()
	}
	return "git session sync"
}

// judgeForClosing judges by the commit that --at names, or else by the work tree.
func judgeForClosing(ctx context.Context, w *workspace.Workspace, c *workspace.Current, at string) (commit string, view *task.View, err error) {
	if at == "" {
		view, err = load.Here(ctx, w, c.State, c.Code)
		return "", view, err
	}
	if commit, err = w.Repo.Resolve(ctx, at+"^{commit}"); err != nil {
		return "", nil, err
	}
	if commit == "" {
		return "", nil, fault.Usage(fault.NotFound, "%q names no commit", at).Hint("git log --oneline")
	}
	view, err = load.At(ctx, w, c.State, commit, c.State.HomeBranch())
	return commit, view, err
}

// closingRecord is not new if the task is closed in the same way already.
func closingRecord(view *task.View, reason, commit string) (closing record.Record, isNew bool) {
	closed := view.State.Closed
	if closed != nil {
		reason = cmp.Or(reason, closed.Reason)
	}
	closing = record.Record{
		Kind:   record.KindClose,
		Commit: commit,
		Text:   packet.Digest(view, reason != ""),
		Body:   record.Body{Reason: reason},
	}
	closing.Content = view.Code.Fingerprint(nil, view.State.Outputs())
	if closed == nil || closed.Reason != reason {
		return closing, true
	}
	return closing, commit != "" && closed.Commit != commit
}

func obstacleLines(view *task.View) []report.Line {
	var lines []report.Line
	obstacles := view.Obstacles()
	for _, criterion := range obstacles.Criteria {
		lines = append(lines, report.Warn("acceptance", "criterion not marked done: %s", criterion.Text()).Hint("git session done "+record.Short(criterion.Key)))
	}
	for _, item := range obstacles.Items {
		lines = append(lines, itemLine(item))
	}
	for _, blocker := range obstacles.Blockers {
		lines = append(lines, report.Warn("blockers", "blocker: %s", blocker.Text).Hint("once it is out of the way: git session drop "+record.Short(blocker.ID)))
	}
	lines = append(lines, questionLines(obstacles.Questions)...)
	switch gate := view.Gate; {
	case gate.Suffices():
	case len(gate.Deciding) == 0:
		lines = append(lines, report.Warn("verify", "no check has passed, and none is configured").Hint("git session verify -- COMMAND"))
	default:
		lines = append(lines, report.Warn("verify", "the checks have not passed on this code (%s)", gate.State).Hint("git session verify"))
	}
	return lines
}

func itemLine(item *task.Standing) report.Line {
	hint := fmt.Sprintf("git session done %s, or git session skip %[1]s WHY", record.Short(item.Key))
	switch {
	case item.Change == task.Edited && !item.IsManual():
		hint = "git session verify, or git session done " + record.Short(item.Key)
	case item.Change == task.Absent:
		hint = "bring its change here; git session status says how"
	}
	return report.Warn("items", "item is %s: %s", item.Describe(), item.Text()).Hint(hint)
}

func questionLines(blocking []*task.Question) (lines []report.Line) {
	for _, q := range blocking {
		lines = append(lines, report.Warn("questions", "blocking question: %s", q.Text).Hint("git session answer "+record.Short(q.ID)+" ANSWER"))
	}
	return lines
}

// tidy leaves the branch ready to be merged, or says why it is not. Merge is the commit that
// it was merged as, if it has been.
func tidy(ctx context.Context, w *workspace.Workspace, c *workspace.Current, home task.BranchInfo, merge string) (lines []report.Line, err error) {
	if merge != "" {
		lines, err = tidyAfterMerge(ctx, w, c.State, home, merge)
		return slices.Insert(lines, 0, report.OK("digest", "summary attached to %s", record.Short(merge))), err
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
	snapshots, err := snapshot.Open(ctx, w)
	if err != nil {
		return err
	}
	defer snapshots.Close()
	for _, end := range snapshots.ObsoleteCarries(ctx, state, nil, true) {
		err = cmp.Or(err, snapshot.Release(ctx, w, end))
	}
	return err
}

// forgetConversations deletes those of a closed task. The default branch also has others', from before it.
func forgetConversations(ctx context.Context, w *workspace.Workspace, state *task.State) {
	branch := state.HomeBranch()
	var began time.Time
	if base, err := w.DefaultBranch(ctx); branch == base || err != nil {
		began = state.Records[0].At
	}
	transcript.Open(ctx, w) // or they would come in afterwards
	carry.Withdraw(ctx, w, state.CarriedTrails())
	trail.Close(ctx, w, branch, began)
}
