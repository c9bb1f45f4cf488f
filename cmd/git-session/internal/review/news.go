package review

import (
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/fix"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
)

// This file tells what happened while the reader was away.

// drift is for programs. The screen names the commits instead.
func (r *worktreeReview) drift() {
	if !r.hasHandoffToCompare() || r.Drift.Count == 0 {
		return
	}
	watched := r.watched()
	var touched []string
	for _, c := range r.Drift.Commits {
		touched = record.Distinct(touched, filesAmong(c, watched))
	}
	words := text.Count(r.Drift.Count, "commit") + " since the handoff, touching " + text.List(touched)
	if len(touched) == 0 {
		words = text.Count(r.Drift.Count, "commit") + " since the handoff, not touching the files to open"
	}
	r.add(ToKnow("drift", fix.Git("log", "--stat", record.Short(r.Drift.Since)+".."), "%s", words).shownAs(""))
}

func (r *worktreeReview) hasHandoffToCompare() bool {
	return len(r.State.Handoffs) > 0 && r.State.Reported == nil
}

// watchedFiles are the reader's: those to open, and those that the task's texts name.
func (r *worktreeReview) watchedFiles() []string {
	toOpen := list.Where(r.FilesToOpen(), func(f File) bool { return !f.Guide })
	return slices.Concat(list.Map(toOpen, func(f File) string { return f.Path }), list.Map(r.fates(), func(f task.Fate) string { return f.Path }))
}

func filesAmong(c task.Commit, paths []string) []string {
	return list.Where(c.Files(), func(path string) bool { return slices.Contains(paths, path) })
}

// newCommits names a few of others' commits, pulled or not, those on the reader's files first.
func (r *worktreeReview) newCommits() {
	const code, maxNamed = "new-commit", 3
	commits := slices.Clone(r.Incoming)
	if r.hasHandoffToCompare() && !r.Phase.IsClosed() {
		commits = append(commits, list.Map(r.Drift.Commits, func(c task.Commit) Incoming { return Incoming{Commit: c} })...)
	}
	commits = list.Where(commits, func(c Incoming) bool { return !c.IsBy(r.Reader.Email) && len(c.Edits) > 0 })
	if len(commits) == 0 {
		return
	}
	watched := r.watched()
	slices.SortStableFunc(commits, func(a, b Incoming) int {
		return min(1, len(filesAmong(b.Commit, watched))) - min(1, len(filesAmong(a.Commit, watched)))
	})
	named := list.FirstOrAll(commits, maxNamed)
	for _, c := range named {
		about := []string{record.Short(c.ID)}
		if c.Branch != "" {
			about[0] += " on " + c.Branch
		}
		if files := filesAmong(c.Commit, watched); len(files) > 0 {
			about = append(about, "touches "+text.List(files))
		}
		r.add(ToKnow(code, fix.Fix{}, "%s: %s (%s)", text.Clean(c.Author), text.Shorten(c.Subject, 100), strings.Join(about, ", ")))
	}
	if rest := commits[len(named):]; len(rest) > 0 {
		authors := record.Distinct(list.Map(rest, func(c Incoming) string { return text.Clean(c.Author) }))
		r.add(ToKnow(code, r.logOfNews(), "and %s by %s", text.Count(len(rest), "more commit"), text.List(authors)))
	}
}

// logOfNews names the tips by their ids, since no ref has a commit that was not fetched by name.
func (r *worktreeReview) logOfNews() fix.Fix {
	words := []string{"log", "--stat", "HEAD.."}
	if r.hasHandoffToCompare() && r.Drift.Since != "" {
		words[2] = record.Short(r.Drift.Since) + ".."
	}
	var branches []string
	for _, c := range r.Incoming {
		if !slices.Contains(branches, c.Branch) {
			branches = append(branches, c.Branch)
			words = append(words, record.Short(c.ID))
		}
	}
	return fix.Git(words...)
}

// WordsOfOthers returns the open questions and feedback that are new to the reader.
func WordsOfOthers(v *task.View) (words Findings) {
	isNew := v.NewToReader()
	for _, q := range v.State.Questions {
		if isNew(q.Record) {
			words.add(ToKnow("asked", fix.Session("answer", q.Handle(), "ANSWER"), "%s asks: %s", q.Who(), text.Shorten(q.Text, 200)))
		}
	}
	for _, item := range v.Open() {
		if item.Feedback && isNew(item.First) {
			words.add(ToKnow("feedback", fix.Fix{}, "feedback from %s: %s", item.First.Who(), text.Shorten(item.Text(), 200)))
		}
	}
	return list.First(words, 6)
}

// finished tells of a task that its merge has ended. Its Next may have been about the time after.
func finished(name, whereabouts, lastNext string) Finding {
	words := name + " is finished: its " + whereabouts
	if lastNext != "" {
		words += "; its last Next was: " + text.Shorten(lastNext, 200)
	}
	f := ToKnow("merged", fix.Session("close", "--task", name).ForUser(), "%s", words).saidOnce(name)
	f.IsSettled = true
	return f
}

func (r *worktreeReview) finishedElsewhere() {
	const maxTold = 5
	var untold Findings
	for _, other := range r.Elsewhere {
		if f := finished(other.Task, other.Where, other.Next); other.IsFinished && !slices.Contains(r.Told, f.Once) {
			f.Code = "task-finished"
			untold.add(f)
		}
	}
	for i := maxTold; i < len(untold); i++ {
		untold[i].Line = ""
	}
	r.Findings = append(r.Findings, untold...)
}
