package resume

import (
	"context"
	"slices"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/review"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/workspace"
)

// Offer asks, on a terminal, what only the user may decide about a packet that
// they have just read.
func Offer(ctx context.Context, w *workspace.Workspace, s *review.Situation) error {
	if w.Env.Terminal == nil {
		return nil
	}
	if paused := s.State.Pause; paused != nil && paused.Pause.IsForCredits() {
		goOn, err := w.Env.Terminal.Confirm(ctx, "This task was paused for lack of credits. Go on?")
		if err == nil && !goOn {
			return fault.Refused("paused", "still paused").Hint("to go on: git session start --yes")
		}
		if err == nil {
			_, err = w.WriteOne(ctx, task.GoingOn())
		}
		return err
	}
	findings := review.Review(s)
	hasStopped := slices.ContainsFunc(findings, func(a review.Finding) bool { return a.Code == "not-ended" && !a.MayBeLive })
	if hasStopped && findings.Has("uncommitted") && !w.Policy().IsJujutsu {
		choice, err := w.Env.Terminal.Choose(ctx, "What about the uncommitted work? Enter leaves it.", workspace.Choices{
			{Name: leftoverCommit, Meaning: "commit it all, as unfinished work"},
			{Name: leftoverStash, Meaning: "put it in git's stash"},
			{Name: leftoverDiscard, Meaning: "undo it; git session restore can bring it back"},
		})
		if err != nil {
			return err
		}
		return settleLeftovers(ctx, w, choice)
	}
	return nil
}
