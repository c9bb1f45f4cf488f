package packet

import (
	"time"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
)

// Facts is everything that a packet is made from.
type Facts struct {
	Now time.Time
	// Judge has the task, and what can be seen of the code.
	*task.Judge
	Ancestors []Ancestor // nearest first
	Memory    []*record.Record
	// MemoryFile is session.memoryFile.
	MemoryFile string
	// Session and Email identify the reader.
	Session, Email string

	Head, Operation string
	Uncommitted     []string
	Recent          []task.Commit
	Sync            Sync
	FetchedAt       time.Time
	// Rewritten says that the remote's branch is an earlier state of this one.
	Rewritten bool
	// SyncMayHelp says that the remote has not been asked for notes since HEAD came.
	SyncMayHelp bool
	// Exists reports whether a path names something in the work tree.
	Exists func(path string) bool

	// ToUser spells a path from the top as the reader would type it.
	ToUser func(path string) string

	Verdicts task.Verdicts
	// ChangedSince names, by record id, the files that changed after a stale result.
	ChangedSince map[string][]string
	// Covers reports whether a pass of the checks speaks for a file.
	Covers func(path string) bool
	// Untrusted names the commands and templates that wait for approval.
	Untrusted []string
	// Unfinished holds the latest record of each once step that is not done.
	Unfinished []*record.Record

	// Kept are the ends whose work is still uncommitted where they left it.
	Kept []*record.Record

	Drift Drift
	Base  Base
	Home  task.Home
	// Follows is the task that had the branch's name before, if this one is new for that reason.
	Follows   string
	Elsewhere []OtherTask
	// Sessions are the open ones of the clone.
	Sessions []Activity
	// Damaged names the records that could not be read, and Newer counts those of a later release.
	Damaged []string
	Newer   int
	// Committed is what HANDOFF.md and trailers say of a handoff that the notes lack.
	Committed *CommittedHandoff
	// OwnCommits, AddedTodos, Saved and Trail are what work has left behind unasked.
	OwnCommits []task.Commit
	AddedTodos []task.CodeTodo
	Saved      []SavedWork
	Trail      []Trail
	// IsContinuing says that the reader made the uncommitted work, and has only lost its context.
	IsContinuing bool

	// Other is attention that the caller has worded.
	Other []Attention

	// fates are those of the paths that the packet's texts name, once it is built.
	fates []task.Fate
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
	// Verdicts are as of its branch's tip.
	Verdicts task.Verdicts
	// NewCommits counts the commits on its branch that HEAD lacks. Ref is that
	// branch, as the user would type it.
	NewCommits int
	Ref        string
}

// Drift is what was committed since the latest handoff, or since the task began.
type Drift struct {
	Since   string // the commit, or its rewritten successor
	Count   int
	Commits []task.Commit
	// NotInHead says that HEAD holds neither the handoff's commit nor a successor.
	NotInHead bool
}

// Base is the branch that the task's is to be merged into.
type Base struct {
	Name string
	Ref  string // as the user would type it
	// Remote is set if the new commits are there, and no ref here has them yet.
	Remote     string
	NewCommits int
	Conflicts  []string
	Certain    bool // that Conflicts would conflict, rather than might
	// Cut is the last commit here of a parent task that the base holds as other commits.
	Cut string
}

// A CommittedHandoff is a handoff known only from committed text.
type CommittedHandoff struct {
	From                  string
	Summary, Next, Verify string
	// Copies are the records that would say what its block does, less those that the task has.
	Copies []record.Record
}
