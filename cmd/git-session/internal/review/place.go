package review

import (
	"cmp"
	"fmt"

	"git-session/cmd/git-session/internal/fix"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
)

// This file notices a reader who is not where the work is, or whose branch is not up to date.

// newTask tells why the branch's task has a name that nobody typed.
func (r *worktreeReview) newTask() {
	if r.Follows != "" {
		r.add(ToKnow("name-reused", fix.Session("status", "--task", r.Follows), "%s was merged or closed, so this is a new task", r.Follows))
	}
}

func (r *worktreeReview) missingNotes() {
	const code = "notes-missing"
	const words = "this clone lacks the notes of the latest handoff, so what it shows of that is only what %s says"
	sync := fix.Session("sync").ForUser()
	switch reported := r.State.Reported; {
	case reported == nil:
	case r.Sync.MayHelp:
		r.add(ToFix(code, sync, words, reported.Source.Path))
	default:
		r.add(ToKnow(code, sync.Between("where it was made: ", ""), words, reported.Source.Path))
	}
}

// place says where the task's work is, if that is not here.
func (r *worktreeReview) place() {
	const notInHead = "handoff-not-in-head"
	home := r.Branch
	isElsewhere := home.Branch != "" && home.Branch != r.Position.Branch && !r.Phase.IsClosed()
	switch {
	case r.IsFinished():
		r.add(finished(r.Name, home.Whereabouts(), r.LastNext))
	case r.Phase == task.PhaseMerged && r.HasOpenMatters():
		r.add(ToFix("merged", r.Command().ForUser(), "its %s, and the task is still open", home.Whereabouts()))
	case r.Phase == task.PhaseMerged:
		r.add(ToFix("merged", fix.Git("switch", "-c", "NEW-BRANCH").ForUser(), "its %s, so new work needs a new branch", home.Whereabouts()))
	case isElsewhere && home.State == task.BranchGone && home.HeldBy != "":
		r.add(ToFix("branch-gone", r.Command().ForUser(), "its %s", home.Whereabouts()))
	case r.Phase.IsClosed() && r.Drift.NotInHead && r.Base != "" && r.Position.Branch != r.Base && !r.Sync.IsBehind():
		r.add(ToKnow(notInHead, fix.Git("switch", r.Base).ForUser(), "this is an old copy of the task's branch"))
	case isElsewhere && home.State == task.BranchGone:
		r.add(ToFix("branch-gone", r.Command().ForUser(), "its %s, with no merge to be seen; if there was one, close it with --at COMMIT instead", home.Whereabouts()))
	case isElsewhere && home.State == task.NotHere:
		push := fix.Git("push", cmp.Or(home.Remote, "origin"), home.Branch).Between("in the clone that has it: ", "")
		r.add(ToKnow("branch-elsewhere", push.ForUser(), "its %s", home.Whereabouts()))
	case isElsewhere && r.Drift.NotInHead:
		r.add(ToFix(notInHead, r.Command(), "the handoff was made on %s, at %s, which is not in HEAD", home.Branch, record.Short(r.State.HandoffCommit())))
	case isElsewhere && r.Position.Branch != "":
		r.add(ToKnow("branch-elsewhere", r.Command(), "it was last worked on at %s", home.Branch))
	case r.Drift.NotInHead && r.Sync.IsBehind():
		r.add(ToFix(notInHead, r.pull(), "the handoff's commit %s is not in HEAD, and the branch is behind its remote", record.Short(r.State.HandoffCommit())))
	case r.Drift.NotInHead:
		r.add(ToFix(notInHead, fix.Session("end").ForUser(),
			"the handoff's commit %s is not in HEAD: it was not pushed, or it was dropped; if it will not come, hand off from here", record.Short(r.State.HandoffCommit())))
	}
}

func (r *worktreeReview) behind() {
	if !r.Sync.IsBehind() || r.Position.Operation != "" || r.Drift.NotInHead {
		return
	}
	words := "the remote has commits that this branch lacks"
	if r.Sync.Branch == Diverged {
		words = "this branch and its remote each have commits that the other lacks"
	}
	r.add(ToFix("behind", r.pull(), "%s", words))
}

func (r *worktreeReview) pull() fix.Fix {
	switch {
	case r.holdsSpentCopy():
		return fix.Session("start", "--discard").Then(fix.Git("pull")).ForUser()
	case r.Sync.Branch == Diverged || len(r.Uncommitted) > 0:
		return fix.Git("pull", "--rebase", "--autostash").ForUser()
	}
	return fix.Git("pull").ForUser()
}

func (r *worktreeReview) stack() {
	isUnbegun := r.State.IsEmpty() && r.State.Parent == ""
	if isUnbegun || r.Drift.NotInHead {
		return
	}
	if len(r.Ancestors) > 0 {
		r.parentMoved(r.Ancestors[0])
	}
	if r.Target.NewCommits > 0 && r.Position.Operation == "" {
		r.targetMoved(r.Target)
	}
}

func (r *worktreeReview) targetMoved(target Target) {
	const code = "base-moved"
	merge := fix.Git("merge", target.Ref).ForUser()
	if target.Remote != "" {
		merge = fix.Git("pull", "--no-rebase", target.Remote, target.Name).ForUser()
	}
	words := fmt.Sprintf("%s has %s that this branch lacks", target.Ref, text.Count(target.NewCommits, "commit"))
	switch {
	case target.Cut != "":
		r.add(ToKnow(code, target.rebasePastCut().ForUser(), "%s, and holds %s as other commits", words, r.Ancestors[0].State.Name))
	case len(target.Conflicts) == 0:
		r.add(ToKnow(code, merge, "%s", words))
	case target.Certain:
		r.add(ToFix(code, merge, "%s, and would conflict in %s", words, text.List(target.Conflicts)))
	default:
		r.add(ToFix(code, merge, "%s, and may conflict in %s", words, text.List(target.Conflicts)))
	}
}

// rebasePastCut leaves out the parent's commits: a merge would meet their changes twice.
func (t Target) rebasePastCut() fix.Fix {
	if t.Remote != "" {
		return fix.Git("fetch", t.Remote, t.Name).Then(fix.Git("rebase", "--onto", "FETCH_HEAD", record.Short(t.Cut)))
	}
	return fix.Git("rebase", "--onto", t.Ref, record.Short(t.Cut))
}

func (r *worktreeReview) parentMoved(parent Ancestor) {
	var seen int64
	for _, own := range r.State.Stored().Records {
		if own.Kind == record.KindStack || own.Kind == record.KindHandoff {
			seen = own.Clock
		}
	}
	var news []string
	hint := fix.Session("log", "--kind", "decide", "--kind", "answer", "--task", parent.State.Name)
	if parent.NewCommits > 0 {
		news = append(news, text.Count(parent.NewCommits, "new commit"))
		hint = fix.Git("rebase", parent.Ref).ForUser()
	}
	if decided := list.Where(parent.State.Decisions, func(d task.Decision) bool { return d.Clock >= seen }); len(decided) > 0 {
		news = append(news, text.Count(len(decided), "new decision"))
	}
	if len(news) > 0 {
		r.add(ToKnow("parent-moved", hint, "%s has %s", parent.State.Name, text.List(news)))
	}
}
