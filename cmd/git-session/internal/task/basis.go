package task

import (
	"time"

	"git-session/cmd/git-session/internal/record"
)

// A BasisKind says which code a task was judged against.
type BasisKind string

// The kinds of basis.
const (
	Here          BasisKind = "here"     // the reader's work tree
	OtherWorktree BasisKind = "worktree" // the one that has the task's branch
	BranchTip     BasisKind = "branch"
	TargetTip     BasisKind = "target" // of the branch that the task was merged into
	NamedCommit   BasisKind = "commit"
	ClosingCommit BasisKind = "close"
	Unavailable   BasisKind = "unavailable"
)

// A Basis is the code that a task was judged against.
type Basis struct {
	Kind BasisKind `json:"kind" enum:"here,worktree,branch,target,commit,close,unavailable"`
	// Branch is the one whose code it is, if any.
	Branch string `json:"branch,omitempty"`
	Commit string `json:"commit,omitempty"`
	// Path is that of another worktree.
	Path string `json:"path,omitempty"`
	// WorktreeID is set if the code is a work tree.
	WorktreeID string `json:"-"`
}

// String names the basis, unless it is the reader's work tree.
func (b Basis) String() string {
	switch b.Kind {
	case Here:
		return ""
	case OtherWorktree:
		return "judged in " + b.Path
	case BranchTip, TargetTip:
		return "judged on " + b.Branch + " at " + record.Short(b.Commit)
	case Unavailable:
		return "its code is not in this clone"
	}
	return "judged at " + record.Short(b.Commit)
}

// A Reader is who asks, and from where.
type Reader struct {
	Name, Email string
	// Session is the latest one, open or not. Holder stays the same when it ends and another follows.
	Session, Holder string
	// Sessions are the open ones of the clone, as far as they have a hand in the task.
	Sessions []Activity
	// Exists reports whether a path names something in the reader's work tree.
	Exists func(path string) bool
	// ToUser spells a path from the top as the reader would type it.
	ToUser func(path string) string
	// AsSpelled gives an existing path the letter case that it has on disk.
	AsSpelled func(path string) string
}

// Holds reports whether a take record is the reader's own.
func (r Reader) Holds(taken *record.Record) bool {
	return taken != nil && (taken.Item.Holder == r.Holder || taken.Session == r.Session)
}

// Inputs are all that judging a task depends on, besides its records.
type Inputs struct {
	Basis Basis
	// Code is nil if the basis is unavailable, or no record depends on it.
	Code   History
	Branch BranchInfo
	// Base is the branch that others are merged into.
	Base   string
	Checks []Check
	Reader Reader
	Now    time.Time

	// Outline leaves the lessons unchecked, for a screen that shows none.
	Outline bool
	// AssumePass judges items and lessons as they would be if no check failed.
	AssumePass bool
}

func (in Inputs) files() Files {
	if in.Code == nil {
		return NoHistory{}
	}
	return in.Code
}
