package finish

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/review"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/worktree"
)

// maxChanged bounds the files that a handoff lists as in play.
const maxChanged = 50

// A drafter fills in what a request leaves out of the handoff. It is pure.
type drafter struct {
	situation
	state *task.State
}

func newDrafter(s situation) drafter {
	return drafter{situation: s, state: s.current.State}
}

func (d drafter) hasNewWork() bool {
	return len(d.state.SinceHandoff) > 0 || d.state.Pause != nil || len(d.edits) > 0
}

// continued returns the handoff whose words still stand: this clone's unfinished
// one, or a finished one after which nothing has happened.
func (d drafter) continued() *record.Record {
	latest := d.state.Handoffs.Latest()
	isUnfinished := latest != nil && d.state.End == nil && d.isLocal(latest)
	stands := !d.hasNewWork() && d.state.StandingEnd(d.current.Code, d.target.Head, len(d.work) > 0) != nil
	if isUnfinished || stands {
		return latest
	}
	return nil
}

// draft returns the handoff. It is not new if the latest one says the same and covers
// all the work.
func (d drafter) draft(request EndRequest) (handoff record.Record, isNew bool) {
	detail := &record.Handoff{
		Next:    request.Next.Strings(),
		Steps:   request.Step.Strings(),
		Files:   request.File.Strings(),
		Changed: review.ChangedFiles(worktree.Paths(d.work), d.commits),
		Noted:   d.view.Noted(),
	}
	handoff = record.Record{Kind: record.KindHandoff, Text: string(request.Summary), Body: record.Body{Handoff: detail}}
	detail.Closes = request.Done
	hasFinishingWork := request.Done && len(d.commits)+len(d.work) > 0
	previous := d.continued()
	switch {
	case previous != nil:
		d.keepDirections(detail, previous)
		// Progress that was recorded after an end failed has overtaken its summary.
		handoff.Text = cmp.Or(handoff.Text, d.progress())
		keepSummary(&handoff, previous)
	case !d.hasNewWork() && handoff.Text == "" && len(d.state.Handoffs) > 0 && !hasFinishingWork:
		d.repeatWords(&handoff)
	}
	handoff.Text = cmp.Or(handoff.Text, d.summary(detail.Changed))
	if len(detail.Next) == 0 {
		detail.Next, detail.NextItem = d.next()
	}
	if request.Done {
		detail.Next = nil
		detail.NextItem = ""
		detail.Steps = nil
	}
	if latest := d.state.Handoffs.Latest(); latest != nil {
		detail.Changed = orElse(detail.Changed, latest.Handoff.Changed)
	}
	detail.Changed = list.First(detail.Changed, maxChanged)
	return handoff, previous == nil || !saysTheSame(&handoff, previous) || d.hasNewWork() || len(d.state.Handoffs) > 1
}

func saysTheSame(a, b *record.Record) bool {
	return a.Text == b.Text &&
		a.Handoff.Closes == b.Handoff.Closes &&
		slices.Equal(a.Handoff.Next, b.Handoff.Next) &&
		a.Handoff.NextItem == b.Handoff.NextItem &&
		slices.Equal(a.Handoff.Steps, b.Handoff.Steps) &&
		slices.Equal(a.Handoff.Files, b.Handoff.Files) &&
		slices.Equal(a.Handoff.Noted, b.Handoff.Noted)
}

// keepDirections takes over a handoff's Next, with those of any concurrent with it,
// and its steps and files.
func (d drafter) keepDirections(detail *record.Handoff, previous *record.Record) {
	next := previous.Handoff.Next
	for _, concurrent := range d.state.Handoffs {
		if concurrent.ID != previous.ID {
			next = record.Distinct(next, concurrent.Handoff.Next)
		}
	}
	var standing []string
	for _, line := range d.view.Said {
		if line.Record.Handoff == nil && line.Record.Source == nil { // said since
			next = []string{line.Text}
		}
		standing = append(standing, line.Text)
	}
	if len(detail.Next) == 0 {
		detail.Next = list.Where(next, func(action string) bool { return slices.Contains(standing, action) })
		if slices.Equal(detail.Next, previous.Handoff.Next) {
			detail.NextItem = previous.Handoff.NextItem
		}
	}
	detail.Steps = orElse(detail.Steps, previous.Handoff.Steps)
	detail.Files = orElse(detail.Files, previous.Handoff.Files)
}

func keepSummary(handoff, previous *record.Record) {
	handoff.Text = cmp.Or(handoff.Text, previous.Text)
	handoff.Handoff.Changed = record.Distinct(previous.Handoff.Changed, handoff.Handoff.Changed)
}

// repeatWords is for a handoff after which only the code has changed, as by the
// pull that a refused push asks for. Nobody has said anything new, so its Next
// stands, and so does its summary unless there is work of the user's own.
func (d drafter) repeatWords(handoff *record.Record) {
	previous := d.state.Handoffs.Latest()
	for _, concurrent := range d.state.Handoffs {
		if d.isLocal(concurrent) {
			previous = concurrent
		}
	}
	d.keepDirections(handoff.Handoff, previous)
	ownCommit := slices.ContainsFunc(d.commits, func(c task.Commit) bool {
		return c.At.After(previous.At) && !strings.Contains(previous.Text, c.Subject)
	})
	ownEdit := slices.ContainsFunc(d.work, func(c worktree.Change) bool { return !slices.Contains(previous.Handoff.Changed, c.Path) })
	hasOwnWork := ownCommit || ownEdit
	if !hasOwnWork || d.target.Operation != "" {
		keepSummary(handoff, previous)
	}
}

func orElse(list, fallback []string) []string {
	if len(list) > 0 {
		return list
	}
	return fallback
}

// progress says what was recorded since the last handoff: the items that are still
// finished, else the last note.
func (d drafter) progress() string {
	var done []string
	var lastNote string
	for _, r := range d.state.SinceHandoff {
		switch {
		case d.state.IsDropped(r.ID) || r.Source != nil:
		case r.Kind == record.KindDone && d.isStillDone(r):
			done = append(done, r.Text)
		case r.Kind == record.KindNote:
			lastNote = r.Text
		}
	}
	if len(done) > 0 {
		return inOneLine("Done: " + text.List(record.Distinct(done)))
	}
	return inOneLine(lastNote)
}

func (d drafter) isStillDone(r *record.Record) bool {
	item := d.view.Item(r.Key)
	stands := item.State == task.Done || item.Change == task.Edited
	return stands && !r.IsRecheck()
}

func inOneLine(summary string) string { return text.Shorten(text.OneLine(summary), 400) }

// workOn is the summary of changes about which nothing was said.
func workOn(paths []string) string { return inOneLine("Work on " + text.List(paths)) }

func (d drafter) summary(changed []string) string {
	goal := d.state.Goal
	switch {
	case d.progress() != "":
		return d.progress()
	case len(d.commits) > 0:
		return inOneLine(d.committedWork())
	case len(changed) > 0:
		return workOn(changed)
	case d.view.State.Reported != nil && d.view.State.Summary() != "":
		return d.view.State.Summary()
	case slices.Contains(d.state.SinceHandoff, goal):
		return inOneLine("Work on: " + goal.Text)
	}
	return "No progress was recorded"
}

// committedWork gives the subjects of the latest commits, in the order in which they were made.
func (d drafter) committedWork() string {
	const shown = 4
	var subjects []string
	for _, c := range slices.Backward(list.First(d.commits, shown)) {
		subjects = append(subjects, c.Subject)
	}
	summary := strings.Join(subjects, "; ")
	if earlier := len(d.commits) - shown; earlier > 0 {
		summary += " (after " + text.Count(earlier, "other commit") + ")"
	}
	return summary
}

// next does not repeat the previous handoff's Next, which new work may have done. It does
// not depend on how the checks turn out. Item is the key of the one that it was drafted from.
func (d drafter) next() (next []string, item string) {
	for _, said := range d.view.Said {
		if said.Record.Kind != record.KindHandoff || said.Record.Provisional {
			return []string{said.Text}, ""
		}
	}
	if first := d.view.FirstWork(); first != nil {
		return []string{first.Text()}, first.Key
	}
	if len(d.todos) > 0 {
		return []string{fmt.Sprintf("%s (%s:%d)", d.todos[0].Text, d.todos[0].Path, d.todos[0].Line)}, ""
	}
	return nil, ""
}
