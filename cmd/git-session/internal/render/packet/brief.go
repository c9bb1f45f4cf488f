package packet

import (
	"time"

	"git-session/cmd/git-session/internal/entry"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
)

// BriefOf returns a task's brief. A criterion's id is that of the item that marks it.
func BriefOf(v *task.View) Brief {
	b := briefOf(v.State, v.Now)
	for i, criterion := range v.Criteria {
		e := &b.Acceptance[i]
		e.State = string(criterion.State)
		e.Met = criterion.CountsAsDone()
		e.Flag = criterion.Flag()
		if criterion.State == task.Blocked || criterion.State == task.Skipped {
			e.Flag = e.State
		}
	}
	return b
}

func briefOf(s *task.State, now time.Time) Brief {
	stored := s.Brief()
	revision := s.Revisions().Latest()
	b := Brief{Revision: stored.Revision, Goal: stored.Goal}
	// These are in the order of record.Brief.Lists.
	shown := []*[]entry.Entry{&b.Source, &b.Scope, &b.Inputs, &b.Deliverables, &b.Constraints, &b.Acceptance, &b.Verification, &b.OpenQuestions, &b.OutOfScope}
	for i, field := range stored.Lists() {
		*shown[i] = list.Map(*field.Entries, func(line string) entry.Entry {
			return entry.Entry{
				ID:     record.ItemKey(s.Name, line),
				Kind:   field.Name,
				Text:   line,
				Author: revision.Who(),
				At:     revision.At,
				Ago:    text.Ago(revision.At, now),
			}
		})
	}
	return b
}

// kindRule is that of a constraint which is no part of the brief.
const kindRule = "rule"

// rules returns the user's standing rules, each with who reported it.
func rules(v *task.View) (entries []entry.Entry) {
	for _, lesson := range v.Cautions {
		if lesson.Rule {
			e := entry.OfLesson(lesson, v.Now)
			e.Kind = kindRule
			e.Detail = "reported by " + e.Author + ", " + record.Short(e.ID)
			entries = append(entries, e)
		}
	}
	return entries
}
