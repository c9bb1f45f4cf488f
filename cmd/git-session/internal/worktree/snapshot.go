package worktree

import (
	"bytes"
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"git-session/gitnotes/git"
)

// A snapshot is uncommitted work as a binary patch, which stock "git apply"
// reads. It is a file and not a ref, since "push --mirror" would publish a ref.
const (
	snapshotDir = "snapshots"
	// MaxSnapshotFile is the size above which a file is left out of a save point.
	MaxSnapshotFile = 32 << 20
	keptSnapshots   = 20
)

// Why a snapshot was taken. One that precedes a discard is never removed.
const (
	SnapshotSaved     = "saved"
	SnapshotDiscarded = "discarded"
)

var patchOptions = []string{"diff-index", "--cached", "--patch", "--binary", "--full-index", "--no-renames", "--no-ext-diff", "--no-textconv"}

// Snappable splits changes into those that a save point holds, and the paths of
// nested repositories and very large files, which it does not.
func (t *Tree) Snappable(changes []Change) (held []Change, left []string) {
	for _, change := range changes {
		if info, err := os.Lstat(t.path(change.Path)); change.Nested || err == nil && info.Size() > MaxSnapshotFile {
			left = append(left, change.Path)
		} else {
			held = append(held, change)
		}
	}
	return held, left
}

// Patch returns what turns head into the work tree, for these changes.
func (t *Tree) Patch(ctx context.Context, head string, changes []Change) ([]byte, error) {
	scratch, err := t.newScratch()
	if err != nil {
		return nil, err
	}
	defer scratch.remove()
	if err := scratch.keepObjects(t.repo); err != nil {
		return nil, err
	}
	if err := scratch.command("read-tree", t.orEmptyTree(head)).Run(ctx); err != nil {
		return nil, err
	}
	if err := stage(ctx, scratch.command, changes); err != nil {
		return nil, err
	}
	return scratch.command(append(slices.Clip(patchOptions), t.orEmptyTree(head), "--")...).Output(ctx)
}

// SaveSnapshot stores a patch under an owner's name, and returns the file's path.
func (t *Tree) SaveSnapshot(owner, why string, at time.Time, patch []byte) (string, error) {
	name := snapshotDir + "/" + at.UTC().Format("20060102-150405.000000") + "-" + owner + "-" + why + ".patch"
	if err := t.dir.WriteDurably(name, patch); err != nil {
		return "", err
	}
	old := slices.DeleteFunc(t.dir.List(snapshotDir), func(name string) bool { return strings.Contains(name, SnapshotDiscarded) })
	for _, name := range old[:max(0, len(old)-keptSnapshots)] {
		_ = t.dir.Remove(snapshotDir + "/" + name)
	}
	return t.dir.Path(name), nil
}

// LatestSnapshot returns an owner's newest patch of local work, or nil.
func (t *Tree) LatestSnapshot(owner string) ([]byte, error) {
	for _, name := range slices.Backward(t.dir.List(snapshotDir)) {
		if strings.HasSuffix(name, "-"+owner+"-"+SnapshotSaved+".patch") || strings.HasSuffix(name, "-"+owner+"-"+SnapshotDiscarded+".patch") {
			return t.dir.Read(snapshotDir + "/" + name)
		}
	}
	return nil, nil
}

// ClearSnapshots removes an owner's save points, once their work is committed.
func (t *Tree) ClearSnapshots(owner string) {
	for _, name := range t.dir.List(snapshotDir) {
		if strings.Contains(name, "-"+owner+"-") && !strings.Contains(name, SnapshotDiscarded) {
			_ = t.dir.Remove(snapshotDir + "/" + name)
		}
	}
}

func (t *Tree) apply(patch []byte, options ...string) *git.Command {
	return t.repo.Command(append([]string{"apply", "--whitespace=nowarn"}, options...)...).WithStdin(bytes.NewReader(patch))
}

// PatchPaths returns the files that a patch changes.
func (t *Tree) PatchPaths(ctx context.Context, patch []byte) ([]string, error) {
	out, err := t.apply(patch, "--numstat", "-z").Text(ctx)
	var paths []string
	for _, line := range git.Fields(out) {
		if f := strings.SplitN(line, "\t", 3); len(f) == 3 { // added removed path
			paths = append(paths, f[2])
		}
	}
	return slices.Compact(paths), err
}

// Apply changes the work tree by a whole patch, or not at all.
func (t *Tree) Apply(ctx context.Context, patch []byte) error { return t.apply(patch).Run(ctx) }

// IsApplied reports whether the work tree has a patch's changes already.
func (t *Tree) IsApplied(ctx context.Context, patch []byte) bool {
	return t.apply(patch, "--reverse", "--check").Run(ctx) == nil
}

// Discard saves the changes and then undoes them. It returns the snapshot's path.
// Nested repositories are left as they are.
func (t *Tree) Discard(ctx context.Context, owner, head string, at time.Time, changes []Change) (string, error) {
	changes = slices.DeleteFunc(slices.Clone(changes), func(c Change) bool { return c.Nested })
	// What is staged and then edited again is in neither HEAD nor the work tree.
	if slices.ContainsFunc(changes, func(c Change) bool { return c.Staged && c.Unstaged }) {
		staged, err := t.repo.Command(append(slices.Clip(patchOptions), t.orEmptyTree(head), "--")...).Output(ctx)
		if err == nil {
			_, err = t.SaveSnapshot(owner, SnapshotDiscarded+"-index", at, staged)
		}
		if err != nil {
			return "", err
		}
	}
	patch, err := t.Patch(ctx, head, changes)
	if err != nil {
		return "", err
	}
	path, err := t.SaveSnapshot(owner, SnapshotDiscarded, at, patch)
	if err == nil && len(patch) > 0 {
		err = t.apply(patch, "--reverse").Run(ctx)
	}
	if err == nil {
		err = t.repo.Command("reset", "--quiet").Run(ctx)
	}
	return path, err
}
