package history

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/task"
	"git-session/gitnotes/git"
)

var logOptions = []string{"log", "--no-show-signature", "--no-notes", "--no-color", "--no-renames", "--no-follow", "--encoding=UTF-8", "-z"}

func logArgs(args ...string) []string { return slices.Concat(logOptions, args) }

const commitFormat = "--format=%x01%H%x02%ct%x02%at%x02%an%x02%ae%x02%P%x02%s"

// Recent returns the latest commits up to head, without their edits.
func (h *Reader) Recent(ctx context.Context, head string, count int) ([]task.Commit, error) {
	return h.log(ctx, "", head, count)
}

// Between returns the commits in head and not in base, newest first, with their edits. An
// empty base is the start of history, and one that this clone lacks gives none.
func (h *Reader) Between(ctx context.Context, base, head string, limit int) ([]task.Commit, error) {
	return h.log(ctx, base, head, limit, "--raw", "--no-abbrev", "--root")
}

// WithRenames returns the latest commits with their edits. A first commit has none: in a
// shallow clone it would seem to create every file.
func (h *Reader) WithRenames(ctx context.Context, head string, limit int) ([]task.Commit, error) {
	return h.log(ctx, "", head, limit, "--raw", "--no-abbrev", h.renameOption())
}

func (h *Reader) renameOption() string {
	if h.isPartial() { // it may lack the contents to compare
		return "--find-renames=100%"
	}
	return "--find-renames"
}

func (h *Reader) log(ctx context.Context, base, head string, limit int, options ...string) ([]task.Commit, error) {
	if head == "" || base == head {
		return nil, nil
	}
	args := append(logArgs(options...), commitFormat, "--max-count="+strconv.Itoa(limit), head)
	ids := []string{head}
	if base != "" {
		args = append(args, "^"+base)
		ids = append(ids, base)
	}
	out, err := h.ask(ctx, ids, append(args, "--"))
	return h.parseCommits(out), UnlessUnknown(err)
}

// parseCommits sets our generated files apart from the edits.
func (h *Reader) parseCommits(out string) []task.Commit {
	var commits []task.Commit
	for fields := git.Fields(out); len(fields) > 0; fields = fields[1:] {
		if header, ok := strings.CutPrefix(fields[0], "\x01"); ok {
			commits = append(commits, parseHeader(header))
			continue
		}
		meta := strings.Fields(fields[0]) // :oldmode newmode oldblob newblob status
		if len(meta) != 5 || len(fields) < 2 || len(commits) == 0 {
			continue
		}
		fields = fields[1:]
		last := &commits[len(commits)-1]
		edit := task.Edit{Path: fields[0], Old: presentBlob(meta[2]), New: presentBlob(meta[3])}
		if meta[4][0] == 'R' && len(fields) > 1 {
			fields = fields[1:]
			last.Edits = append(last.Edits, task.Edit{Path: edit.Path, Old: edit.Old, To: fields[0]})
			edit = task.Edit{Path: fields[0], New: edit.New}
		}
		if h.generated.IsGenerated(edit.Path) {
			last.Generated = append(last.Generated, edit.Path)
		} else {
			last.Edits = append(last.Edits, edit)
		}
	}
	return commits
}

func parseHeader(header string) task.Commit {
	var parts [7]string
	copy(parts[:], strings.SplitN(header, "\x02", len(parts)))
	return task.Commit{
		ID:       parts[0],
		At:       unixTime(parts[1]),
		Authored: unixTime(parts[2]),
		Author:   parts[3],
		Email:    strings.ToLower(parts[4]),
		Parents:  strings.Fields(parts[5]),
		Subject:  parts[6],
	}
}

// presentBlob turns git's id of all zeros into none.
func presentBlob(id string) string {
	if strings.Trim(id, "0") == "" {
		return ""
	}
	return id
}

func unixTime(digits string) time.Time {
	seconds, _ := strconv.ParseInt(digits, 10, 36)
	return time.Unix(seconds, 0).UTC()
}
