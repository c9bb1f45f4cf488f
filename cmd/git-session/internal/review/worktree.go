package review

import (
	"slices"
	"sync"

	"git-session/cmd/git-session/internal/fix"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
)

// A worktreeReview finds what shows only from where the reader is.
type worktreeReview struct {
	*Situation
	Findings
	// watched returns the reader's files, against which commits are held.
	watched func() []string
}

// Review returns all that needs attention or is worth knowing.
func Review(s *Situation) Findings {
	r := &worktreeReview{Situation: s, Findings: slices.Concat(s.OfSetUp, OfTask(s.View))}
	r.watched = sync.OnceValue(r.watchedFiles)
	r.operation()
	r.newTask()
	r.missingNotes()
	r.place()
	r.behind()
	r.untrusted()
	r.uncommitted()
	r.undoneCommits()
	r.steps()
	r.storage()
	if !s.Phase.IsClosed() {
		r.notEnded()
		r.workElsewhere()
		r.savedWork()
		r.drift()
		r.gonePaths()
		r.Findings = append(r.Findings, WordsOfOthers(s.View)...)
	}
	r.newCommits()
	r.finishedElsewhere()
	if !s.Phase.IsOver() {
		r.stack()
	}
	for i, f := range r.Findings {
		if slices.Contains(s.Told, f.Once) {
			r.Findings[i].Line = ""
		}
	}
	return r.sorted()
}

func (r *worktreeReview) operation() {
	if r.Position.Operation != "" {
		r.add(ToFix("in-progress", r.Position.Continue().ForUser(), "a %s is in progress", r.Position.Operation))
	}
}

func (r *worktreeReview) untrusted() {
	if len(r.Untrusted) > 0 {
		r.add(ToFix("untrusted-command", fix.Session("trust").ForUser(), "this repository's %s %s not been approved here yet",
			text.List(r.Untrusted), text.Agree(len(r.Untrusted), "has", "have")))
	}
}

func (r *worktreeReview) steps() {
	for _, step := range r.Unfinished {
		if step.Step.State == record.StepStarted {
			r.add(ToFix("step-unknown", fix.Session("once", record.Short(step.Key), "--assume-done"),
				"the step %q began %s on %s, and its outcome is unknown; find out, and repeat it with --rerun unless it happened",
				step.Text, text.Ago(step.At, r.Now), step.Step.Machine))
		}
	}
}

func (r *worktreeReview) storage() {
	if count := len(r.Damaged); count > 0 {
		r.add(ToFix("damaged-records", forEach("redact", r.Damaged).ForUser(), "passed over %s; git session doctor says why, and this removes %s for good",
			text.Count(count, "damaged record"), text.Agree(count, "it", "them")))
	}
	if r.Newer > 0 {
		r.add(ToFix("newer-format", fix.Session("version").Between("upgrade git-session; ", " shows this one"), "%s of a newer git-session %s kept, but not shown",
			text.Count(r.Newer, "record"), text.Agree(r.Newer, "is", "are")))
	}
}

// gonePaths is not on the screen, where each text carries its own flag.
func (r *worktreeReview) gonePaths() {
	for _, fate := range r.fates() {
		r.add(ToKnow("path-gone", fix.Git("log", "--stat", "-1", "--", r.Reader.ToUser(fate.Path)), "%s", fate).shownAs(""))
	}
}

// undoneCommits leaves the screen to an open item that tells of the same commit.
func (r *worktreeReview) undoneCommits() {
	for _, u := range r.Undoings {
		undone := list.Map(list.First(u.Undone, 3), func(c task.Commit) string { return c.Name() })
		f := ToFix("commit-undone", fix.Git("show", record.Short(u.By.ID)),
			"%s undid your %s %s in %s", text.Clean(u.By.Author), text.Agree(len(undone), "commit", "commits"), text.List(undone), u.By.Name())
		if slices.ContainsFunc(r.Having(task.Gone), func(s *task.Standing) bool { return s.Open && s.Cause != nil && s.Cause.ID == u.By.ID }) {
			f.Line = ""
		}
		r.add(f)
	}
}
