package agent

import (
	"context"
	"slices"
	"time"

	"git-session/cmd/git-session/internal/conversation"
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

// An activity is what was done to the files in this worktree since a moment.
type activity struct {
	Now     moment
	Changed []string
}

// activitySince compares the work tree with a moment. The zero moment stands for HEAD.
func activitySince(ctx context.Context, w *workspace.Workspace, then moment) (activity, error) {
	c, err := w.Current(ctx)
	if err != nil {
		return activity{}, err
	}
	outputs := c.State.Outputs()
	a := activity{Now: moment{c.Code.Fingerprint(nil, outputs), w.Position.Head, c.Code.Dirty()}}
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
	touched := slices.Concat(record.Paths(then.Dirty), record.Paths(a.Now.Dirty))
	if then.Commit != w.Position.Head && w.Position.Head != "" && err == nil {
		var committed []string
		committed, err = w.History().CommittedHere(ctx, then.Commit)
		touched = append(touched, committed...)
	}
	isTouched := conversation.NewPaths(touched)
	for _, file := range c.Code.WithBlobs(changed) {
		if isTouched[file.Path] && !slices.Contains(outputs, file) {
			a.Changed = append(a.Changed, file.Path)
		}
	}
	return a, err
}

// lastReport returns when progress was last recorded in the worktree, by the files' clock.
func (h *hook) lastReport() time.Time {
	marker, err := h.own.Stat(workspace.ReportedFile)
	if err != nil {
		return time.Time{}
	}
	return marker.ModTime()
}

// isUnreported reports whether any of the files changed after that.
func (h *hook) isUnreported(files []string) bool {
	reported := h.lastReport()
	return slices.ContainsFunc(files, func(file string) bool { return h.Modified(file).After(reported) })
}
