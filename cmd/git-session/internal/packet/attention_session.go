package packet

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
)

// This file says how the last session stopped, and what it left.

// ReasonCredits is the pause that is not resumed without asking, since going on
// costs money.
const ReasonCredits = "credits"

func (r *review) closed() {
	if closed := r.State.Closed; closed != nil {
		r.add(ToKnow("closed", "git session start "+text.Quote(r.State.Name)+" reopens it",
			"this task was closed %s by %s: %s", text.Ago(closed.At, r.Now), closed.Who(), cmp.Or(closed.Reason, "done")))
	}
}

func (r *review) pause() {
	paused := r.State.Pause
	if paused == nil {
		return
	}
	line := r.pauseWords()
	hint := "the next record ends the pause"
	if paused.Pause.ByHook {
		hint = "the next record, or the next finished turn, ends the pause"
	}
	if strings.EqualFold(paused.Pause.Reason, ReasonCredits) {
		line += fmt.Sprintf("; %s; cost so far: %s", r.packet.Checklist.Tally, cmp.Or(strings.Join(mapped(r.State.Costs(), cost), ", "), "none recorded"))
	}
	r.add(ToKnow("paused", cmp.Or(r.wait(), hint), "%s", line))
}

// wait says what a pause asks for before any work, if anything.
func (f *Facts) wait() string {
	switch paused := f.State.Pause; {
	case paused == nil:
	case strings.EqualFold(paused.Pause.Reason, ReasonCredits):
		return "ask the user whether to go on; if so: git session start --yes"
	case paused.Pause.Until.After(f.Now):
		return "wait, then git session start"
	}
	return ""
}

func (r *review) notEnded() {
	work := slices.DeleteFunc(slices.Clone(r.State.SinceHandoff), func(w *record.Record) bool { return w.Session == r.Session || w.IsReply() })
	handoff := r.State.Handoffs.Latest()
	switch {
	case r.State.Closed != nil:
	case len(work) > 0 && r.State.Pause == nil:
		r.add(r.openSession(work))
	case handoff != nil && r.State.End == nil:
		fix := "git session end"
		if len(r.Uncommitted) > 0 {
			fix += " --commit"
		}
		r.add(ToFix("end-unfinished", fix, "the end that %s began %s did not finish; its summary and Next are saved", handoff.Who(), text.Ago(handoff.At, r.Now)).ForUser())
	}
}

// openSession describes another session that has made records, and neither ended nor paused.
func (r *review) openSession(work []*record.Record) Attention {
	const code, fix = "not-ended", "git session log --since handoff"
	last := work[len(work)-1]
	active := r.lastActive(last.Session)
	ago := text.Ago(active, r.Now)
	records := text.Count(len(work), "record")
	if r.Now.Sub(active) < task.MaxIdle {
		a := ToKnow(code, fix, "a session of %s may still be at work: it was last active %s, and has made %s", last.Who(), ago, records)
		a.MayBeLive = true
		return a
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
	return ToKnow(code, fix, "a session of %s stopped %s with no end and no pause, leaving %s", last.Who(), ago, text.List(left))
}

func (r *review) workElsewhere() {
	isMissing := func(end *record.Record) bool {
		return r.State.Closed == nil && !r.State.HoldsCarried(end, r.Worktree) && len(task.Changed(end.Dirty, r.Sight)) > 0
	}
	for _, end := range r.State.Carried {
		if r.Sight != nil && isMissing(end) {
			r.add(ToFix("carried-work", restoreCommand, "%s carried uncommitted work from %s: %s", end.Who(), end.End.Machine, text.List(record.Paths(end.Dirty))))
		}
	}
	for _, end := range r.Kept {
		if isMissing(end) {
			r.add(ToKnow("work-left-elsewhere", "on "+end.End.Machine+": git session end --carry",
				"%s left uncommitted work in another clone or worktree: %s", end.Who(), text.List(record.Paths(end.Dirty))).ForUser())
		}
	}
}

const restoreCommand = "git session start --restore"

// holdsSpentCopy reports whether the uncommitted work is exactly what was carried
// from here, and has since been handed off elsewhere.
func (r *review) holdsSpentCopy() bool {
	if len(r.Uncommitted) == 0 || r.State.End == nil || r.State.End.End.Worktree == r.Worktree {
		return false
	}
	return slices.ContainsFunc(r.State.Records, func(end *record.Record) bool {
		wasCarried := end.Kind == record.KindEnd && end.End.Carried != "" && end.End.Worktree == r.Worktree
		return wasCarried && !slices.Contains(r.State.Carried, end) && len(end.Dirty) == len(r.Uncommitted) && len(task.Changed(end.Dirty, r.Sight)) == 0
	})
}

func (r *review) uncommitted() {
	const code = "uncommitted"
	if len(r.Uncommitted) == 0 || r.Operation != "" {
		return
	}
	words := text.Count(len(r.Uncommitted), "uncommitted file") + ": " + text.List(r.Uncommitted)
	switch {
	case r.holdsSpentCopy():
		r.add(ToKnow(code, "git session start --discard", "the uncommitted work was carried from here, and has gone on elsewhere: %s", text.List(r.Uncommitted)).ForUser())
	case r.packet.Empty || r.isAgentsOwnWork() || slices.ContainsFunc(r.State.SinceHandoff, func(w *record.Record) bool { return w.Session == r.Session }):
		r.add(ToKnow(code, "git diff", "%s", words))
	default:
		r.add(ToKnow(code, "go on with it, or choose: git session start --commit, --stash or --discard", "%s", words).ForUser())
	}
}

// savedWork names what was put away since the handoff. An older stash has been told of.
func (r *review) savedWork() {
	const shown = 3
	for _, saved := range record.Limited(r.Saved, shown) {
		if h := r.State.Handoffs.Latest(); r.State.Closed != nil || h != nil && saved.At.Before(h.At) {
			continue
		}
		where := saved.Place.Name
		if saved.Place.Kind == task.InSnapshot {
			where = "a snapshot"
		}
		words := strings.TrimSuffix(fmt.Sprintf("work was put away in %s %s: %s", where, text.Ago(saved.At, r.Now), saved.About), ": ")
		a := ToKnow("work-saved", r.wayTo(saved.Place), "%s", words)
		if slices.ContainsFunc(r.found, func(told Attention) bool { return told.Fix == a.Fix }) {
			a.Line = ""
		}
		r.add(a)
	}
}

func (r *review) concurrentHandoffs() {
	if handoffs := r.State.Handoffs; len(handoffs) > 1 {
		said := mapped(handoffs, func(h *record.Record) string { return fmt.Sprintf("%s wrote %q", h.Who(), text.Shorten(h.Text, 120)) })
		r.add(ToFix("concurrent-handoffs", `git session end --next "the one to keep"`,
			"%d handoffs were made unaware of each other: %s", len(handoffs), strings.Join(said, "; ")).ForUser())
	}
}

func (r *review) questions() {
	for _, q := range r.State.Questions {
		if id := record.Short(q.ID); q.IsBlocking() && r.State.Closed == nil {
			r.add(ToFix("decision-awaited", fmt.Sprintf(`git session answer %s "the ruling" --by NAME`, id), "waiting for a decision: %s", text.Shorten(q.Text, 200)).
				shownAs("the task is waiting for a decision on open question " + id))
		}
	}
}

func (r *review) steps() {
	for _, step := range r.Unfinished {
		if step.Step.State == record.StepStarted {
			r.add(ToFix("step-unknown", "git session once "+record.Short(step.Key)+" --assume-done",
				"the step %q began %s on %s, and its outcome is unknown; find out, and repeat it with --rerun unless it happened",
				step.Text, text.Ago(step.At, r.Now), step.Step.Machine))
		}
	}
}

func (f *Facts) pauseWords() string {
	paused := f.State.Pause
	line := "paused " + text.Ago(paused.At, f.Now)
	if paused.Pause.Reason != "" {
		line += " (" + paused.Pause.Reason + ")"
	}
	if item := f.State.Item(paused.Key); item != nil {
		line += fmt.Sprintf(" at %q (%s)", text.Shorten(item.First.Text, 120), record.Short(item.Key))
	}
	if paused.Pause.Phase != "" {
		line += ", phase " + paused.Pause.Phase
	}
	switch until := paused.Pause.Until; {
	case until.After(f.Now):
		left := text.Span(max(time.Minute, until.Sub(f.Now).Round(time.Minute)))
		line += fmt.Sprintf("; the wait is not over: %s to go, until %s", left, until.In(f.Now.Location()).Format("Jan 2 15:04 MST"))
	case !until.IsZero():
		line += "; the wait is over"
	}
	return line
}
