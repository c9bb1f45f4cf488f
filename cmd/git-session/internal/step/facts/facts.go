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
	"git-session/cmd/git-session/internal/workspace"
	"git-session/cmd/git-session/internal/worktree"
)

// Base returns the facts that take no work.
func Base(w *workspace.Workspace, judge *task.Judge) *packet.Facts {
	exists := make(map[string]bool)
	judge.Branch = w.Position.Branch
	return &packet.Facts{
		Now:       w.Env.Now(),
		Judge:     judge,
		Head:      w.Position.Head,
		Operation: w.Position.Operation,
		Session:   w.SessionID(),
		Email:     w.Identity().Email,
		ToUser:    w.Paths.ToUser,
		Covers:    func(string) bool { return true },
		Exists: func(path string) bool {
			if _, known := exists[path]; !known {
				exists[path] = local.IsWorkTreePath(path) && w.Files.Exists(path)
			}
			return exists[path]
		},
	}
}

// Build makes the packet, and fails if something that it rests on could not be read.
func Build(f *packet.Facts) (*packet.Packet, error) {
	p := packet.Build(f)
	return p, f.Err()
}

// Packet returns the current task's packet, with no trail and without the network.
func Packet(ctx context.Context, w *workspace.Workspace) (*packet.Packet, error) {
	f, _, err := Gather(ctx, w, remote.Fetched{})
	if err != nil {
		return nil, err
	}
	return Build(f)
}

// Gather collects the facts for the current task's packet. What the notes and the
// history say is read while git looks at the work tree.
func Gather(ctx context.Context, w *workspace.Workspace, fetched remote.Fetched) (*packet.Facts, *worktree.Scan, error) {
	w.BeginSurvey(ctx)
	state, err := w.State(ctx)
	if err != nil {
		return nil, nil, err
	}
	f := Base(w, state.AsRecorded())
	for _, add := range []func(context.Context, *workspace.Workspace, *packet.Facts) error{addRecords, addAncestors, addHistory, addBase, addHome} {
		if err := add(ctx, w, f); err != nil {
			return nil, nil, err
		}
	}
	addSetUp(ctx, w, f)
	addSessions(w, f)

	// Changed files are read only if some record depends on their contents.
	scan := w.ScanUnread
	if state.IsBoundToCode() || len(f.Ancestors) > 0 || len(f.Memory) > 0 {
		scan = w.Scan
	}
	code, err := scan(ctx)
	if err != nil {
		return nil, nil, err
	}
	if err := addCode(ctx, w, f, code); err != nil {
		return nil, nil, err
	}
	if err := addTraces(ctx, w, f, code); err != nil {
		return nil, nil, err
	}
	return f, code, remote.AddState(ctx, w, f, code.Status, fetched)
}

func addSetUp(ctx context.Context, w *workspace.Workspace, f *packet.Facts) {
	settings := w.Settings(ctx)
	f.MemoryFile = settings.MemoryFile
	f.Other = append(f.Other, offerImports(ctx, w, f.State)...)
	for _, problem := range settings.Problems {
		f.Other = append(f.Other, packet.ToFix(problem.Code, problem.Fix, "%s", problem.Message))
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
			f.Damaged = append(f.Damaged, r.ID)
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
