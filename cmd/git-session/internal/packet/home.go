package packet

import (
	"cmp"
	"fmt"
	"time"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
)

// An Activity is the last sign of life of a session.
type Activity struct {
	Session string    `json:"session"`
	Task    string    `json:"-"`
	Who     string    `json:"who"`
	At      time.Time `json:"at"`
	Ago     string    `json:"ago"`
}

// An OtherTask is an open task that the reader may be looking for.
type OtherTask struct {
	Task   string `json:"task"`
	Branch string `json:"branch"`
	Next   string `json:"next"`
	// Where says what became of its branch, if that needs saying.
	Where   string `json:"where"`
	Command string `json:"command"`
	// CutFrom marks the one whose handoff the present branch was made from.
	CutFrom bool `json:"cut_from"`
}

// Whereabouts says what became of a task's branch, unless it is simply here.
func Whereabouts(home task.Home) string {
	switch home.Life {
	case task.Unpushed:
		return "branch " + home.Branch + " is not pushed"
	case task.RemoteOnly:
		return "branch " + home.Branch + " is only on " + home.Remote
	case task.Merged:
		return fmt.Sprintf("branch %s was merged into %s as %s", home.Branch, home.Base, record.Short(home.MergedAs))
	case task.BranchGone:
		return "branch " + home.Branch + " is gone"
	case task.NotHere:
		return "branch " + home.Branch + " is not in this clone, and not known to be on a remote"
	}
	return ""
}

// CommandFor returns what to type about a task that is not here: the way to it, or else what
// settles it.
func CommandFor(j *task.Judge, home task.Home) string {
	name := text.Quote(j.State.Name)
	switch {
	case home.Life == task.Merged && j.HasOpenMatters():
		return "git session close --task " + name + " --merged"
	case home.Life == task.Merged:
		return "git session close --task " + name
	case home.Life == task.BranchGone:
		return "git session close --task " + name + " --abandon 'its branch is gone'"
	case home.Way == "":
		return "git session start " + name
	}
	return home.Way
}

// home says where the task's work is, if that is not here. It reports whether that also
// explains a handoff which is not in HEAD.
func (r *review) home() (isExplained bool) {
	home := r.Home
	command := CommandFor(r.Judge, home)
	switch {
	case r.State.Closed != nil:
		return false
	case home.Life == task.Merged:
		r.add(ToFix("merged", command, "its %s, and the task is still open", Whereabouts(home)).ForUser())
		return true
	case home.Branch == "" || home.Branch == r.Branch:
		return false
	case home.Life == task.BranchGone:
		r.add(ToFix("branch-gone", command, "its %s, with no merge to be seen; if there was one, close it with --at COMMIT instead", Whereabouts(home)).ForUser())
		return true
	case home.Life == task.NotHere:
		push := "in the clone that has it: git push " + text.CommandLine([]string{cmp.Or(home.Remote, "origin"), home.Branch})
		r.add(ToKnow("branch-elsewhere", push, "its %s", Whereabouts(home)).ForUser())
		return true
	case r.Drift.NotInHead:
		r.add(ToFix("handoff-not-in-head", command, "the handoff was made on %s, at %s, which is not in HEAD", home.Branch, record.Short(r.State.HandoffCommit())))
		return true
	case r.Branch != "":
		r.add(ToKnow("branch-elsewhere", command, "it was last worked on at %s", home.Branch))
	}
	return false
}

// newTask tells why the branch's task has a name that nobody typed.
func (r *review) newTask() {
	if r.Follows != "" {
		r.add(ToKnow("name-reused", "git session status --task "+text.Quote(r.Follows),
			"%s was merged or closed before this branch was made, so this is a new task", r.Follows))
	}
}

// lastActive returns the last sign of life of a session.
func (f *Facts) lastActive(session string) time.Time {
	at := f.State.LastActive(session)
	for _, a := range f.Sessions {
		if a.Session == session && a.At.After(at) {
			at = a.At
		}
	}
	return at
}

// TakenWords says who has an item.
func TakenWords(taken *record.Record, lastActive, now time.Time) string {
	return fmt.Sprintf("taken by %s, last active %s", taken.Who(), text.Ago(lastActive, now))
}

func (f *Facts) markTaken(items []Item) {
	for i := range items {
		switch item := f.State.Item(items[i].ID); {
		case item == nil || item.Taken == nil:
		case f.IsAnothers(item):
			items[i].Taken = TakenWords(item.Taken, f.lastActive(item.Taken.Session), f.Now)
		default:
			items[i].Taken = "taken by you"
		}
	}
}

// markNew marks the decisions that teammates have made since the reader's last handoff, or
// since the reader joined the task.
func (f *Facts) markNew(decided []Entry) {
	var since *record.Record
	for _, r := range f.State.Records {
		if (since == nil || r.Kind == record.KindHandoff) && r.IsBy(f.Email) {
			since = r
		}
	}
	for i, d := range f.State.Decisions {
		decided[i].New = since != nil && d.Clock > since.Clock && !d.IsBy(f.Email)
	}
}
