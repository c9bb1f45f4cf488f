package worktree

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"

	"git-session/cmd/git-session/internal/vault"
	"git-session/gitnotes/git"
)

// Versions returns a commit's files, by path.
func (t *Tree) Versions(ctx context.Context, commit string) (map[string]vault.Version, error) {
	files, err := t.filesOf(ctx, commit)
	return versionsOf(files), err
}

func versionsOf(files []file) map[string]vault.Version {
	versions := make(map[string]vault.Version, len(files))
	for _, f := range files {
		versions[f.path] = vault.Version{Mode: f.mode, ID: f.blob}
	}
	return versions
}

// PatchEntries applies a patch of the first release to the blobs that it names, and returns
// what it changes. The new contents are then in the repository.
func (t *Tree) PatchEntries(ctx context.Context, patch []byte) (entries []vault.Entry, err error) {
	scratch, err := t.newScratch()
	if err != nil {
		return nil, err
	}
	defer scratch.remove()
	var states []map[string]vault.Version
	for _, apply := range []*git.Command{
		t.repo.Command("apply", "--whitespace=nowarn", "--build-fake-ancestor="+filepath.Join(scratch.dir, "index")).WithConfig("core.splitIndex=false"),
		scratch.command("apply", "--whitespace=nowarn", "--cached", "--unidiff-zero", "--no-ignore-whitespace"),
	} {
		applyErr := apply.WithStdin(bytes.NewReader(patch)).Run(ctx)
		out, err := scratch.command("ls-files", "--stage", "-z").Text(ctx)
		if err := cmp.Or(applyErr, err); err != nil {
			return nil, err
		}
		states = append(states, versionsOf(parseFiles(out, 1))) // mode blob stage
	}
	before := states[0]
	after := states[1]
	all := maps.Clone(before)
	maps.Copy(all, after)
	for _, path := range slices.Sorted(maps.Keys(all)) {
		entries = append(entries, vault.Entry{Path: path, Base: before[path], Staged: before[path], Working: after[path], Cleaned: true})
	}
	return entries, nil
}
