package review

import (
	"fmt"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/conversation"
	"git-session/cmd/git-session/internal/fix"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
)

// This file says how the last session stopped, and what it left.

func (r *worktreeReview) notEnded() {
	work := list.Where(r.State.SinceHandoff, func(w *record.Record) bool { return w.Session != r.Session && !w.IsReply() })
	handoff := r.State.Handoffs.Latest()
	switch {
	case len(work) > 0 && r.State.Pause == nil:
		r.add(r.openSession(work))
	case handoff != nil && r.State.End == nil:
		words := []string{"end"}
		if handoff.Handoff.Closes {
			words = append(words, "--done")
		}
		if len(r.Uncommitted) > 0 {
			words = append(words, "--commit")
		}
		again := fix.Session(words...)
		r.add(ToFix("end-unfinished", again.ForUser(), "the end that %s began %s did not finish; its summary and Next are saved", handoff.Who(), text.Ago(handoff.At, r.Now)))
	}
}

// openSession describes another session that has made records, and neither ended nor paused.
func (r *worktreeReview) openSession(work []*record.Record) Finding {
	const code = "not-ended"
	log := fix.Session("log", "--since", "handoff")
	last := work[len(work)-1]
	active := r.LastActive(last.Session)
	ago := text.Ago(active, r.Now)
	records := text.Count(len(work), "record")
	if r.Now.Sub(active) < task.MaxIdle && !r.HasEnded(last.Session) {
		f := ToKnow(code, log, "a session of %s may still be at work: it was last active %s, and has made %s", last.Who(), ago, records)
		f.MayBeLive = true
		return f
	}
	left := []string{records}
	isOthers := func(c task.Commit) bool {
		return !c.IsBy(last.Email()) || len(c.Edits) == 0 || c.At.Sub(active) > task.MaxIdle
	}
	if commits := slices.DeleteFunc(slices.Clone(r.Drift.Commits), isOthers); len(commits) > 0 {
		left = append(left, text.Count(len(commits), "commit"))
	}
	if len(r.Uncommitted) > 0 {
		left = append(left, text.Count(len(r.Uncommitted), "uncommitted file"))
	}
	f := ToKnow(code, log, "a session of %s stopped %s with no end and no pause, leaving %s", last.Who(), ago, text.List(left)).saidOnce(last.ID)
	if isReviewer := !r.State.IsWorkedOnBy(r.Reader.Email) && len(r.State.Handoffs) > 0; isReviewer {
		f.Line = ""
	}
	return f
}

func (r *worktreeReview) workElsewhere() {
	isMissing := func(end *record.Record) bool {
		return !r.State.HoldsCarried(end, r.WorktreeID) && len(task.Changed(end.Dirty, r.WorkTree)) > 0
	}
	for _, end := range list.Where(r.State.Carried, isMissing) {
		r.add(ToFix("carried-work", task.Place{Kind: task.Carried}.Fix(),
			"%s carried uncommitted work from %s: %s", end.Who(), end.End.Machine, text.List(record.Paths(end.Dirty))))
	}
	for _, end := range r.State.CarriedTrails() {
		if end.End.Worktree != r.WorktreeID {
			r.add(ToFix("carried-trail", task.Place{Kind: task.Carried}.Fix(), "%s carried conversations from %s", end.Who(), end.End.Machine))
		}
	}
	for _, end := range list.Where(r.Kept, isMissing) {
		r.add(ToKnow("work-left-elsewhere", fix.Session("end", "--carry").Between("on "+end.End.Machine+": ", "").ForUser(),
			"%s left uncommitted work in another clone or worktree: %s", end.Who(), text.List(record.Paths(end.Dirty))))
	}
}

// holdsSpentCopy reports whether the uncommitted work is exactly what was carried
// from here, and has since been handed off elsewhere.
func (r *worktreeReview) holdsSpentCopy() bool {
	if len(r.Uncommitted) == 0 || r.State.End == nil || r.State.End.End.Worktree == r.WorktreeID {
		return false
	}
	return slices.ContainsFunc(r.State.Records, func(end *record.Record) bool {
		wasCarried := end.Kind == record.KindEnd && end.End.Carried != "" && end.End.Worktree == r.WorktreeID
		return wasCarried && !slices.Contains(r.State.Carried, end) && len(end.Dirty) == len(r.Uncommitted) && len(task.Changed(end.Dirty, r.WorkTree)) == 0
	})
}

func (r *worktreeReview) uncommitted() {
	const code = "uncommitted"
	if len(r.Uncommitted) == 0 || r.Position.Operation != "" {
		return
	}
	words := text.Count(len(r.Uncommitted), "uncommitted file") + ": " + text.List(r.Uncommitted)
	isOwn := func(w *record.Record) bool { return w.Session == r.Session }
	switch {
	case r.holdsSpentCopy():
		r.add(ToKnow(code, fix.Session("start", "--discard").ForUser(), "the uncommitted work was carried from here, and has gone on elsewhere: %s", text.List(r.Uncommitted)))
	case r.State.IsEmpty() || r.isAgentsOwnWork() || slices.ContainsFunc(r.State.SinceHandoff, isOwn):
		r.add(ToKnow(code, fix.Git("status"), "%s", words))
	default:
		r.add(ToKnow(code, fix.Session("start", "--commit").Between("go on with it, or choose: ", ", --stash or --discard").ForUser(), "%s", words))
	}
}

// isAgentsOwnWork reports whether the uncommitted work is that of a conversation, and so
// nothing that the user has to rule on.
func (r *worktreeReview) isAgentsOwnWork() bool {
	uncommitted := conversation.NewPaths(r.Uncommitted)
	return r.IsContinuing || slices.ContainsFunc(r.Conversations.Uncovered(), func(c *conversation.Candidate) bool {
		return slices.ContainsFunc(c.Files, uncommitted.Has)
	})
}

// savedWork names what was put away since the handoff. An older stash has been told of.
func (r *worktreeReview) savedWork() {
	const shown = 3
	for _, saved := range list.First(r.Saved, shown) {
		if h := r.State.Handoffs.Latest(); h != nil && saved.At.Before(h.At) {
			continue
		}
		where := saved.Place.Name
		if saved.Place.Kind == task.InSnapshot {
			where = "a snapshot"
		}
		words := strings.TrimSuffix(fmt.Sprintf("work was put away in %s %s: %s", where, text.Ago(saved.At, r.Now), saved.About), ": ")
		f := ToKnow("work-saved", saved.Place.Fix(), "%s", words)
		if slices.ContainsFunc(r.Findings, func(told Finding) bool { return told.Fix.Equal(f.Fix) }) {
			f.Line = ""
		}
		r.add(f)
	}
}
