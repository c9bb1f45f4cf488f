package conversation

import (
	"cmp"
	"path"
	"slices"
	"time"

	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
)

// A Reader is someone about to resume a task, and what they find in their worktree.
type Reader struct {
	Worktree string
	// Branches are the names that the task's branch has and had. There is none on a detached HEAD.
	Branches        []string
	OnDefaultBranch bool
	// Own is the reader's conversation, if an agent reads. HasForgotten says that it was just compacted.
	Own          string
	HasForgotten bool
	// Uncommitted and Committed hold the files of the task's work.
	Uncommitted, Committed Paths
	// Modified returns when a file of the worktree last changed.
	Modified func(path string) time.Time
	// CommitsSince returns HEAD's commits from a time on. It is nil where they cannot be read.
	CommitsSince func(time.Time) []LaterCommit
	// HandedOff is when the user last handed the task off from another clone.
	HandedOff time.Time
}

// Paths is a set of paths from the top of a work tree.
type Paths map[string]bool

// NewPaths returns the set of some paths.
func NewPaths(paths []string) Paths {
	set := make(Paths, len(paths))
	for _, file := range paths {
		set[file] = true
	}
	return set
}

// Has reports whether the set holds a file, or the submodule that it is in.
func (p Paths) Has(file string) bool {
	for ; file != "." && file != "/"; file = path.Dir(file) {
		if p[file] {
			return true
		}
	}
	return false
}

// A LaterCommit may have carried on a conversation's work.
type LaterCommit struct {
	ID    string
	At    time.Time
	Files Paths
}

// A Candidate is a conversation that belongs to the reader's task.
type Candidate struct {
	*Conversation
	// Files are those that it edited for this task.
	Files []string
	// IsUnfinished says that it was cut off or left edits uncommitted, and that nobody has gone on.
	IsUnfinished bool
}

// A Selection is what a reader is told of a task's conversations.
type Selection struct {
	// All has them all, the newest first.
	All []*Candidate
	// Main is shown in full, and Predecessor if there is room. Either may be nil.
	Main, Predecessor *Candidate
	// Others get a line each.
	Others []*Candidate
	// First is the one to go on from, if any.
	First *Candidate
}

// Select chooses among a clone's conversations, which come the newest first.
func Select(conversations []*Conversation, r Reader) Selection {
	var s Selection
	for i, c := range conversations {
		edits := list.Where(c.Edits, func(e EditedFile) bool { return r.hasEdit(c, e) })
		if c.IsEmpty() || len(edits) == 0 && !r.hasPlaceOf(c) {
			continue
		}
		c.IsCovered = c.IsCovered || r.HandedOff.After(c.At)
		s.All = append(s.All, &Candidate{
			Conversation: c,
			Files:        record.Distinct(list.Map(edits, func(e EditedFile) string { return e.Path })),
			IsUnfinished: !c.IsCovered && !c.IsCleared && r.isUnfinished(c, edits, conversations[:i]),
		})
	}
	isOwn := func(c *Candidate) bool { return r.Own != "" && c.ID == r.Own }
	others := slices.DeleteFunc(slices.Clone(s.All), isOwn)
	if own := list.Find(s.All, isOwn); own != nil && r.HasForgotten {
		s.Main = own
	} else {
		s.Main = r.main(others)
	}
	if s.Main != nil {
		s.Predecessor = r.predecessor(s.Main, list.Where(s.All[slices.Index(s.All, s.Main)+1:], func(c *Candidate) bool { return !isOwn(c) }))
	}
	s.Others = list.Where(others, func(c *Candidate) bool { return c != s.Main && c != s.Predecessor })
	if s.Main != nil && s.Main.IsUnfinished && !s.Main.IsRunning() {
		s.First = s.Main
	}
	return s
}

// main returns the unfinished one, else the latest that did real work, else the latest.
func (r Reader) main(all []*Candidate) *Candidate {
	if len(all) == 0 {
		return nil
	}
	unfinished := list.Where(all, func(c *Candidate) bool { return c.IsUnfinished })
	chosen := cmp.Or(
		list.Find(unfinished, func(c *Candidate) bool { return c.DidWork() && !c.IsRunning() }),
		list.Find(unfinished, func(c *Candidate) bool { return !c.IsRunning() }),
		list.Find(all, func(c *Candidate) bool { return c.DidWork() }),
		all[0],
	)
	isOver := r.OnDefaultBranch && !chosen.IsUnfinished && !chosen.IsCarried // the next is usually about something else
	if isOver || chosen.IsCleared {
		return nil
	}
	return chosen
}

// predecessor returns the conversation that main went on from, among those before it.
func (r Reader) predecessor(main *Candidate, earlier []*Candidate) *Candidate {
	files := NewPaths(main.Files)
	found := list.Find(earlier, func(c *Candidate) bool {
		if r.OnDefaultBranch {
			leftWork := c.IsUnfinished || c.IsCutOff && !c.IsCovered && !main.DidWork()
			return leftWork || c.IsCutOff && slices.ContainsFunc(c.Files, files.Has)
		}
		return c.DidWork() || c.IsCutOff
	})
	if found == nil || found.IsCleared {
		return nil
	}
	return found
}

// IsAt reports whether a place is the reader's.
func (r Reader) IsAt(p Place) bool {
	isUnnamed := p.Branch == AnyBranch || p.Branch == "" && len(r.Branches) == 0
	if isUnnamed {
		return p.Worktree == r.Worktree
	}
	return slices.Contains(r.Branches, p.Branch)
}

// hasEdit also finds an edit that was taken along to a new branch, and not changed since.
func (r Reader) hasEdit(c *Conversation, e EditedFile) bool {
	if r.IsAt(e.Place) {
		return true
	}
	isInPlay := r.Uncommitted.Has(e.Path) || r.Committed.Has(e.Path)
	return isInPlay && e.Worktree == r.Worktree && !e.isBeforeCommit && !r.Modified(e.Path).After(c.At.Add(time.Second))
}

// hasPlaceOf reports whether a conversation with no edits here belongs here all the same.
func (r Reader) hasPlaceOf(c *Conversation) bool {
	if slices.ContainsFunc(c.Commits, func(commit MadeCommit) bool { return r.IsAt(commit.Place) }) {
		return true
	}
	if c.DidWork() {
		isInMidTurn := c.IsCutOff || c.Activity == Working
		return isInMidTurn && r.IsAt(c.Place)
	}
	return r.IsAt(c.Place) || slices.ContainsFunc(c.Messages, func(m Message) bool { return r.IsAt(m.Place) })
}

// isUnfinished takes the conversation's edits here, and the conversations after it.
func (r Reader) isUnfinished(c *Conversation, edits []EditedFile, later []*Conversation) bool {
	left := list.Where(edits, func(e EditedFile) bool { return e.Worktree == r.Worktree && r.Uncommitted.Has(e.Path) })
	if len(left) == 0 && !c.IsCutOff {
		return false
	}
	var editedLater []string
	for _, other := range later {
		for _, e := range other.Edits {
			if r.IsAt(e.Place) && !e.At.Before(c.At) {
				editedLater = append(editedLater, e.Path)
			}
		}
	}
	var commits []LaterCommit
	if r.CommitsSince != nil {
		commits = r.CommitsSince(c.At.Truncate(time.Second))
	}
	commits = list.Where(commits, func(commit LaterCommit) bool {
		isItsOwn := slices.ContainsFunc(c.Commits, func(own MadeCommit) bool { return own.ID == commit.ID })
		// Git's times are whole seconds. Only a file that has become clean shows that a commit of that second was later.
		mayBeEarlier := !commit.At.After(c.At) && (len(left) > 0 || len(edits) == 0)
		return !isItsOwn && !mayBeEarlier
	})
	if len(edits) == 0 {
		return len(editedLater)+len(commits) == 0
	}
	touched := NewPaths(editedLater)
	isTouched := func(e EditedFile) bool {
		return touched.Has(e.Path) || slices.ContainsFunc(commits, func(commit LaterCommit) bool { return commit.Files.Has(e.Path) })
	}
	if len(left) > 0 {
		edits = left
	}
	return !slices.ContainsFunc(edits, isTouched)
}

// InLines returns the selection with no conversation in full, unless one is unfinished.
func (s Selection) InLines() Selection {
	if s.Main == nil || s.Main.IsUnfinished {
		return s
	}
	return Selection{All: s.All, Others: s.All}
}

// Uncovered returns those of whose work no handoff has told.
func (s Selection) Uncovered() []*Candidate {
	return list.Where(s.All, func(c *Candidate) bool { return !c.IsCovered })
}
