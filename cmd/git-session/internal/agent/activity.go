package agent

import (
	"context"
	"path"
	"slices"
	"time"

	"git-session/cmd/git-session/internal/local"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/workspace"
)

// A moment is the content of the work tree at one time.
type moment struct {
	// Fingerprint leaves out what checks have created.
	Fingerprint string        `json:"fingerprint"`
	Commit      string        `json:"commit"`
	Dirty       []record.File `json:"dirty,omitempty"`
}

// An activity is what has happened to the files since a moment.
type activity struct {
	Now     moment
	Changed []string
	// Unreported says that a file changed after progress was last recorded.
	Unreported bool
}

// activitySince compares the work tree with a moment. The zero moment stands for HEAD.
func activitySince(ctx context.Context, w *workspace.Workspace, then moment) (activity, error) {
	c, err := w.Current(ctx)
	if err != nil {
		return activity{}, err
	}
	outputs := c.State.Outputs()
	a := activity{Now: moment{c.Code.Fingerprint(nil, outputs), w.Position.Head, record.Limited(c.Code.Dirty(), record.MaxFiles)}}
	if then.Fingerprint == a.Now.Fingerprint {
		return a, nil
	}
	if then.Fingerprint == "" {
		then.Commit = w.Position.Head
	}
	edits, known, err := w.EditsSince(ctx, c.Code, then.Commit, then.Dirty)
	changed := task.Commit{Edits: edits}.Files()
	if !known {
		changed = record.Paths(a.Now.Dirty)
	}
	var reported time.Time
	if marker, err := w.WorktreeDir.Stat(workspace.ReportedFile); err == nil {
		reported = marker.ModTime()
	}
	for _, file := range c.Code.Files(changed) {
		if !slices.Contains(outputs, file) {
			a.Changed = append(a.Changed, file.Path)
			a.Unreported = a.Unreported || modified(w.Files, file.Path).After(reported)
		}
	}
	return a, err
}

// modified returns when a file changed. For a deleted one, its folder knows.
func modified(files *local.Dir, file string) time.Time {
	for ; ; file = path.Dir(file) {
		if info, err := files.Lstat(file); err == nil {
			return info.ModTime()
		} else if file == "." {
			return time.Time{}
		}
	}
}
