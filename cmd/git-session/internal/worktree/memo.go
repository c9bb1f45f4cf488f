package worktree

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/local"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/vault"
	"git-session/gitnotes/git"
)

const (
	memoFile       = "history.json"
	maxMemoEntries = 24
	maxMemoAnswer  = 64 << 10
)

// History answers questions about commits. They are asked by object id, so an
// answer never changes, and the latest few are kept on disk: a second status on
// the same commits starts no process for them. Measured on a task with one commit
// since its handoff, that takes 1.9 ms off the 40 of start.
type History struct {
	*Tree
	answers   []answer
	learned   bool
	known     []task.Place      // as places found them
	snapshots []*vault.Manifest // as places found them
	catFile   *git.Process      // started when first needed
}

type answer struct {
	Question string `json:"question"`
	Output   []byte `json:"output"`
}

// History returns the worktree's history. Call Close when done.
func (t *Tree) History() *History {
	answers, _ := local.Load[[]answer](t.dir, memoFile)
	return &History{Tree: t, answers: answers}
}

// Close keeps new answers for the next command, if it can.
func (h *History) Close() {
	if h.catFile != nil {
		_ = h.catFile.Close() // it has given every answer
	}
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
		out, err := h.offline(args...).WithEnv(literalPaths...).WithConfig("log.showRoot=false").Text(ctx)
		return out, h.explain(ctx, err, ids...)
	})
}

// offline keeps a partial clone from going to the network for what it lacks.
func (t *Tree) offline(args ...string) *git.Command {
	return t.repo.Command(args...).WithEnv("GIT_NO_LAZY_FETCH=1")
}

// explain tells a commit that this clone lacks from any other failure of git, which
// has the same exit status.
func (t *Tree) explain(ctx context.Context, err error, ids ...string) error {
	if !git.Exited(err, 128) {
		return err
	}
	found, checkErr := t.offline("cat-file", "--batch-check").WithStdin(strings.NewReader(strings.Join(ids, "\n") + "\n")).Text(ctx)
	if t.isPartial() || checkErr == nil && strings.Contains(found, " missing") {
		return fmt.Errorf("%w: %w", ErrUnknownCommit, err)
	}
	return err
}

func (t *Tree) isPartial() bool {
	return slices.ContainsFunc(t.repo.Settings, func(s git.Setting) bool {
		return s.Key == "extensions.partialclone" || strings.HasSuffix(s.Key, ".promisor")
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
		h.answers = append(h.answers, answer{question, []byte(out)})
		h.learned = true
	}
	return out, err
}

// ForgetPlaces has branches, stashes and snapshots looked for again.
func (h *History) ForgetPlaces() { h.known = nil }
