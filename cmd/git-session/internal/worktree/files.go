package worktree

import (
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"git-session/gitnotes"
)

// FileAt returns a file's content in a commit, and whether it is there.
func (t *Tree) FileAt(ctx context.Context, commit, file string) (content string, found bool, err error) {
	blob, err := t.blobAt(ctx, commit, file)
	if blob == "" || err != nil {
		return "", false, err
	}
	out, err := t.repo.Command("cat-file", "--filters", commit+":"+file).Output(ctx)
	return string(out), true, err
}

// blobAt returns "" only if the commit has no such file. Resolving COMMIT:FILE would
// say the same of a tree that cannot be read.
func (t *Tree) blobAt(ctx context.Context, commit, file string) (string, error) {
	out, err := t.repo.Command("ls-tree", "-z", "--full-tree", t.History.OrEmptyTree(commit), "--", file).WithEnv(literalPaths...).Text(ctx)
	if meta := strings.Fields(out); len(meta) > 2 { // mode type blob path
		return meta[2], err
	}
	return "", err
}

// literalPaths has git take each path as it is spelled.
var literalPaths = []string{"GIT_LITERAL_PATHSPECS=1"}

// Differing returns those of a few files that are not as they are in head, staged
// or not. Unlike status, it also sees files outside a sparse checkout.
func (t *Tree) Differing(ctx context.Context, head string, paths []string) ([]Change, error) {
	var changes []Change
	for _, path := range paths {
		committed, err := t.blobAt(ctx, head, path)
		if err != nil {
			return nil, err
		}
		if _, err := os.Lstat(t.path(path)); err != nil {
			if committed != "" {
				changes = append(changes, Change{Path: path, Unstaged: true, Deleted: true})
			}
			continue
		}
		hashed, err := t.hash(ctx, []file{{path, "100644", committed}})
		if err != nil {
			return nil, err
		}
		if hashed[0].blob != committed {
			changes = append(changes, Change{Path: path, Unstaged: true})
		}
	}
	return changes, nil
}

// ReadBlobs visits the contents of blobs, in any order, with at most one process.
func (t *Tree) ReadBlobs(ctx context.Context, ids []string, visit func(id string, content io.Reader) error) error {
	disk := gitnotes.NewDisk(t.repo)
	defer disk.Close()
	blobs := make([]gitnotes.ID, len(ids))
	for i, id := range ids {
		blobs[i] = gitnotes.ID(id)
	}
	return gitnotes.New(disk).Blobs(ctx, blobs, func(h gitnotes.Header, content io.Reader) error {
		return visit(string(h.ID), content)
	})
}

// StoreFiles writes files of the work tree into the repository as "git add" would, and
// returns their blob ids in the same order.
func (t *Tree) StoreFiles(ctx context.Context, paths []string) ([]string, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`)
	var lines strings.Builder
	for _, path := range paths {
		lines.WriteString(`"` + escape.Replace(path) + "\"\n")
	}
	out, err := t.repo.Command("hash-object", "-w", "--stdin-paths").
		WithConfig("core.safecrlf=false").WithStdin(strings.NewReader(lines.String())).Text(ctx)
	return strings.Fields(out), err
}

// CheckOut writes blobs into a temporary folder as git would write them to their paths here,
// with filters and line ends. It calls use with that folder, and only if all were written.
func (t *Tree) CheckOut(ctx context.Context, entries []IndexEntry, use func(folder fs.FS) error) error {
	scratch, err := t.newScratch()
	if err != nil {
		return err
	}
	defer scratch.remove()
	folder := filepath.Join(scratch.dir, "files")
	if err := scratch.command("update-index", "-z", "--index-info").WithStdin(t.indexInfo(entries)).Run(ctx); err != nil {
		return err
	}
	if err := scratch.command("checkout-index", "--all", "--prefix="+filepath.ToSlash(folder)+"/").Run(ctx); err != nil {
		return err
	}
	return use(os.DirFS(folder))
}
