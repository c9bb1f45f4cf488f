package worktree

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/local"
	"git-session/cmd/git-session/internal/record"
	"git-session/gitnotes/git"
)

const (
	memoFile       = "history.json"
	maxMemoEntries = 24
	maxMemoAnswer  = 64 << 10
)

// History answers questions about commits. They are asked by object id, so an
// answer never changes, and the latest few are kept on disk: a second status on
// the same commits starts no process for them.
type History struct {
	*Tree
	answers []answer
	learned bool
}

type answer struct {
	Question string `json:"question"`
	Output   []byte `json:"output"`
}

// History returns the worktree's history. Call Save when done.
func (t *Tree) History() *History {
	answers, _ := local.Load[[]answer](t.dir, memoFile)
	return &History{Tree: t, answers: answers}
}

// Save keeps new answers for the next command, if it can.
func (h *History) Save() {
	if h.learned && !h.isShallow() { // deepening a shallow clone changes answers
		_ = local.Save(h.dir, memoFile, h.answers[max(0, len(h.answers)-maxMemoEntries):])
	}
}

// ask runs git with args, which name the commits in ids. Those may come from a
// fetched record, so they are checked before they reach a command line.
func (h *History) ask(ctx context.Context, ids, args []string) (string, error) {
	if i := slices.IndexFunc(ids, func(id string) bool { return !git.IsObjectID(id) }); i >= 0 {
		return "", fmt.Errorf("%w: %q", ErrUnknownCommit, ids[i])
	}
	return h.remember(strings.Join(args, " "), func() (string, error) {
		// A partial clone would go to the network for a commit that it lacks.
		out, err := h.repo.Command(args...).WithEnv("GIT_NO_LAZY_FETCH=1").Text(ctx)
		if git.Exited(err, 128) {
			return "", fmt.Errorf("%w: %w", ErrUnknownCommit, err)
		}
		return out, err
	})
}

func (h *History) remember(question string, find func() (string, error)) (string, error) {
	question = record.Digest(question)[:24]
	if i := slices.IndexFunc(h.answers, func(a answer) bool { return a.Question == question }); i >= 0 {
		found := h.answers[i]
		h.answers = append(slices.Delete(h.answers, i, i+1), found)
		return string(found.Output), nil
	}
	out, err := find()
	if err == nil && len(out) <= maxMemoAnswer {
		h.answers, h.learned = append(h.answers, answer{question, []byte(out)}), true
	}
	return out, err
}
