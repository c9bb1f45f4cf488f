package agent

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/client"
	"git-session/cmd/git-session/internal/conversation"
	"git-session/cmd/git-session/internal/gitdir"
)

// placeOf returns the place of what happens now. Known is the branch that was last seen there.
func placeOf(p gitdir.Place, known string) conversation.Place {
	branch, isKnown := p.Branch()
	switch {
	case isKnown:
	case branch == gitdir.ReftableHead:
		branch = cmp.Or(known, conversation.AnyBranch)
	default:
		branch = known
	}
	return conversation.Place{Worktree: p.Worktree(), Branch: branch}
}

// lastCommit returns the event for the commit that HEAD's reflog has last, if that was written since a time.
// It has the branch that the commit was made on, even if the same command line went on to another.
func lastCommit(p gitdir.Place, now conversation.Place, since time.Time) (commit conversation.Event, found bool) {
	commit = conversation.Event{Kind: conversation.Commit, Place: now}
	reflog := filepath.Join(p.GitDir, "logs", "HEAD")
	info, err := os.Stat(reflog)
	if err != nil { // git keeps none, or keeps it in tables
		return commit, true
	}
	if info.ModTime().Before(since) {
		return commit, false
	}
	for line := range client.LastLines(reflog) {
		ids, message, _ := strings.Cut(string(line), "\t")
		action, subject, _ := strings.Cut(message, ": ")
		if move, isMove := strings.CutPrefix(subject, "moving from "); isMove && action == "checkout" {
			commit.Branch, _, _ = strings.Cut(move, " ")
		}
		if fields := strings.Fields(ids); len(fields) > 1 && strings.HasPrefix(action, "commit") {
			commit.Commit = fields[1]
			commit.Text = subject
			return commit, true
		}
	}
	return commit, false
}
