package transcript

import (
	"cmp"
	"context"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"time"

	"git-session/cmd/git-session/internal/client"
	"git-session/cmd/git-session/internal/client/registry"
	"git-session/cmd/git-session/internal/workspace"
)

// A finder tells this clone's transcripts from those of others.
type finder struct {
	clone *clone
	home  client.Scope
	// since is the time before which a transcript is too old.
	since time.Time
}

func newFinder(w *workspace.Workspace) finder {
	home, _ := os.UserHomeDir() // without one, nothing is found
	return finder{clone: newClone(w), home: client.Scope{Home: home}, since: w.Env.Now().Add(-w.Settings().TrailLifetime())}
}

func (f finder) foldersOf(c *client.Client) []client.Folder {
	if c.Folders == nil || !f.home.IsGlobal() {
		return nil
	}
	return c.Folders(f.home, f.clone.tops)
}

// changed yields the folders that have gained or lost a file since they were listed, with their times.
func (f finder) changed(c *client.Client, known progress) iter.Seq2[client.Folder, int64] {
	return func(yield func(client.Folder, int64) bool) {
		for _, folder := range f.foldersOf(c) {
			info, err := os.Stat(folder.Path)
			if err == nil && known.Folders[folder.Path].Modified != info.ModTime().UnixNano() && !yield(folder, info.ModTime().UnixNano()) {
				return
			}
		}
	}
}

// isCurrent reports whether there is nothing new to read.
func (f finder) isCurrent(known progress) bool {
	for _, c := range registry.All {
		for range f.changed(c, known) {
			return false
		}
	}
	return slices.Equal(known.Tops, f.clone.tops) && len(grown(known)) == 0
}

// findNew lists this clone's files that are not known yet.
func (f finder) findNew(ctx context.Context, known *progress) {
	if known.Files == nil {
		known.Files = make(map[string]cursor)
	}
	if known.Folders == nil || !slices.Equal(known.Tops, f.clone.tops) {
		known.Folders = make(map[string]listing)
		known.Tops = f.clone.tops
	}
	for _, c := range registry.All {
		for folder, modified := range f.changed(c, *known) {
			now := listing{Modified: modified, Listed: time.Now().UnixNano()}
			if f.findIn(ctx, c, folder, known) && ctx.Err() == nil {
				known.Folders[folder.Path] = now
			}
		}
	}
}

// findIn reports whether every file of the folder could be told. One that a client has only just begun cannot.
func (f finder) findIn(ctx context.Context, c *client.Client, folder client.Folder, known *progress) (isSettled bool) {
	const settling = 10 * time.Minute
	isSettled = true
	listed := known.Folders[folder.Path].Listed
	for _, file := range filesIn(folder, f.since) {
		_, isKnown := known.Files[file.path]
		// A folder of one project is small, and a file that is moved there keeps its time.
		wasSeen := folder.Dir == "" && listed != 0 && file.modified.Before(time.Unix(0, listed).Add(-settling))
		if isKnown || wasSeen || ctx.Err() != nil {
			continue
		}
		switch f.ownerOf(ctx, c, file) {
		case ours:
			known.Files[file.path] = cursor{Client: c.Name, Header: client.Header{Dir: folder.Dir}}
		case undecided:
			isSettled = isSettled && time.Since(file.modified) > settling
		case anothers:
		}
	}
	return isSettled
}

type file struct {
	path     string
	modified time.Time
	// dir is where its conversation was held, if its folder tells.
	dir string
}

// filesIn returns the transcripts that have changed since a time.
func filesIn(folder client.Folder, since time.Time) (files []file) {
	entries, _ := os.ReadDir(folder.Path) // one that cannot be read has none
	for _, entry := range entries {
		path := filepath.Join(folder.Path, entry.Name(), folder.Inner)
		if filepath.Ext(path) != ".jsonl" {
			continue
		}
		info, err := os.Stat(path)
		if err != nil && folder.Inner != "" { // its folder comes first
			info, err = entry.Info()
		} else if err == nil && !info.Mode().IsRegular() {
			continue
		}
		if err == nil && info.ModTime().After(since) {
			files = append(files, file{path: path, modified: info.ModTime(), dir: folder.Dir})
		}
	}
	return files
}

type owner int

const (
	undecided owner = iota
	ours
	anothers
)

// ownerOf reads the start of a transcript, until that names the folder of its conversation.
func (f finder) ownerOf(ctx context.Context, c *client.Client, file file) owner {
	const maxHead = 1 << 20
	t := new(client.Transcript)
	reader := c.NewReader(t)
	for line := range lines(file.path, 0) {
		reader.Read(line.text)
		if t.Dir != "" || t.IsSubagent || line.end > maxHead {
			break
		}
	}
	switch dir := cmp.Or(t.Dir, file.dir); {
	case dir == "" && !t.IsSubagent:
		return undecided
	case t.IsSubagent || !f.clone.holds(ctx, dir):
		return anothers
	}
	return ours
}
