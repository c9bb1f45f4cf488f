package facts

import (
	"context"
	"slices"

	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/step/overview"
	"git-session/cmd/git-session/internal/step/remote"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

// addHome adds where the task's work is. On its own branch, the only question is whether
// that has been merged.
func addHome(ctx context.Context, w *workspace.Workspace, f *packet.Facts) (err error) {
	f.Follows = w.Follows()
	branch := f.State.HomeBranch()
	if branch == "" || f.State.Closed != nil {
		return nil
	}
	states := []*task.State{f.State}
	homes := []task.Home{{Branch: branch, Life: task.Local, Tip: w.Position.Head}}
	if branch == w.Position.Branch {
		err = overview.FindMerges(ctx, w, states, homes)
	} else if homes, err = overview.Homes(ctx, w, states); err != nil {
		return err
	}
	f.Home = homes[0]
	if f.Home.MergedAs != "" {
		f.Home.Life = task.Merged
	}
	return err
}

// addSessions is needed only if another session has a hand in the task.
func addSessions(w *workspace.Workspace, f *packet.Facts) {
	isAnothers := func(r *record.Record) bool { return r != nil && r.Session != f.Session }
	if slices.ContainsFunc(f.State.SinceHandoff, isAnothers) || slices.ContainsFunc(f.State.Items, func(i *task.Item) bool { return isAnothers(i.Taken) }) {
		f.Sessions = overview.Sessions(w)
	}
}

// AddElsewhere adds the user's open tasks, if there is nothing to do in this one. With ask,
// the remote is asked about their branches first.
func AddElsewhere(ctx context.Context, w *workspace.Workspace, f *packet.Facts, ask bool) error {
	if f.State.Closed == nil && (f.State.HasWork() || f.Committed != nil) {
		return nil
	}
	all, err := overview.Outlines(ctx, w)
	if err != nil {
		return err
	}
	block := w.ReadHandoffFile(ctx, f.State.Name).Block
	if block != nil && (block.Task == f.State.Name || block.Branch == w.Position.Branch || f.Base.Name == "") {
		block = nil
	}
	isCutFrom := func(state *task.State) bool { return block != nil && state.Name == block.Task }
	if block != nil && !slices.ContainsFunc(all, isCutFrom) { // the clone lacks its notes
		f.Elsewhere = []packet.OtherTask{{
			Task:    text.Clean(block.Task),
			Branch:  text.Clean(block.Branch),
			Next:    text.Clean(block.Fields().Next),
			Command: "git session start " + text.Quote(block.Task),
			CutFrom: true,
		}}
	}
	open := slices.DeleteFunc(slices.Clone(all), func(s *task.State) bool {
		return s.Name == f.State.Name || s.Closed != nil || !s.HasWork() || !isCutFrom(s) && !s.IsWorkedOnBy(f.Email)
	})
	if ask {
		if err := remote.AskAbout(ctx, w, homeBranches(open)); err != nil {
			return err
		}
	}
	if len(open) == 0 {
		return nil
	}
	homes, err := overview.Homes(ctx, w, open)
	for i, home := range homes {
		other := otherTask(open[i], home)
		if isCutFrom(open[i]) && home.Life != task.Merged && home.Branch != f.Base.Name {
			other.CutFrom = true
			other.Command = "git session start " + text.Quote(other.Task)
			f.Elsewhere = slices.Insert(f.Elsewhere, 0, other)
		} else if open[i].IsWorkedOnBy(f.Email) {
			f.Elsewhere = append(f.Elsewhere, withBinding(other, home, all))
		}
	}
	return err
}

func homeBranches(states []*task.State) (branches []string) {
	for _, state := range states {
		if branch := state.HomeBranch(); branch != "" {
			branches = append(branches, branch)
		}
	}
	return branches
}

func otherTask(state *task.State, home task.Home) packet.OtherTask {
	judge := state.AsRecorded()
	return packet.OtherTask{Task: state.Name, Branch: home.Branch, Next: judge.Next(), Where: packet.Whereabouts(home), Command: packet.CommandFor(judge, home)}
}

// withBinding also names the task, where going to its branch could find another.
func withBinding(other packet.OtherTask, home task.Home, all []*task.State) packet.OtherTask {
	if other.Command != home.Way {
		return other
	}
	for _, state := range all { // the most recent first
		isBound := slices.ContainsFunc(state.List(record.KindBind), func(r *record.Record) bool { return r.Branch == home.Branch })
		if isBound && state.Name == other.Task {
			return other
		} else if isBound {
			other.Command += " && git session start " + text.Quote(other.Task)
			return other
		}
	}
	if other.Task != home.Branch {
		other.Command += " && git session start " + text.Quote(other.Task)
	}
	return other
}
