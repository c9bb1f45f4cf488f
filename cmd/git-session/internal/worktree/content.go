package worktree

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/history"
	"git-session/cmd/git-session/internal/record"
	"git-session/gitnotes/git"
)

// fingerprintVersion begins every fingerprint. A new rule needs a new version,
// which makes old results stale rather than wrong.
const fingerprintVersion = "v1:"

const (
	modeNested        = "160000"
	modeNotCheckedOut = "sparse"
)

type file struct{ path, mode, blob string }

func byPath(f file, path string) int { return strings.Compare(f.path, path) }

// Files is a set of files by their blob ids. Ids, unlike raw bytes, stay the
// same across commits, clones and line-end conversion.
type Files struct {
	files       []file // ordered by path
	isGenerated func(path string) bool
	whole       string // the fingerprint of everything, once asked for
	// notCheckedOut are the files outside a sparse checkout. No check has seen them.
	notCheckedOut map[string]bool
}

// Blob returns the id of a file's content, or "" if there is no such file.
func (c *Files) Blob(path string) string {
	if i, ok := slices.BinarySearchFunc(c.files, path, byPath); ok {
		return c.files[i].blob
	}
	return ""
}

// Under returns the file with this path, or all the files in this directory.
func (c *Files) Under(path string) []record.File {
	if blob := c.Blob(path); blob != "" {
		return []record.File{{Path: path, Blob: blob}}
	}
	prefix := strings.TrimPrefix(path+"/", "./")
	var files []record.File
	start, _ := slices.BinarySearchFunc(c.files, prefix, byPath)
	for _, f := range c.files[start:] {
		if !strings.HasPrefix(f.path, prefix) {
			break
		}
		if !c.isGenerated(f.path) {
			files = append(files, record.File{Path: f.path, Blob: f.blob})
		}
	}
	return files
}

// Fingerprint hashes the path, mode and blob id of the files that match paths,
// less those that we generate and those in without.
func (c *Files) Fingerprint(paths []string, without []record.File) string {
	if len(paths)+len(without) > 0 {
		return c.fingerprint(c.Scope(paths), without)
	}
	if c.whole == "" {
		c.whole = c.fingerprint(c.Scope(nil), nil)
	}
	return c.whole
}

func (c *Files) fingerprint(inScope func(path string) bool, without []record.File) string {
	left := make(map[record.File]bool, len(without))
	for _, f := range without {
		left[f] = true
	}
	hash := sha256.New()
	w := bufio.NewWriterSize(hash, 32<<10)
	for _, f := range c.files {
		if inScope(f.path) && (len(left) == 0 || !left[record.File{Path: f.path, Blob: f.blob}]) {
			if c.notCheckedOut[f.path] {
				f.mode = modeNotCheckedOut
			}
			for _, part := range [...]string{f.mode, " ", f.blob, " ", f.path, "\x00"} {
				_, _ = w.WriteString(part) // a hash never fails
			}
		}
	}
	_ = w.Flush()
	return fingerprintVersion + hex.EncodeToString(hash.Sum(nil)[:16])
}

// Diff returns the files that differ in next, with their blob ids there. It
// leaves out those that we generate.
func (c *Files) Diff(next *Files) []record.File {
	var changed []record.File
	for old, now := c.files, next.files; len(old)+len(now) > 0; {
		switch {
		case len(now) == 0 || len(old) > 0 && old[0].path < now[0].path:
			changed = append(changed, record.File{Path: old[0].path})
			old = old[1:]
		case len(old) == 0 || now[0].path < old[0].path:
			changed = append(changed, record.File{Path: now[0].path, Blob: now[0].blob})
			now = now[1:]
		default:
			if old[0] != now[0] {
				changed = append(changed, record.File{Path: now[0].path, Blob: now[0].blob})
			}
			old = old[1:]
			now = now[1:]
		}
	}
	return slices.DeleteFunc(changed, func(f record.File) bool { return c.isGenerated(f.Path) })
}

// with returns the content with some files replaced. One with no blob is removed.
func (c *Files) with(replacements []file) *Files {
	slices.SortFunc(replacements, func(a, b file) int { return byPath(a, b.path) })
	rest := c.files
	files := make([]file, 0, len(c.files)+len(replacements))
	for _, f := range replacements {
		i, found := slices.BinarySearchFunc(rest, f.path, byPath)
		files = append(files, rest[:i]...)
		rest = rest[i:]
		if found {
			rest = rest[1:]
		}
		if f.blob != "" {
			files = append(files, f)
		}
	}
	return &Files{files: append(files, rest...), isGenerated: c.isGenerated}
}

// CommitContent returns the files of a commit. One that this clone lacks has none.
func (t *Tree) CommitContent(ctx context.Context, commit string) (*Files, error) {
	content := &Files{isGenerated: t.generated.IsGenerated}
	if !git.IsObjectID(commit) {
		return content, nil
	}
	files, err := t.filesOf(ctx, commit)
	content.files = files
	return content, history.UnlessUnknown(t.History.Explain(ctx, err, commit))
}

func (t *Tree) filesOf(ctx context.Context, commit string) ([]file, error) {
	out, err := t.repo.Command("ls-tree", "-r", "-z", "--full-tree", t.History.OrEmptyTree(commit)).Text(ctx)
	return parseFiles(out, 2), err // mode type blob
}

// parseFiles reads what ls-tree or ls-files lists: three fields, a tab and a path.
func parseFiles(listing string, blobField int) (files []file) {
	for _, line := range git.Fields(listing) {
		meta, path, _ := strings.Cut(line, "\t")
		if fields := strings.Fields(meta); len(fields) == 3 {
			files = append(files, file{path, fields[0], fields[blobField]})
		}
	}
	return files
}

// PathOf returns the only file that has this content, or "".
func (c *Files) PathOf(blob string) (path string) {
	for _, f := range c.files {
		if f.blob == blob {
			if path != "" {
				return ""
			}
			path = f.path
		}
	}
	return path
}

// WithBlobs returns paths with the blob ids that they have now.
func (c *Files) WithBlobs(paths []string) []record.File {
	files := make([]record.File, len(paths))
	for i, path := range paths {
		files[i] = record.File{Path: path, Blob: c.Blob(path)}
	}
	return files
}

// IsSparse reports whether some of the files are not checked out.
func (c *Files) IsSparse() bool { return len(c.notCheckedOut) > 0 }

// AsCommitted returns what a commit of everything would hold: the files outside a sparse
// checkout too.
func (c *Files) AsCommitted() *Files { return &Files{files: c.files, isGenerated: c.isGenerated} }
