// Package packet assembles what someone needs to resume a task, and fits it to a
// budget. It is pure: the caller gathers the [Facts].
//
// Scripts and templates are written against these JSON names. Add to them; never
// change one.
package packet

import (
	"time"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/task"
)

// Format is the version of the packet's JSON.
const Format = 1

// A Packet is the state of a task, checked against the repository.
type Packet struct {
	Format    int         `json:"format"`
	Task      string      `json:"task"`
	Parent    string      `json:"parent"`
	Branch    string      `json:"branch"`
	Status    task.Status `json:"status" enum:"new,in-progress,blocked,ready-for-handoff,done,abandoned"`
	Headline  Headline    `json:"headline"`
	Sync      Sync        `json:"sync"`
	Git       Git         `json:"git"`
	Attention []Attention `json:"attention"`
	Brief     Brief       `json:"brief"`
	Progress  Progress    `json:"progress"`
	Checklist Checklist   `json:"checklist"`
	Verify    Verify      `json:"verify"`
	Files     []File      `json:"files"`
	Memory    []Entry     `json:"memory"`
	Inherited []Entry     `json:"inherited"`
	// Related is what other tasks have learnt about the files in play, the most specific first.
	Related []Entry `json:"related"`
	// Elsewhere lists the reader's open tasks, if there is nothing to do in this one.
	Elsewhere []OtherTask `json:"elsewhere"`
	// Trail is empty in a packet for any other use than resuming.
	Trail   []Trail `json:"trail"`
	Handoff Handoff `json:"handoff"`
	// Empty says that nothing is saved for the task.
	Empty bool `json:"empty"`
	// Verified says that the checks were run for this packet.
	Verified bool `json:"verified"`
	// Omitted counts what the budget left out of each list.
	Omitted map[string]int `json:"omitted"`

	// emptiness says, of a task with no records, what there is instead.
	emptiness string
}

// Headline holds the lines that open and close the text, each short and on one line.
type Headline struct {
	Place string `json:"place"`
	Goal  string `json:"goal"`
	Next  string `json:"next"`
	// NextFlag says why Next may no longer be true.
	NextFlag  string `json:"next_flag"`
	Verify    string `json:"verify"`
	Checklist string `json:"checklist"`
	Closing   string `json:"closing"`
}

// The states of the notes and of the branch against the remote.
const (
	Current    = "current"
	Ahead      = "ahead"
	Behind     = "behind"
	Diverged   = "diverged"
	Offline    = "offline"
	Unchecked  = "unchecked"
	NoRemote   = "no-remote"
	NoUpstream = "no-upstream"
)

// Sync says how this clone stands to its remote.
type Sync struct {
	Notes     string `json:"notes" enum:"current,ahead,offline,unchecked,no-remote"`
	FetchedAt string `json:"fetched_at"`
	Branch    string `json:"branch" enum:"current,ahead,behind,diverged,no-upstream"`
	// BranchChecked says that the remote told this very run where the branch is, and
	// BranchGone that it no longer has it.
	BranchChecked bool `json:"branch_checked"`
	BranchGone    bool `json:"branch_gone"`
	// Private is session.private.
	Private bool `json:"private,omitempty"`
}

// Git is the state of the work tree.
type Git struct {
	Head string `json:"head"`
	// Base is the branch that this one is to be merged into.
	Base          string        `json:"base"`
	Uncommitted   []string      `json:"uncommitted"`
	RecentCommits []task.Commit `json:"recent_commits"`
	// OwnCommits are the reader's, since the handoff or since the branch forked.
	OwnCommits []task.Commit `json:"own_commits"`
	// AddedTodos are the TODO and FIXME lines that the uncommitted work adds.
	AddedTodos []task.CodeTodo `json:"added_todos"`
}

// Brief is the task's contract.
type Brief struct {
	Revision      int     `json:"revision"`
	Goal          string  `json:"goal"`
	Source        []Entry `json:"source"`
	Scope         []Entry `json:"scope"`
	Inputs        []Entry `json:"inputs"`
	Deliverables  []Entry `json:"deliverables"`
	Constraints   []Entry `json:"constraints"`
	Acceptance    []Entry `json:"acceptance"`
	Verification  []Entry `json:"verification"`
	OpenQuestions []Entry `json:"open_questions"`
	OutOfScope    []Entry `json:"out_of_scope"`
}

// Progress is the progress note. It is derived from records, never retyped.
type Progress struct {
	CurrentGoal string  `json:"current_goal"`
	Summary     string  `json:"summary"`
	Completed   []Entry `json:"completed"`
	// Recheck are the finished items whose change was edited since.
	Recheck       []Entry       `json:"recheck"`
	Decided       []Entry       `json:"decided"`
	OpenQuestions []Entry       `json:"open_questions"`
	Blockers      []Entry       `json:"blockers"`
	Tried         []Entry       `json:"tried"`
	Cautions      []Entry       `json:"cautions"`
	Notes         []Entry       `json:"notes"`
	ChangedFiles  []string      `json:"changed_files"`
	ResumeSteps   []Entry       `json:"resume_steps"`
	Next          []Entry       `json:"next"`
	Unfinished    []Entry       `json:"unfinished_steps"`
	Costs         []record.Cost `json:"costs"`
	Earlier       Earlier       `json:"earlier"`
}

// Earlier counts the entries that the text of a long task gives only as a number.
type Earlier struct {
	Finished int `json:"finished"`
	Decided  int `json:"decided"`
	Notes    int `json:"notes"`
}

// Verify holds the results, and what imported files merely claim.
type Verify struct {
	State  task.CheckState `json:"state" enum:"pass,fail,stale,none"`
	Claims []Entry         `json:"claims"`
	Checks []Check         `json:"checks"`
}

// A Check is the state of one check on the present code.
type Check struct {
	Name    string          `json:"name"`
	Command string          `json:"command"`
	State   task.CheckState `json:"state" enum:"pass,fail,stale,none"`
	// LastResult is how the run that State rests on ended: pass, fail or empty.
	LastResult task.CheckState `json:"last_result"`
	Flaky      bool            `json:"flaky"`
	Required   bool            `json:"required"`
	// Text says all this in words.
	Text string `json:"text"`
	// Verdict says it with no relative time, for a document that is kept.
	Verdict string `json:"verdict"`
	// InHeadline says that the Verify line has told how it stands.
	InHeadline bool   `json:"in_headline,omitempty"`
	Run        *Entry `json:"run,omitempty"`
}

// A File is one to open.
type File struct {
	Path string `json:"path"`
	Why  string `json:"why"`
	// Guide marks a file that is about the project, and not about this task.
	Guide   bool   `json:"guide,omitempty"`
	Content string `json:"content,omitempty"`
}

// Handoff describes the latest handoff. Its id is empty if there is none.
type Handoff struct {
	ID      string    `json:"id"`
	Session string    `json:"session"`
	Author  string    `json:"author"`
	At      time.Time `json:"at,omitzero"`
	Ago     string    `json:"ago"`
	Commit  string    `json:"commit"`
	// Verify says, with no relative time, what is known of the handoff's commit.
	Verify string `json:"verify"`
	// Decided is what was decided since the handoff before, and Changed the files in play.
	Decided []Entry  `json:"decided"`
	Changed []string `json:"changed"`
	// Full says that the block also holds what the notes do, since the remote refuses those.
	Full bool `json:"full"`
	// Subject and Body are those of the commit being made.
	Subject string `json:"subject"`
	Body    string `json:"body"`
}
