package task

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/fix"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/text"
)

// A Commit is one line of history.
type Commit struct {
	ID      string    `json:"id"`
	Subject string    `json:"subject"`
	Author  string    `json:"author"`
	At      time.Time `json:"at"`

	Email    string    `json:"-"` // in lower case
	Authored time.Time `json:"-"` // a rebase keeps it
	Parents  []string  `json:"-"`
	Edits    []Edit    `json:"-"`
	// Generated are the files of ours that it changed, such as HANDOFF.md. They are not in Edits.
	Generated []string `json:"-"`
}

// An Edit is what a commit did to one file. Old or New is empty where the file is absent.
type Edit struct {
	Path, Old, New string
	// To is the file's new name, if it went by a rename.
	To string
}

// Name returns the commit's short id with its subject.
func (c Commit) Name() string {
	return fmt.Sprintf(`%s, "%s"`, record.Short(c.ID), text.Shorten(text.OneLine(text.Clean(c.Subject)), 60))
}

// Signature identifies a commit through a rebase or an amend.
func (c Commit) Signature() string {
	return record.Digest(c.Email, c.Authored.UTC().Format(time.RFC3339), c.Subject)[:12]
}

// Files returns the paths that the commit changed.
func (c Commit) Files() []string {
	paths := make([]string, len(c.Edits))
	for i, edit := range c.Edits {
		paths[i] = edit.Path
	}
	return paths
}

// IsBy reports whether the commit is by the person with this address. Uncommitted edits
// are the reader's own.
func (c Commit) IsBy(email string) bool { return c.ID == "" || strings.EqualFold(c.Email, email) }

// IsSameWork reports whether two commits are one, or one is the other rebased.
func (c Commit) IsSameWork(other Commit) bool {
	return c.ID == other.ID || c.Authored.Equal(other.Authored) && c.Email == other.Email && c.Subject == other.Subject && slices.Equal(c.Files(), other.Files())
}

// A Position is where HEAD is.
type Position struct {
	Head string // empty before the first commit
	// Branch is the one checked out or being rebased, or empty.
	Branch string
	// Operation is the git command that is half done, such as "rebase", or empty.
	Operation string
}

// Continue returns the command that finishes the operation.
func (p Position) Continue() fix.Fix {
	if p.Operation == "bisect" {
		return fix.Git("bisect", "reset")
	}
	return fix.Git(p.Operation, "--continue")
}

// WaysOut says both ways out of the operation.
func (p Position) WaysOut() string {
	if p.Operation == "bisect" {
		return p.Continue().String()
	}
	return p.Continue().String() + ", or " + fix.Git(p.Operation, "--abort").String()
}
