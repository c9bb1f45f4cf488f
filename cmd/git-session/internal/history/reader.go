// Package history answers questions about commits, branches and reflogs: what a commit
// changed, where a branch forked, whether it was merged. It changes nothing in the repository.
package history

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/store"
	"git-session/cmd/git-session/internal/task"
	"git-session/gitnotes/git"
)

const (
	maxMemoEntries = 24
	maxMemoAnswer  = 64 << 10
)

var answersCache = store.Cache[[]answer]{Name: "history", Version: 1}

// Generated tells the files that git-session writes, which are no one's work.
type Generated interface {
	IsGenerated(path string) bool
	// GeneratedNames are the settings that decide it.
	GeneratedNames() string
}

// A Reader answers questions about commits. Most are asked by object id, so the answer never
// changes, and the latest few are kept on disk: a second status on the same commits starts no
// process for them. Measured on a task with one commit since its handoff, that takes 1.9 ms
// off the 40 of start.
type Reader struct {
	repo      *git.Repository
	generated Generated
	// dir holds the answers, and the other caches.
	dir     *store.Dir
	answers []answer // read when first needed
	learned bool
	catFile *git.Process // started when first needed
	reflogs reflogs
	lines   map[string]task.Lines // by blob
}

// NewReader returns the history of repo, which keeps its caches in dir. Call Close when done.
func NewReader(repo *git.Repository, dir *store.Dir, generated Generated) *Reader {
	return &Reader{repo: repo, dir: dir, generated: generated, lines: make(map[string]task.Lines)}
}

type answer struct {
	Question string `json:"question"`
	Output   []byte `json:"output"`
}

// Close keeps new answers for the next command, if it can.
func (h *Reader) Close() {
	if h.catFile != nil {
		_ = h.catFile.Close() // it has given every answer
	}
	if h.learned && !h.isShallow() { // deepening a shallow clone changes answers
		answersCache.Put(h.dir, "", h.answers[max(0, len(h.answers)-maxMemoEntries):])
	}
}

// ask runs git with args, which name the commits in ids. Those may come from a
// fetched record, so they are checked before they reach a command line.
func (h *Reader) ask(ctx context.Context, ids, args []string) (string, error) {
	if i := slices.IndexFunc(ids, func(id string) bool { return !git.IsObjectID(id) }); i >= 0 {
		return "", fmt.Errorf("%w: %q", ErrUnknownCommit, ids[i])
	}
	return h.remember(strings.Join(args, " "), func() (string, error) {
		out, err := h.offline(args...).WithEnv("GIT_LITERAL_PATHSPECS=1").WithConfig("log.showRoot=false").Text(ctx)
		return out, h.Explain(ctx, err, ids...)
	})
}

// offline keeps a partial clone from going to the network for what it lacks.
func (h *Reader) offline(args ...string) *git.Command {
	return h.repo.Command(args...).WithEnv("GIT_NO_LAZY_FETCH=1")
}

// Explain tells a commit that this clone lacks from any other failure of git, which
// has the same exit status.
func (h *Reader) Explain(ctx context.Context, err error, ids ...string) error {
	if !git.Exited(err, 128) {
		return err
	}
	found, checkErr := h.offline("cat-file", "--batch-check").WithStdin(strings.NewReader(strings.Join(ids, "\n") + "\n")).Text(ctx)
	if h.isPartial() || checkErr == nil && strings.Contains(found, " missing") {
		return fmt.Errorf("%w: %w", ErrUnknownCommit, err)
	}
	return err
}

func (h *Reader) isPartial() bool {
	return slices.ContainsFunc(h.repo.Settings, func(s git.Setting) bool {
		return s.Key == "extensions.partialclone" || strings.HasSuffix(s.Key, ".promisor")
	})
}

func (h *Reader) remember(question string, find func() (string, error)) (string, error) {
	if h.answers == nil {
		h.answers, _ = answersCache.Get(h.dir, "")
	}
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

func (h *Reader) isShallow() bool {
	_, err := os.Stat(filepath.Join(h.repo.CommonDir, "shallow"))
	return err == nil
}
