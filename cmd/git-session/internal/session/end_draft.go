package session

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/worktree"
)

// recordHandoff saves the summary and Next before anything can fail.
func (e *ending) recordHandoff(ctx context.Context) error {
	// An edit inside the handoff file is work that this handoff should cover.
	if kept, err := e.keepEdits(ctx, e.handoffPath(ctx, e.state.Name), e.readHandoffFile(ctx, e.state.Name).Block); err == nil && len(kept.Records) > 0 {
		e.report.Records = append(e.report.Records, kept.Records...)
		if e.state, err = e.Session.state(ctx); err != nil {
			return err
		}
	}
	handoff, isNew := e.draftHandoff(ctx)
	if !isNew && e.state.Closed == nil {
		return nil
	}
	if e.env.Terminal != nil && e.continued() == nil && (e.request.Summary == "" || len(e.request.Next) == 0) {
		if err := e.editDraft(ctx, &handoff); err != nil {
			return err
		}
	}
	return e.record(ctx, func(d *draft) error {
		if d.state.Closed != nil {
			e.env.Warn(d.state.Name + " was closed, and a new handoff reopens it")
			if err := d.add(reopened); err != nil {
				return err
			}
		}
		handoff.Supersedes = d.state.Handoffs.IDs()
		return d.add(handoff)
	})
}

// continued returns the handoff whose words still stand: this clone's unfinished
// one, or a finished one after which nothing has happened.
func (e *ending) continued() *record.Record {
	latest := e.state.Handoffs.Latest()
	if latest == nil {
		return nil
	}
	if e.state.End == nil && e.journal.IsOwn(latest.ID) || !e.hasNewWork() && standingEnd(e.state, e.code, e.position.Head) != nil {
		return latest
	}
	return nil
}

func (e *ending) hasNewWork() bool { return len(e.state.SinceHandoff) > 0 || e.state.Pause != nil }

// draftHandoff fills in what the request leaves out. It is not new if the latest
// handoff says the same and covers all the work.
func (e *ending) draftHandoff(ctx context.Context) (handoff record.Record, isNew bool) {
	commits := e.drift(ctx, e.state).Commits
	detail := &record.Handoff{Next: e.request.Next.strings(), Steps: e.request.Step.strings(), Files: e.request.File.strings()}
	detail.Changed = packet.ChangedFiles(worktree.Paths(uncommittedWork(e.state, e.code)), commits, nil)
	handoff = record.Record{Kind: record.KindHandoff, Text: string(e.request.Summary), Body: record.Body{Handoff: detail}}

	previous := e.continued()
	if previous == nil {
		if !e.hasNewWork() && handoff.Text == "" && len(e.state.Handoffs) > 0 {
			e.repeatWords(&handoff, commits)
		}
		handoff.Text = cmp.Or(handoff.Text, e.draftSummary(commits, detail.Changed))
		detail.Next = orElse(detail.Next, e.draftNext())
		if latest := e.state.Handoffs.Latest(); latest != nil {
			detail.Changed = orElse(detail.Changed, latest.Handoff.Changed)
		}
		detail.Changed = limited(detail.Changed, 50)
		return handoff, true
	}
	old := previous.Handoff
	handoff.Text = cmp.Or(handoff.Text, previous.Text)
	detail.Next, detail.Steps, detail.Files = orElse(detail.Next, e.standingNexts(previous)), orElse(detail.Steps, old.Steps), orElse(detail.Files, old.Files)
	detail.Next = orElse(detail.Next, e.draftNext())
	detail.Changed = limited(record.Distinct(old.Changed, detail.Changed), 50)
	same := handoff.Text == previous.Text && slices.Equal(detail.Next, old.Next) && slices.Equal(detail.Steps, old.Steps) && slices.Equal(detail.Files, old.Files)
	return handoff, !same || e.hasNewWork() || len(e.state.Handoffs) > 1
}

// repeatWords is for a handoff after which only the code has changed, as by the
// pull that a refused push asks for. Nobody has said anything new, so its Next
// stands, and so does its summary unless there is work of the user's own.
func (e *ending) repeatWords(handoff *record.Record, commits []worktree.Commit) {
	previous := e.state.Handoffs.Latest()
	for _, concurrent := range e.state.Handoffs {
		if e.journal.IsOwn(concurrent.ID) {
			previous = concurrent
		}
	}
	detail, old := handoff.Handoff, previous.Handoff
	detail.Next, detail.Steps, detail.Files = orElse(detail.Next, e.standingNexts(previous)), orElse(detail.Steps, old.Steps), orElse(detail.Files, old.Files)
	ownCommit := slices.ContainsFunc(commits, func(c worktree.Commit) bool {
		return len(c.Files) > 0 && c.At.After(previous.At) && c.Author == e.identity().Name && !strings.HasPrefix(previous.Text, c.Subject)
	})
	ownEdit := slices.ContainsFunc(uncommittedWork(e.state, e.code), func(c worktree.Change) bool { return !slices.Contains(old.Changed, c.Path) })
	if !ownCommit && !ownEdit || e.position.Operation != "" {
		handoff.Text, detail.Changed = previous.Text, record.Distinct(old.Changed, detail.Changed)
	}
}

// standingNexts returns a handoff's Next, then those of any concurrent with it.
func (e *ending) standingNexts(first *record.Record) []string {
	next := first.Handoff.Next
	for _, concurrent := range e.state.Handoffs {
		if concurrent.ID != first.ID {
			next = record.Distinct(next, concurrent.Handoff.Next)
		}
	}
	return next
}

func orElse(list, fallback []string) []string {
	if len(list) > 0 {
		return list
	}
	return fallback
}

func (e *ending) draftSummary(commits []worktree.Commit, changed []string) string {
	var done []string
	var lastNote, lastOther string
	for _, r := range e.state.SinceHandoff {
		switch {
		case e.state.IsDropped(r.ID) || r.Source != nil:
		case r.Kind == record.KindDone:
			done = append(done, r.Text)
		case r.Kind == record.KindNote:
			lastNote = r.Text
		case r.Kind == record.KindGoal:
			lastOther = "Work on: " + r.Text
		}
	}
	summary := lastNote
	switch {
	case len(done) > 0:
		summary = "Done: " + text.List(record.Distinct(done))
	case summary != "":
	case len(commits) > 0:
		summary = e.secrets().Mask(text.Clean(commits[0].Subject))
	case len(changed) > 0:
		summary = "Work on " + text.List(changed)
	}
	return text.Shorten(text.OneLine(cmp.Or(summary, lastOther, "No progress was recorded")), 400)
}

// draftNext does not repeat the previous handoff's Next, which new work may have done.
func (e *ending) draftNext() []string {
	for _, next := range e.state.Next(e.code) {
		if next.Record.Kind != record.KindHandoff {
			return []string{next.Text}
		}
	}
	if item := e.state.FirstOpen(e.code); item != nil {
		return []string{item.First.Text}
	}
	return nil
}

func (e *ending) editDraft(ctx context.Context, handoff *record.Record) error {
	const nextLabel = "Next:"
	form := handoff.Text + "\n\n"
	for _, next := range orElse(handoff.Handoff.Next, []string{""}) {
		form += nextLabel + " " + text.OneLine(next) + "\n"
	}
	form += "\n# Say where the work stands, and after \"Next:\" what to do first.\n# Lines that begin with # are left out. An empty summary stops here.\n"
	if previous := e.state.Next(e.code); len(previous) > 0 && len(handoff.Handoff.Next) == 0 {
		form += "# The previous Next was: " + text.OneLine(previous[0].Text) + "\n"
	}
	edited, err := e.edit(ctx, "HANDOFF_EDITMSG", form)
	if err != nil {
		return err
	}
	var summary strings.Builder
	handoff.Handoff.Next = nil
	for line := range strings.Lines(edited) {
		if next, isNext := strings.CutPrefix(line, nextLabel); isNext && strings.TrimSpace(next) != "" {
			handoff.Handoff.Next = append(handoff.Handoff.Next, strings.TrimSpace(next))
		} else if !isNext && !strings.HasPrefix(line, "#") {
			summary.WriteString(line)
		}
	}
	if handoff.Text = strings.TrimSpace(summary.String()); handoff.Text == "" {
		return fault.Refused("aborted", "the summary is empty, so nothing was recorded").Hint(`git session end -m "where it stands" --next "what to do first"`)
	}
	return nil
}
