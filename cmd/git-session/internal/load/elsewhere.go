package load

import (
	"context"
	"slices"
	"time"

	"git-session/cmd/git-session/internal/branches"
	"git-session/cmd/git-session/internal/fix"
	"git-session/cmd/git-session/internal/handoff"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/remote"
	"git-session/cmd/git-session/internal/review"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

// elsewhere returns the user's open tasks and unfinished branches, if there is nothing to do here.
func (l *Loader) elsewhere(ctx context.Context, s *review.Situation, isOnline bool) ([]review.OtherTask, error) {
	isIdleAtHome := s.Position.Branch == s.Base && s.Next == nil
	if s.State.HasWork() && !s.Phase.IsOver() && !isIdleAtHome {
		return nil, nil
	}
	all, err := branches.Outlines(ctx, l.w)
	if err != nil {
		return nil, err
	}
	others, err := l.otherTasks(ctx, s, all, isOnline)
	if err != nil {
		return nil, err
	}
	unfinished, err := branches.Unfinished(ctx, l.w)
	for _, branch := range unfinished {
		isGivenUp := slices.ContainsFunc(all, func(state *task.State) bool { return state.IsAbandoned() && state.HomeBranch() == branch.Name })
		recorded := slices.IndexFunc(others, func(other review.OtherTask) bool { return other.Branch == branch.Name && !other.IsFinished })
		switch {
		case recorded >= 0 && branch.Stashes > 0:
			others[recorded].Where = branch.String()
		case recorded < 0 && !isGivenUp:
			others = append(others, review.OtherTask{Task: branch.Name, Branch: branch.Name, Where: branch.String(), Command: branch.Command.String()})
		}
	}
	return others, err
}

func (l *Loader) otherTasks(ctx context.Context, s *review.Situation, all []*task.State, isOnline bool) (others []review.OtherTask, err error) {
	w := l.w
	block := blockCutFrom(w, s)
	origin := originOf(ctx, w, s, all)
	isCutFrom := func(state *task.State) bool {
		if block != nil {
			return state.Name == block.Task
		}
		return origin != nil && state.Name == origin.Name
	}
	if block != nil && !slices.ContainsFunc(all, isCutFrom) { // the clone lacks its notes
		next := text.Clean(block.Fields().Next)
		others = append(others, review.OtherTask{
			Task:        text.Clean(block.Task),
			Branch:      text.Clean(block.Branch),
			Next:        next,
			PendingNext: next,
			Command:     fix.Session("start", block.Task).String(),
			CutFrom:     true,
		})
	}
	open := list.Where(all, func(state *task.State) bool {
		isWanted := isCutFrom(state) || state.IsWorkedOnBy(s.Reader.Email)
		return isWanted && state.Name != s.Name && state.Closed == nil && state.HasWork()
	})
	if len(open) == 0 {
		return others, nil
	}
	if isOnline {
		homes := list.Where(list.Map(open, (*task.State).HomeBranch), func(branch string) bool { return branch != "" })
		if err := remote.AskAbout(ctx, w, homes); err != nil {
			return nil, err
		}
	}
	err = l.Each(ctx, open, func(v *task.View) {
		other := review.OtherTask{
			Task:        v.Name,
			Branch:      v.Branch.Branch,
			Phase:       v.Phase,
			Next:        v.LastNext,
			PendingNext: v.NextText(),
			Where:       v.Branch.Whereabouts(),
			Command:     commandFor(v, all).String(),
			IsFinished:  v.IsFinished(),
		}
		for _, f := range review.WordsOfOthers(v) {
			other.News = append(other.News, f.Line)
		}
		isOnTarget := block != nil && other.Branch == s.Target.Name
		if isCutFrom(v.State.Stored()) && v.Phase != task.PhaseMerged && !isOnTarget {
			other.CutFrom = true
			other.Goal = v.State.CurrentGoal()
			other.Constraints = slices.Clone(v.State.Brief().Constraints)
			for _, caution := range v.State.List(record.KindCaution) {
				if caution.Rule {
					other.Constraints = append(other.Constraints, caution.Text)
				}
			}
			other.Command = fix.Session("start", v.Name).String()
			others = slices.Insert(others, 0, other)
		} else if v.State.IsWorkedOnBy(s.Reader.Email) {
			others = append(others, other)
		}
	})
	return others, err
}

// originOf returns the open task whose branch this one was cut from, or nil. One on the default branch
// counts only if it was begun there within a day, and so may have been meant for this branch.
func originOf(ctx context.Context, w *workspace.Workspace, s *review.Situation, all []*task.State) *task.State {
	made := w.History().BranchCreation(ctx, w.Position.Branch)
	if made.Commit == "" || s.Position.Branch == s.Base || !s.State.IsEmpty() {
		return nil
	}
	from := w.History().CutFrom(ctx, w.Position.Branch)
	return list.Find(all, func(state *task.State) bool {
		home := state.HomeBranch()
		if state.Closed != nil || !state.HasWork() || home == "" {
			return false
		}
		if home == s.Base && (len(state.Handoffs) > 0 || s.Now.Sub(state.Records[0].At) > 24*time.Hour) {
			return false
		}
		if from != "" {
			return home == from
		}
		tip, _ := w.Repo.Ref(ctx, "refs/heads/"+home) // one that cannot be read is not it
		return tip == made.Commit || state.On(home).LastCommit == made.Commit && home != s.Base
	})
}

// blockCutFrom returns the handoff of another task that came along when this branch was made, or nil.
func blockCutFrom(w *workspace.Workspace, s *review.Situation) *handoff.Block {
	block := w.ReadHandoffFile(s.Name).Block
	if block == nil || block.Task == s.Name || block.Branch == w.Position.Branch || s.Target.Name == "" {
		return nil
	}
	return block
}

// commandFor also names the task, where going to its branch could find another. All has the most
// recent task first.
func commandFor(v *task.View, all []*task.State) fix.Fix {
	command := v.Command()
	found := v.Branch.Branch
	bound := list.Find(all, func(state *task.State) bool {
		return slices.ContainsFunc(state.List(record.KindBind), func(r *record.Record) bool { return r.Branch == v.Branch.Branch })
	})
	if bound != nil {
		found = bound.Name
	}
	if found == v.Name || !command.Equal(v.Branch.SwitchCommand) {
		return command
	}
	return command.Then(fix.Session("start", v.Name))
}
