package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/fix"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
)

// A taskReview finds what a view alone shows: which records no longer hold, and what is awaited.
type taskReview struct {
	*task.View
	Findings
}

// OfTask returns the findings that depend on no worktree.
func OfTask(v *task.View) Findings {
	r := &taskReview{View: v}
	r.pause()
	r.concurrentHandoffs()
	if v.Phase != task.PhaseMerged { // what fails there now need not be its doing
		r.failure()
	}
	if closed := v.State.Closed; closed != nil {
		r.add(ToKnow("closed", fix.Session("start", v.Name).Between("", " reopens it"),
			"this task was closed %s by %s: %s", text.Ago(closed.At, v.Now), closed.Who(), cmp.Or(closed.Reason, "done")))
		return r.sorted()
	}
	r.questions()
	r.missingWork()
	r.partialLosses()
	r.evidence()
	r.brief()
	others := len(r.Findings)
	r.outdated()
	r.rechecks()
	if v.Basis.Kind != task.Here { // verify would run on other code, so these are only for programs
		for i := others; i < len(r.Findings); i++ {
			r.Findings[i].Kind = News
			r.Findings[i].Line = ""
		}
	}
	return r.sorted()
}

func (r *taskReview) pause() {
	paused := r.State.Pause
	if paused == nil {
		return
	}
	line := r.PauseWords()
	hint := fix.Advice("the next record ends the pause")
	if paused.Pause.ByHook {
		hint = fix.Advice("the next record, or the next finished turn, ends the pause")
	}
	if wait := Wait(r.View); !wait.IsZero() {
		hint = wait
	}
	if paused.Pause.IsForCredits() {
		costs := strings.Join(list.Map(r.State.Costs(), record.Cost.String), ", ")
		line += fmt.Sprintf("; %s; cost so far: %s", r.Tally, cmp.Or(costs, "none recorded"))
	}
	r.add(ToKnow("paused", hint, "%s", line))
}

// Wait returns what a pause asks for before any work, if anything.
func Wait(v *task.View) fix.Fix {
	switch paused := v.State.Pause; {
	case paused == nil:
	case paused.Pause.IsForCredits():
		return fix.Session("start", "--yes").Between("ask the user whether to go on; if so: ", "")
	case paused.Pause.Until.After(v.Now):
		return fix.Session("start").Between("wait, then ", "")
	}
	return fix.Fix{}
}

func (r *taskReview) concurrentHandoffs() {
	if handoffs := r.State.Handoffs; len(handoffs) > 1 {
		said := list.Map(handoffs, func(h *record.Record) string { return fmt.Sprintf("%s wrote %q", h.Who(), text.Shorten(h.Text, 120)) })
		r.add(ToFix("concurrent-handoffs", fix.Session("end", "--next", "the one to keep").ForUser(),
			"%d handoffs were made unaware of each other: %s", len(handoffs), strings.Join(said, "; ")))
	}
}

func (r *taskReview) questions() {
	for _, q := range r.Obstacles().Questions {
		r.add(ToFix("decision-awaited", fix.Session("answer", q.Handle(), "your answer", "--by", "NAME"), "waiting for a decision: %s", text.Shorten(q.Text, 200)).
			shownAs("the task is waiting for a decision on open question " + q.Handle()))
	}
}

func (r *taskReview) failure() {
	if r.Gate.IsOpen() {
		return
	}
	for i, v := range r.Gate.Deciding.In(task.Fail) {
		f := ToFix("verify-failed", fix.Session("verify"), "%s %s on this code", text.Shorten(v.Command, 80), v.Run.Result.Outcome()).shownAs("")
		if i == 0 {
			f.Line = "fix what the check reports, and run it again"
		}
		r.add(f)
		if item := r.First; v.Failures >= 2 && item != nil && item.Key == v.Run.Result.Item {
			r.add(ToFix("stuck", fix.Session("block", record.Short(item.Key), "why"),
				"%d runs in a row have failed on %q; consider blocking it", v.Failures, text.Shorten(item.Text(), 120)))
		}
	}
}

// outdated is usual, so the screen has it on the Verify line.
func (r *taskReview) outdated() {
	if r.Gate.State == task.Outdated {
		r.add(ToFix("verify-stale", fix.Session("verify"), "the last verify does not hold for this code").shownAs(""))
	}
}

// rechecks parts the edited items into those that a pass confirms, and those that need a look.
func (r *taskReview) rechecks() {
	hasRequiredCheck := len(r.Gate.Deciding) > 0 && !r.Gate.IsOptional()
	var byCheck, byHand []*task.Standing
	for _, item := range r.Having(task.Edited) {
		if hasRequiredCheck && item.PassConfirms {
			byCheck = append(byCheck, item)
		} else {
			byHand = append(byHand, item)
		}
	}
	changed := func(remedy fix.Fix, items []*task.Standing) Finding {
		return ToFix("stale-items", remedy, "%s changed after being done: %s", text.Count(len(items), "item"), task.Quoted(items))
	}
	if len(byCheck) > 0 {
		r.add(changed(fix.Session("verify"), byCheck).shownAs(""))
	}
	if len(byHand) > 0 {
		f := changed(fix.Session("done", "--rechecked"), byHand).shownAs("")
		if edited := list.Where(byHand, func(s *task.Standing) bool { return !s.IsIntact || s.IsManual() }); len(edited) > 0 {
			f.Line = "the work for " + task.Quoted(edited) + " was edited, and no check covers it; look at it again"
		}
		r.add(f)
	}
}

// partialLosses tells once of finished work of which some has gone, though the item stays done.
func (r *taskReview) partialLosses() {
	for _, item := range r.Having(task.Edited) {
		isOwnRewrite := item.Loss.IsRewrite && (item.Cause == nil || item.Cause.IsBy(item.Done.Email()))
		if item.Loss.Path != "" && !isOwnRewrite && !r.State.WasNoted(item.Done) {
			r.add(ToKnow("item-changed", fix.Session("reopen", record.Short(item.Key)).Between("if it is no longer done: ", ""),
				"%s was done, and %s", task.Quoted([]*task.Standing{item}), item.Why()))
		}
	}
}

// missingWork gives one finding for the items that went for one reason.
func (r *taskReview) missingWork() {
	missing := list.Where(r.Items, func(s *task.Standing) bool {
		if s.Change == task.Gone {
			return s.Open || !r.State.WasNoted(s.Done)
		}
		return s.Change == task.Absent
	})
	for len(missing) > 0 {
		first := missing[0]
		isAlike := func(s *task.Standing) bool {
			return s.Open == first.Open && s.Place == first.Place && s.Why() == first.Why()
		}
		r.missingForOneReason(list.Where(missing, isAlike))
		missing = slices.DeleteFunc(missing, isAlike)
	}
}

func (r *taskReview) missingForOneReason(items []*task.Standing) {
	first := items[0]
	if first.Change == task.Absent {
		r.add(ToKnow("absent", first.Place.Fix().ForUser(), "%s: %s, %s", task.Quoted(items), task.NotDoneHere, first.Why()))
		return
	}
	for some := range slices.Chunk(items, maxInOneFix) {
		subject := task.Quoted(some)
		if len(some) > 1 && !slices.ContainsFunc(some, func(s *task.Standing) bool { return !s.SharesWork(first) }) {
			subject = "one of " + subject + ", which were ticked off together,"
		}
		reopen := forEach("reopen", list.Map(some, func(s *task.Standing) string { return s.Key }))
		if first.Open {
			r.add(ToFix("undone", reopen, "%s: %s was done, but %s; if that was meant, skip it instead", task.Undone, subject, first.Why()))
		} else {
			r.add(ToKnow("undone", reopen, "%s: %s was done earlier, but %s", task.Undone, subject, first.Why()))
		}
	}
}

// evidence raises a decision in doubt until a handoff has taken note of it.
func (r *taskReview) evidence() {
	for i, d := range r.Decisions {
		if len(d.Doubts) == 0 || r.State.WasNoted(d.Record) {
			continue
		}
		name := fmt.Sprintf("the decision %q", text.Shorten(text.OneLine(d.Statement), 50))
		f := ToFix("evidence-changed", fix.Session("drop", d.Handle()), "%q: %s", text.Shorten(d.Statement, 120), d.Flag()).
			shownAs("the evidence for " + name + " is gone; decide it again with other evidence, or drop it")
		switch first := d.Doubts[0]; {
		case first.Kind == record.ByVerify && len(d.Doubts) == 1:
			f.Fix = fix.Session("verify")
			f.Line = ""
		case first.Now != "" && len(d.Text) <= 200 && d.Text == text.OneLine(d.Text):
			f.Fix = r.decideAgain(r.State.Decisions[i], first.Now)
			f.Line = name + " rests on code that has changed; drop it, or if it still holds, say so"
		}
		r.add(f)
	}
}

func (r *taskReview) decideAgain(d task.Decision, file string) fix.Fix {
	words := []string{"decide", "--evidence", r.Reader.ToUser(file)}
	arguments := []string{d.Text}
	if d.Question != nil {
		words[0] = "answer"
		arguments = []string{record.Short(d.Question.ID), d.Text}
	}
	for _, e := range d.Evidence {
		if e.Kind == record.ByPerson {
			words = append(words, "--by", e.Ref)
		}
	}
	if strings.HasPrefix(d.Text, "-") {
		words = append(words, "--")
	}
	return fix.Session(append(words, arguments...)...)
}

// brief says nothing of a source that was deleted, since the brief is stored whole.
func (r *taskReview) brief() {
	revision := r.State.Revisions().Latest()
	if revision == nil || revision.Source == nil || revision.Source.Blob == "" || r.Code == nil {
		return
	}
	source := revision.Source
	if now := r.Code.Blob(source.Path); now != "" && now != source.Blob {
		r.add(ToFix("brief-changed", fix.Session("brief", "--from", r.Reader.ToUser(source.Path), "--merge"), "%s is no longer what the brief was read from", source.Path))
	}
}
