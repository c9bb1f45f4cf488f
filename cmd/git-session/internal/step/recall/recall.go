// Package recall finds what was learnt about a file or a commit, in any task, and says whether
// it still holds. What concerns files starts no git, so that a hook can ask.
package recall

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/history"
	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/local"
	"git-session/cmd/git-session/internal/packet"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/workspace"
)

// maxTasksNear is how many tasks may have learnt something while a file happened to be changing.
// Beyond that the file is a busy one, as a changelog is, and such a tie may say nothing.
const maxTasksNear = 3

// A Finder looks among a clone's records, and at the files of one worktree.
type Finder struct {
	// Read returns the records on some shelves.
	Read    func(...journal.Shelf) ([]*record.Record, error)
	Renames history.Renames
	Files   *local.Dir
	Now     time.Time

	states map[string]*task.State
}

// In returns the finder of an open worktree.
func In(ctx context.Context, w *workspace.Workspace) (*Finder, error) {
	renames, err := w.History().Renames(ctx, w.Position.Head)
	read := func(shelves ...journal.Shelf) ([]*record.Record, error) { return w.Journal.ReadMany(ctx, shelves...) }
	return &Finder{Read: read, Renames: renames, Files: w.Files, Now: w.Env.Now()}, err
}

// ForPath is In for a question about a path, which may be a file's new name that no commit has yet.
func ForPath(ctx context.Context, w *workspace.Workspace, file string) (*Finder, error) {
	finder, err := In(ctx, w)
	if err != nil || w.Position.Head == "" || file == "." {
		return finder, err
	}
	if committed, err := w.History().Object(ctx, w.Position.Head+":"+file); committed.ID != "" || err != nil {
		return finder, err
	}
	code, err := w.Scan(ctx)
	if err != nil {
		return nil, err
	}
	w.History().AddUncommitted(&finder.Renames, w.Sight(ctx, code).Uncommitted())
	return finder, nil
}

// A closeness says how a record is tied to a file. The lower, the more specific.
type closeness int

const (
	namesIt closeness = iota
	wasNear
	namesItsFolder
	byChance // it was near a file that every task touches, and a quieter one
	untied
)

// A Hit is a record that is tied to a file.
type Hit struct {
	*record.Record
	Path      string
	closeness closeness
	breadth   int
}

// About returns the records that are tied to the files, each once, the most specific first.
func (f *Finder) About(paths ...string) ([]Hit, error) {
	var shelves []journal.Shelf
	for _, file := range paths {
		for _, name := range f.namesOf(file) {
			for ; name != "." && name != "/"; name = path.Dir(name) {
				shelves = append(shelves, journal.File(name))
			}
		}
	}
	records, err := f.Read(shelves...)
	named := make([][]string, len(records))
	for i, r := range records {
		named[i] = r.Named()
	}
	var hits []Hit
	for _, file := range paths {
		var ofFile []Hit
		names := f.namesOf(file)
		for i, r := range records {
			if how := closenessOf(named[i], r.Near, names); how != untied {
				ofFile = append(ofFile, Hit{Record: r, Path: file, closeness: how, breadth: len(r.Files) + len(r.Near)})
			}
		}
		err = cmp.Or(err, f.markChanceTies(ofFile))
		hits = append(hits, ofFile...)
	}
	slices.SortStableFunc(hits, func(a, b Hit) int {
		return cmp.Or(cmp.Compare(a.closeness, b.closeness), cmp.Compare(max(a.breadth, 1), max(b.breadth, 1)), record.Compare(b.Record, a.Record))
	})
	seen := make(map[string]bool)
	return slices.DeleteFunc(hits, func(h Hit) bool {
		isRepeat := seen[h.ID]
		seen[h.ID] = true
		return isRepeat
	}), err
}

// namesOf leaves out an earlier name that another file has now.
func (f *Finder) namesOf(file string) []string {
	return slices.DeleteFunc(f.Renames.Names(file), func(name string) bool { return name != file && f.Files.Exists(name) })
}

func closenessOf(named, near, names []string) closeness {
	isIt := func(tie string) bool { return slices.Contains(names, tie) }
	holdsIt := func(tie string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, tie+"/") })
	}
	switch {
	case slices.ContainsFunc(named, isIt):
		return namesIt
	case slices.ContainsFunc(near, isIt):
		return wasNear
	case slices.ContainsFunc(named, holdsIt):
		return namesItsFolder
	}
	return untied
}

// markChanceTies marks, of a busy file's hits, those that were also near a file half as busy.
func (f *Finder) markChanceTies(hits []Hit) error {
	const maxCompared = 60
	tasks := make(map[string]bool)
	var others []journal.Shelf
	for _, h := range slices.Backward(hits) {
		if h.closeness == wasNear {
			tasks[h.Task] = true
			for _, file := range h.Near {
				if shelf := journal.File(file); len(others) < maxCompared && !slices.Contains(others, shelf) {
					others = append(others, shelf)
				}
			}
		}
	}
	if len(tasks) <= maxTasksNear {
		return nil
	}
	records, err := f.Read(others...)
	tasksNear := make(map[string][]string) // by file
	for _, r := range records {
		for _, file := range r.Near {
			if !slices.Contains(tasksNear[file], r.Task) {
				tasksNear[file] = append(tasksNear[file], r.Task)
			}
		}
	}
	isQuieter := func(file string) bool { return 2*len(tasksNear[file]) <= len(tasks) }
	for i, h := range hits {
		if h.closeness == wasNear && len(h.Near) > 1 && slices.ContainsFunc(h.Near, isQuieter) {
			hits[i].closeness = byChance
		}
	}
	return err
}

// StateOf folds a task, once.
func (f *Finder) StateOf(name string) (*task.State, error) {
	if f.states[name] == nil {
		records, err := f.Read(journal.Task(name))
		if err != nil {
			return nil, err
		}
		if f.states == nil {
			f.states = make(map[string]*task.State)
		}
		f.states[name] = task.Fold(name, records)
	}
	return f.states[name], nil
}

// Standing returns the first few decisions, cautions and dead ends that stand, less those to
// skip, and at most perFile for a file. More counts the hits that it did not come to.
func (f *Finder) Standing(hits []Hit, total, perFile int, skip func(Hit) bool) (entries []packet.Entry, more int, err error) {
	const maxLookedAt = 40
	counts := make(map[string]int)
	hits = slices.DeleteFunc(slices.Clone(hits), func(h Hit) bool { return skip(h) || h.Kind == record.KindRemember || h.Kind == record.KindNote })
	for i, h := range hits {
		if h.closeness == byChance || len(entries) == total || counts[h.Path] == perFile || i >= maxLookedAt && len(entries) > 0 {
			more++
			continue
		}
		entry, stands, err := f.Describe(h.Record)
		if err != nil {
			return nil, 0, err
		}
		if stands {
			entry.File = h.Path
			entries = append(entries, entry)
			counts[h.Path]++
		}
	}
	return entries, more, nil
}
