package history

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/record"
	"git-session/gitnotes/git"
)

const (
	// MaxListed bounds how many commits a question about history reads.
	MaxListed = 100
	// MaxReach bounds how far back one looks for what became of old work.
	MaxReach = 3000
)

// ErrUnknownCommit reports a commit that this clone does not have.
var ErrUnknownCommit = errors.New("unknown commit")

// UnlessUnknown drops the one failure that is an answer.
func UnlessUnknown(err error) error {
	if errors.Is(err, ErrUnknownCommit) {
		return nil
	}
	return err
}

// Count returns the number of commits in head and not in base. It is 0 if this clone
// lacks either.
func (h *Reader) Count(ctx context.Context, base, head string) (int, error) {
	count, err := h.count(ctx, base, head)
	return count, UnlessUnknown(err)
}

func (h *Reader) count(ctx context.Context, base, head string) (int, error) {
	if base == head {
		return 0, nil
	}
	out, err := h.ask(ctx, []string{base, head}, []string{"rev-list", "--count", head, "^" + base, "--"})
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(out)
}

// Contains reports whether commit is head or one of its ancestors.
func (h *Reader) Contains(ctx context.Context, head, commit string) (bool, error) {
	missing, err := h.count(ctx, head, commit)
	return err == nil && missing == 0, UnlessUnknown(err)
}

// MergeBase returns the best common ancestor, or "" if there is none.
func (h *Reader) MergeBase(ctx context.Context, a, b string) (string, error) {
	base, err := h.ask(ctx, []string{a, b}, []string{"merge-base", a, b})
	if git.Exited(err, 1) {
		return "", nil
	}
	return base, UnlessUnknown(err)
}

// Changes returns the files that differ between two commits, with the blob ids
// that they have in the first. An empty from is the start of history.
func (h *Reader) Changes(ctx context.Context, from, to string) ([]record.File, error) {
	if from == to {
		return nil, nil
	}
	out, err := h.ask(ctx, []string{h.OrEmptyTree(from), h.OrEmptyTree(to)},
		[]string{"diff-tree", "-r", "-z", "--no-renames", "--no-abbrev", "--ignore-submodules=none", h.OrEmptyTree(from), h.OrEmptyTree(to), "--"})
	var files []record.File
	for fields := git.Fields(out); len(fields) >= 2; fields = fields[2:] {
		f := record.File{Path: fields[1]}
		if meta := strings.Fields(fields[0]); meta[0] != ":000000" { // :oldmode newmode oldblob newblob status
			f.Blob = meta[2]
		}
		files = append(files, f)
	}
	return files, err
}

// OrEmptyTree returns the commit, or the id of the empty tree for none.
func (h *Reader) OrEmptyTree(commit string) string {
	switch {
	case commit != "":
		return commit
	case h.repo.ObjectFormat == "sha256":
		return "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321"
	}
	return "4b825dc642cb6eb9a060e54bf8d69288fbee4904"
}

// A Message is a commit's whole message.
type Message struct{ Commit, Text string }

// Mentioning returns the commits whose messages hold a text, newest first. It
// looks at the latest maxSearched.
func (h *Reader) Mentioning(ctx context.Context, head, text string) ([]Message, error) {
	const maxSearched, maxFound = 200, 40
	if head == "" {
		return nil, nil
	}
	out, err := h.remember("mentioning "+head+text, func() (string, error) {
		out, err := h.repo.Command(logArgs("--format=%H %B", "--max-count="+strconv.Itoa(maxSearched), head, "--")...).Text(ctx)
		found := slices.DeleteFunc(git.Fields(out), func(message string) bool { return !strings.Contains(message, text) })
		return strings.Join(found[:min(len(found), maxFound)], "\x00"), err
	})
	return parseMessages(out), err
}

// Introducing returns the earliest commit since a time that put text into a
// file, or "".
func (h *Reader) Introducing(ctx context.Context, head, file, text string, since time.Time) (string, error) {
	out, err := h.ask(ctx, []string{head}, logArgs("--format=%H", "--no-patch", "--no-textconv",
		"--since="+since.Format(time.RFC3339), "-S"+text, head, "--", file))
	if commits := git.Fields(out); len(commits) > 0 {
		return commits[len(commits)-1], err
	}
	return "", UnlessUnknown(err)
}

// AddedLines returns the lines with a prefix that the latest commits of a branch's own line
// added to the files of a glob, the newest first.
func (h *Reader) AddedLines(ctx context.Context, tip, glob, prefix string) (added []Message, err error) {
	out, err := h.remember("added "+tip+glob+prefix, func() (string, error) {
		out, err := h.offline(logArgs("--format=%x01%H", "--first-parent", "--diff-merges=first-parent", "--patch", "--unified=0", "--no-ext-diff", "--no-textconv",
			"--max-count=200", tip, "--", ":(glob)"+glob)...).Text(ctx)
		var found strings.Builder
		for _, commit := range strings.Split(out, "\x01")[1:] {
			if _, rest, has := strings.Cut(commit, "\n+"+prefix); has {
				line, _, _ := strings.Cut(rest, "\n")
				found.WriteString(commit[:strings.IndexAny(commit, "\x00\n")] + " " + prefix + line + "\x00")
			}
		}
		return found.String(), h.Explain(ctx, err, tip)
	})
	return parseMessages(out), UnlessUnknown(err)
}

func parseMessages(out string) (messages []Message) {
	for _, field := range git.Fields(out) {
		id, message, _ := strings.Cut(field, " ")
		messages = append(messages, Message{id, message})
	}
	return messages
}

// HasCommit reports whether this clone has a commit.
func (h *Reader) HasCommit(ctx context.Context, id string) (bool, error) {
	err := h.Explain(ctx, h.offline("rev-list", "--max-count=1", "--quiet", id, "--").Run(ctx), id)
	return err == nil, UnlessUnknown(err)
}

// IsPublished reports whether any remote-tracking branch holds a commit.
func (h *Reader) IsPublished(ctx context.Context, commit string) (bool, error) {
	out, err := h.repo.Command("rev-list", "--max-count=1", commit, "--not", "--remotes", "--").Text(ctx)
	return err == nil && out == "", err
}

// InNoBranch returns those of the commits that neither head nor a branch holds. A shallow
// clone cannot tell of those that it lacks.
func (h *Reader) InNoBranch(ctx context.Context, head string, commits []string) (strays []string, err error) {
	var present []string
	for _, commit := range commits {
		if !git.IsObjectID(commit) {
			continue
		}
		object, err := h.Object(ctx, commit)
		switch {
		case err != nil:
			return nil, err
		case object.ID != "":
			present = append(present, commit)
		case !h.isShallow():
			strays = append(strays, commit)
		}
	}
	if len(present) == 0 {
		return strays, nil
	}
	revisions := strings.Join(present, "\n") + "\n"
	if head != "" {
		revisions += "^" + head + "\n"
	}
	out, err := h.offline("rev-list", "--stdin", "--not", "--branches", "--remotes", "--").WithStdin(strings.NewReader(revisions)).Text(ctx)
	return append(strays, slices.DeleteFunc(present, func(commit string) bool { return !strings.Contains(out, commit) })...), err
}

// Message returns a commit's message.
func (h *Reader) Message(ctx context.Context, commit string) (string, error) {
	out, err := h.repo.Command(logArgs("--format=%B", "--max-count=1", commit, "--")...).Text(ctx)
	return strings.TrimSuffix(out, "\x00"), err
}
