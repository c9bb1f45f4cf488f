package packet

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
)

// Has reports whether any of the codes needs attention.
func Has(attention []Attention, codes ...string) bool {
	return slices.ContainsFunc(attention, func(a Attention) bool { return slices.Contains(codes, a.Code) })
}

// A review collects what needs attention, the most urgent first.
type review struct {
	*Facts
	packet *Packet
	found  []Attention
}

func (r *review) add(code, fix, format string, args ...any) {
	r.found = append(r.found, Attention{Code: code, Text: text.Shorten(text.OneLine(fmt.Sprintf(format, args...)), 600), Fix: text.OneLine(fix)})
}

// addForUser is add for a fix that an agent must leave to the user.
func (r *review) addForUser(code, fix, format string, args ...any) {
	r.add(code, fix, format, args...)
	r.found[len(r.found)-1].UserOnly = true
}

// HideUserOnlyHints makes the packet one for an agent: it takes out the hints that
// would have it commit, push or approve.
func (p *Packet) HideUserOnlyHints() {
	for i, a := range p.Attention {
		if a.UserOnly {
			p.Attention[i].Fix = "this is for the user to decide"
		}
	}
	p.Headline.Closing = "Progress is recorded with: git session note, todo, done, decide, ask, tried."
	if p.Empty {
		p.Headline.Closing = "Nothing is saved for this task yet. " + p.Headline.Closing
	}
}

func (f *Facts) attention(p *Packet) []Attention {
	r := &review{Facts: f, packet: p}
	for _, look := range []func(){
		r.operation, r.closed, r.place, r.callers, r.failure, r.pause, r.notEnded, r.workElsewhere, r.uncommitted,
		r.concurrentHandoffs, r.decisionsAwaited, r.drift, r.stale, r.brief, r.steps, r.stack, r.storage,
	} {
		look()
	}
	return orEmpty(r.found)
}

func (r *review) callers() { r.found = append(r.found, r.Other...) }

func (r *review) operation() {
	if r.Operation != "" {
		r.addForUser("in-progress", FinishOperation(r.Operation), "a %s is in progress", r.Operation)
	}
}

// FinishOperation says how to get out of a git command that is half done.
func FinishOperation(operation string) string {
	if operation == "bisect" {
		return "git bisect reset"
	}
	return fmt.Sprintf("git %s --continue, or git %[1]s --abort", operation)
}

func (r *review) closed() {
	if closed := r.State.Closed; closed != nil {
		r.add("closed", "git session start "+text.Quote(r.State.Name)+" to reopen it, or name another task",
			"this task was closed %s by %s: %s", text.Ago(closed.At, r.Now), closed.Who(), cmp.Or(closed.Reason, "done"))
	}
}

// place notices a reader who is not where the work is.
func (r *review) place() {
	if r.Committed != nil {
		r.addForUser("notes-missing", "git session sync", "this clone lacks the notes of the latest handoff, so its summary and Next are only what %s says", r.Committed.From)
	}
	if r.GoneBranch != "" {
		r.addForUser("branch-gone", "git session close --task "+text.Quote(r.State.Name), "its branch %s is gone", r.GoneBranch)
	}
	if !r.Drift.NotInHead {
		return
	}
	commit := r.State.HandoffCommit()
	branch := r.State.Handoffs.Latest().Branch
	switch {
	case branch != "" && branch != r.Branch && r.GoneBranch == "":
		fix := "git switch " + text.Quote(branch)
		if r.Drift.Worktree != "" {
			fix = "cd " + text.Quote(r.Drift.Worktree)
		}
		r.add("handoff-not-in-head", fix, "the handoff was made on %s, at %s, which is not in HEAD", branch, record.Short(commit))
	case r.Sync.Branch == Behind || r.Sync.Branch == Diverged:
		fix := "git pull"
		if r.holdsSpentCopy() {
			fix = "git session start --discard, then git pull"
		} else if r.Sync.Branch == Diverged || len(r.Uncommitted) > 0 {
			fix = "git pull --rebase --autostash"
		}
		r.addForUser("handoff-not-in-head", fix, "the handoff's commit %s is not in HEAD, and the branch is behind its remote", record.Short(commit))
	default:
		r.add("handoff-not-in-head", "git session show "+record.Short(r.packet.Handoff.ID),
			"the handoff's commit %s is not in HEAD: it was not pushed, or it was dropped", record.Short(commit))
	}
}

func (r *review) failure() {
	gate := r.Verdicts.Gate()
	if gate.IsOpen() {
		return
	}
	for _, v := range gate.Deciding.In(task.Fail) {
		r.add("verify-failed", "fix it, then git session verify", "%s %s on this code", text.Shorten(v.Command, 80), Outcome(v.Run.Result))
		if item := r.State.Item(v.Run.Result.Item); v.Failures >= 2 && item != nil && item.Key == r.packet.Checklist.FirstID {
			r.add("stuck", fmt.Sprintf(`git session block %s "why"`, record.Short(item.Key)),
				"%d runs in a row have failed on %q; consider blocking it", v.Failures, text.Shorten(item.First.Text, 120))
		}
	}
}

func (r *review) notEnded() {
	work := slices.DeleteFunc(slices.Clone(r.State.SinceHandoff), func(w *record.Record) bool { return w.Session == r.Session })
	handoff := r.State.Handoffs.Latest()
	switch {
	case r.State.Closed != nil:
	case len(work) > 0 && r.State.Pause == nil:
		last := work[len(work)-1]
		left := []string{text.Count(len(work), "record")}
		if r.Drift.Count > 0 {
			left = append(left, text.Count(r.Drift.Count, "commit"))
		}
		if len(r.Uncommitted) > 0 {
			left = append(left, text.Count(len(r.Uncommitted), "uncommitted file"))
		}
		r.add("not-ended", "git session log --since handoff", "a session of %s stopped %s with no end and no pause, leaving %s",
			last.Who(), text.Ago(last.At, r.Now), text.List(left))
	case handoff != nil && r.State.End == nil:
		r.addForUser("end-unfinished", "git session end", "the end that %s began %s did not finish; its summary and Next are saved", handoff.Who(), text.Ago(handoff.At, r.Now))
	}
}

func (r *review) workElsewhere() {
	isMissing := func(end *record.Record) bool {
		return r.State.Closed == nil && !r.State.HoldsCarried(end, r.Worktree) && len(task.Changed(end.Dirty, r.Code)) > 0
	}
	for _, end := range r.State.Carried {
		if isMissing(end) {
			r.add("carried-work", "git session start --restore", "%s carried uncommitted work from %s: %s", end.Who(), end.End.Machine, text.List(record.Paths(end.Dirty)))
		}
	}
	for _, end := range r.Kept {
		if isMissing(end) {
			r.addForUser("work-left-elsewhere", "on "+end.End.Machine+": git session end --carry",
				"%s left uncommitted work in another clone or worktree: %s", end.Who(), text.List(record.Paths(end.Dirty)))
		}
	}
}

// holdsSpentCopy reports whether the uncommitted work is exactly what was carried
// from here, and has since been handed off elsewhere.
func (r *review) holdsSpentCopy() bool {
	return slices.ContainsFunc(r.State.Records, func(end *record.Record) bool {
		return end.Kind == record.KindEnd && end.End.Carried != "" && end.End.Worktree == r.Worktree && !slices.Contains(r.State.Carried, end) &&
			r.State.End != nil && r.State.End.End.Worktree != r.Worktree &&
			len(end.Dirty) == len(r.Uncommitted) && len(task.Changed(end.Dirty, r.Code)) == 0
	})
}

func (r *review) uncommitted() {
	if len(r.Uncommitted) == 0 || r.Operation != "" {
		return
	}
	if r.holdsSpentCopy() {
		r.addForUser("uncommitted", "git session start --discard", "the uncommitted work was carried from here, and has gone on elsewhere: %s", text.List(r.Uncommitted))
		return
	}
	add := r.addForUser
	fix := "go on with it, or choose: git session start --commit, --stash or --discard"
	if r.packet.Empty || slices.ContainsFunc(r.State.SinceHandoff, func(w *record.Record) bool { return w.Session == r.Session }) {
		add = r.add
		fix = "git diff"
	}
	add("uncommitted", fix, "%s: %s", text.Count(len(r.Uncommitted), "uncommitted file"), text.List(r.Uncommitted))
}

func (r *review) concurrentHandoffs() {
	if handoffs := r.State.Handoffs; len(handoffs) > 1 {
		r.addForUser("concurrent-handoffs", `git session end --next "the one to keep"`, "%d handoffs were made unaware of each other: %s", len(handoffs),
			strings.Join(mapped(handoffs, func(h *record.Record) string {
				return fmt.Sprintf("%s wrote %q", h.Who(), text.Shorten(h.Text, 120))
			}), "; "))
	}
}

func (r *review) decisionsAwaited() {
	for _, q := range r.State.Questions {
		if q.IsBlocking() {
			r.add("decision-awaited", fmt.Sprintf(`git session answer %s "the ruling" --by NAME`, record.Short(q.ID)), "waiting for a decision: %s", text.Shorten(q.Text, 200))
		}
	}
	for _, e := range r.packet.Progress.Decided {
		if e.Flag != "" { // the others are flagged where they stand
			r.add("evidence-changed", fmt.Sprintf(`git session decide "what holds now" --evidence FILE --replaces %s`, record.Short(e.ID)), "%q: %s", text.Shorten(e.Text, 120), e.Flag)
			return
		}
	}
}

func (r *review) drift() {
	if r.packet.Handoff.ID == "" || r.Drift.Count == 0 || r.State.Closed != nil {
		return
	}
	var touching, touched []string
	for _, c := range r.Drift.Commits {
		files := slices.DeleteFunc(slices.Clone(c.Files), func(path string) bool {
			return !slices.ContainsFunc(r.packet.Files, func(f File) bool { return f.Path == path })
		})
		if len(files) > 0 {
			touching = append(touching, record.Short(c.ID))
			touched = record.Distinct(touched, files)
		}
	}
	fix := "git log --stat " + record.Short(r.Drift.Since) + ".."
	since := text.Count(r.Drift.Count, "commit") + " since the handoff"
	if len(touching) > 0 && r.packet.Verify.State == task.Outdated {
		fix = "git session verify"
	}
	switch verb := text.Agree(len(touching), "touches", "touch"); len(touching) {
	case 0:
		r.add("drift", fix, "%s, not touching the files to open", since)
	case r.Drift.Count:
		r.add("drift", fix, "%s %s %s (%s)", since, verb, text.List(touched), text.List(touching))
	default:
		r.add("drift", fix, "%s; %s %s %s", since, text.List(touching), verb, text.List(touched))
	}
}

func (r *review) stale() {
	if len(r.Untrusted) > 0 {
		r.addForUser("untrusted-command", "git session trust", "not approved in this clone, and so not used: %s", text.List(r.Untrusted))
	}
	if r.State.Closed != nil {
		return
	}
	if r.packet.Verify.State == task.Outdated {
		r.add("verify-stale", "git session verify", "the last verify does not hold for this code")
	}
	stale := slices.DeleteFunc(slices.Clone(r.packet.Checklist.Items), func(i Item) bool { return i.State != task.Stale })
	if len(stale) == 0 {
		return
	}
	fix := "git session verify"
	if stale[0].Manual || len(r.Verdicts) == 0 {
		fix = "look again, then git session done " + record.Short(stale[0].ID)
	}
	r.add("stale-items", fix, "%s changed after being done: %s", text.Count(len(stale), "item"),
		text.List(mapped(stale, func(i Item) string { return fmt.Sprintf("%q", text.Shorten(i.Text, 60)) })))
}

func (r *review) brief() {
	revision := r.State.Revisions().Latest()
	if revision == nil || revision.Source == nil || revision.Source.Blob == "" || r.State.Closed != nil {
		return
	}
	if source := revision.Source; r.Code.Blob(source.Path) != source.Blob {
		r.add("brief-changed", "git session brief --from "+text.Quote(r.ToUser(source.Path)), "%s is no longer what the brief was read from", source.Path)
	}
}

func (r *review) steps() {
	for _, step := range r.Unfinished {
		if step.Step.State == record.StepStarted {
			r.add("step-unknown", "find out, then repeat its git session once with --rerun or --assume-done",
				"the step %q began %s on %s, and its outcome is unknown", step.Text, text.Ago(step.At, r.Now), step.Step.Machine)
		}
	}
}

func (r *review) stack() {
	if r.State.Closed != nil || r.Drift.NotInHead || r.packet.Empty && r.State.Parent == "" {
		return
	}
	if len(r.Ancestors) > 0 {
		r.parentMoved(r.Ancestors[0])
	}
	if base := r.Base; base.NewCommits > 0 {
		line := fmt.Sprintf("%s has %s that this branch lacks", base.Ref, text.Count(base.NewCommits, "commit"))
		if len(base.Conflicts) > 0 {
			verb := "may"
			if base.Certain {
				verb = "would"
			}
			line += fmt.Sprintf(", and %s conflict in %s", verb, text.List(base.Conflicts))
		}
		r.addForUser("base-moved", fmt.Sprintf("git merge %s, or git rebase %[1]s", text.Quote(base.Ref)), "%s", line)
	}
}

func (r *review) parentMoved(parent Ancestor) {
	var seen int64
	for _, rec := range r.State.Records {
		if rec.Kind == record.KindStack || rec.Kind == record.KindHandoff {
			seen = rec.Clock
		}
	}
	var news []string
	add := r.add
	fix := "git session log --kind decide --kind answer --task " + text.Quote(parent.State.Name)
	if parent.NewCommits > 0 {
		news = append(news, text.Count(parent.NewCommits, "new commit"))
		fix = "git rebase " + text.Quote(parent.Ref)
		add = r.addForUser
	}
	if decided := slices.DeleteFunc(slices.Clone(parent.State.Decisions), func(d task.Decision) bool { return d.Clock < seen }); len(decided) > 0 {
		news = append(news, text.Count(len(decided), "new decision"))
	}
	if len(news) > 0 {
		add("parent-moved", fix, "%s has %s", parent.State.Name, text.List(news))
	}
}

func (r *review) storage() {
	if r.Damaged > 0 {
		r.add("damaged-records", "git session doctor", "passed over %s", text.Count(r.Damaged, "damaged record"))
	}
	if r.Newer > 0 {
		r.add("newer-format", "upgrade git-session; git session version shows this one", "%s of a newer git-session %s kept, but not shown",
			text.Count(r.Newer, "record"), text.Agree(r.Newer, "is", "are"))
	}
}
