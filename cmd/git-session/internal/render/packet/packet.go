// Package packet words what someone needs to resume a task, and fits it to a budget. It is
// pure, and decides nothing: that is done in [task.View] and in package review.
//
// Scripts and templates are written against these JSON names. Add to them; never
// change one.
package packet

import (
	"time"

	"git-session/cmd/git-session/internal/conversation"
	"git-session/cmd/git-session/internal/entry"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/review"
	"git-session/cmd/git-session/internal/task"
)

// Format is the version of the packet's JSON.
const Format = 1

// A Packet is the state of a task, checked against the repository.
type Packet struct {
	Format    int           `json:"format"`
	Task      string        `json:"task"`
	Parent    string        `json:"parent"`
	Branch    string        `json:"branch"`
	Status    task.Status   `json:"status" enum:"new,in-progress,blocked,ready-for-handoff,done,abandoned"`
	Phase     task.Phase    `json:"phase" enum:"new,open,paused,blocked,handed-off,merged,done,abandoned"`
	Basis     task.Basis    `json:"basis"`
	Headline  Headline      `json:"headline"`
	Sync      review.Sync   `json:"sync"`
	Git       Git           `json:"git"`
	Attention []Attention   `json:"attention"`
	Brief     Brief         `json:"brief"`
	Progress  Progress      `json:"progress"`
	Checklist Checklist     `json:"checklist"`
	Verify    Verify        `json:"verify"`
	Files     []review.File `json:"files"`
	Memory    []entry.Entry `json:"memory"`
	Inherited []entry.Entry `json:"inherited"`
	// Related is what other tasks have learnt about the files in play, the most specific first.
	Related []entry.Entry `json:"related"`
	// Elsewhere lists the reader's open tasks, if there is nothing to do in this one.
	Elsewhere []review.OtherTask `json:"elsewhere"`
	// Trail has the conversations that no handoff covers, and TrailEarlier the others. Both are empty
	// in a packet for any other use than resuming.
	Trail        []conversation.Trail `json:"trail"`
	TrailEarlier []conversation.Trail `json:"trail_earlier"`
	// Conversations is only in the packet of a screen.
	Conversations *Conversations `json:"conversations,omitempty"`
	Handoff       Handoff        `json:"handoff"`
	// Empty says that nothing is saved for the task.
	Empty bool `json:"empty"`
	// Verified says that the checks were run for this packet.
	Verified bool `json:"verified"`
	// Omitted counts what the budget left out of each list.
	Omitted map[string]int `json:"omitted"`

	view *task.View
	// unfinished is the conversation to go on from, if any.
	unfinished *conversation.Candidate
	// hasTraces says that something shows of work, whether or not any was recorded.
	hasTraces bool
	// isUntrusted says that the checks wait for approval.
	isUntrusted bool
	// hasWorkSinceClose says that the branch has gone on after its task was closed.
	hasWorkSinceClose bool
	once              []string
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
	Revision      int           `json:"revision"`
	Goal          string        `json:"goal"`
	Source        []entry.Entry `json:"source"`
	Scope         []entry.Entry `json:"scope"`
	Inputs        []entry.Entry `json:"inputs"`
	Deliverables  []entry.Entry `json:"deliverables"`
	Constraints   []entry.Entry `json:"constraints"`
	Acceptance    []entry.Entry `json:"acceptance"`
	Verification  []entry.Entry `json:"verification"`
	OpenQuestions []entry.Entry `json:"open_questions"`
	OutOfScope    []entry.Entry `json:"out_of_scope"`
}

// Progress is the progress note. It is derived from records, never retyped.
type Progress struct {
	CurrentGoal string        `json:"current_goal"`
	Summary     string        `json:"summary"`
	Completed   []entry.Entry `json:"completed"`
	// Recheck are the finished items whose change was edited since.
	Recheck       []entry.Entry `json:"recheck"`
	Decided       []entry.Entry `json:"decided"`
	OpenQuestions []entry.Entry `json:"open_questions"`
	Blockers      []entry.Entry `json:"blockers"`
	Tried         []entry.Entry `json:"tried"`
	Cautions      []entry.Entry `json:"cautions"`
	Notes         []entry.Entry `json:"notes"`
	ChangedFiles  []string      `json:"changed_files"`
	ResumeSteps   []entry.Entry `json:"resume_steps"`
	Next          []entry.Entry `json:"next"`
	Unfinished    []entry.Entry `json:"unfinished_steps"`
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
	Claims []entry.Entry   `json:"claims"`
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
	InHeadline bool         `json:"in_headline,omitempty"`
	Run        *entry.Entry `json:"run,omitempty"`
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
	Decided []entry.Entry `json:"decided"`
	Changed []string      `json:"changed"`
	// Full says that the block also holds what the notes do, since the remote refuses those.
	Full bool `json:"full"`
	// Standalone says that the block has the task's rules, for a reader without the notes.
	Standalone bool `json:"standalone"`
	// Subject and Body are those of the commit being made.
	Subject string `json:"subject"`
	Body    string `json:"body"`
}

// Attention is something to deal with or to know, and the command for it.
type Attention struct {
	Code string      `json:"code"`
	Kind review.Kind `json:"kind" enum:"fix,news"`
	Text string      `json:"text"`
	// Line is what the screen says of it, if anything.
	Line string `json:"line"`
	Fix  string `json:"fix"`
}
