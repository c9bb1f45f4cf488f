package load

import (
	"cmp"
	"context"
	"time"

	"git-session/cmd/git-session/internal/conversation"
	"git-session/cmd/git-session/internal/history"
	"git-session/cmd/git-session/internal/review"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/trail"
	"git-session/cmd/git-session/internal/transcript"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/cmd/git-session/internal/worktree"
)

// conversations chooses among the clone's conversations for someone who resumes the task.
func conversations(ctx context.Context, w *workspace.Workspace, s *review.Situation) (conversation.Selection, error) {
	logs, isOn := transcript.Open(ctx, w)
	if !isOn || logs.IsEmpty() {
		return conversation.Selection{}, nil
	}
	branch := w.Position.Branch
	if s.Basis.Kind != task.Here && s.Basis.Kind != task.TargetTip {
		branch = cmp.Or(s.State.HomeBranch(), branch)
	}
	r := trail.ReaderAt(ctx, w, branch)
	r.HasForgotten = s.IsCompacted
	if branch == w.Position.Branch {
		r.Uncommitted = conversation.NewPaths(s.Uncommitted)
		r.Committed = conversation.NewPaths(review.ChangedFiles(nil, s.OwnCommits))
	}
	r.Modified = func(path string) time.Time {
		if info, err := w.Files.Lstat(path); err == nil {
			return info.ModTime()
		}
		return time.Time{}
	}
	for _, h := range s.State.Handoffs {
		if h.IsBy(w.Identity().Email) && !w.Journal.IsLocal(h) { // one made here is in the logs
			r.HandedOff = later(r.HandedOff, h.At)
		}
	}
	near := logs.Near(ctx, r)
	if len(near) == 0 {
		return conversation.Selection{}, nil
	}
	base, err := w.DefaultBranch(ctx)
	if err != nil {
		return conversation.Selection{}, err
	}
	r.OnDefaultBranch = branch == base
	var latest []task.Commit
	r.CommitsSince = func(since time.Time) (commits []conversation.LaterCommit) {
		if latest == nil && len(s.Recent) > 0 && !s.Recent[0].At.Before(since) {
			latest, err = w.History().Between(ctx, "", w.Position.Head, history.MaxListed)
		}
		for _, c := range latest {
			if !c.At.Before(since) && len(c.Edits) > 0 {
				commits = append(commits, conversation.LaterCommit{ID: c.ID, At: c.At, Files: conversation.NewPaths(c.Files())})
			}
		}
		return commits
	}
	chosen := conversation.Select(near, r)
	if s.Phase.IsOver() {
		chosen = chosen.InLines()
	}
	return chosen, err
}

// Conversations chooses among them by the work tree alone, in a clone whose records are not to be read.
func Conversations(ctx context.Context, w *workspace.Workspace, isCompacted bool) (conversation.Selection, error) {
	if logs, isOn := transcript.Open(ctx, w); !isOn || len(logs.Recent(ctx, logs.Lifetime)) == 0 {
		return conversation.Selection{}, nil
	}
	code, err := w.ScanUnread(ctx)
	if err != nil {
		return conversation.Selection{}, err
	}
	s := &review.Situation{
		View:        &task.View{State: task.Fold(w.Position.Branch, nil), Inputs: task.Inputs{Basis: task.Basis{Kind: task.Here}}},
		Uncommitted: worktree.Paths(code.Work),
		IsCompacted: isCompacted,
	}
	if s.Recent, err = w.History().Recent(ctx, w.Position.Head, 1); err != nil {
		return conversation.Selection{}, err
	}
	return conversations(ctx, w, s)
}
