package session

import (
	"context"

	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/worktree"
)

// A taskView is the current task and the work tree, for a use case of several
// steps. Its own writes and runs keep it current.
type taskView struct {
	*Session
	state  *task.State
	code   *worktree.Scan
	report *Report
}

func (s *Session) viewTask(ctx context.Context) (v *taskView, err error) {
	v = &taskView{Session: s, report: NewReport()}
	if v.state, err = s.state(ctx); err == nil {
		v.code, err = s.scan(ctx)
	}
	return v, err
}

func (v *taskView) verdicts(ctx context.Context) task.Verdicts {
	return v.state.Verify(v.checks(ctx, v.state), v.code)
}

// record writes, and takes over the state that the write leaves.
func (v *taskView) record(ctx context.Context, compose func(*draft) error) error {
	return v.report.include(v.write(ctx, func(d *draft) error {
		d.code, v.state = v.code, d.state
		return compose(d)
	}))
}
