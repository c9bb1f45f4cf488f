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

func (d Doubt) String() string {
	switch {
	case d.Kind == record.ByVerify:
		return "the check that it cited now fails"
	case d.Kind == record.ByCommit:
		return "commit " + record.Short(d.Ref) + " is in no branch"
	case d.Now == "":
		return "evidence is gone: " + d.Ref
	}
	return "evidence changed since: " + d.Now
}

// weigh is the one rule for evidence. The doubt is nil unless it has changed in substance, and
// isKnown is false where there is no telling.
func (j *Judge) weigh(e record.Evidence, decision *record.Record) (doubt *Doubt, isKnown bool) {
	if j.Code == nil {
		return nil, false
	}
	var now string
	holds := true
	switch e.Kind {
	case record.ByVerify:
		holds = !j.isFailing()
		isKnown = !holds || j.Gate.Proof == Proven
	case record.ByCommit:
		holds = !slices.Contains(j.Code.InNoBranch(citedCommits(j.State.Decisions)), e.Ref)
		isKnown = true
	case record.ByFile:
		now, holds = j.fileHolds(e, decision)
		isKnown = e.Blob != ""
	}
	if holds {
		return nil, isKnown
	}
	return &Doubt{Evidence: e, Now: now}, isKnown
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
	if e.Blob == "" || j.Code.Blob(now) == e.Blob {
		return now, true
	}
	if j.Code.Blob(now) == "" {
		fate, _ := j.past(decision.At).fate(e.Ref, j.Code)
		now = cmp.Or(fate.To, j.Code.PathOf(e.Blob))
	}
	sample := e.Sample.List()
	if len(sample) == 0 { // the first release kept none
		sample = Sample(j.Code.Lines(record.File{Blob: e.Blob})).List()
	}
	if len(sample) == 0 {
		return now, j.Code.Blob(now) == e.Blob
	}
	sets := []lineSet{j.linesNow(now)}
	if 2*count(sample, sets...) < len(sample) {
		for _, path := range j.past(decision.At).madeAfter(decision) {
			sets = append(sets, j.linesNow(path))
		}
	}
	return now, 2*count(sample, sets...) >= len(sample)
}

// fates returns what became of the paths that a record is bound to, or that one of its
// texts names, as far as they were renamed or deleted.
func (j *Judge) fates(r *record.Record, words string) (fates []Fate) {
	if j.Code == nil {
		return nil
	}
	exists := func(path string) bool { return j.Code.Blob(path) != "" || j.Reader.Exists(path) }
	seen := make(map[string]bool)
	add := func(fate Fate, known bool) bool {
		if known && !seen[fate.Path] {
			seen[fate.Path] = true
			fates = append(fates, fate)
		}
		return known
	}
	for _, f := range r.Files {
		if !exists(f.Path) && !add(j.past(r.At).fate(f.Path, j.Code)) {
			add(j.past(r.At).folderFate(f.Path, j.Code))
		}
	}
	// An imported record, or one of the first release, is bound to nothing.
	text.NamedPaths(words, func(path string) bool {
		if exists(path) || seen[path] {
			return true
		}
		history := j.past(time.Time{})
		return len(history.editsAfter(path, r)) > 0 && add(history.fate(path, j.Code))
	})
	return fates
}
