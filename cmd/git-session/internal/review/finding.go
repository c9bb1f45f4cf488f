// Package review finds what needs attention in a task and in the reader's worktree, and which
// files to open. It is pure: package load gathers the [Situation].
package review

import (
	"fmt"
	"slices"

	"git-session/cmd/git-session/internal/fix"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/text"
)

// A Kind says whether something is wrong, or only worth knowing.
type Kind string

// The kinds of finding.
const (
	Problem Kind = "fix" // its command, typed as shown, clears it
	News    Kind = "news"
)

// A Finding is something to deal with or to know, and what to do about it.
type Finding struct {
	Code string
	Kind Kind
	Text string
	// Line is what the screen says of it: less than Text where the rest stands elsewhere,
	// and nothing where the reader knows it.
	Line string
	Fix  fix.Fix
	// MayBeLive marks one about a session that may still be going on.
	MayBeLive bool
	// Once is set for what a person needs to be told only once, and identifies it.
	Once string
	// IsSettled says that nothing has to be typed. The screen then leaves out the Fix, which programs may still run.
	IsSettled bool
}

// ToFix returns a finding of something that is wrong, and that a command clears.
func ToFix(code string, remedy fix.Fix, format string, args ...any) Finding {
	words := text.Shorten(text.OneLine(fmt.Sprintf(format, args...)), 600)
	return Finding{Code: code, Kind: Problem, Text: words, Line: words, Fix: remedy}
}

// ToKnow returns a finding of news. Its hint clears nothing.
func ToKnow(code string, hint fix.Fix, format string, args ...any) Finding {
	f := ToFix(code, hint, format, args...)
	f.Kind = News
	return f
}

func (f Finding) shownAs(line string) Finding {
	f.Line = line
	return f
}

func (f Finding) saidOnce(subject string) Finding {
	f.Once = f.Code + " " + subject
	return f
}

// Findings are in the order of their urgency, once sorted.
type Findings []Finding

func (all *Findings) add(f Finding) { *all = append(*all, f) }

// Has reports whether there is a finding with this code.
func (all Findings) Has(code string) bool {
	return slices.ContainsFunc(all, func(f Finding) bool { return f.Code == code })
}

// ofSetUp stands in urgency for every code that is not listed: those of settings and services.
const ofSetUp = ""

// urgency lists the codes, the most urgent first.
var urgency = []string{
	"in-progress", "closed", "name-reused", "notes-missing", "merged", "branch-gone", "branch-elsewhere", "handoff-not-in-head", "behind",
	ofSetUp, "untrusted-command", "verify-failed", "stuck", "paused", "not-ended", "end-unfinished", "carried-work", "carried-trail",
	"work-left-elsewhere", "uncommitted", "concurrent-handoffs", "decision-awaited", "undone", "commit-undone", "absent", "item-changed", "work-saved", "asked", "feedback", "drift", "new-commit", "task-finished",
	"verify-stale", "stale-items", "evidence-changed", "path-gone", "brief-changed", "step-unknown", "parent-moved", "base-moved",
	"damaged-records", "newer-format",
}

func (all Findings) sorted() Findings {
	rank := func(f Finding) int {
		if !slices.Contains(urgency, f.Code) {
			f.Code = ofSetUp
		}
		return slices.Index(urgency, f.Code)
	}
	slices.SortStableFunc(all, func(a, b Finding) int { return rank(a) - rank(b) })
	return all
}

// maxInOneFix bounds the commands that one fix chains.
const maxInOneFix = 8

// forEach returns the fix that runs a command of ours on each id.
func forEach(command string, ids []string) (all fix.Fix) {
	for _, id := range list.First(ids, maxInOneFix) {
		all = all.Then(fix.Session(command, record.Short(id)))
	}
	return all
}
