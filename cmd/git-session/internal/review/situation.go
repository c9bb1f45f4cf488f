package review

import (
	"slices"
	"time"

	"git-session/cmd/git-session/internal/conversation"
	"git-session/cmd/git-session/internal/entry"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
)

// A Situation is a task, with all that is around it in the reader's worktree and clone.
type Situation struct {
	*task.View
	Ancestors []Ancestor // nearest first
	Memory    []task.Lesson
	// MemoryFile is session.memoryFile.
	MemoryFile string
	// Related is what other tasks have learnt about the files in play, the most specific first.
	Related []entry.Entry

	// Position, WorktreeID, WorkTree and Session are the reader's, whatever the task was judged on.
	Position   task.Position
	WorktreeID string
	WorkTree   task.Files
	Session    string

	Uncommitted []string
	Recent      []task.Commit
	Sync        Sync
	Drift       Drift
	Target      Target

	// Untrusted names the commands and templates that wait for approval.
	Untrusted []string
	// Unfinished holds the latest record of each once step that is not done.
	Unfinished []*record.Record
	// Kept are the ends whose work is still uncommitted where they left it.
	Kept []*record.Record
	// Follows is the task that had the branch before, if this one is new for that reason.
	Follows   string
	Elsewhere []OtherTask
	// Damaged names the records that could not be read, and Newer counts those of a later release.
	Damaged []string
	Newer   int

	// Incoming are the commits that are yet to be pulled or merged, the newest first.
	Incoming []Incoming
	// Told lists what the reader has been told once already.
	Told []string
	// Undoings are others' commits that have taken back the reader's.
	Undoings []task.Undoing
	// OwnCommits, AddedTodos, Saved and Conversations are what work has left behind unasked.
	OwnCommits    []task.Commit
	AddedTodos    []task.CodeTodo
	Saved         []SavedWork
	Conversations conversation.Selection
	// IsContinuing says that the reader made the uncommitted work, and has only lost its context.
	IsContinuing bool
	// IsCompacted says that the reader is an agent whose conversation was just compacted.
	IsCompacted bool

	// OfSetUp are the findings about settings, services and files to import.
	OfSetUp Findings
}

// HasTraces reports whether anything shows that work was done, recorded or not.
func (s *Situation) HasTraces() bool {
	main := s.Conversations.Main
	return len(s.OwnCommits)+len(s.Uncommitted)+len(s.Saved) > 0 || main != nil && !main.IsCovered
}

// HasWorkSinceClose reports whether the reader has gone on working on a closed task's branch.
func (s *Situation) HasWorkSinceClose() bool {
	closed := s.State.Closed
	if closed == nil || s.Position.Branch != s.State.HomeBranch() {
		return false
	}
	isLater := func(c task.Commit) bool {
		return c.ID != closed.Commit && c.IsBy(s.Reader.Email) && len(c.Edits) > 0 && !c.At.Before(closed.At)
	}
	return len(s.Uncommitted) > 0 || slices.ContainsFunc(s.Drift.Commits, isLater)
}

// The states of the notes and of the branch against the remote.
const (
	Current    = "current"
	Ahead      = "ahead"
	Behind     = "behind"
	Diverged   = "diverged"
	Offline    = "offline"
	Unchecked  = "unchecked"
	NoRemote   = "no-remote"
	NoUpstream = "no-upstream"
)

// Sync says how this clone stands to its remote.
type Sync struct {
	Notes     string `json:"notes" enum:"current,ahead,offline,unchecked,no-remote"`
	FetchedAt string `json:"fetched_at"`
	Branch    string `json:"branch" enum:"current,ahead,behind,diverged,no-upstream"`
	// BranchChecked says that the remote told this very run where the branch is, and
	// BranchGone that it no longer has it.
	BranchChecked bool `json:"branch_checked"`
	BranchGone    bool `json:"branch_gone"`
	// Private is session.private.
	Private bool `json:"private,omitempty"`

	// LastFetch is FetchedAt as a time.
	LastFetch time.Time `json:"-"`
	// Rewritten says that the remote's branch is an earlier state of this one.
	Rewritten bool `json:"-"`
	// MayHelp says that the remote has not been asked for notes since HEAD came.
	MayHelp bool `json:"-"`
}

// IsBehind is false for a branch that was rewritten here, where a pull would undo that.
func (s Sync) IsBehind() bool {
	if s.Branch == Diverged {
		return !s.Rewritten
	}
	return s.Branch == Behind
}

// SavedWork is uncommitted work that was put away in a stash or a snapshot.
type SavedWork struct {
	Place task.Place
	At    time.Time
	// About is its message, or its files.
	About string
}

// An Ancestor is a task further down the stack.
type Ancestor struct {
	State *task.State
	// Lessons are its decisions, cautions and dead ends.
	Lessons []task.Lesson
	// Verdicts are as of its branch's tip.
	Verdicts task.Verdicts
	// NewCommits counts the commits on its branch that HEAD lacks. Ref is that
	// branch, as the user would type it.
	NewCommits int
	Ref        string
	// Branch is known only of the nearest.
	Branch task.BranchInfo
}

// IsOver reports whether the task is merged or closed.
func (a Ancestor) IsOver() bool { return a.State.Closed != nil || a.Branch.State == task.Merged }

// Drift is what was committed since the latest handoff, or since the task began.
type Drift struct {
	Since   string // the commit, or its rewritten successor
	Count   int
	Commits []task.Commit
	// NotInHead says that HEAD holds neither the handoff's commit nor a successor.
	NotInHead bool
}

// An Incoming is a commit that HEAD lacks.
type Incoming struct {
	task.Commit
	// Branch is the one that has it.
	Branch string
}

// Target is the branch that the task's is to be merged into.
type Target struct {
	Name string
	Ref  string // as the user would type it
	// Tip is its newest known commit, if it has any that HEAD lacks.
	Tip string
	// Remote is set if the new commits are there, and no ref here has them yet.
	Remote     string
	NewCommits int
	Conflicts  []string
	Certain    bool // that Conflicts would conflict, rather than might
	// Cut is the last commit here of a parent task that the base holds as other commits.
	Cut string
}

// An OtherTask is an open task, or a branch with unfinished work, that the reader may be looking for.
type OtherTask struct {
	Task   string `json:"task"`
	Branch string `json:"branch"`
	Next   string `json:"next"`
	// Phase is empty for one that is known only from a handoff file or from its branch.
	Phase task.Phase `json:"phase,omitempty"`
	// PendingNext is Next, unless the task is merged.
	PendingNext string `json:"pending_next"`
	// Where says what became of its branch, if that needs saying.
	Where   string `json:"where"`
	Command string `json:"command"`
	// IsFinished marks one that is merged with nothing left open. The text leaves it out.
	IsFinished bool `json:"finished"`
	// News are others' questions and feedback since the reader was last there.
	News []string `json:"news,omitempty"`
	// CutFrom marks the one that the present branch was made from. Only that has its goal and constraints here.
	CutFrom     bool     `json:"cut_from"`
	Goal        string   `json:"goal,omitempty"`
	Constraints []string `json:"constraints,omitempty"`
}

// An Overlap is a file that several worktrees have changed.
type Overlap struct {
	Path      string   `json:"path"`
	Worktrees []string `json:"worktrees"`
}
