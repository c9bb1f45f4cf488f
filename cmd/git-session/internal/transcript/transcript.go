// Package transcript brings the clients' own files of this clone's conversations into its logs, if the user
// has agreed to that. The files are only read, and each from where the last reading stopped.
package transcript

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/client"
	"git-session/cmd/git-session/internal/client/registry"
	"git-session/cmd/git-session/internal/config"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/store"
	"git-session/cmd/git-session/internal/trail"
	"git-session/cmd/git-session/internal/workspace"
)

// hookTime is how long a hook may read. The rest is left for later.
const hookTime = 3 * time.Second

// progressFile says how far each transcript has been read. It holds none of their words.
const progressFile = store.State[progress]("transcripts.json")

type progress struct {
	// Tops are the work trees that were looked for.
	Tops []string `json:"tops"`
	// Folders and Files are by path. Only this clone's files are listed.
	Folders map[string]listing `json:"folders"`
	Files   map[string]cursor  `json:"files"`
}

// A listing says when a folder had last changed, and when all its files had been looked at.
type listing struct {
	Modified int64 `json:"modified"`
	Listed   int64 `json:"listed"`
}

type cursor struct {
	Client string `json:"client"`
	// Size is how much has been seen, and Offset where the next reading begins, with Header and At.
	Size   int64         `json:"size"`
	Offset int64         `json:"offset"`
	Header client.Header `json:"header"`
	At     time.Time     `json:"at,omitzero"`
}

// Open is [trail.Open], after reading what is new in the transcripts.
func Open(ctx context.Context, w *workspace.Workspace) (logs trail.Store, isOn bool) {
	logs, isOn = trail.Open(ctx, w)
	if !isOn || w.Settings().Transcripts != config.Given {
		return logs, isOn
	}
	if w.Env.IsHook {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, hookTime)
		defer cancel()
	}
	f := newFinder(w)
	if known := progressFile.Get(w.CloneDir); f.isCurrent(known) {
		return logs, true
	}
	if w.Env.Doing != nil {
		defer w.Env.Doing("reading your agents' transcripts")()
	}
	var failure error
	err := progressFile.Update(ctx, w.CloneDir, func(known *progress) error {
		f.findNew(ctx, known)
		for _, path := range grown(*known) {
			at := known.Files[path]
			failure = cmp.Or(failure, read(ctx, path, &at, f.clone, logs))
			known.Files[path] = at
		}
		maps.DeleteFunc(known.Files, func(path string, _ cursor) bool {
			_, err := os.Stat(path)
			return errors.Is(err, fs.ErrNotExist)
		})
		return nil
	})
	if err = cmp.Or(err, failure); err != nil && !store.IsReadOnly(err) && ctx.Err() == nil {
		w.Env.Warn("an agent's transcript could not be read: " + err.Error())
	}
	return logs, true
}

// grown returns the files that have changed since they were read, the newest first.
func grown(known progress) (paths []string) {
	modified := make(map[string]time.Time)
	for path, at := range known.Files {
		if info, err := os.Stat(path); err == nil && info.Size() != at.Size {
			paths = append(paths, path)
			modified[path] = info.ModTime()
		}
	}
	slices.SortFunc(paths, func(a, b string) int { return cmp.Or(modified[b].Compare(modified[a]), strings.Compare(a, b)) })
	return paths
}

// Unread names the clients that have recent transcripts of this clone, while the user has not said whether
// those may be read. It looks at nothing in them but the folder that they name.
func Unread(ctx context.Context, w *workspace.Workspace) (clients []string) {
	const maxLookedAt = 20
	if settings := w.Settings(); !settings.Trail || settings.Transcripts != "" {
		return nil
	}
	f := newFinder(w)
	for _, c := range registry.All {
		var files []file
		for _, folder := range f.foldersOf(c) {
			if info, err := os.Stat(folder.Path); err == nil && info.ModTime().After(f.since) {
				files = append(files, list.Last(filesIn(folder, f.since), maxLookedAt)...)
			}
		}
		slices.SortFunc(files, func(a, b file) int { return b.modified.Compare(a.modified) })
		if slices.ContainsFunc(list.First(files, maxLookedAt), func(file file) bool { return f.ownerOf(ctx, c, file) == ours }) {
			clients = append(clients, c.Name)
		}
	}
	return clients
}

// Unreadable returns this clone's transcripts in which no line was understood.
func Unreadable(ctx context.Context, w *workspace.Workspace) (paths []string) {
	if _, isOn := Open(ctx, w); !isOn || w.Settings().Transcripts != config.Given {
		return nil
	}
	for path, at := range progressFile.Get(w.CloneDir).Files {
		if !at.Header.IsKnown && at.Offset > 0 {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}
