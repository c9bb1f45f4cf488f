package trail

import (
	"context"
	"errors"
	"path"
	"slices"
	"time"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/store"
	"git-session/cmd/git-session/internal/workspace"
)

const (
	folder   = "trail"
	lockFile = "trail.lock"
	// Lifetime is how long a trail is kept after its conversation was last active.
	Lifetime = 14 * 24 * time.Hour
)

// A Store holds the trails of one worktree.
type Store struct {
	Dir *store.Dir
	Now time.Time
}

// In returns the store of an open worktree.
func In(w *workspace.Workspace) Store { return Store{w.WorktreeDir, w.Env.Now()} }

func fileOf(key ...string) string { return folder + "/" + record.Digest(key...)[:16] + ".json" }

// load deletes a trail that is damaged or too old, and returns an empty one for it.
func (s Store) load(file string) *Trail {
	t, err := store.ReadJSON[Trail](s.Dir, file)
	if err != nil || !t.At.IsZero() && s.Now.Sub(t.At) > Lifetime {
		_ = s.Dir.Remove(file) // if it stays, it is still not shown
		return new(Trail)
	}
	return &t
}

func (s Store) save(file string, t *Trail) error {
	data, err := t.encode()
	if err != nil {
		return err
	}
	return s.Dir.WritePrivately(file, data)
}

// Update changes a conversation's trail, and marks it active now.
func (s Store) Update(ctx context.Context, id string, change func(*Trail)) error {
	unlock, err := s.Dir.Lock(ctx, lockFile)
	if err != nil {
		return err
	}
	defer unlock()
	t := s.load(fileOf(id))
	change(t)
	t.Conversation = id
	t.At = s.Now.UTC()
	return s.save(fileOf(id), t)
}

// SetAside leaves what a trail holds on its branch, and empties it for work on another.
func (s Store) SetAside(t *Trail) {
	if !t.IsEmpty() {
		_ = s.save(fileOf(t.Conversation, t.Branch), t) // the new turn matters more
	}
	t.forget()
}

// All returns the trails, the newest first.
func (s Store) All() (all []*Trail) {
	for _, name := range s.Dir.List(folder) {
		if t := s.load(folder + "/" + name); path.Ext(name) == ".json" && !t.At.IsZero() {
			all = append(all, t)
		}
	}
	slices.SortStableFunc(all, func(a, b *Trail) int { return b.At.Compare(a.At) })
	return all
}

// Forget empties the trails that match, and counts those that held something. Match may
// change the trail that it is given.
func (s Store) Forget(ctx context.Context, matches func(*Trail) bool) (count int, err error) {
	if !s.Dir.Exists(folder) {
		return 0, nil
	}
	unlock, err := s.Dir.Lock(ctx, lockFile)
	if err != nil {
		return 0, err
	}
	defer unlock()
	for _, name := range s.Dir.List(folder) {
		file := folder + "/" + name
		if t := s.load(file); !t.At.IsZero() && matches(t) {
			if !t.IsEmpty() {
				count++
			}
			t.forget()
			err = errors.Join(err, s.save(file, t))
		}
	}
	return count, err
}

// Erase deletes every trail.
func (s Store) Erase() error { return s.Dir.Remove(folder) }
