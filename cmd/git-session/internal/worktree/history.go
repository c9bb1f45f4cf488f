package worktree

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/history"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/gitnotes/git"
)

const (
	// linesDir keeps the lines of files that were uncommitted when an item was finished.
	// Git has no object of those, and the next item's change begins from them.
	linesDir     = "lines"
	maxKeptLines = 400
)

// A History implements [task.History] with a fixed number of git processes. It lives for one
// command, and so holds that command's context.
type History struct {
	*Files
	ctx  context.Context
	tree *Tree
	head string
	// scan is nil for the code of a commit.
	scan    *WorkTree
	isLocal func(*record.Record) bool

	// log returns the latest commits up to head, with their edits.
	log func(limit int) ([]task.Commit, error)

	lines   map[string]task.Lines // by blob
	commits []task.Commit
	limit   int // of commits
	strays  map[string][]string
	err     error
}

// HistoryOfWorkTree sees the work tree, which is on head. IsLocal tells the records that
// were written in this clone.
func (t *Tree) HistoryOfWorkTree(ctx context.Context, scan *WorkTree, head string, isLocal func(*record.Record) bool) *History {
	s := t.HistoryOfCommit(ctx, scan.Files, head)
	s.scan = scan
	s.isLocal = isLocal
	return s
}

// HistoryOfCommit sees the content of a commit.
func (t *Tree) HistoryOfCommit(ctx context.Context, content *Files, commit string) *History {
	return &History{
		Files:  content,
		ctx:    ctx,
		tree:   t,
		head:   commit,
		log:    func(limit int) ([]task.Commit, error) { return t.History.WithRenames(ctx, commit, limit) },
		lines:  make(map[string]task.Lines),
		strays: make(map[string][]string),
	}
}

// Err implements [task.History].
func (s *History) Err() error { return s.err }

func (s *History) note(err error) { s.err = cmp.Or(s.err, err) }

// WroteHere implements [task.History].
func (s *History) WroteHere(r *record.Record) bool { return s.isLocal != nil && s.isLocal(r) }

// Lines implements [task.History].
func (s *History) Lines(file record.File) task.Lines {
	lines, known := s.lines[file.Blob]
	if !known && file.Blob != "" {
		lines = s.readLines(file)
		s.lines[file.Blob] = lines
	}
	return lines
}

func (s *History) readLines(file record.File) task.Lines {
	if s.scan != nil && s.Blob(file.Path) == file.Blob {
		if content, ok := s.tree.ReadText(file.Path); ok {
			return task.LinesOf(content)
		}
	}
	if !git.IsObjectID(file.Blob) {
		return task.Lines{Unreadable: true}
	}
	lines, err := s.tree.History.Lines(s.ctx, file.Blob)
	s.note(err)
	if !lines.Unreadable {
		return lines
	}
	kept, err := s.tree.dir.Read(linesDir + "/" + file.Blob)
	return task.Lines{Hashes: record.Hashes(kept).List(), Unreadable: err != nil}
}

// ReadText returns a regular file of the work tree, unless it is too large for a sketch.
func (t *Tree) ReadText(path string) (content []byte, ok bool) {
	if info, err := os.Lstat(t.path(path)); err != nil || !info.Mode().IsRegular() || info.Size() > history.MaxBlob {
		return nil, false
	}
	content, err := os.ReadFile(t.path(path))
	return content, err == nil
}

// KeepLines saves the lines of uncommitted files, if it can. Without them, the next sketch
// has fewer lines.
func (s *History) KeepLines(dirty []record.File) {
	dir := s.tree.dir
	kept := dir.List(linesDir)
	wanted := make(map[string]bool)
	for _, f := range list.First(dirty, maxKeptLines/2) {
		wanted[f.Blob] = true
		if !git.IsObjectID(f.Blob) || slices.Contains(kept, f.Blob) {
			continue
		}
		if lines := s.Lines(f); !lines.Unreadable {
			_ = dir.Write(linesDir+"/"+f.Blob, []byte(record.HashesOf(lines.Hashes)))
		}
	}
	for _, blob := range kept {
		if len(kept) > maxKeptLines && !wanted[blob] {
			_ = dir.Remove(linesDir + "/" + blob)
		}
	}
}

// Commits implements [task.History].
func (s *History) Commits(reach time.Time) []task.Commit {
	if s.limit == 0 {
		s.readHistory(history.MaxListed)
	}
	if last := len(s.commits) - 1; s.limit < history.MaxReach && last >= s.limit && !reach.IsZero() && !s.commits[last].At.Before(reach) {
		s.readHistory(history.MaxReach)
	}
	return s.commits
}

func (s *History) readHistory(limit int) {
	commits, err := s.log(limit)
	s.note(err)
	s.limit = limit
	s.commits = append([]task.Commit{s.Uncommitted()}, commits...)
}

// Uncommitted returns the edits of the work tree, as a commit with no id.
func (s *History) Uncommitted() (c task.Commit) {
	if s.scan == nil {
		return c
	}
	created := make(map[string]string) // by blob
	for _, f := range s.scan.Dirty() {
		edit := task.Edit{Path: f.Path, Old: s.scan.headBlobs[f.Path], New: f.Blob}
		c.Edits = append(c.Edits, edit)
		if edit.Old == "" {
			created[edit.New] = edit.Path
		}
	}
	for i, edit := range c.Edits {
		if edit.New == "" {
			c.Edits[i].To = created[edit.Old]
		}
	}
	return c
}

// InNoBranch implements [task.History].
func (s *History) InNoBranch(commits []string) []string {
	question := strings.Join(commits, " ")
	strays, known := s.strays[question]
	if !known {
		var err error
		strays, err = s.tree.History.InNoBranch(s.ctx, s.head, commits)
		s.note(err)
		s.strays[question] = strays
	}
	return strays
}

// Places implements [task.History].
func (s *History) Places(branch string) []task.Place {
	if s.tree.places == nil {
		places, err := s.tree.findPlaces(s.ctx)
		s.note(err)
		s.tree.places = append([]task.Place{}, places...)
	}
	const others = 24
	var likely, rest []task.Place
	for _, p := range s.tree.places {
		switch {
		case p.ID == s.head:
		case p.Kind != task.OnBranch && p.Kind != task.OnRemote, p.IsBranch(branch):
			likely = append(likely, p)
		default:
			rest = append(rest, p)
		}
	}
	return append(likely, list.First(rest, others)...)
}

// BlobAt implements [task.History].
func (s *History) BlobAt(place task.Place, path string) string {
	if place.Kind == task.InSnapshot {
		return s.tree.blobInSnapshot(place.ID, path, s.Blob(path))
	}
	revisions := []string{place.ID}
	if place.Kind == task.InStash {
		revisions = append(revisions, place.ID+"^3") // its untracked files
	}
	for _, revision := range revisions {
		object, err := s.tree.History.Object(s.ctx, revision+":"+path)
		s.note(err)
		if object.ID != "" {
			return object.ID
		}
	}
	return ""
}

// PathOfWorktree implements [task.History].
func (s *History) PathOfWorktree(id string) string { return s.tree.PathOfWorktree(id) }
