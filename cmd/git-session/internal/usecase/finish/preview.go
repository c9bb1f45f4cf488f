package finish

import (
	"cmp"
	"context"
	"fmt"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/handoff"
	"git-session/cmd/git-session/internal/load"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/step/handofffile"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/cmd/git-session/internal/worktree"
)

// preview is the dry run. It runs no check and writes nothing.
func preview(ctx context.Context, w *workspace.Workspace, c *workspace.Current, p plan, request EndRequest) (*report.Report, error) {
	result := report.New()
	switch {
	case p.onlyPublishes:
		return result.Add(report.Skip("handoff", "%s is closed, and needs no handoff", c.State.Name)).Add(p.push().Preview()...), nil
	case p.interrupted != "":
		return result.Add(report.Warn("in-progress", "a %s is in progress, so only the summary and Next would be saved", p.interrupted).
			Hint(w.Position.WaysOut())), nil
	}
	if err := w.Settings().Err(); err != nil {
		return nil, err
	}
	if err := p.admitWork(ctx, w); err != nil {
		described := fault.From(err)
		result.Add(report.Warn("commit", "%s", described.Message).Hint(described.Fix))
	}
	for _, check := range p.checks {
		result.Add(report.Skip("verify", "would run %s", w.MaskCommand(check.Command)))
	}
	block, err := previewBlock(ctx, w, c, &p, request)
	if err != nil {
		return nil, err
	}
	place, err := handofffile.Place(ctx, w, c.State.Name)
	if err != nil {
		return nil, err
	}
	if p.closes {
		result.Add(report.Skip("close", "would close %s", c.State.Name))
	} else {
		result.Preview = block.Body
		result.Add(report.Skip("handoff", "would write %s", place.Name))
	}
	if p.fate != undecided {
		result.Add(report.Skip("commit", "would %s %s", p.fate, text.List(worktree.Paths(p.work))))
	}
	return result.Add(p.push().Preview()...), nil
}

// previewBlock folds the plan's records into c, in memory. Checks that are yet to run are
// taken to pass, since otherwise nothing is written.
func previewBlock(ctx context.Context, w *workspace.Workspace, c *workspace.Current, p *plan, request EndRequest) (*handoff.Block, error) {
	for i, r := range p.records(c.State) {
		r.ID = fmt.Sprintf("%064d", i)
		r.Clock = record.MaxClock
		r.Task = c.State.Name
		r.At = w.Env.Now().UTC()
		r.Author = w.Identity().String()
		r.Agent = w.Env.Agent
		c.State.Add(&r)
	}
	content, contentErr := p.contentToCommit(ctx, w, c)
	judge := load.Here
	if len(p.checks) > 0 {
		judge = load.IfPassing
	}
	view, err := judge(ctx, w, c.State, c.Code)
	if err := cmp.Or(contentErr, err); err != nil {
		return nil, err
	}
	verified := judgeCommit(w, c, content, request)
	if len(p.checks) > 0 {
		verified.text = "(known once the checks have run)"
		verified.isOpen = verified.isOpen || content.Fingerprint(nil, nil) == c.Code.Fingerprint(nil, nil) || content.Fingerprint(nil, nil) == c.Code.Fingerprint(nil, c.State.Outputs())
	}
	p.limits.Unverified = p.limits.Unverified || !verified.isOpen
	data := handofffile.Packet(view, verified.text)
	if data.Handoff.Full, err = needsFullerBlock(ctx, w, p.push()); err != nil {
		return nil, err
	}
	return handofffile.Render(w, data, c.State)
}
