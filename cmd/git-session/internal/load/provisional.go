package load

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/handoff"
	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

// A reported is what committed text says of a handoff that the notes lack.
type reported struct {
	handoff.Fields
	// from is the file or the commit that says so.
	from string
	// copies are the entries of its lists that the task lacks.
	copies []record.Record
}

// WithProvisional adds to a task what only the handoff file or the trailers tell of it.
func WithProvisional(ctx context.Context, w *workspace.Workspace, state *task.State) (*task.State, error) {
	return withProvisional(ctx, w, state, w.ReadHandoffFile(state.Name).Block)
}

// withProvisional takes the block of the task's handoff file, which may be nil or another task's.
func withProvisional(ctx context.Context, w *workspace.Workspace, state *task.State, block *handoff.Block) (*task.State, error) {
	found, err := reportedHandoff(ctx, w, state, block)
	if found == nil || err != nil {
		return state, err
	}
	stamp := func(r record.Record) record.Record {
		r.At = w.Env.Now().UTC().Truncate(time.Second)
		r.Source = cmp.Or(r.Source, &record.Source{File: record.File{Path: found.from}})
		return r
	}
	latest := record.Record{Kind: record.KindHandoff, Text: found.Summary, Body: record.Body{Handoff: new(record.Handoff)}}
	if found.Next != "" {
		latest.Handoff.Next = []string{found.Next}
	}
	if said := state.SaidNext(); len(said) > 0 && !isLaterThanFile(ctx, w, said[0].Record) {
		latest.Supersedes = []string{said[0].Record.ID}
	}
	records := []record.Record{latest}
	if found.Verify != "" {
		records = append(records, record.Record{Kind: record.KindClaim, Text: found.Verify})
	}
	records = append(records, list.Where(found.copies, func(r record.Record) bool {
		isNext := r.Kind == record.KindNext && r.Text == found.Next
		return !isNext && r.Text != found.Summary
	})...)
	return state.With(list.Map(records, stamp)), nil
}

// isLaterThanFile reports whether a record was written on a commit whose handoff file is the present one.
func isLaterThanFile(ctx context.Context, w *workspace.Workspace, r *record.Record) bool {
	if r.Kind == record.KindHandoff {
		return false
	}
	now := w.ReadHandoffFile(r.Task).Block
	if now == nil {
		return true
	}
	content, _, _ := w.Tree.FileAt(ctx, r.Commit, w.Settings().HandoffPath(r.Task)) // in doubt, the file is the later
	then := handoff.Parse(content).Block
	return then != nil && then.ID == now.ID
}

func reportedHandoff(ctx context.Context, w *workspace.Workspace, state *task.State, block *handoff.Block) (*reported, error) {
	if block != nil && block.Task == state.Name {
		return reportedBy(w, state, block), nil
	}
	isTombstone := func(r *record.Record) bool { return r.Kind == record.KindTombstone }
	if len(state.Handoffs) > 0 || slices.ContainsFunc(state.Records, isTombstone) {
		return nil, nil
	}
	return reportedInTrailers(ctx, w, state.Name)
}

// Unrecorded returns, as records to be stored, what the handoff file reports and the notes lack.
// It starts no git.
func Unrecorded(w *workspace.Workspace, state *task.State) []record.Record {
	if block := blockOf(w, state); block != nil {
		return cmp.Or(reportedBy(w, state, block), new(reported)).copies
	}
	return nil
}

// blockOf returns the handoff file's block, or nil if it has none of this task.
func blockOf(w *workspace.Workspace, state *task.State) *handoff.Block {
	if block := w.ReadHandoffFile(state.Name).Block; block != nil && block.Task == state.Name {
		return block
	}
	return nil
}

func reportedBy(w *workspace.Workspace, state *task.State, block *handoff.Block) *reported {
	if isKnown(block, state, w.Journal.IsLocal) {
		return nil
	}
	block.Body = w.Secrets().Mask(text.Clean(block.Body))
	path := w.Settings().HandoffPath(state.Name)
	return &reported{Fields: block.Fields(), from: path, copies: copiesOf(block, path, state)}
}

// isKnown reports whether the notes have the block's handoff, or this clone is in the
// middle of replacing it.
func isKnown(block *handoff.Block, state *task.State, isLocal func(*record.Record) bool) bool {
	if latest := state.Handoffs.Latest(); latest != nil && state.End == nil && isLocal(latest) {
		return true
	}
	return slices.ContainsFunc(state.Records, func(r *record.Record) bool {
		if r.Kind == record.KindTombstone {
			return strings.HasPrefix(r.Target, block.ID)
		}
		return strings.HasPrefix(r.ID, block.ID)
	})
}

func reportedInTrailers(ctx context.Context, w *workspace.Workspace, name string) (*reported, error) {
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
				return &reported{from: "commit " + record.Short(message.Commit), Fields: handoff.Fields{Summary: subject, Next: t.Next, Verify: t.Verify}}, nil
			}
		}
	}
	return nil, err
}
