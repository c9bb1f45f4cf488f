package facts

import (
	"context"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/handoff"
	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

// CommittedHandoff returns what committed text says of a handoff of this task that
// the notes lack, or nil.
func CommittedHandoff(ctx context.Context, w *workspace.Workspace, state *task.State) (*packet.CommittedHandoff, error) {
	if block := blockOf(ctx, w, state); block != nil {
		return reportedBy(ctx, w, state, block), nil
	}
	isTombstone := func(r *record.Record) bool { return r.Kind == record.KindTombstone }
	if len(state.Handoffs) > 0 || slices.ContainsFunc(state.Records, isTombstone) {
		return nil, nil
	}
	return handoffInTrailers(ctx, w, state.Name)
}

// HandoffInFile is CommittedHandoff for the handoff file alone, and starts no git.
func HandoffInFile(ctx context.Context, w *workspace.Workspace, state *task.State) *packet.CommittedHandoff {
	if block := blockOf(ctx, w, state); block != nil {
		return reportedBy(ctx, w, state, block)
	}
	return nil
}

// blockOf returns the handoff file's block, or nil if it has none of this task.
func blockOf(ctx context.Context, w *workspace.Workspace, state *task.State) *handoff.Block {
	if block := w.ReadHandoffFile(ctx, state.Name).Block; block != nil && block.Task == state.Name {
		return block
	}
	return nil
}

func reportedBy(ctx context.Context, w *workspace.Workspace, state *task.State, block *handoff.Block) *packet.CommittedHandoff {
	if isKnown(block, state, w.Journal.IsLocal) {
		return nil
	}
	block.Body = w.Secrets().Mask(text.Clean(block.Body))
	fields := block.Fields()
	path := w.Settings(ctx).HandoffPath(state.Name)
	return &packet.CommittedHandoff{
		From:    path,
		Copies:  copiesOf(block, path, state),
		Summary: fields.Summary,
		Next:    fields.Next,
		Verify:  fields.Verify,
	}
}

// isKnown reports whether the notes have the block's handoff, or this clone is in the
// middle of replacing it.
func isKnown(block *handoff.Block, state *task.State, isLocal func(*record.Record) bool) bool {
	recorded := slices.ContainsFunc(state.Records, func(r *record.Record) bool {
		return strings.HasPrefix(r.ID, block.ID) || r.Kind == record.KindTombstone && strings.HasPrefix(r.Target, block.ID)
	})
	latest := state.Handoffs.Latest()
	return recorded || latest != nil && state.End == nil && isLocal(latest)
}

func handoffInTrailers(ctx context.Context, w *workspace.Workspace, name string) (*packet.CommittedHandoff, error) {
	messages, err := w.History().Mentioning(ctx, w.Position.Head, handoff.IDKey)
	for _, message := range messages {
		for _, t := range handoff.ParseTrailers(message.Text) {
			isOurs := t.Task == name
			// With no notes there is no binding, so the branch's last commit names the task.
			if !isOurs && message.Commit == w.Position.Head && name == w.Position.Branch {
				recorded, err := w.Journal.Has(ctx, journal.Task(t.Task))
				if err != nil {
					return nil, err
				}
				isOurs = !recorded
			}
			if isOurs {
				subject, _, _ := strings.Cut(message.Text, "\n")
				return &packet.CommittedHandoff{From: "commit " + record.Short(message.Commit), Summary: subject, Next: t.Next, Verify: t.Verify}, nil
			}
		}
	}
	return nil, err
}
