package worktree

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/store"
)

// hashCache spares reading a changed file again while its stat data stays the same, as the
// index does for unchanged ones. It is by path.
var hashCache = store.Cache[map[string]cachedHash]{Name: "hashes", Version: 1}

type cachedHash struct {
	Stamp string `json:"stamp"`
	Mode  string `json:"mode"`
	Blob  string `json:"blob"`
}

// identify returns the present mode and blob id of each suspect. The blob is
// empty for a file that is absent.
func (t *Tree) identify(ctx context.Context, suspects []suspect) ([]file, error) {
	started := time.Now()
	rules := t.hashRules()
	old, _ := hashCache.Get(t.dir, rules)
	fresh := make(map[string]cachedHash)
	var known, unknown []file
	stamps := make(map[string]string)
	for _, s := range suspects {
		info, err := os.Lstat(t.path(s.path))
		switch {
		case err != nil && s.sparse:
			known = append(known, s.file)
		case err != nil || s.deleted || info.Mode().Type()&^(fs.ModeDir|fs.ModeSymlink) != 0:
			known = append(known, file{path: s.path})
		case info.IsDir():
			identify := t.nestedID
			if s.mode == modeNested {
				identify = t.submoduleID
			}
			id, err := identify(ctx, s.path)
			if err != nil {
				return nil, fmt.Errorf("look into %s: %w", s.path, err)
			}
			known = append(known, file{s.path, modeNested, id})
		default:
			stamp := stampOf(info) + s.mode + s.blob
			if cached := old[s.path]; cached.Stamp == stamp {
				known = append(known, file{s.path, cached.Mode, cached.Blob})
				fresh[s.path] = cached
			} else if !t.isReadable(s.path, info) {
				known = append(known, file{s.path, "unreadable", stamp})
			} else if unknown = append(unknown, s.file); hasSettled(info, started) {
				stamps[s.path] = stamp
			}
		}
	}
	if len(unknown) == 0 {
		return known, nil
	}
	hashed, err := t.hash(ctx, unknown)
	for _, f := range hashed {
		if stamp, ok := stamps[f.path]; ok {
			fresh[f.path] = cachedHash{stamp, f.mode, f.blob}
		}
	}
	if err == nil {
		hashCache.Put(t.dir, rules, fresh)
	}
	return append(known, hashed...), err
}

// notCheckedOut returns those of the hidden files that a sparse checkout leaves out.
func (t *Tree) notCheckedOut(hidden []suspect) map[string]bool {
	absent := make(map[string]bool)
	for _, s := range hidden {
		if _, err := os.Lstat(t.path(s.path)); s.sparse && err != nil {
			absent[s.path] = true
		}
	}
	return absent
}

// hashRules covers what else decides a blob id: line-end settings and attributes.
func (t *Tree) hashRules() string {
	var rules strings.Builder
	for _, key := range []string{"core.autocrlf", "core.eol", "core.filemode", "core.symlinks"} {
		rules.WriteString(t.repo.Settings.Get(key) + ";")
	}
	for _, path := range []string{t.path(".gitattributes"), filepath.Join(t.repo.CommonDir, "info", "attributes")} {
		if info, err := os.Stat(path); err == nil {
			rules.WriteString(stampOf(info))
		}
	}
	return rules.String()
}

func (t *Tree) isReadable(path string, info fs.FileInfo) bool {
	if !info.Mode().IsRegular() {
		return true
	}
	f, err := os.Open(t.path(path))
	if err == nil {
		_ = f.Close()
	}
	return !errors.Is(err, fs.ErrPermission)
}

func stampOf(info fs.FileInfo) string {
	return fmt.Sprintf("%x.%x.%x.%x.", info.Size(), uint32(info.Mode()), info.ModTime().UnixNano(), changeTime(info).UnixNano())
}

// hasSettled reports whether another edit would be sure to change the file's
// times, which tick in milliseconds on some file systems and seconds on others.
func hasSettled(info fs.FileInfo, now time.Time) bool {
	changed := changeTime(info)
	tick := 20 * time.Millisecond
	if changed.Nanosecond() == 0 {
		tick = 2 * time.Second
	}
	return now.Sub(changed) > tick
}

// hash asks git for the ids that "git add" would give the files, with filters
// and line-end conversion, on a scratch index and without storing any object.
// The index is seeded with the files' own entries, since both the mode and the
// conversion can depend on those.
func (t *Tree) hash(ctx context.Context, files []file) ([]file, error) {
	scratch, err := t.newScratch()
	if err != nil {
		return nil, err
	}
	defer scratch.remove()

	seeds, err := scratch.seed(ctx, files)
	if err != nil {
		return nil, err
	}
	var paths strings.Builder
	for _, f := range files {
		paths.WriteString(f.path + "\x00")
	}
	update := scratch.command(slices.Concat([]string{"update-index", "--add", "--remove", "--replace"}, seeds, []string{"--info-only", "-z", "--stdin"})...)
	update.WithConfig("core.bigFileThreshold=8m", "pack.compression=0") // git then reads a large file in pieces, and does not deflate it
	if err := update.WithStdin(strings.NewReader(paths.String())).Run(ctx); err != nil {
		return nil, err
	}
	index, err := listIndexAt(ctx, t.repo, filepath.Join(scratch.dir, "index"), scratch.command)
	listed := index.files
	hashed := &Files{files: index.files}
	for _, f := range files {
		if hashed.Blob(f.path) == "" { // it vanished meanwhile
			listed = append(listed, file{path: f.path})
		}
	}
	return listed, err
}

// seed adds the entries that the files have in the real index. For a few, it returns the arguments of
// update-index that do so, which saves a process.
func (s *scratch) seed(ctx context.Context, files []file) (args []string, err error) {
	const maxArguments = 20
	tracked := list.Where(files, func(f file) bool { return f.blob != "" })
	var entries strings.Builder
	for _, f := range tracked {
		args = append(args, "--cacheinfo", f.mode+","+f.blob+","+f.path)
		entries.WriteString(f.mode + " " + f.blob + "\t" + f.path + "\x00")
	}
	if len(tracked) <= maxArguments {
		return args, nil
	}
	return nil, s.command("update-index", "-z", "--index-info").WithStdin(strings.NewReader(entries.String())).Run(ctx)
}
