package overview

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/workspace"
	"git-session/cmd/git-session/internal/worktree"
)

// A Standing is a task, judged against its own worktree or branch.
type Standing struct {
	*task.Judge
	Home   task.Home
	Verify task.CheckState
	// Active is who else has been at it lately, in this clone or another.
	Active []packet.Activity
}

// An Overlap is a file that several worktrees have changed.
type Overlap struct {
	Path      string   `json:"path"`
	Worktrees []string `json:"worktrees"`
}

// A Board holds the clone's worktrees open, with their files, until Close.
type Board struct {
	w     *workspace.Workspace
	desks []desk
}

// A desk is a worktree with what is going on in it.
type desk struct {
	w     *workspace.Workspace
	state *task.State
	code  *worktree.Scan
}

// Open looks at every worktree of the clone.
func Open(ctx context.Context, w *workspace.Workspace) (*Board, error) {
	w.BeginSurvey(ctx)
	b := &Board{w: w, desks: []desk{{w: w}}}
	paths, err := w.Tree.OtherWorktrees(ctx)
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		env := w.Env
		env.Dir = path
		env.Task = ""
		env.Conversation = ""
		other, err := workspace.Open(ctx, env)
		if err != nil {
			w.Env.Warn(path + " is left out: " + err.Error())
			continue
		}
		other.BeginSurvey(ctx)
		b.desks = append(b.desks, desk{w: other})
	}
	for i, d := range b.desks {
		current, err := d.w.Current(ctx)
		if err != nil {
			b.Close()
			return nil, err
		}
		b.desks[i] = desk{w: d.w, state: current.State, code: current.Code}
	}
	return b, nil
}

// Close releases the other worktrees.
func (b *Board) Close() {
	for _, d := range b.desks[1:] {
		d.w.Close()
	}
}

// Judge visits the standing of each task in turn. A judge holds a whole commit's files, so it
// should not be kept.
func (b *Board) Judge(ctx context.Context, states []*task.State, visit func(Standing)) error {
	homes, homesErr := Homes(ctx, b.w, states)
	base, _, err := b.w.Tree.DefaultBranch(ctx, b.w.Remotes().Fetch)
	if err := cmp.Or(homesErr, err); err != nil {
		return err
	}
	commits := make([]string, len(states))
	for i, state := range states {
		commits[i] = commitToJudge(state, homes[i])
	}
	tips := b.w.Tree.Tips(commits, b.w.Generated(ctx))
	sessions := Sessions(b.w)
	own := b.w.SessionID()
	reader := b.w.LoadSession().Reader(b.w.WorktreeID())
	isReader := func(a packet.Activity) bool { return a.Session == own && a.Who == b.w.Identity().Name }
	for i, state := range states {
		s := Standing{Home: homes[i], Active: slices.DeleteFunc(activeOn(state, sessions, b.w.Env.Now()), isReader)}
		from := task.Viewpoint{Branch: s.Home.Branch, Base: base, Reader: reader}
		var sight *worktree.Sight
		if d := b.deskOf(state, s.Home); d != nil {
			s.Home.Worktree = d.w.Repo.WorkTree
			from.Worktree = d.w.WorktreeID()
			sight = d.w.Sight(ctx, d.code)
		} else if state.IsBoundToCode() {
			if sight, err = tips.Sight(ctx, commits[i]); err != nil {
				return err
			}
		}
		s.judge(state, from, sight, b.w.Checks(ctx, state))
		visit(s)
		if err := s.Err(); err != nil {
			return err
		}
	}
	return nil
}

func commitToJudge(state *task.State, home task.Home) string {
	if state.Closed != nil {
		return state.Closed.Commit
	}
	return home.Tip
}

// judge takes the records at their word if this clone lacks the code.
func (s *Standing) judge(state *task.State, from task.Viewpoint, sight *worktree.Sight, checks []task.Check) {
	s.Verify = task.None
	if sight != nil {
		s.Verify = state.Verify(checks, sight).Gate().State
	} else if len(state.RecordedChecks()) > 0 {
		s.Verify = task.Outdated
	}
	if sight != nil && state.Closed == nil { // a closed task's items are history
		from.Sight = sight
		from.Failing = s.Verify == task.Fail
	}
	s.Judge = state.Judge(from)
}

func (b *Board) deskOf(state *task.State, home task.Home) *desk {
	for i, d := range b.desks {
		branch := d.w.Position.Branch
		isDetachedOnIt := branch == "" && d.state.Name == state.Name && home.Worktree == ""
		if state.Closed == nil && !home.IsFormer && (branch != "" && branch == home.Branch || isDetachedOnIt) {
			return &b.desks[i]
		}
	}
	return nil
}

// Overlaps returns the files that several worktrees have changed since their branches forked.
func (b *Board) Overlaps(ctx context.Context) ([]Overlap, error) {
	overlaps := []Overlap{}
	if len(b.desks) == 1 {
		return overlaps, nil
	}
	changers := make(map[string][]string)
	for _, d := range b.desks {
		changed, err := d.changed(ctx)
		if err != nil {
			return nil, err
		}
		for _, path := range changed {
			changers[path] = append(changers[path], d.w.Repo.WorkTree)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(changers)) {
		if len(changers[path]) > 1 {
			overlaps = append(overlaps, Overlap{Path: path, Worktrees: slices.Sorted(slices.Values(changers[path]))})
		}
	}
	return overlaps, nil
}

// changed leaves out the commits of a branch that is merged.
func (d desk) changed(ctx context.Context) ([]string, error) {
	changed := worktree.Paths(d.code.WorkWithout(d.state.Outputs()))
	fork, err := d.w.ForkPoint(ctx, d.state)
	if fork == "" || d.state.Closed != nil || err != nil {
		return changed, err
	}
	if isMerged, err := IsMergedHere(ctx, d.w, d.state); isMerged || err != nil {
		return changed, err
	}
	committed, err := d.w.History().Changes(ctx, fork, d.w.Position.Head)
	return slices.DeleteFunc(record.Distinct(changed, record.Paths(committed)), d.w.Generated(ctx)), err
}
