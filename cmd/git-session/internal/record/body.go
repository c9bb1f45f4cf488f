package record

import (
	"fmt"
	"strings"
	"time"
	"unicode/utf8"
)

// Body holds what only some kinds of record have.
type Body struct {
	Target string  `json:"target,omitempty"` // the record that this one is about
	Source *Source `json:"source,omitempty"` // where imported text came from
	// Reason says why an item is blocked or skipped, or a task abandoned.
	Reason string `json:"reason,omitempty"`
	// Rule marks a caution as a standing rule of the user's. To an earlier release it is a caution.
	Rule bool `json:"rule,omitempty"`
	// Files are those that the record is bound to. A done and a confirm have their blob ids.
	Files []File `json:"files,omitempty"`
	// Near are the files that were being changed when a lesson that names none was written.
	Near     []string   `json:"near,omitempty"`
	Evidence []Evidence `json:"evidence,omitempty"`
	// Dirty is what differed from Commit, so that later changes can be named.
	Dirty []File `json:"dirty,omitempty"`

	// Content is the fingerprint of what an end committed, a close judged or a confirm saw.
	Content  string      `json:"content,omitempty"`
	Confirms []Confirmed `json:"confirms,omitempty"`
	// Typed is what flags gave a revision of the brief that was read from a file.
	Typed *Brief `json:"typed,omitempty"`

	// CutFrom is on a task's first record, and names the branch that its own was made from.
	CutFrom string `json:"cut_from,omitempty"`
	// Merge says that the task was known to be merged when the record was written.
	Merge *Merge `json:"merge,omitempty"`
	// About is the signature of Commit, on a lesson that was written just after that was made.
	About string `json:"about,omitempty"`

	Sketch   *Sketch   `json:"sketch,omitempty"`
	Cost     *Cost     `json:"cost,omitempty"`
	Item     *Item     `json:"item,omitempty"`
	Question *Question `json:"question,omitempty"`
	Brief    *Brief    `json:"brief,omitempty"`
	Result   *Result   `json:"result,omitempty"`
	Step     *Step     `json:"step,omitempty"`
	Pause    *Pause    `json:"pause,omitempty"`
	Handoff  *Handoff  `json:"handoff,omitempty"`
	End      *End      `json:"end,omitempty"`
}

// A File is a path from the top of the work tree, and its content's blob id. The
// id is empty for a file that is absent.
type File struct {
	Path string `json:"path"`
	Blob string `json:"blob,omitempty"`
}

// MaxFiles bounds the files that one record lists.
const MaxFiles = 1000

// Paths returns the paths of files.
func Paths(files []File) []string {
	paths := make([]string, len(files))
	for i, f := range files {
		paths[i] = f.Path
	}
	return paths
}

// A Source is an imported file. Blob is set if the file is in the work tree.
type Source struct {
	File
	// Place tells files outside the work tree apart, of which Path has only the name.
	Place string `json:"place,omitempty"`
	// Changed is the path that the text names, in a list of changed files.
	Changed string `json:"changed,omitempty"`
	// Digest is that of the imported text.
	Digest string `json:"digest,omitempty"`
	// Context is what stood around the text there: its heading, or the rest of its row.
	Context string `json:"context,omitempty"`
	// Heading is the one that the text stood under.
	Heading string `json:"heading,omitempty"`
	// IsNotNext says that the file does not put the item, or the brief's criteria, forward as the next work.
	IsNotNext bool `json:"not_next,omitempty"`
	// Handoff begins the id of the handoff whose block the text was taken from, for want of
	// its notes. The copy gives way if those arrive.
	Handoff string `json:"handoff,omitempty"`
}

// IsSameFile reports whether two texts were imported from one file.
func (s Source) IsSameFile(other Source) bool {
	return s.Path == other.Path && s.Digest != "" && (s.Place == other.Place || s.Place == "" && s.Blob == "")
}

// The kinds of evidence.
const (
	ByVerify = "verify"
	ByFile   = "file"
	ByCommit = "commit"
	ByPerson = "person"
)

// Evidence is what a decision rests on. Ref is a fingerprint, a path, a commit
// or a name.
type Evidence struct {
	Kind string `json:"kind"`
	Ref  string `json:"ref"`
	Blob string `json:"blob,omitempty"`
	// Lines is the span that the user named, such as "12-20", and Sample what has to stand.
	Lines  string `json:"lines,omitempty"`
	Sample Hashes `json:"sample,omitempty"`
}

// A Cost is an amount spent. Amount is a decimal, so that sums are exact.
type Cost struct {
	Amount string `json:"amount"`
	Unit   string `json:"unit,omitempty"`
}

// Item qualifies a checklist record.
type Item struct {
	Feedback  bool   `json:"feedback,omitempty"`
	Manual    bool   `json:"manual,omitempty"`    // no passing check confirms it
	Confirmed bool   `json:"confirmed,omitempty"` // done again by a pass, in the first release
	Rechecked bool   `json:"rechecked,omitempty"` // done again by a person, for the same change
	Mark      string `json:"mark,omitempty"`      // an imported mark such as "~"
	// Holder identifies who takes the item, across their sessions. Released gives it back.
	Holder   string `json:"holder,omitempty"`
	Released bool   `json:"released,omitempty"`
	// Fingerprint stands in for Files when they are too many to list.
	Fingerprint string `json:"fingerprint,omitempty"`
}

// Question qualifies an open question.
type Question struct {
	Options  []string `json:"options,omitempty"`
	Scope    bool     `json:"scope,omitempty"`
	Blocking bool     `json:"blocking,omitempty"`
}

// A Result is one run of a check.
type Result struct {
	Command     string   `json:"command"`
	Paths       []string `json:"paths,omitempty"`
	Optional    bool     `json:"optional,omitempty"`
	ExitCode    int      `json:"exit_code"`
	TimedOut    bool     `json:"timed_out,omitempty"`
	Millis      int64    `json:"millis"`
	Machine     string   `json:"machine"`
	Output      string   `json:"output,omitempty"` // the masked tail of a failure
	Fingerprint string   `json:"fingerprint"`
	// CommandDigest identifies a command that had a credential masked.
	CommandDigest string `json:"command_digest,omitempty"`
	// Disturbed names files that changed during the run, which is then never current.
	Disturbed []string `json:"disturbed,omitempty"`
	// Outputs are files that checks created. The fingerprint leaves them out.
	Outputs []File `json:"outputs,omitempty"`
	// Item is the key of the item that was being worked on.
	Item string `json:"item,omitempty"`
}

// Passed reports whether the command succeeded.
func (r *Result) Passed() bool { return r.ExitCode == 0 && !r.TimedOut }

// The states of a step.
const (
	StepStarted = "started"
	StepDone    = "done"
	StepFailed  = "failed"
)

// A Step is the intent or the outcome of a command that must not be repeated.
type Step struct {
	State    string `json:"state"`
	Command  string `json:"command"`
	Machine  string `json:"machine"`
	ExitCode int    `json:"exit_code,omitempty"`
	Output   string `json:"output,omitempty"` // the SHA-256 of its standard output
	Assumed  bool   `json:"assumed,omitempty"`
}

// A Pause is a save point. The record's Key is the item in hand.
type Pause struct {
	Reason    string    `json:"reason,omitempty"`
	Until     time.Time `json:"until,omitzero"`
	Phase     string    `json:"phase,omitempty"`
	Next      string    `json:"next,omitempty"`
	ForItem   bool      `json:"for_item,omitempty"`  // the user named the item, so Next is about it
	Automatic bool      `json:"automatic,omitempty"` // written by an agent's hook
	// ByHook marks a pause for a turn that was cut off. It ends when another turn does.
	ByHook bool `json:"by_hook,omitempty"`
}

// A Handoff says how to go on. The record's Text is the summary.
type Handoff struct {
	Next []string `json:"next,omitempty"`
	// NextItem is the key of the item or criterion that Next was drafted from, if nobody typed it.
	NextItem string   `json:"next_item,omitempty"`
	Steps    []string `json:"steps,omitempty"`
	Files    []string `json:"files,omitempty"` // as the user named them
	// Changed are the files that were in play.
	Changed []string `json:"changed,omitempty"`
	// Noted are the short ids of the decisions in doubt and of the work that was gone.
	// They need no more attention.
	Noted []string `json:"noted,omitempty"`
	// Closes says that it was made by end --done.
	Closes bool `json:"closes,omitempty"`
}

// An End completes the handoff that Target names. The record's Commit is the
// handoff's commit, and its Dirty is the work left uncommitted.
type End struct {
	// Summary, Next and Steps repeat the handoff, so that this record alone gives its view.
	Summary string   `json:"summary"`
	Next    []string `json:"next,omitempty"`
	Steps   []string `json:"steps,omitempty"`
	From    string   `json:"from,omitempty"` // the commit that the handoff was recorded on
	// Verify is the state of the commit's content, and VerifyText says it in words.
	Verify      string `json:"verify"`
	VerifyText  string `json:"verify_text"`
	Fingerprint string `json:"fingerprint"` // of the work tree
	Unverified  string `json:"unverified,omitempty"`
	Committed   int    `json:"committed,omitempty"` // files in the commit, if one was made
	NoPush      bool   `json:"no_push,omitempty"`
	BranchStays bool   `json:"branch_stays,omitempty"` // a setting or a gate kept the branch from being pushed
	Machine     string `json:"machine"`
	Worktree    string `json:"worktree"`          // an opaque id
	Carried     string `json:"carried,omitempty"` // the commit that holds the carried work
	// Trail is the commit on the remote that holds the task's conversations, if they were carried.
	Trail string `json:"trail,omitempty"`
}

func (c Cost) String() string {
	if strings.ContainsAny(c.Unit, "$€£¥") && utf8.RuneCountInString(c.Unit) == 1 {
		return c.Unit + c.Amount
	}
	return strings.TrimSpace(c.Amount + " " + c.Unit)
}

// Outcome says how the run ended.
func (r *Result) Outcome() string {
	switch {
	case r.TimedOut:
		return "timed out"
	case r.Passed():
		return "passed"
	}
	return fmt.Sprintf("failed with exit %d", r.ExitCode)
}

// ReasonCredits is the pause that is not resumed without asking, since going on costs money.
const ReasonCredits = "credits"

// IsForCredits reports whether going on needs the user's consent.
func (p *Pause) IsForCredits() bool { return strings.EqualFold(p.Reason, ReasonCredits) }

// A Merge is how a task's work arrived in another branch.
type Merge struct {
	Commit string `json:"commit"`
	Into   string `json:"into"`
	// Tip is where the task's own branch was. A later commit there is new work.
	Tip string `json:"tip"`
}

// Quotation says where a text is quoted from.
func (s Source) Quotation() string {
	switch {
	case s.Digest == "":
		return "from " + s.Path
	case s.Heading == "":
		return "quoted from " + s.Path
	}
	return "quoted from " + s.Path + ", “" + s.Heading + "”"
}
