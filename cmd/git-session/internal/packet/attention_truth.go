package packet

import (
	"fmt"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
)

// This file says which records no longer hold.

const verifyCommand = "git session verify"

func (r *review) failure() {
	gate := r.Verdicts.Gate()
	if gate.IsOpen() {
		return
	}
	for i, v := range gate.Deciding.In(task.Fail) {
		a := ToFix("verify-failed", verifyCommand, "%s %s on this code", text.Shorten(v.Command, 80), Outcome(v.Run.Result)).shownAs("")
		if i == 0 {
			a.Line = "mend what the check reports, and run it again"
		}
		r.add(a)
		if item := r.State.Item(v.Run.Result.Item); v.Failures >= 2 && item != nil && item.Key == r.packet.Checklist.FirstID {
			r.add(ToFix("stuck", fmt.Sprintf(`git session block %s "why"`, record.Short(item.Key)),
				"%d runs in a row have failed on %q; consider blocking it", v.Failures, text.Shorten(item.First.Text, 120)))
		}
	}
}

func (r *review) outdated() {
	if r.State.Closed == nil && r.packet.Verify.State == task.Outdated {
		r.add(ToFix("verify-stale", verifyCommand, "the last verify does not hold for this code").shownAs("the checks have to run on this code"))
	}
}

// rechecks parts the edited items into those that a pass confirms, and those that need a look.
func (r *review) rechecks() {
	if r.State.Closed != nil {
		return
	}
	var byCheck []*task.Item
	if gate := r.Verdicts.Gate(); len(gate.Deciding) > 0 && !gate.IsOptional() {
		byCheck = r.Confirmable(r.Covers)
	}
	confirmable := make(map[*task.Item]bool, len(byCheck))
	for _, item := range byCheck {
		confirmable[item] = true
	}
	byHand := slices.DeleteFunc(r.Having(task.Edited), func(item *task.Item) bool { return confirmable[item] })
	changed := func(fix string, items []*task.Item) Attention {
		return ToFix("stale-items", fix, "%s changed after being done: %s", text.Count(len(items), "item"), quoted(items))
	}
	if len(byCheck) > 0 {
		r.add(changed(verifyCommand, byCheck).shownAs("a pass rechecks " + text.Count(len(byCheck), "finished item")))
	}
	if len(byHand) > 0 {
		r.add(changed("git session done --rechecked", byHand).shownAs("no check speaks for the edits to " + quoted(byHand) + "; look again"))
	}
}

func quoted(items []*task.Item) string {
	return text.List(mapped(items, func(i *task.Item) string { return fmt.Sprintf("%q", text.Shorten(text.OneLine(i.First.Text), 60)) }))
}

// missingWork gives one entry for the items that went for one reason.
func (r *review) missingWork() {
	if r.State.Closed != nil {
		return
	}
	type reason struct {
		change task.Change
		isOpen bool
		why    string
		hint   string
	}
	var reasons []reason
	items := make(map[reason][]*task.Item)
	for _, item := range r.State.Items {
		s := r.Item(item)
		if s.Change == task.Absent || s.Change == task.Gone && (s.Open || !r.State.WasNoted(item.Done)) {
			key := reason{s.Change, s.Open, why(s), r.wayTo(s.Place)}
			if items[key] == nil {
				reasons = append(reasons, key)
			}
			items[key] = append(items[key], item)
		}
	}
	for _, key := range reasons {
		if key.change == task.Absent {
			r.add(ToKnow("absent", key.hint, "%s: %s, %s", quoted(items[key]), NotDoneHere, key.why).ForUser())
			continue
		}
		for some := range slices.Chunk(items[key], maxInOneFix) {
			reopen := forEach("git session reopen", mapped(some, func(i *task.Item) string { return i.Key }))
			if key.isOpen {
				r.add(ToFix("undone", reopen, "%s: %s was done, but %s; if that was meant, skip it instead", Undone, quoted(some), key.why))
			} else {
				r.add(ToKnow("undone", reopen, "%s: %s was done earlier, but %s", Undone, quoted(some), key.why))
			}
		}
	}
}

// wayTo returns the command that brings the reader and an absent change together.
func (r *review) wayTo(place task.Place) string {
	switch place.Kind {
	case task.OnBranch:
		return "git switch " + text.Quote(place.Name)
	case task.OnRemote:
		return "git merge " + text.Quote(place.Name)
	case task.InStash:
		return "git stash pop " + text.Quote(place.Name)
	case task.InSnapshot:
		return "git session restore " + place.Name
	case task.Carried:
		return restoreCommand
	}
	return "git pull"
}

// evidence raises a decision in doubt until a handoff has taken note of it.
func (r *review) evidence() {
	for _, d := range r.State.Decisions {
		doubts := r.Doubts(d)
		if len(doubts) == 0 || r.State.Closed != nil || r.State.WasNoted(d.Record) {
			continue
		}
		id := record.Short(d.ID)
		name := fmt.Sprintf("the decision %q", text.Shorten(text.OneLine(d.Statement()), 50))
		a := ToFix("evidence-changed", "git session drop "+id, "%q: %s", text.Shorten(d.Statement(), 120), doubtWords(doubts)).
			shownAs(name + " has lost its evidence; decide it again with other evidence, or drop it")
		switch first := doubts[0]; {
		case first.Kind == record.ByVerify && len(doubts) == 1:
			a.Fix = verifyCommand
			a.Line = ""
		case first.Now != "" && len(d.Text) <= 200 && d.Text == text.OneLine(d.Text):
			a.Fix = r.decideAgain(d, first.Now)
			a.Line = name + " rests on code that has changed; drop it, or if it still holds, say so"
		}
		r.add(a)
	}
}

func (r *review) decideAgain(d task.Decision, file string) string {
	words := []string{"git", "session", "decide", "--evidence", r.ToUser(file)}
	arguments := []string{d.Text}
	if d.Question != nil {
		words[2] = "answer"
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
	return text.CommandLine(append(words, arguments...))
}

// gonePaths is not on the screen, where each text carries its own flag.
func (r *review) gonePaths() {
	var said []string
	for _, fate := range r.fates {
		if words := fateWords(fate); !slices.Contains(said, words) && r.State.Closed == nil {
			said = append(said, words)
			r.add(ToKnow("path-gone", "git log --stat -1 -- "+text.Quote(r.ToUser(fate.Path)), "%s", words).shownAs(""))
		}
	}
}

func (r *review) gone() []string { return mapped(r.fates, func(f task.Fate) string { return f.Path }) }

// brief says nothing of a source that was deleted, since the brief is stored whole.
func (r *review) brief() {
	revision := r.State.Revisions().Latest()
	if revision == nil || revision.Source == nil || revision.Source.Blob == "" || r.State.Closed != nil || r.Sight == nil {
		return
	}
	source := revision.Source
	if now := r.Sight.Blob(source.Path); now != "" && now != source.Blob {
		r.add(ToFix("brief-changed", "git session brief --from "+text.Quote(r.ToUser(source.Path))+" --merge", "%s is no longer what the brief was read from", source.Path))
	}
}
