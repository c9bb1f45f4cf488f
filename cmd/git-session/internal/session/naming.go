package session

import (
	"cmp"
	"context"
	"strings"

	"git-session/cmd/git-session/internal/fault"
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
func (s *Session) Task(ctx context.Context) (string, error) {
	if s.named == nil {
		named, err := s.findTask(ctx)
		if err != nil {
			return "", err
		}
		s.named = &named
	}
	return s.named.task, nil
}

func (s *Session) findTask(ctx context.Context) (naming, error) {
	if s.env.Task != "" {
		name, err := s.checkTaskName(s.env.Task)
		return naming{task: name}, err
	}
	branch := s.position.Branch
	if branch == "" {
		if last := s.loadSitting().Task; last != "" {
			return naming{task: last}, nil
		}
		return naming{task: cmp.Or(s.taskInHandoffFile(ctx, ""), "detached")}, nil
	}
	if name, err := s.taskOfBranch(ctx, branch); name != "" || err != nil {
		return naming{task: name}, err
	}
	var earlier []string
	var err error
	if s.position.Head != "" { // else it has no reflog
		earlier, err = s.tree.EarlierNames(ctx, branch)
	}
	for i := 0; i < len(earlier) && err == nil; i++ {
		var name string
		if name, err = s.taskOfBranch(ctx, earlier[i]); name != "" {
			return naming{name, earlier[i]}, err
		}
	}
	// A clone with no notes has no bindings either.
	if name := s.taskInHandoffFile(ctx, branch); name != "" && !s.hasRecords(ctx, name) {
		return naming{task: name}, err
	}
	return naming{task: branch}, err
}

// taskOfBranch returns "" if nothing was ever recorded for the branch.
func (s *Session) taskOfBranch(ctx context.Context, branch string) (string, error) {
	binds, err := s.journal.Read(ctx, journal.Branch(branch))
	if name := task.Bound(branch, s.identity().Email, binds); name != "" || err != nil {
		return name, err
	}
	if s.hasRecords(ctx, branch) {
		return branch, nil
	}
	return "", nil
}

func (s *Session) hasRecords(ctx context.Context, name string) bool {
	return s.journal.Has(ctx, journal.Task(name))
}

// taskInHandoffFile returns the task of the handoff file, if it was written on
// this branch or no branch is given.
func (s *Session) taskInHandoffFile(ctx context.Context, branch string) string {
	block := s.readHandoffFile(ctx, branch).Block
	if block == nil || branch != "" && block.Branch != branch {
		return ""
	}
	name, _ := s.checkTaskName(block.Task)
	return name
}

func (s *Session) checkTaskName(name string) (string, error) {
	name = strings.TrimSpace(name)
	if name == "" || len(name) > maxTaskName || name[0] == '-' || name != text.OneLine(text.Clean(name)) {
		return "", fault.Usage("bad-task", "%q cannot name a task", text.Shorten(name, 80)).
			Hint("use one line of at most %d bytes that does not begin with a dash, such as: git session start FEATURE-001", maxTaskName)
	}
	if err := s.refuseSecrets(name, "the task's name"); err != nil {
		return "", err
	}
	return text.Composed(name), nil
}
