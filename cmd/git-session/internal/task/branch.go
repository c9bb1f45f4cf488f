package task

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/fix"
	"git-session/cmd/git-session/internal/record"
)

// A BranchState says what has become of a task's branch.
type BranchState string

// What can become of it. The zero value is for a task that has no branch.
const (
	Local      BranchState = "local"    // here, and pushed
	Unpushed   BranchState = "unpushed" // here, and on no remote
	RemoteOnly BranchState = "remote"
	Merged     BranchState = "merged"
	BranchGone BranchState = "gone"    // it was pushed, and the remote says that it has it no more
	NotHere    BranchState = "missing" // it may be in another clone
)

// A BranchInfo is where a task's work is.
type BranchInfo struct {
	Branch string
	State  BranchState
	// Tip is the latest commit of the branch that is known here, if any.
	Tip string
	// Remote is the one that has it or had it, and Worktree the path at which it is checked out.
	Remote, Worktree string
	// MergedAs is the commit that brought it into Base.
	MergedAs, Base string
	// IsGuess says that no branch of that name is here, so that Tip is only the last one seen.
	IsGuess bool
	// HeldBy is another branch that has the work, if its own is gone.
	HeldBy string
	// IsFormer says that the branch of that name is now a later task's.
	IsFormer bool
	// BaseTip is the newest commit of Base that is known to hold MergedAs.
	BaseTip string
	// SwitchCommand is the command that goes there, if there is one.
	SwitchCommand fix.Fix
}

// Whereabouts says what became of a task's branch, unless it is simply here.
func (b BranchInfo) Whereabouts() string {
	switch b.State {
	case Unpushed:
		return "branch " + b.Branch + " is not pushed"
	case RemoteOnly:
		return "branch " + b.Branch + " is only on " + b.Remote
	case Merged:
		return fmt.Sprintf("branch %s was merged into %s as %s", b.Branch, b.Base, record.Short(b.MergedAs))
	case BranchGone:
		return strings.TrimSuffix("branch "+b.Branch+" is gone, and its work is on "+b.HeldBy, ", and its work is on ")
	case NotHere:
		return "branch " + b.Branch + " is not in this clone, and not known to be on a remote"
	}
	return ""
}

// Command returns what to type about a task that is not here: the way to it, or else what
// settles it.
func (v *View) Command() fix.Fix {
	switch b := v.Branch; {
	case b.State == Merged && v.HasOpenMatters():
		return fix.Session("close", "--task", v.Name, "--merged")
	case b.State == Merged:
		return fix.Session("close", "--task", v.Name)
	case b.State == BranchGone && b.HeldBy != "":
		return fix.Git("switch", b.HeldBy).Then(fix.Session("start", v.Name))
	case b.State == BranchGone:
		return fix.Session("close", "--task", v.Name, "--abandon", "its branch is gone")
	case b.SwitchCommand.IsZero():
		return fix.Session("start", v.Name)
	}
	return v.Branch.SwitchCommand
}

// BranchFacts are what is known of a branch.
type BranchFacts struct {
	IsLocal, IsTracked, IsMerged bool
	// HasRemote says that there is a remote to push to at all.
	HasRemote, WasPushed bool
	// RemoteHas and RemoteLacks are the remote's own word. With neither, it was not asked.
	RemoteHas, RemoteLacks bool
}

// State is the one answer to "what became of this branch?".
func (s BranchFacts) State() BranchState {
	isOnRemote := s.RemoteHas || s.IsTracked && !s.RemoteLacks
	switch {
	case s.IsMerged:
		return Merged
	case s.IsLocal && (isOnRemote || !s.HasRemote):
		return Local
	case s.IsLocal:
		return Unpushed
	case isOnRemote:
		return RemoteOnly
	case s.RemoteLacks && (s.WasPushed || s.IsTracked), !s.HasRemote:
		return BranchGone
	}
	return NotHere
}

// HomeBranch returns the branch that the task was last worked on. Naming the task on another
// branch does not move it, and nor does a word for it from there, such as a lead's answer.
func (s *State) HomeBranch() (home string) {
	bound := []string{s.Name}
	for _, r := range s.Records {
		if r.Kind == record.KindBind {
			bound = append(bound, r.Branch)
		}
		if r.Branch != "" && r.Branch != home && (home == "" || movesHome(r, slices.Contains(bound, r.Branch))) {
			home = r.Branch
		}
	}
	return home
}

func movesHome(r *record.Record, isBound bool) bool {
	isRename := r.Kind == record.KindBind && r.Key != ""
	isOwnWork := isBound && r.Kind.IsWork() && !r.IsReply()
	return r.Kind.PlacesTask() || isRename || isOwnWork
}

// A BranchRecord is what a task's records say of a branch.
type BranchRecord struct {
	// LastCommit is where it was at the latest record there.
	LastCommit string
	LastAt     time.Time
	// Made is the latest commit that an end made on it, if any.
	Made string
	// HasPushed says that an end set out to push it.
	HasPushed bool
}

// On returns what the records say of a branch.
func (s *State) On(branch string) (b BranchRecord) {
	for _, r := range s.Records {
		if r.Branch != branch || r.Kind == record.KindClose {
			continue
		}
		b.LastCommit = cmp.Or(r.Commit, b.LastCommit)
		b.LastAt = r.At
		if r.End != nil && r.End.Committed > 0 {
			b.Made = r.Commit
		}
		if r.End != nil {
			b.HasPushed = b.HasPushed || !r.End.NoPush && !r.End.BranchStays
		}
	}
	return b
}

// Successor returns, of the bind records of the task's branch, the first that gave the branch to
// another task after this one's last record there. It is nil if none did.
func (s *State) Successor(binds []*record.Record) (first *record.Record) {
	if len(binds) == 0 {
		return nil
	}
	var last *record.Record
	for _, r := range s.Records {
		if r.Branch == binds[0].Branch && r.Kind != record.KindClose {
			last = r
		}
	}
	for _, bind := range binds {
		isLater := last != nil && bind.Task != s.Name && record.Compare(bind, last) > 0
		if isLater && (first == nil || record.Compare(bind, first) < 0) {
			first = bind
		}
	}
	return first
}

// HasWork reports whether anyone has said anything of the task, as a hook's save point does not.
func (s *State) HasWork() bool {
	return s.Pause != nil || slices.ContainsFunc(s.Records, func(r *record.Record) bool { return r.Kind.IsWork() || r.Kind == record.KindHandoff })
}

// IsWorkedOnBy reports whether the person with this address has a record in the task.
func (s *State) IsWorkedOnBy(email string) bool {
	return slices.ContainsFunc(s.Records, func(r *record.Record) bool { return !r.IsReply() && r.IsBy(email) })
}

// Last returns the latest record, or nil.
func (s *State) Last() *record.Record { return Register(s.Stored().Records).Latest() }

// MaxIdle is how long a session can be silent before it is over.
const MaxIdle = 8 * time.Hour

// LastActive returns the time of a session's latest record in the task.
func (s *State) LastActive(session string) time.Time {
	for _, r := range slices.Backward(s.Records) {
		if r.Session == session {
			return r.At
		}
	}
	return time.Time{}
}

// CutFrom returns the branch that the task's own was made from, if that was recorded.
func (s *State) CutFrom() string {
	if len(s.Records) == 0 {
		return ""
	}
	return s.Records[0].CutFrom
}

// RecordedMerge returns the latest merge that a record tells of, or the zero one.
func (s *State) RecordedMerge() record.Merge {
	for _, r := range slices.Backward(s.Records) {
		if r.Merge != nil {
			return *r.Merge
		}
	}
	return record.Merge{}
}

// HasPartIn reports whether a finished item has a part in this commit.
func (s *State) HasPartIn(commit string) bool {
	return slices.ContainsFunc(s.Items, func(item *Item) bool {
		return item.Done != nil && item.Done.Sketch != nil && slices.ContainsFunc(item.Done.Sketch.Parts, func(p record.Part) bool { return p.Commit == commit })
	})
}
