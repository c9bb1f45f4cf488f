// Package board words tasks side by side: the rows of tasks and report, and the one line of
// status --short. It is pure.
//
// Scripts and templates are written against these JSON names. Add to them; never change one.
package board

import (
	"time"

	"git-session/cmd/git-session/internal/entry"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
)

// A Summary says how a task stands on its own code, and what it waits for.
type Summary struct {
	Repository string      `json:"repository"`
	Task       string      `json:"task"`
	Parent     string      `json:"parent"`
	Depth      int         `json:"depth"`
	Current    bool        `json:"current"`
	Status     task.Status `json:"status"`
	Phase      task.Phase  `json:"phase"`
	Basis      task.Basis  `json:"basis"`
	// IsFinished marks one that is merged with nothing left open.
	IsFinished bool   `json:"finished"`
	Goal       string `json:"goal"`
	// Next stays after a merge, and PendingNext does not.
	Next        string `json:"next"`
	PendingNext string `json:"pending_next"`

	Branch      string           `json:"branch"`
	BranchState task.BranchState `json:"branch_state"`
	BranchGone  bool             `json:"branch_gone"`
	Worktree    string           `json:"worktree"`
	// Where says what became of the branch, if that needs saying. Command goes there, or
	// closes a task whose branch is merged or gone.
	Where   string `json:"where"`
	Command string `json:"command"`

	Counts task.Counts     `json:"counts"`
	Tally  task.Tally      `json:"tally"`
	Verify task.CheckState `json:"verify"`
	// Checklist is the tally in words.
	Checklist string `json:"checklist"`

	// Questions are the blocking ones, and OtherQuestions the rest of those that are open.
	Questions      []entry.Entry `json:"questions"`
	OtherQuestions []entry.Entry `json:"other_questions"`
	Blockers       []entry.Entry `json:"blockers"`
	Feedback       []entry.Entry `json:"feedback"`
	Taken          []entry.Entry `json:"taken"`
	// Pause says when and why it was paused, if it is.
	Pause string `json:"pause"`
	// Active is who else has been at it lately, in this clone or another.
	Active []task.Activity `json:"active"`
	// Agents are its recent conversations in this clone.
	Agents []Agent `json:"agents"`

	Author string    `json:"author"`
	At     time.Time `json:"at,omitzero"`
	Ago    string    `json:"ago"`
}

// Blank returns the row for what belongs to no task of a repository.
func Blank(repository string) Summary {
	none := []entry.Entry{}
	return Summary{Repository: repository, Questions: none, OtherQuestions: none, Blockers: none, Feedback: none, Taken: none, Active: []task.Activity{}, Agents: []Agent{}}
}

// Summarise returns the row of a task.
func Summarise(v *task.View, repository string) Summary {
	s := Blank(repository)
	s.Task = v.Name
	s.Parent = v.State.Parent
	s.Status = v.Status
	s.Phase = v.Phase
	s.Basis = v.Basis
	s.IsFinished = v.IsFinished()
	s.Goal = v.State.CurrentGoal()
	s.Next = v.LastNext
	s.PendingNext = v.NextText()
	s.Branch = v.Branch.Branch
	s.BranchState = v.Branch.State
	s.Counts = v.Counts
	s.Tally = v.Tally
	s.Checklist = v.Tally.String()
	s.Verify = v.Gate.State
	s.Active = v.Active()
	if last := v.State.Last(); last != nil {
		s.Author = last.Who()
		s.At = last.At
		s.Ago = text.Ago(last.At, v.Now)
	}
	if !v.Phase.IsClosed() {
		s.BranchGone = v.Branch.State == task.BranchGone
		s.Worktree = v.Branch.Worktree
		s.Where = v.Branch.Whereabouts()
		s.Command = v.Command().String()
		s.addWaiting(v)
	}
	return s
}

// addWaiting adds what holds a task up, or is in someone's hands.
func (s *Summary) addWaiting(v *task.View) {
	for _, q := range v.State.Questions {
		if q.IsBlocking() {
			s.Questions = append(s.Questions, entry.OfQuestion(q, v.Now))
		} else {
			s.OtherQuestions = append(s.OtherQuestions, entry.OfQuestion(q, v.Now))
		}
	}
	s.Blockers = entry.List(v.State.List(record.KindBlocker), v.Now)
	for _, item := range v.Items {
		if item.State == task.Blocked {
			s.Blockers = append(s.Blockers, entry.Of(item.Current(), v.Now))
		} else if item.Feedback && item.Open {
			s.Feedback = append(s.Feedback, entry.Of(item.First, v.Now))
		}
		if item.Taken != nil {
			e := entry.Of(item.Taken, v.Now)
			e.Detail = v.TakenWords(item.Taken)
			s.Taken = append(s.Taken, e)
		}
	}
	s.Pause = v.PauseWords()
}
