package task

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"git-session/cmd/git-session/internal/record"
)

// A tree maps paths to content. A file's content serves as its blob id.
type tree map[string]string

// editsTo returns what turns one tree into another.
func (t tree) editsTo(next tree) (edits []Edit) {
	all := maps.Clone(t)
	maps.Copy(all, next)
	for _, path := range slices.Sorted(maps.Keys(all)) {
		if t[path] != next[path] {
			edits = append(edits, Edit{Path: path, Old: t[path], New: next[path]})
		}
	}
	return edits
}

// repository is a repository in memory.
type repository struct {
	NoHistory
	files   tree
	commits []Commit
	stash   tree
}

func (s *repository) Blob(path string) string                    { return s.files[path] }
func (s *repository) Fingerprint([]string, []record.File) string { return fmt.Sprint(s.files) }
func (s *repository) Lines(file record.File) Lines               { return LinesOf([]byte(file.Blob)) }
func (s *repository) Commits(time.Time) []Commit                 { return s.commits }
func (s *repository) Places(string) []Place                      { return []Place{{Kind: InStash}} }
func (s *repository) BlobAt(_ Place, path string) string         { return s.stash[path] }
func (s *repository) WroteHere(*record.Record) bool              { return true }

func (s *repository) PathOf(blob string) string {
	for path, content := range s.files {
		if content == blob {
			return path
		}
	}
	return ""
}

// finishing returns the record of an item that turned one tree into another, in the
// worktree "here".
func finishing(before, after tree) record.Record {
	done := record.Record{Kind: record.KindDone, Key: "k"}
	var revisions []Revision
	for _, edit := range before.editsTo(after) {
		done.Files = append(done.Files, record.File{Path: edit.Path, Blob: edit.New})
		revisions = append(revisions, Revision{Edit: edit, Before: LinesOf([]byte(edit.Old)), After: LinesOf([]byte(edit.New))})
	}
	done.Sketch = NewSketch(revisions)
	done.Sketch.Worktree = "here"
	done.Sketch.Parts = PartsOf([]Patch{{Revisions: revisions}}, func(path string) (Lines, Lines, bool) {
		return LinesOf([]byte(before[path])), LinesOf([]byte(after[path])), true
	})
	return done
}
