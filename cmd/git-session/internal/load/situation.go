package load

import (
	"cmp"
	"context"
	"slices"

	"git-session/cmd/git-session/internal/branches"
	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/remote"
	"git-session/cmd/git-session/internal/review"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/cmd/git-session/internal/worktree"
)

// A gatherer fills in a situation.
type gatherer struct {
	*Loader
	*review.Situation
	// stored is the task without its provisional records.
	stored *task.State
}

// Situation returns the current task with all that is around it, and the reader's files. What the
// notes and the history say is read while git looks at the work tree.
func Situation(ctx context.Context, w *workspace.Workspace, fetched remote.Fetched) (*review.Situation, *worktree.WorkTree, error) {
	w.StartStatus(ctx)
	stored, err := w.State(ctx)
	if err != nil {
		return nil, nil, err
	}
	g := gatherer{Loader: New(ctx, w, Whole), stored: stored, Situation: &review.Situation{
		Position:   w.Position,
		WorktreeID: w.WorktreeID(),
		Session:    w.SessionID(),
		Follows:    w.Follows(),
		MemoryFile: w.Settings().MemoryFile,
	}}
	defer g.Close()
	state, in, err := g.prepare(ctx, stored)
	if err != nil {
		return nil, nil, err
	}
	for _, add := range []func(context.Context) error{g.addRecords, g.addAncestors, g.addHistory, g.addTarget} {
		if err := add(ctx); err != nil {
			return nil, nil, err
		}
	}
	code, err := g.scan(ctx, state)
	if err != nil {
		return nil, nil, err
	}
	if g.View, err = g.view(ctx, state, in, nil); err != nil {
		return nil, nil, err
	}
	g.WorkTree = code
	g.Uncommitted = worktree.Paths(code.WorkWithout(stored.Outputs()))
	g.addSetUp(code)
	if err := cmp.Or(g.checkLessons(), g.addTraces(ctx, code)); err != nil {
		return nil, nil, err
	}
	if g.Sync, err = remote.State(ctx, w, code.Status, fetched); err != nil {
		return nil, nil, err
	}
	return g.Situation, code, g.addIncoming(ctx, code.Upstream)
}

// scan reads the changed files only if some record may depend on their contents.
func (g gatherer) scan(ctx context.Context, state *task.State) (code *worktree.WorkTree, err error) {
	hasLessons, err := g.w.Journal.HasLessons(ctx)
	if err != nil {
		return nil, err
	}
	isNeeded := hasLessons || state.IsBoundToCode() || len(g.Ancestors)+len(g.Memory) > 0
	if !isNeeded {
		g.own().code, err = g.w.ScanUnread(ctx)
		return g.own().code, err
	}
	return g.own().scan(ctx)
}

func (g gatherer) addRecords(ctx context.Context) error {
	lessons, memoryErr := g.w.Journal.Read(ctx, journal.Memory)
	unreadable, err := g.w.Journal.Read(ctx, journal.Unreadable)
	if err := cmp.Or(memoryErr, err); err != nil {
		return err
	}
	g.Memory = list.Map(task.Memory(lessons), task.Unchecked)
	for _, r := range unreadable {
		if r.Kind == journal.Newer {
			g.Newer++
		} else {
			g.Damaged = append(g.Damaged, r.ID)
		}
	}
	for _, step := range g.stored.Steps {
		if step.Current().Step.State == record.StepDone {
			continue
		}
		everywhere, err := g.w.Step(ctx, step.Key) // another task may have finished it
		if err != nil {
			return err
		}
		if current := everywhere.Current(); current.Step.State != record.StepDone {
			g.Unfinished = append(g.Unfinished, current)
		}
	}
	return nil
}

// checkLessons holds those of the tasks below, and those for all tasks, against the same code.
func (g gatherer) checkLessons() error {
	if len(g.Ancestors)+len(g.Memory) == 0 {
		return nil
	}
	judge := task.NewJudge(g.State, g.Inputs)
	for i, lesson := range g.Memory {
		g.Memory[i] = judge.Lesson(lesson.Record)
	}
	for i, ancestor := range g.Ancestors {
		below := judge.Of(ancestor.State)
		g.Ancestors[i].Lessons = slices.Concat(below.Decisions(), below.Lessons(record.KindCaution), below.Lessons(record.KindTried))
	}
	return judge.Err()
}

// AddContext adds what serves only for resuming: the user's other tasks, the conversations, and what
// other tasks have learnt. With isOnline, the remote is asked about those tasks' branches.
func AddContext(ctx context.Context, w *workspace.Workspace, s *review.Situation, code *worktree.WorkTree, isOnline bool) (err error) {
	l := New(ctx, w, Outline)
	defer l.Close()
	l.own().code = code
	if w.Env.Agent == "" {
		s.Told = toldFile.Get(w.CloneDir)
	}
	if s.Elsewhere, err = l.elsewhere(ctx, s, isOnline); err != nil {
		return err
	}
	if s.Conversations, err = conversations(ctx, w, s); err != nil {
		return err
	}
	if s.Undoings, err = branches.Undoings(ctx, w, s.State.Stored()); err != nil {
		return err
	}
	s.Related, err = related(ctx, w, s, code)
	return err
}
