package history

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/list"
	"git-session/gitnotes/git"
)

// A Stash is an entry of git stash.
type Stash struct {
	Name, Branch, Message string
	At                    time.Time
}

// Stashes returns the latest stashes, the newest first.
func (h *Reader) Stashes(ctx context.Context) (stashes []Stash, err error) {
	if tip, err := h.repo.Ref(ctx, "refs/stash"); tip == "" || err != nil {
		return nil, err
	}
	out, err := h.repo.Command(logArgs("--walk-reflogs", commitFormat, "--max-count=50", "refs/stash", "--")...).Text(ctx)
	for i, c := range h.parseCommits(out) {
		place, message, _ := strings.Cut(c.Subject, ": ") // git does not translate these
		stash := Stash{Name: fmt.Sprintf("stash@{%d}", i), Branch: strings.TrimPrefix(place, "On "), Message: message, At: c.At}
		if branch, isUnnamed := strings.CutPrefix(place, "WIP on "); isUnnamed {
			stash.Branch = branch
			stash.Message = ""
		}
		stashes = append(stashes, stash)
	}
	return stashes, err
}

// StashesOn returns those that were made on a branch.
func (h *Reader) StashesOn(ctx context.Context, branch string) ([]Stash, error) {
	stashes, err := h.Stashes(ctx)
	return list.Where(stashes, func(s Stash) bool { return s.Branch == branch }), err
}

// CommittedHere returns the files of the commits that were made in this worktree since
// HEAD was at a commit. What a pull, a merge or a switch brought is not among them.
func (h *Reader) CommittedHere(ctx context.Context, since string) (paths []string, err error) {
	format := strings.Replace(commitFormat, "%s", "%gs", 1)
	out, err := h.repo.Command(logArgs("--walk-reflogs", format, "--raw", "--no-abbrev", "--root", "--max-count=50", "HEAD", "--")...).Text(ctx)
	for _, entry := range h.parseCommits(out) {
		if entry.ID == since {
			break
		}
		if action, _, _ := strings.Cut(entry.Subject, ":"); strings.HasPrefix(action, "commit") || action == "revert" {
			paths = append(paths, entry.Files()...)
		}
	}
	return paths, err
}

// A move is one line of a reflog.
type move struct {
	from, to string
	at       time.Time
	message  string // git does not translate it
}

// moves returns a reflog, the oldest first. Every command reads its branch's, so the plain
// file is read where there is one.
func (h *Reader) moves(ctx context.Context, gitDir, ref string) []move {
	if storage := h.repo.Settings.Get("extensions.refstorage"); storage != "" && storage != "files" {
		return h.movesThroughGit(ctx, ref)
	}
	return movesInFile(gitDir, ref)
}

func movesInFile(gitDir, ref string) (moves []move) {
	log, _ := os.ReadFile(filepath.Join(gitDir, "logs", filepath.FromSlash(ref))) // reflogs may be off
	for line := range strings.Lines(string(log)) {
		header, message, _ := strings.Cut(strings.TrimSpace(line), "\t")
		if fields := strings.Fields(header); len(fields) >= 4 { // from to name address seconds zone
			moves = append(moves, move{from: fields[0], to: fields[1], at: unixTime(fields[len(fields)-2]), message: message})
		}
	}
	return moves
}

// movesThroughGit reads every branch's reflog at once when it is asked for a second one, so
// that the number of processes does not grow with the tasks.
func (h *Reader) movesThroughGit(ctx context.Context, ref string) []move {
	r := &h.reflogs
	if ref != "HEAD" {
		r.first = cmp.Or(r.first, ref)
	}
	if ref == "HEAD" || ref == r.first {
		return h.readReflogs(ctx, ref)[ref]
	}
	if r.branches == nil {
		r.branches = h.readReflogs(ctx, "--glob=refs/heads/*")
	}
	return r.branches[ref]
}

// reflogs holds what git has told of them, where they are not plain files.
type reflogs struct {
	// first is the branch that was asked for first, which is usually the only one.
	first    string
	branches map[string][]move
	// madeOn is the answer of [Reader.MadeOn].
	madeOn map[string]string
}

func (h *Reader) readReflogs(ctx context.Context, refs string) map[string][]move {
	out, _ := h.repo.Command(logArgs("--walk-reflogs", "--date=unix", "--format=%H %gD %gs", refs, "--")...).Text(ctx) // there may be none
	byRef := make(map[string][]move)
	for _, entry := range slices.Backward(git.Fields(out)) {
		fields := strings.SplitN(entry, " ", 3)
		if len(fields) != 3 {
			continue
		}
		ref, seconds, _ := strings.Cut(strings.TrimSuffix(fields[1], "}"), "@{")
		m := move{to: fields[0], at: unixTime(seconds), message: fields[2]}
		if earlier := byRef[ref]; len(earlier) > 0 {
			m.from = earlier[len(earlier)-1].to
		}
		byRef[ref] = append(byRef[ref], m)
	}
	return byRef
}

// A BranchCreation is where and when a branch was made in this clone.
type BranchCreation struct {
	Commit string
	At     time.Time
}

// BranchCreation is zero if that is not known, or if the branch is a copy of its namesake on a remote.
func (h *Reader) BranchCreation(ctx context.Context, branch string) BranchCreation {
	for _, m := range slices.Backward(h.moves(ctx, h.repo.CommonDir, "refs/heads/"+branch)) {
		isMaking := strings.HasPrefix(m.message, "branch: Created from ") || strings.HasPrefix(m.message, "branch: Reset to ")
		if isMaking && !strings.HasSuffix(m.message, "/"+branch) {
			return BranchCreation{Commit: m.to, At: m.at}
		} else if isMaking {
			break
		}
	}
	return BranchCreation{}
}

// WasCommittedOn reports whether a commit was made on a branch in this clone, as far as a
// plain reflog tells.
func (h *Reader) WasCommittedOn(branch, commit string) bool {
	return slices.ContainsFunc(movesInFile(h.repo.CommonDir, "refs/heads/"+branch), func(m move) bool {
		return m.to == commit && strings.HasPrefix(m.message, "commit")
	})
}

// A Checkout is a branch's tip at a time when this worktree left it. It outlives the branch.
type Checkout struct {
	Tip string
	At  time.Time
}

// Checkouts returns them by branch, the latest first.
func (h *Reader) Checkouts(ctx context.Context) map[string][]Checkout {
	checkouts := make(map[string][]Checkout)
	for _, m := range slices.Backward(h.moves(ctx, h.repo.GitDir, "HEAD")) {
		if rest, isSwitch := strings.CutPrefix(m.message, "checkout: moving from "); isSwitch {
			branch, _, _ := strings.Cut(rest, " ")
			checkouts[branch] = append(checkouts[branch], Checkout{Tip: m.from, At: m.at})
		}
	}
	return checkouts
}

// EarlierNames returns the names that a branch had before "git branch -m", the latest first.
func (h *Reader) EarlierNames(ctx context.Context, branch string) (names []string) {
	for _, m := range slices.Backward(h.moves(ctx, h.repo.CommonDir, "refs/heads/"+branch)) {
		if rest, isRename := strings.CutPrefix(m.message, "Branch: renamed refs/heads/"); isRename {
			name, _, _ := strings.Cut(rest, " ")
			names = append(names, name)
		}
	}
	return names
}

// WasAt reports whether a branch's reflog holds a commit.
func (h *Reader) WasAt(ctx context.Context, branch, commit string) (bool, error) {
	out, err := h.repo.Command("rev-list", "--walk-reflogs", "refs/heads/"+branch, "--").Text(ctx)
	return commit != "" && strings.Contains(out, commit), err
}

// MadeOn returns, for each commit that was made in this worktree, the branch that was checked out. That
// outlives the branch.
func (h *Reader) MadeOn(ctx context.Context) map[string]string {
	if h.reflogs.madeOn != nil {
		return h.reflogs.madeOn
	}
	head, _ := h.repo.SymbolicRef(ctx, "HEAD") // it is empty on a detached one
	branch := strings.TrimPrefix(head, "refs/heads/")
	madeOn := make(map[string]string)
	for _, m := range slices.Backward(h.moves(ctx, h.repo.GitDir, "HEAD")) {
		action, rest, _ := strings.Cut(m.message, ": ")
		if from, isSwitch := strings.CutPrefix(rest, "moving from "); isSwitch && action == "checkout" {
			branch, _, _ = strings.Cut(from, " ")
		}
		if strings.HasPrefix(action, "commit") || action == "cherry-pick" || action == "revert" {
			madeOn[m.to] = branch
		}
	}
	h.reflogs.madeOn = madeOn
	return madeOn
}

// CutFrom returns the branch, or the remote's branch, that another was made from. It is empty if
// that is not known.
func (h *Reader) CutFrom(ctx context.Context, branch string) string {
	moves := h.moves(ctx, h.repo.CommonDir, "refs/heads/"+branch)
	if len(moves) == 0 {
		return ""
	}
	start, isCreation := strings.CutPrefix(moves[0].message, "branch: Created from ")
	if !isCreation {
		return ""
	}
	if start != "HEAD" {
		return strings.TrimPrefix(strings.TrimPrefix(start, "refs/heads/"), "refs/remotes/")
	}
	for _, m := range slices.Backward(h.moves(ctx, h.repo.GitDir, "HEAD")) {
		from, isSwitch := strings.CutPrefix(m.message, "checkout: moving from ")
		if from, isToIt := strings.CutSuffix(from, " to "+branch); isSwitch && isToIt && m.to == moves[0].to && m.at.Sub(moves[0].at).Abs() <= time.Second {
			start = from
		}
	}
	return strings.TrimPrefix(start, "HEAD")
}

// BranchAt returns a function that gives the branch which a worktree was on at a time, as far as a plain
// reflog reaches. Now is the one that it is on.
func BranchAt(gitDir, now string) func(time.Time) (branch string, known bool) {
	moves := movesInFile(gitDir, "HEAD")
	return func(at time.Time) (string, bool) {
		branch := now
		for _, m := range slices.Backward(moves) {
			if !m.at.After(at) {
				return branch, true
			}
			if from, isSwitch := strings.CutPrefix(m.message, "checkout: moving from "); isSwitch {
				branch, _, _ = strings.Cut(from, " ")
			}
		}
		return "", false
	}
}
