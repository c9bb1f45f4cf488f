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
	"git-session/cmd/git-session/internal/worktree"
)

const maxTaskName = 200

// A naming is the answer to "which task?".
type naming struct {
	task string
	// renamedFrom is the branch's earlier name, if the task was found under that.
	renamedFrom string
	// follows is the branch's earlier task, if that has given way and no record says so yet.
	follows string
	// isAfterClose says that it gave way only because it is closed, on the default branch.
	isAfterClose bool
}

// A namer works out the current task.
type namer struct{ w *Workspace }

// Task returns the current task's name: the one given, else the one bound to the
// branch, else the branch's own.
func (w *Workspace) Task(ctx context.Context) (string, error) {
	if w.named == nil {
		named, err := namer{w}.find(ctx)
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

// Follows returns the branch's earlier task, if the current one is about to take its place.
func (w *Workspace) Follows() string {
	if w.named == nil {
		return ""
	}
	return w.named.follows
}

func (n namer) find(ctx context.Context) (naming, error) {
	w := n.w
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
		name, err := n.ofDetachedHead(ctx)
		return naming{task: cmp.Or(name, "detached")}, err
	}
	if name, err := w.TaskOfBranch(ctx, branch); err != nil {
		return naming{}, err
	} else if name != "" {
		return n.unlessOver(ctx, name)
	}
	if named, err := n.underEarlierName(ctx); named.task != "" || err != nil {
		return named, err
	}
	// A clone with no notes has no bindings either.
	if name := w.TaskInHandoffFile(branch); name != "" {
		if recorded, err := w.Journal.Has(ctx, journal.Task(name)); !recorded || err != nil {
			return naming{task: name}, err
		}
	}
	return naming{task: branch}, nil
}

// unlessOver names the task that a branch is bound to, unless that has given way.
func (n namer) unlessOver(ctx context.Context, name string) (naming, error) {
	isReused, err := IsNameReused(ctx, n.w, name)
	if err != nil {
		return naming{}, err
	}
	if isReused {
		return n.giveWay(ctx, name)
	}
	if hasLeft, err := n.hasLeftDefaultBranch(ctx, name); !hasLeft || err != nil {
		return naming{task: name}, err
	}
	named := naming{task: n.w.Position.Branch, follows: name}
	isClosed, err := n.isClosed(ctx, named.task)
	if isClosed && err == nil {
		named, err = n.giveWay(ctx, name)
	}
	named.isAfterClose = true
	return named, err
}

// ofDetachedHead returns the worktree's last task. A fresh checkout has none: there the commit
// names it, unless that task has been merged, and else a branch at that commit does.
func (n namer) ofDetachedHead(ctx context.Context) (string, error) {
	w := n.w
	if last := w.LoadSession().Task; last != "" {
		return last, nil
	}
	name, err := TaskOfCommit(ctx, w)
	if err != nil {
		return "", err
	}
	branches, err := w.Tree.Branches(ctx, w.Remotes().All)
	if err != nil {
		return "", err
	}
	if isMerged, err := n.isMergedHere(ctx, name, branches); name != "" && !isMerged || err != nil {
		return name, err
	}
	for _, branch := range slices.Sorted(maps.Keys(branches)) {
		if cmp.Or(branches[branch].Tip, branches[branch].Tracked) != w.Position.Head {
			continue
		}
		if found, err := w.TaskOfBranch(ctx, branch); found != "" && found != name || err != nil {
			return found, err
		}
	}
	return "", nil
}

// isMergedHere reports whether HEAD is in the default branch, and the task is of another.
func (n namer) isMergedHere(ctx context.Context, name string, branches map[string]worktree.Branch) (bool, error) {
	w := n.w
	base, baseErr := w.DefaultBranch(ctx)
	state, err := w.StateOf(ctx, name)
	home := state.HomeBranch()
	if block := w.ReadHandoffFile(name).Block; home == "" && block != nil && block.Task == name {
		home = block.Branch
	}
	if err := cmp.Or(baseErr, err); err != nil || home == "" || home == base {
		return false, err
	}
	inLocal, localErr := w.History().Contains(ctx, branches[base].Tip, w.Position.Head)
	inRemote, err := w.History().Contains(ctx, branches[base].Tracked, w.Position.Head)
	return inLocal || inRemote, cmp.Or(localErr, err)
}

// TaskOfCommit returns the task that HEAD's trailers name, else the handoff file, else "".
func TaskOfCommit(ctx context.Context, w *Workspace) (string, error) {
	message, err := w.History().Message(ctx, w.Position.Head)
	if err != nil {
		return "", err
	}
	for _, trailers := range slices.Backward(handoff.ParseTrailers(message)) {
		if name, err := w.AcceptTaskName(trailers.Task); err == nil {
			return name, nil
		}
	}
	return w.TaskInHandoffFile(""), nil
}

func (n namer) underEarlierName(ctx context.Context) (naming, error) {
	for _, branch := range n.w.History().EarlierNames(ctx, n.w.Position.Branch) {
		if name, err := n.w.TaskOfBranch(ctx, branch); name != "" || err != nil {
			return naming{task: name, renamedFrom: branch}, err
		}
	}
	return naming{}, nil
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
func (w *Workspace) TaskInHandoffFile(branch string) string {
	block := w.ReadHandoffFile(branch).Block
	if block == nil || branch != "" && block.Branch != branch {
		return ""
	}
	name, _ := w.AcceptTaskName(block.Task) // a name that is refused names no task
	return name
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
