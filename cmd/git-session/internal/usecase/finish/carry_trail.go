package finish

import (
	"context"

	"git-session/cmd/git-session/internal/conversation"
	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/remote"
	"git-session/cmd/git-session/internal/render/dialogue"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/step/carry"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

const trailStep = "trail"

// mayCarryTrail refuses where the user is not the one who asks, or where nothing of ours may leave.
func mayCarryTrail(w *workspace.Workspace, p plan, request EndRequest) error {
	switch {
	case !request.CarryTrail:
		return nil
	case w.Env.Agent != "":
		return fault.Refused("for-the-user", "only the user may send conversations to a remote").Hint("in your own terminal: git session end --carry-trail")
	case w.Policy().IsPrivate():
		return remote.RefuseAsPrivate("no conversation is carried")
	case !p.push().SendsNotes:
		return fault.Refused("no-remote", "--carry-trail needs a remote that notes are pushed to").Hint("git session end")
	}
	return nil
}

// carryTrail pushes the task's conversations, after showing them to someone at a terminal.
func (e *ending) carryTrail(ctx context.Context) (err error) {
	if !e.request.CarryTrail {
		return nil
	}
	to := e.plan.target.Notes
	logs := carry.Gather(ctx, e.w)
	if len(logs) == 0 {
		e.report.Add(report.Skip(trailStep, "this task has no conversation to carry"))
		return nil
	}
	warning := "whoever can read " + to + " can read them, until git session start --restore takes them"
	if terminal := e.w.Env.Terminal; terminal != nil {
		shown := new(dialogue.List)
		for _, events := range logs {
			row := dialogue.RowOf(conversation.Fold(events), e.w.Env.Now())
			row.Events = dialogue.Events(events, "")
			shown.Conversations = append(shown.Conversations, row)
		}
		if isAgreed, err := terminal.Confirm(ctx, "\n"+shown.String()+"\nCarry these? Then "+warning+"."); !isAgreed || err != nil {
			e.report.Add(report.Skip(trailStep, "no conversation was carried"))
			return err
		}
	}
	if e.trailAs, err = carry.Send(ctx, e.w, to, logs); err != nil {
		e.trailAs = ""
		e.report.Add(report.Warn(trailStep, "the conversations were not carried: %v", err).Hint("git session end --carry-trail"))
		return nil
	}
	e.report.Add(report.OK(trailStep, "%s carried; %s", text.Count(len(logs), "conversation"), warning))
	return nil
}

// isReplacedTrail reports whether an earlier end carried what this one has carried again.
func (e *ending) isReplacedTrail(end *record.Record) bool {
	return e.trailAs != "" && end.End.Trail != e.trailAs && end.End.Worktree == e.w.WorktreeID()
}
