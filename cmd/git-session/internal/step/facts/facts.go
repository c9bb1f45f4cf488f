// Package facts gathers what a packet is made from: the records, the history and the
// work tree.
package facts

import (
	"context"

	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/local"
	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/step/remote"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/cmd/git-session/internal/worktree"
)

// Base returns the facts that take no work. Code may be nil.
func Base(w *workspace.Workspace, state *task.State, code task.Code) *packet.Facts {
	now := w.Env.Now()
	exists := make(map[string]bool)
	return &packet.Facts{
		Now:      now,
		State:    state,
		Code:     code,
		Position: w.Position,
		Session:  w.LoadSession().OpenID(now),
		Worktree: w.WorktreeID(),
		ToUser:   w.Paths.ToUser,
		Exists: func(path string) bool {
			if _, known := exists[path]; !known {
				exists[path] = local.IsWorkTreePath(path) && w.Files.Exists(path)
			}
			return exists[path]
		},
	}
}

// Gather collects the facts for the current task's packet. What the notes and the
// history say is read while git looks at the work tree.
func Gather(ctx context.Context, w *workspace.Workspace, fetched remote.Fetched) (*packet.Facts, *worktree.Scan, error) {
	w.BeginSurvey(ctx)
	state, err := w.State(ctx)
	if err != nil {
		return nil, nil, err
	}
	f := Base(w, state, nil)
	for _, add := range []func(context.Context, *workspace.Workspace, *packet.Facts) error{addRecords, addAncestors, addHistory, addBase} {
		if err := add(ctx, w, f); err != nil {
			return nil, nil, err
		}
	}
	addSetUp(ctx, w, f)

	// Changed files are read only if some record depends on their contents.
	scan := w.ScanUnread
	if state.IsBoundToCode() || len(f.Ancestors) > 0 {
		scan = w.Scan
	}
	code, err := scan(ctx)
	if err != nil {
		return nil, nil, err
	}
	if err := addCode(ctx, w, f, code); err != nil {
		return nil, nil, err
	}
	f.Sync, f.FetchedAt, err = remote.State(ctx, w, code.Status, fetched)
	return f, code, err
}

func addSetUp(ctx context.Context, w *workspace.Workspace, f *packet.Facts) {
	settings := w.Settings(ctx)
	path := settings.HandoffPath(f.State.Name)
	if f.State.Handoffs == nil && !f.State.HasImported(path) {
		if doc := w.ReadHandoffFile(ctx, f.State.Name); doc.Block == nil && doc.Foreign() != "" {
			f.Other = append(f.Other, packet.Attention{
				Code: "import-offered",
				Text: path + " was written by hand, and is not in the notes",
				Fix:  "git session import " + text.Quote(w.Paths.ToUser(path)),
			})
		}
	}
	for _, problem := range settings.Problems {
		f.Other = append(f.Other, packet.Attention{Code: problem.Code, Text: problem.Message, Fix: problem.Fix})
	}
	for _, approval := range w.PendingApprovals(ctx, w.Checks(ctx, f.State)) {
		f.Untrusted = append(f.Untrusted, approval.What)
	}
}

func addRecords(ctx context.Context, w *workspace.Workspace, f *packet.Facts) error {
	lessons, err := w.Journal.Read(ctx, journal.Memory)
	if err != nil {
		return err
	}
	f.Memory = task.Memory(lessons)

	unreadable, err := w.Journal.Read(ctx, journal.Unreadable)
	if err != nil {
		return err
	}
	for _, r := range unreadable {
		if r.Kind == journal.Newer {
			f.Newer++
		} else {
			f.Damaged++
		}
	}
	for _, step := range f.State.Steps {
		if step.Current().Step.State == record.StepDone {
			continue
		}
		everywhere, err := w.Step(ctx, step.Key) // another task may have finished it
		if err != nil {
			return err
		}
		if current := everywhere.Current(); current.Step.State != record.StepDone {
			f.Unfinished = append(f.Unfinished, current)
		}
	}
	return nil
}
