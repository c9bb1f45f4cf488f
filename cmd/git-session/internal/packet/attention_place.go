package packet

import (
	"fmt"
	"slices"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
)

// This file notices a reader who is not where the work is.

func (r *review) operation() {
	if r.Operation != "" {
		r.add(ToFix("in-progress", ContinueOperation(r.Operation), "a %s is in progress", r.Operation).ForUser())
	}
}

// ContinueOperation returns the command that finishes a git command which is half done.
func ContinueOperation(operation string) string {
	if operation == "bisect" {
		return "git bisect reset"
	}
	return "git " + operation + " --continue"
}

// FinishOperation says both ways out of a git command that is half done.
func FinishOperation(operation string) string {
	if operation == "bisect" {
		return ContinueOperation(operation)
	}
	return ContinueOperation(operation) + ", or git " + operation + " --abort"
}

func (r *review) place() {
	if r.Committed != nil {
		const words = "this clone lacks the notes of the latest handoff, so what it shows of that is only what %s says"
		if r.SyncMayHelp {
			r.add(ToFix("notes-missing", "git session sync", words, r.Committed.From).ForUser())
		} else {
			r.add(ToKnow("notes-missing", "where it was made: git session sync", words, r.Committed.From).ForUser())
		}
	}
	if r.home() || !r.Drift.NotInHead {
		return
	}
	const code = "handoff-not-in-head"
	commit := record.Short(r.State.HandoffCommit())
	switch {
	case r.isBehind():
		r.add(ToFix(code, r.pull(), "the handoff's commit %s is not in HEAD, and the branch is behind its remote", commit).ForUser())
	default:
		r.add(ToFix(code, "git session end", "the handoff's commit %s is not in HEAD: it was not pushed, or it was dropped; if it will not come, hand off from here", commit).ForUser())
	}
}

// isBehind is false for a branch that was rewritten here, where a pull would undo that.
func (r *review) isBehind() bool {
	return r.Sync.Branch == Behind || r.Sync.Branch == Diverged && !r.Rewritten
}

func (r *review) behind() {
	if !r.isBehind() || r.Operation != "" || r.Drift.NotInHead {
		return
	}
	words := "the remote has commits that this branch lacks"
	if r.Sync.Branch == Diverged {
		words = "this branch and its remote each have commits that the other lacks"
	}
	r.add(ToFix("behind", r.pull(), "%s", words).ForUser())
}

func (r *review) pull() string {
	switch {
	case r.holdsSpentCopy():
		return "git session start --discard && git pull"
	case r.Sync.Branch == Diverged || len(r.Uncommitted) > 0:
		return "git pull --rebase --autostash"
	}
	return "git pull"
}

// drift says on the screen only what others have committed.
func (r *review) drift() {
	if r.packet.Handoff.ID == "" || r.Drift.Count == 0 || r.State.Closed != nil {
		return
	}
	others := slices.DeleteFunc(slices.Clone(r.Drift.Commits), func(c task.Commit) bool { return c.IsBy(r.Email) })
	var line string
	if len(others) > 0 {
		count := len(others) + r.Drift.Count - len(r.Drift.Commits)
		authors := record.Distinct(mapped(others, func(c task.Commit) string { return c.Author }))
		line = r.touching(others, count, text.Count(count, "commit")+" by "+text.List(authors)+" since the handoff")
	}
	words := r.touching(r.Drift.Commits, r.Drift.Count, text.Count(r.Drift.Count, "commit")+" since the handoff")
	r.add(ToKnow("drift", "git log --stat "+record.Short(r.Drift.Since)+"..", "%s", words).shownAs(text.OneLine(line)))
}

// touching adds to a sentence which of the commits changed the files to open.
func (r *review) touching(commits []task.Commit, count int, sentence string) string {
	var ids, touched []string
	for _, c := range commits {
		files := slices.DeleteFunc(c.Files(), func(path string) bool {
			return !slices.ContainsFunc(r.packet.Files, func(f File) bool { return f.Path == path }) && !slices.Contains(r.gone(), path)
		})
		if len(files) > 0 {
			ids = append(ids, record.Short(c.ID))
			touched = record.Distinct(touched, files)
		}
	}
	switch verb := text.Agree(len(ids), "touches", "touch"); len(ids) {
	case 0:
		return sentence + ", not touching the files to open"
	case count:
		return fmt.Sprintf("%s %s %s", sentence, verb, text.List(touched))
	default:
		return fmt.Sprintf("%s; %s %s %s", sentence, text.List(ids), verb, text.List(touched))
	}
}

func (r *review) stack() {
	if r.State.Closed != nil || r.Home.Life == task.Merged || r.Drift.NotInHead || r.packet.Empty && r.State.Parent == "" {
		return
	}
	if len(r.Ancestors) > 0 {
		r.parentMoved(r.Ancestors[0])
	}
	base := r.Base
	if base.NewCommits == 0 || r.Operation != "" {
		return
	}
	fix := "git merge " + text.Quote(base.Ref)
	if base.Remote != "" {
		fix = "git pull --no-rebase " + text.CommandLine([]string{base.Remote, base.Name})
	}
	words := fmt.Sprintf("%s has %s that this branch lacks", base.Ref, text.Count(base.NewCommits, "commit"))
	switch {
	case base.Cut != "":
		r.add(ToKnow("base-moved", base.rebasePastCut(), "%s, and holds %s as other commits", words, r.Ancestors[0].State.Name).ForUser())
	case len(base.Conflicts) == 0:
		r.add(ToKnow("base-moved", fix, "%s", words).ForUser())
	case base.Certain:
		r.add(ToFix("base-moved", fix, "%s, and would conflict in %s", words, text.List(base.Conflicts)).ForUser())
	default:
		r.add(ToFix("base-moved", fix, "%s, and may conflict in %s", words, text.List(base.Conflicts)).ForUser())
	}
}

// rebasePastCut leaves out the parent's commits: a merge would meet their changes twice.
func (b Base) rebasePastCut() string {
	if b.Remote != "" {
		return "git fetch " + text.CommandLine([]string{b.Remote, b.Name}) + " && git rebase --onto FETCH_HEAD " + record.Short(b.Cut)
	}
	return "git rebase --onto " + text.Quote(b.Ref) + " " + record.Short(b.Cut)
}

func (r *review) parentMoved(parent Ancestor) {
	var seen int64
	for _, rec := range r.State.Records {
		if rec.Kind == record.KindStack || rec.Kind == record.KindHandoff {
			seen = rec.Clock
		}
	}
	var news []string
	hint := "git session log --kind decide --kind answer --task " + text.Quote(parent.State.Name)
	if parent.NewCommits > 0 {
		news = append(news, text.Count(parent.NewCommits, "new commit"))
		hint = "git rebase " + text.Quote(parent.Ref)
	}
	if decided := slices.DeleteFunc(slices.Clone(parent.State.Decisions), func(d task.Decision) bool { return d.Clock < seen }); len(decided) > 0 {
		news = append(news, text.Count(len(decided), "new decision"))
	}
	if len(news) > 0 {
		a := ToKnow("parent-moved", hint, "%s has %s", parent.State.Name, text.List(news))
		a.UserOnly = parent.NewCommits > 0
		r.add(a)
	}
}
