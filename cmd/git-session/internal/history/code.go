package history

import (
	"cmp"
	"context"
	"time"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/gitnotes/git"
)

// Code is the files of a commit, with the commits before it. It reads only what it is asked for, and so
// serves where few files are. It lives for one command, and holds that command's context.
type Code struct {
	task.NoHistory
	ctx     context.Context
	reader  *Reader
	commit  string
	commits []task.Commit
	blobs   map[string]string // by path
	err     error
}

// CodeAt returns the code of a commit. Commits is its history, if that is needed.
func (h *Reader) CodeAt(ctx context.Context, commit string, commits []task.Commit) *Code {
	return &Code{ctx: ctx, reader: h, commit: commit, commits: commits, blobs: make(map[string]string)}
}

// Blob implements [task.History].
func (c *Code) Blob(path string) string {
	if _, known := c.blobs[path]; !known {
		found, err := c.reader.Object(c.ctx, c.commit+":"+path)
		c.err = cmp.Or(c.err, err)
		c.blobs[path] = found.ID
	}
	return c.blobs[path]
}

// Lines implements [task.History].
func (c *Code) Lines(file record.File) task.Lines {
	lines, err := c.reader.Lines(c.ctx, file.Blob)
	c.err = cmp.Or(c.err, err)
	return lines
}

// Commits implements [task.History].
func (c *Code) Commits(time.Time) []task.Commit { return c.commits }

// Err implements [task.History].
func (c *Code) Err() error { return c.err }

// Lines returns those of a blob, which is read once.
func (h *Reader) Lines(ctx context.Context, blob string) (task.Lines, error) {
	lines, known := h.lines[blob]
	if known || blob == "" {
		return lines, nil
	}
	lines.Unreadable = true
	if git.IsObjectID(blob) {
		found, err := h.Object(ctx, blob)
		if err != nil {
			return lines, err
		}
		if found.Blob != nil {
			lines = task.LinesOf(found.Blob)
		}
	}
	h.lines[blob] = lines
	return lines, nil
}
