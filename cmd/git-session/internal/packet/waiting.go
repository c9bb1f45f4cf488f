package packet

import (
	"time"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
)

// Waiting is what holds a task up, or is in someone's hands.
type Waiting struct {
	// Questions are the blocking ones.
	Questions []Entry `json:"questions"`
	Blockers  []Entry `json:"blockers"`
	Feedback  []Entry `json:"feedback"`
	Taken     []Entry `json:"taken"`
	// Pause says when and why it was paused, if it is.
	Pause string `json:"pause"`
}

// WaitingOf returns nothing for a closed task.
func WaitingOf(j *task.Judge, active []Activity, now time.Time) Waiting {
	w := Waiting{Questions: []Entry{}, Blockers: []Entry{}, Feedback: []Entry{}, Taken: []Entry{}}
	f := &Facts{Judge: j, Now: now, Sessions: active}
	if j.State.Closed != nil {
		return w
	}
	for _, q := range j.State.Questions {
		if q.IsBlocking() {
			w.Questions = append(w.Questions, questionEntry(q, now))
		}
	}
	w.Blockers = f.entries(j.State.List(record.KindBlocker))
	for _, item := range j.State.Items {
		if item.Recorded() == task.Blocked {
			w.Blockers = append(w.Blockers, briefly(item.Current(), now))
		} else if item.Feedback && j.Item(item).Open {
			w.Feedback = append(w.Feedback, briefly(item.First, now))
		}
		if item.Taken != nil {
			e := briefly(item.Taken, now)
			e.Detail = TakenWords(item.Taken, f.lastActive(item.Taken.Session), now)
			w.Taken = append(w.Taken, e)
		}
	}
	if j.State.Pause != nil {
		w.Pause = f.pauseWords()
	}
	return w
}
