package worktree

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/gitnotes/git"
)

// A StatusRun is git's view of the work tree, which may still be on its way. No file has been read for it.
type StatusRun struct {
	tree   *Tree
	status PendingStatus
	index  func() (listing, error)
}

// A suspect is a file whose content may differ from the index.
type suspect struct {
	file         // as in the index
	sparse  bool // if absent, it is only not checked out
	deleted bool
}

// A PendingStatus waits for a git status that has been started.
type PendingStatus func() (Status, error)

// BeginStatus starts git status in any folder of a work tree.
func BeginStatus(ctx context.Context, runner git.Runner) PendingStatus {
	pending := sync.OnceValues(func() (Status, error) { return readStatus(ctx, runner) })
	go pending() //nolint:errcheck // whoever waits gets the same result
	return pending
}

// StatusRun reads the index while git status runs.
func (t *Tree) StatusRun(ctx context.Context, status PendingStatus) *StatusRun {
	index := sync.OnceValues(func() (listing, error) { return listIndex(ctx, t.repo) })
	go index() //nolint:errcheck // whoever waits gets the same result
	return &StatusRun{tree: t, status: status, index: index}
}

// Wait returns once the survey has no process left.
func (s *StatusRun) Wait() {
	_, _ = s.status()
	_, _ = s.index()
}

// isPlaceholder knows what a sandbox puts over the dotfiles that it guards, for as long as
// a command runs: an empty file that nobody may write, or the null device.
func (t *Tree) isPlaceholder(file string) bool {
	if !strings.Contains("/"+file, "/.") {
		return false
	}
	info, err := os.Lstat(t.path(file))
	return err == nil && (info.Mode()&fs.ModeCharDevice != 0 || info.Mode().IsRegular() && info.Size() == 0 && info.Mode()&0o222 == 0)
}

// A WorkTree is the work tree at one moment: tracked files, and untracked ones that
// are not ignored.
type WorkTree struct {
	*Files
	Status
	// Work is Changes less the files that we generate.
	Work []Change

	headBlobs map[string]string // of every file that may differ from HEAD
}

// Unread returns a scan for a caller that compares no content. Changed files
// have no valid blob ids in it.
func (s *StatusRun) Unread() (*WorkTree, error) {
	index, err := s.index()
	return s.scanOf(&Files{files: index.files, isGenerated: s.tree.generated.IsGenerated}, err)
}

func (s *StatusRun) scanOf(content *Files, indexErr error) (*WorkTree, error) {
	status, err := s.status()
	status.Changes = slices.DeleteFunc(slices.Clone(status.Changes), s.tree.isNoWork)
	scan := &WorkTree{Files: content, Status: status, headBlobs: make(map[string]string)}
	for _, change := range status.Changes {
		if !content.isGenerated(change.Path) {
			scan.Work = append(scan.Work, change)
			scan.headBlobs[change.Path] = change.Head.ID
		}
	}
	return scan, cmp.Or(err, indexErr)
}

// Read completes the survey with the blob ids of the files that differ from the
// index.
func (s *StatusRun) Read(ctx context.Context) (*WorkTree, error) {
	index, err := s.index()
	staged := &Files{files: index.files, isGenerated: s.tree.generated.IsGenerated}
	staged.Fingerprint(nil, nil) // there is time while git status runs, and in a clean work tree it is the answer
	scan, err := s.scanOf(staged, err)
	if err != nil {
		return nil, err
	}
	var suspects []suspect
	for _, change := range scan.Changes {
		if change.Unstaged {
			f := file{path: change.Path}
			if i, ok := slices.BinarySearchFunc(index.files, change.Path, byPath); ok {
				f = index.files[i]
			}
			suspects = append(suspects, suspect{file: f, deleted: change.Deleted})
		}
	}
	for _, hidden := range index.hidden {
		suspects = append(suspects, hidden)
		if _, listed := scan.headBlobs[hidden.path]; !listed && !staged.isGenerated(hidden.path) {
			scan.headBlobs[hidden.path] = hidden.blob
		}
	}
	if len(suspects) == 0 {
		return scan, nil
	}
	current, err := s.tree.identify(ctx, suspects)
	scan.Files = scan.with(current)
	scan.notCheckedOut = s.tree.notCheckedOut(index.hidden)
	return scan, err
}

// Scan surveys the work tree and reads what has changed.
func (t *Tree) Scan(ctx context.Context) (*WorkTree, error) {
	return t.StatusRun(ctx, BeginStatus(ctx, t.repo.Runner)).Read(ctx)
}

// Dirty returns the files that differ from HEAD, ordered by path.
func (s *WorkTree) Dirty() []record.File {
	var dirty []record.File
	for path, headBlob := range s.headBlobs {
		if blob := s.Blob(path); blob != headBlob {
			dirty = append(dirty, record.File{Path: path, Blob: blob})
		}
	}
	slices.SortFunc(dirty, func(a, b record.File) int { return strings.Compare(a.Path, b.Path) })
	return dirty
}

// WorkWithout returns Work less the untracked files that are still as checks made them.
func (s *WorkTree) WorkWithout(outputs []record.File) []Change {
	isOutput := make(map[record.File]bool, len(outputs))
	for _, f := range outputs {
		isOutput[f] = true
	}
	return slices.DeleteFunc(slices.Clone(s.Work), func(c Change) bool {
		return c.Untracked && isOutput[record.File{Path: c.Path, Blob: s.Blob(c.Path)}]
	})
}

// HasTrackedLike returns a test for the files that look like their tracked neighbours: in
// the same folder, and with the same ending.
func (s *WorkTree) HasTrackedLike() (matches func(file string) bool) {
	kindOf := func(file string) string { return path.Dir(file) + "/*" + path.Ext(file) }
	isUntracked := s.Untracked()
	kinds := make(map[string]bool)
	for _, f := range s.files {
		if !isUntracked(f.path) && !s.isGenerated(f.path) {
			kinds[kindOf(f.path)] = true
		}
	}
	return func(file string) bool { return path.Ext(file) != "" && kinds[kindOf(file)] }
}

// Untracked returns a test for the files that are not in the index.
func (s *WorkTree) Untracked() (contains func(path string) bool) {
	untracked := make(map[string]bool)
	for _, change := range s.Changes {
		untracked[change.Path] = change.Untracked
	}
	return func(path string) bool { return untracked[path] }
}

// EditsSince returns the files whose content is not what it was at an earlier moment,
// ordered by path. That moment is given by the files that were dirty then, and by the
// changes from its commit to HEAD, with their old blob ids.
func (s *WorkTree) EditsSince(dirtyThen, committedSince []record.File) []task.Edit {
	then := maps.Clone(s.headBlobs)
	for _, f := range slices.Concat(committedSince, dirtyThen) {
		then[f.Path] = f.Blob
	}
	var edits []task.Edit
	for _, path := range slices.Sorted(maps.Keys(then)) {
		if now := s.Blob(path); now != then[path] && !s.isGenerated(path) {
			edits = append(edits, task.Edit{Path: path, Old: then[path], New: now})
		}
	}
	return edits
}

// IsDirty reports whether a file differs from HEAD.
func (s *WorkTree) IsDirty(path string) bool {
	headBlob, listed := s.headBlobs[path]
	return listed && headBlob != s.Blob(path)
}
