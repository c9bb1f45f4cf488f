// Package recall finds what was learnt about a file or a commit, in any task, and says whether
// it still holds. What concerns files starts no git, so that a hook can ask.
package recall

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/entry"
	"git-session/cmd/git-session/internal/history"
	"git-session/cmd/git-session/internal/journal"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/store"
	"git-session/cmd/git-session/internal/task"
)

// maxTasksNear is how many tasks may have learnt something while a file happened to be changing.
// Beyond that the file is a busy one, as a changelog is, and such a tie may say nothing.
const maxTasksNear = 3

// A Finder looks among a clone's records, and at the files of one worktree.
type Finder struct {
	// Read returns the records under some keys.
	Read    func(...journal.IndexKey) ([]*record.Record, error)
	Renames history.Renames
	Files   *store.Dir
	// Judge holds the records of a task against that worktree.
	Judge func(*task.State) (*task.Judge, error)

	states map[string]*task.State
	judges map[string]*task.Judge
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
	var keys []journal.IndexKey
	for _, file := range paths {
		for _, name := range f.namesOf(file) {
			for ; name != "." && name != "/"; name = path.Dir(name) {
				keys = append(keys, journal.File(name))
			}
		}
	}
	records, err := f.Read(keys...)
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
	var others []journal.IndexKey
	for _, h := range slices.Backward(hits) {
		if h.closeness == wasNear {
			tasks[h.Task] = true
			for _, file := range h.Near {
				if key := journal.File(file); len(others) < maxCompared && !slices.Contains(others, key) {
					others = append(others, key)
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
func (f *Finder) Standing(hits []Hit, total, perFile int, skip func(Hit) bool) (entries []entry.Entry, more int, err error) {
	const maxLookedAt = 40
	counts := make(map[string]int)
	hits = slices.DeleteFunc(slices.Clone(hits), func(h Hit) bool { return skip(h) || h.Kind == record.KindRemember || h.Kind == record.KindNote })
	for i, h := range hits {
		if h.closeness == byChance || len(entries) == total || counts[h.Path] == perFile || i >= maxLookedAt && len(entries) > 0 {
			more++
			continue
		}
		lesson, e, err := f.Check(h.Record)
		if err != nil {
			return nil, 0, err
		}
		if lesson.Lapse == "" {
			e.File = h.Path
			entries = append(entries, e)
			counts[h.Path]++
		}
	}
	return entries, more, nil
}

// Check says whether a record still holds, and returns it as it is shown.
func (f *Finder) Check(r *record.Record) (task.Lesson, entry.Entry, error) {
	judge, err := f.judgeOf(r.Task)
	if err != nil {
		return task.Lesson{}, entry.Entry{}, err
	}
	if r.Kind == record.KindRemember { // any task may have dropped it
		var memory []*record.Record
		memory, err = f.Read(journal.Memory)
		judge = judge.Of(task.Fold("", memory))
	}
	lesson := judge.Lesson(r)
	e := entry.OfLesson(lesson, judge.Now)
	e.Task = r.Task
	return lesson, e, cmp.Or(err, judge.Err())
}

func (f *Finder) judgeOf(name string) (*task.Judge, error) {
	if judge := f.judges[name]; judge != nil {
		return judge, nil
	}
	state, err := f.StateOf(name)
	if err != nil {
		return nil, err
	}
	if f.judges == nil {
		f.judges = make(map[string]*task.Judge)
	}
	f.judges[name], err = f.Judge(state)
	return f.judges[name], err
}
