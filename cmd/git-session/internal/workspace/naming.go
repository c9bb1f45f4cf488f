package workspace

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/handoff"
	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
)

const maxTaskName = 200

// A naming is the answer to "which task?".
type naming struct {
	task string
	// renamedFrom is the branch's earlier name, if the task was found under that.
	renamedFrom string
}

// Task returns the current task's name: the one given, else the one bound to the
// branch, else the branch's own.
func (w *Workspace) Task(ctx context.Context) (string, error) {
	if w.named == nil {
		named, err := w.findTask(ctx)
		if err != nil {
			return "", err
		}
		w.named = &named
	}
	return w.named.task, nil
}

// ForgetTask has the task found again, since a binding may have arrived.
func (w *Workspace) ForgetTask() { w.named = nil }

// RenamedFrom returns the branch's earlier name, if [Workspace.Task] found the task
// under that and no record says so yet.
func (w *Workspace) RenamedFrom() string {
	if w.named == nil {
		return ""
	}
	return w.named.renamedFrom
}

func (w *Workspace) findTask(ctx context.Context) (naming, error) {
	if w.Env.Task != "" {
		name, err := w.AcceptTaskName(w.Env.Task)
		return naming{task: name}, err
	}
	branch := w.Position.Branch
	if w.Env.Conversation != "" {
		if s := w.LoadSession(); s.IsOf(w.Env) && s.View.Task != "" && s.View.Branch == branch {
			return naming{task: s.View.Task}, nil
		}
	}
	if branch == "" {
		name, err := w.taskOfDetachedHead(ctx)
		return naming{task: cmp.Or(name, "detached")}, err
	}
	if name, err := w.TaskOfBranch(ctx, branch); name != "" || err != nil {
		return naming{task: name}, err
	}
	if named, err := w.taskUnderEarlierName(ctx); named.task != "" || err != nil {
		return named, err
	}
	// A clone with no notes has no bindings either.
	if name := w.TaskInHandoffFile(ctx, branch); name != "" {
		if recorded, err := w.Journal.Has(ctx, journal.Task(name)); !recorded || err != nil {
			return naming{task: name}, err
		}
	}
	return naming{task: branch}, nil
}

// taskOfDetachedHead returns the worktree's last task. A fresh checkout, as in CI, has
// none: there the commit names it, else the handoff file, else a branch at that commit.
func (w *Workspace) taskOfDetachedHead(ctx context.Context) (string, error) {
	if last := w.LoadSession().Task; last != "" {
		return last, nil
	}
	message, err := w.Tree.Message(ctx, w.Position.Head)
	if err != nil {
		return "", err
	}
	for _, trailers := range slices.Backward(handoff.ParseTrailers(message)) {
		if name, err := w.AcceptTaskName(trailers.Task); err == nil {
			return name, nil
		}
	}
	if name := w.TaskInHandoffFile(ctx, ""); name != "" {
		return name, nil
	}
	tips, err := w.Tree.BranchTips(ctx)
	for _, branch := range slices.Sorted(maps.Keys(tips)) {
		if tips[branch] != w.Position.Head {
			continue
		}
		if name, err := w.TaskOfBranch(ctx, branch); name != "" || err != nil {
			return name, err
		}
	}
	return "", err
}

func (w *Workspace) taskUnderEarlierName(ctx context.Context) (naming, error) {
	if w.Position.Head == "" { // it has no reflog
		return naming{}, nil
	}
	earlier, err := w.Tree.EarlierNames(ctx, w.Position.Branch)
	for _, branch := range earlier {
		if name, err := w.TaskOfBranch(ctx, branch); name != "" || err != nil {
			return naming{task: name, renamedFrom: branch}, err
		}
	}
	return naming{}, err
}

// TaskOfBranch returns "" if nothing was ever recorded for the branch.
func (w *Workspace) TaskOfBranch(ctx context.Context, branch string) (string, error) {
	binds, err := w.Journal.Read(ctx, journal.Branch(branch))
	if name := task.Bound(branch, w.Identity().Email, binds); name != "" || err != nil {
		return name, err
	}
	if recorded, err := w.Journal.Has(ctx, journal.Task(branch)); !recorded || err != nil {
		return "", err
	}
	return branch, nil
}

// TaskInHandoffFile returns the task of the handoff file, if it was written on
// this branch or no branch is given.
func (w *Workspace) TaskInHandoffFile(ctx context.Context, branch string) string {
	block := w.ReadHandoffFile(ctx, branch).Block
	if block == nil || branch != "" && block.Branch != branch {
		return ""
	}
	name, _ := w.AcceptTaskName(block.Task) // a name that is refused names no task
	return name
}

// ReadHandoffFile returns an empty document if the task has no readable file.
func (w *Workspace) ReadHandoffFile(ctx context.Context, taskName string) handoff.Document {
	data, _ := w.Files.ReadStart(w.Settings(ctx).HandoffPath(taskName), MaxFile)
	return handoff.Parse(string(data))
}

// AcceptTaskName returns a task's name as it is stored.
func (w *Workspace) AcceptTaskName(name string) (string, error) {
	name = strings.TrimSpace(name)
	if name == "" || len(name) > maxTaskName || name[0] == '-' || name != text.OneLine(text.Clean(name)) {
		return "", fault.Usage("bad-task", "%q cannot name a task", text.Shorten(name, 80)).
			Hint("use one line of at most %d bytes that does not begin with a dash, such as: git session start FEATURE-001", maxTaskName)
	}
	if err := w.RefuseSecrets(name, "the task's name"); err != nil {
		return "", err
	}
	return text.Composed(name), nil
}
