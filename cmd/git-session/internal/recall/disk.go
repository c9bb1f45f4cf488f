package recall

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"git-session/cmd/git-session/internal/history"
	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/store"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/workspace"
	"hash"
	"maps"
	"slices"
	"time"
)

// OnDisk returns a finder that starts no git. It knows the files as they are on disk, and the renames
// that the last command saw.
func OnDisk(read func(...journal.IndexKey) ([]*record.Record, error), files *store.Dir, renames history.Renames, now time.Time) *Finder {
	return &Finder{Read: read, Files: files, Renames: renames, Judge: func(state *task.State) (*task.Judge, error) {
		code := disk{files: files, renames: renames, newHash: sha1.New}
		if last := state.Last(); last != nil && len(last.Commit) == 2*sha256.Size {
			code.newHash = sha256.New
		}
		return task.NewJudge(state, task.Inputs{Code: code, Now: now, Reader: task.Reader{Exists: files.Exists}}), nil
	}}
}

// A disk is as much of a [task.History] as can be had without git.
type disk struct {
	task.NoHistory
	files   *store.Dir
	renames history.Renames
	newHash func() hash.Hash
}

func (d disk) Blob(path string) string {
	content, err := d.files.ReadStart(path, workspace.MaxFile)
	if err != nil {
		return ""
	}
	sum := d.newHash()
	fmt.Fprintf(sum, "blob %d\x00%s", len(content), content)
	return hex.EncodeToString(sum.Sum(nil))
}

func (d disk) Lines(file record.File) task.Lines {
	content, err := d.files.ReadStart(file.Path, workspace.MaxFile)
	if err != nil {
		return task.Lines{Unreadable: true}
	}
	return task.LinesOf(content)
}

// Commits gives one change that takes each renamed file to its present name.
func (d disk) Commits(time.Time) []task.Commit {
	var renamed task.Commit
	for _, name := range slices.Sorted(maps.Keys(d.renames.From)) {
		if !d.files.Exists(name) {
			continue
		}
		for _, old := range d.renames.Names(name)[1:] {
			renamed.Edits = append(renamed.Edits, task.Edit{Path: old, Old: "?", To: name})
		}
	}
	return []task.Commit{renamed}
}
