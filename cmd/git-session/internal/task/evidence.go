package task

import (
	"cmp"
	"slices"
	"time"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/text"
)

// A Doubt is a piece of a decision's evidence that no longer holds.
type Doubt struct {
	record.Evidence
	// Now is the file's present name, or empty if it is not there.
	Now string
}

// Doubts returns the evidence of one of the task's decisions that has changed in substance.
func (j *Judge) Doubts(d Decision) []Doubt {
	if j.Sight == nil {
		return nil
	}
	var doubts []Doubt
	for _, e := range d.Evidence {
		doubt := Doubt{Evidence: e}
		holds := true
		switch e.Kind {
		case record.ByVerify:
			holds = !j.Failing
		case record.ByCommit:
			holds = !slices.Contains(j.Sight.InNoBranch(citedCommits(j.State.Decisions)), e.Ref)
		case record.ByFile:
			doubt.Now, holds = j.fileHolds(e, d.Record)
		}
		if !holds {
			doubts = append(doubts, doubt)
		}
	}
	return doubts
}

func citedCommits(decisions []Decision) (commits []string) {
	for _, d := range decisions {
		for _, e := range d.Evidence {
			if e.Kind == record.ByCommit {
				commits = append(commits, e.Ref)
			}
		}
	}
	return commits
}

// fileHolds reports whether half of the evidence's lines stand, in the file under its
// present name or in files made since. With no lines, the content has to be the same.
func (j *Judge) fileHolds(e record.Evidence, decision *record.Record) (now string, holds bool) {
	now = e.Ref
	if e.Blob == "" || j.Sight.Blob(now) == e.Blob {
		return now, true
	}
	if j.Sight.Blob(now) == "" {
		fate, _ := j.past(decision.At).fate(e.Ref, j.Sight)
		now = cmp.Or(fate.To, j.Sight.PathOf(e.Blob))
	}
	sample := e.Sample.List()
	if len(sample) == 0 { // the first release kept none
		sample = Sample(j.Sight.Lines(record.File{Blob: e.Blob})).List()
	}
	if len(sample) == 0 {
		return now, j.Sight.Blob(now) == e.Blob
	}
	sets := []lineSet{j.linesNow(now)}
	if 2*count(sample, sets...) < len(sample) {
		for _, path := range j.past(decision.At).madeAfter(decision) {
			sets = append(sets, j.linesNow(path))
		}
	}
	return now, 2*count(sample, sets...) >= len(sample)
}

// Fates returns what became of the paths that a record is bound to, or that one of its
// texts names, as far as they were renamed or deleted.
func (j *Judge) Fates(r *record.Record, words string, exists func(path string) bool) (fates []Fate) {
	if j.Sight == nil {
		return nil
	}
	seen := make(map[string]bool)
	add := func(fate Fate, known bool) bool {
		if known && !seen[fate.Path] {
			seen[fate.Path] = true
			fates = append(fates, fate)
		}
		return known
	}
	for _, f := range r.Files {
		if !exists(f.Path) && !add(j.past(r.At).fate(f.Path, j.Sight)) {
			add(j.past(r.At).folderFate(f.Path, j.Sight))
		}
	}
	// An imported record, or one of the first release, is bound to nothing.
	text.NamedPaths(words, func(path string) bool {
		if exists(path) || seen[path] {
			return true
		}
		history := j.past(time.Time{})
		return len(history.editsAfter(path, r)) > 0 && add(history.fate(path, j.Sight))
	})
	return fates
}

// SampleStands reports whether half of some evidence's lines are in a file's content.
func SampleStands(sample record.Hashes, content []byte) bool {
	lines := make(lineSet)
	lines.add(LinesOf(content).Hashes)
	return 2*count(sample.List(), lines) >= len(sample.List())
}
