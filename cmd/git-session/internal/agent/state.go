package agent

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/local"
)

const (
	stateFile = "hooks.json"
	stepsFile = "steps.json"
)

// hookState is what the hooks of one worktree remember between calls.
type hookState struct {
	// Started and StartedAt identify the last packet given, to notice a repeat.
	Started   string    `json:"started"`
	StartedAt time.Time `json:"started_at"`
	// Turn is the work tree when the present turn began.
	Turn moment `json:"turn"`
	// Blocked lists the latest fingerprints that a stop was blocked for.
	Blocked []string `json:"blocked"`
	// Saved is the work tree at the last save point.
	Saved   moment    `json:"saved"`
	SavedAt time.Time `json:"saved_at"`
}

// stepState is the tool hook's own, kept small since that hook runs so often.
type stepState struct {
	Steps    int    `json:"steps"`
	LastCall string `json:"last_call"`
	// Reported is the time of the report that Steps counts from.
	Reported time.Time `json:"reported"`
	// Every is session.reportEvery, as of the settings files' times in Settings.
	Every    int    `json:"every"`
	Settings string `json:"settings"`
}

// update changes a state file under a lock, since a client may run hooks side by
// side. A damaged file counts as empty.
func update[T any](ctx context.Context, dir *local.Dir, file string, change func(*T) error) error {
	unlock, err := dir.Lock(ctx, file+".lock")
	if err != nil {
		return err
	}
	defer unlock()
	state, _ := local.Load[T](dir, file)
	if err := change(&state); err != nil {
		return err
	}
	return local.Save(dir, file, state)
}

// findWorktree looks for a work tree and its git directory without starting git.
// Both are empty outside one.
func findWorktree(dir string) (top, gitDir string) {
	dir, err := filepath.Abs(dir)
	for ; err == nil; dir = filepath.Dir(dir) {
		gitDir = filepath.Join(dir, ".git")
		if info, err := os.Stat(gitDir); err == nil && info.IsDir() {
			return dir, gitDir
		}
		if link, err := os.ReadFile(gitDir); err == nil {
			gitDir = strings.TrimSpace(strings.TrimPrefix(string(link), "gitdir:"))
			if !filepath.IsAbs(gitDir) {
				gitDir = filepath.Join(dir, gitDir)
			}
			// A linked worktree's or a submodule's, and not wherever a file may point.
			if _, err := os.Stat(filepath.Join(gitDir, "HEAD")); err == nil {
				return dir, gitDir
			}
			break
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	return "", ""
}
