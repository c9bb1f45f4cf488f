package session

import (
	"context"
	"strings"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/worktree"
)

// rehearse is the dry run. It runs no check and writes nothing.
func (e *ending) rehearse(ctx context.Context) (*Report, error) {
	if draft, isNew := e.draftHandoff(ctx); isNew {
		draft.ID, draft.Task, draft.At, draft.Author = strings.Repeat("0", 64), e.state.Name, e.env.Now().UTC(), e.identity().String()
		e.state.Add(&draft)
	}
	if err := e.chooseForWork(ctx); err != nil {
		described := fault.From(err)
		e.report.Add(warnLine("commit", described.Fix, "%s", described.Message))
	}
	verdicts := e.verdicts(ctx)
	for _, v := range verdicts {
		if v.Configured && e.request.Unverified == "" && (v.State != task.Pass || !e.journal.IsOwn(v.Run.ID)) {
			e.report.Add(skipLine("verify", "would run %s", e.secrets().Mask(v.Command)))
		}
	}
	p := e.handoffPacket(ctx, e.state, e.code, e.describe(verdicts, e.code.Content).text)
	block, err := e.renderBlock(p, e.state)
	if err != nil {
		return nil, err
	}
	e.report.Preview = block.Body
	e.report.Add(skipLine("handoff", "would write %s", e.handoffPath(ctx, e.state.Name)))
	if e.choice != "" && len(e.work) > 0 {
		e.report.Add(skipLine("commit", "would %s %s", e.choice, text.List(worktree.Paths(e.work))))
	}
	plan := e.pushPlan(ctx)
	if plan.branch {
		e.report.Add(skipLine("push", "would push %s to %s", e.position.Branch, e.remotes().Push))
	}
	if plan.notes {
		e.report.Add(skipLine("push", "would push the notes to %s", e.remotes().Notes))
	}
	return e.report, nil
}
