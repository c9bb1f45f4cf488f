package conversation

import (
	"cmp"
	"slices"
	"time"

	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/text"
)

// The most entries that a conversation has of each list. The latest are kept.
const (
	maxSteps    = 30
	maxCommands = 8
)

// maxSilence is how long a turn may show no sign of life and still count as under way.
const maxSilence = 2 * time.Hour

// A Conversation is what its events add up to. Nobody has checked it, and no rule about
// results, decisions or items reads it.
type Conversation struct {
	ID    string
	Agent string
	// At and Place are those of its latest event, and Since is when Activity began.
	At    time.Time
	Place Place
	Since time.Time

	Activity Activity
	// IsCutOff says that its last turn was, whatever has happened to the client since.
	IsCutOff  bool
	HasExited bool
	// IsAlive says that the client's process is known to be there.
	IsAlive   bool
	IsCleared bool
	// IsCarried says that some of it came through a remote.
	IsCarried bool
	// IsCovered says that a handoff came after the last prompt and the last edit.
	IsCovered bool
	Process   Process

	Messages []Message
	// AskedAt is when the last of them came.
	AskedAt time.Time
	// Said is the agent's latest closing message. SaidEarlier says that the user has written since.
	Said        string
	SaidEarlier bool
	Summary     string
	Plan        []PlanStep
	Commands    []RanCommand
	// Edits has each file once, the latest last.
	Edits   []EditedFile
	Commits []MadeCommit
}

// A Message is what the user typed, or with Lost, stands for some that were not kept.
type Message struct {
	Text  string
	Place Place
	// After is the closing message of the agent's that came just before it.
	After      string
	IsAnswered bool
	Lost       int
}

// A RanCommand is a command that an agent ran. It has an exit code only if that is known.
type RanCommand struct {
	Command  string `json:"command"`
	ExitCode *int   `json:"exit_code,omitempty"`
}

// HasFailed reports whether the command is known to have failed.
func (c RanCommand) HasFailed() bool { return c.ExitCode != nil && *c.ExitCode != 0 }

// An EditedFile is the agent's last change to a file. Once the agent has committed in that
// worktree, its branch is the commit's.
type EditedFile struct {
	Place
	Path string
	At   time.Time

	isBeforeCommit bool
}

// A MadeCommit is one of the agent's. Its id is empty where git keeps no reflog.
type MadeCommit struct {
	Place
	ID string
}

// Fold adds up the events of one conversation, in the order of their times.
func Fold(events []Event) *Conversation {
	c := &Conversation{Activity: Unknown}
	for _, e := range InOrder(events) {
		c.apply(e)
	}
	c.Edits = latestEdits(c.Edits)
	return c
}

func (c *Conversation) apply(e Event) {
	c.ID = e.ID
	c.Agent = cmp.Or(e.Agent, c.Agent)
	c.IsCarried = c.IsCarried || e.Origin == Carried
	switch e.Kind {
	case Handoff:
		c.IsCovered = true
		return // it is no sign of life
	case Clear:
		c.IsCleared = true
		return
	case Start:
		c.start(e)
	case Prompt:
		c.prompt(e)
	case Reply:
		c.Said = e.Text
		c.SaidEarlier = false
	case Summary:
		c.Summary = e.Text
	case Plan:
		c.Plan = nil
		c.changeSteps(e.Steps)
	case Step:
		c.changeSteps(e.Steps)
	case Edit:
		c.edit(e)
	case Command:
		others := slices.DeleteFunc(c.Commands, func(ran RanCommand) bool { return ran.Command == e.Text })
		c.Commands = list.Last(append(others, RanCommand{Command: e.Text, ExitCode: e.ExitCode}), maxCommands)
	case Commit:
		c.commit(e)
	case Gap:
		if e.Lost > 0 {
			c.Messages = append(c.Messages, Message{Place: e.Place, Lost: e.Lost})
		}
	case Status, Exit:
	}
	c.At = e.At
	c.Place = e.Place
	c.Process = cmp.Or(e.Process, c.Process)
	if e.Activity != "" {
		c.become(e.Activity, e.At)
	}
	if e.Kind == Exit {
		c.exit()
	}
}

func (c *Conversation) become(activity Activity, at time.Time) {
	if activity != c.Activity {
		c.Since = at
	}
	c.Activity = activity
	c.IsCutOff = activity.IsCutOff()
	c.HasExited = false
	for i := len(c.Messages) - 1; activity == Waiting && i >= 0 && !c.Messages[i].IsAnswered; i-- {
		c.Messages[i].IsAnswered = true
	}
}

// start answers nothing, so a turn that was cut off stays so.
func (c *Conversation) start(e Event) {
	if c.Activity == Working && e.Process == c.Process {
		return // some clients tell of the first prompt before the start
	}
	c.IsCutOff = c.IsCutOff || c.Activity == Working
	c.HasExited = false
	c.IsCleared = false
	c.Process = e.Process
	if c.Activity != RateLimited && c.Activity != Failed {
		c.Activity = Waiting
		c.Since = e.At
	}
}

// exit keeps the reason why the last turn did not finish, if there is one.
func (c *Conversation) exit() {
	c.HasExited = true
	c.IsCutOff = c.IsCutOff || c.Activity == Working
	if c.Activity == Working || c.Activity == Waiting || c.Activity == Unknown {
		c.Activity = Ended
		c.Since = c.At
	}
}

func (c *Conversation) prompt(e Event) {
	c.IsCovered = false
	c.IsCleared = false
	if last := len(c.Messages) - 1; last >= 0 && c.Activity == Working && c.Messages[last].Text == e.Text {
		return // two hook files name us
	}
	message := Message{Text: e.Text, Place: e.Place}
	if !c.SaidEarlier {
		message.After = c.Said
	}
	c.Messages = append(c.Messages, message)
	c.AskedAt = e.At
	c.SaidEarlier = c.Said != ""
}

func (c *Conversation) edit(e Event) {
	c.IsCovered = false
	for _, path := range e.Files {
		c.Edits = append(c.Edits, EditedFile{Place: e.Place, Path: path, At: e.At})
	}
}

func (c *Conversation) commit(e Event) {
	c.Commits = append(c.Commits, MadeCommit{Place: e.Place, ID: e.Commit})
	for i := range c.Edits {
		if edit := &c.Edits[i]; edit.Worktree == e.Worktree && !edit.isBeforeCommit {
			edit.Branch = e.Branch
			edit.isBeforeCommit = true
		}
	}
}

func latestEdits(edits []EditedFile) []EditedFile {
	seen := make(map[EditedFile]bool)
	var latest []EditedFile
	for _, edit := range slices.Backward(edits) {
		if key := (EditedFile{Place: edit.Place, Path: edit.Path}); !seen[key] {
			seen[key] = true
			latest = append(latest, edit)
		}
	}
	slices.Reverse(latest)
	return latest
}

// changeSteps adds each step, or sets what is given of the one with its id.
func (c *Conversation) changeSteps(steps []PlanStep) {
	for _, step := range steps {
		i := slices.IndexFunc(c.Plan, func(known PlanStep) bool { return step.ID != "" && known.ID == step.ID })
		switch {
		case i >= 0 && step.State == "deleted":
			c.Plan = slices.Delete(c.Plan, i, i+1)
		case i >= 0:
			c.Plan[i].Text = cmp.Or(step.Text, c.Plan[i].Text)
			c.Plan[i].State = cmp.Or(step.State, c.Plan[i].State)
		case step.Text != "":
			step.State = cmp.Or(step.State, "pending")
			c.Plan = list.Last(append(c.Plan, step), maxSteps)
		}
	}
}

// Observe corrects the activity by what no event tells: that the client's process has gone, or
// that a turn has long been silent. IsRunning reports whether a process of this machine is there.
func (c *Conversation) Observe(now time.Time, machine string, isRunning func(pid int) bool) {
	if c.HasExited {
		return
	}
	if c.Process.ID != 0 && c.Process.Machine == machine {
		c.IsAlive = isRunning(c.Process.ID)
		if !c.IsAlive {
			c.exit()
		}
	}
	if c.Activity == Working && now.Sub(c.At) >= maxSilence {
		c.become(Unknown, c.At)
		c.IsAlive = false // the id may be another process's by now
	}
}

// IsRunning reports whether the conversation is known to be going on, and able to.
func (c *Conversation) IsRunning() bool {
	return c.Activity == Working || c.IsAlive && !c.IsCutOff
}

// DidWork reports whether it changed anything in the clone.
func (c *Conversation) DidWork() bool { return len(c.Edits)+len(c.Commits) > 0 }

// IsEmpty reports whether there is nothing to show.
func (c *Conversation) IsEmpty() bool {
	return !c.DidWork() && len(c.Messages)+len(c.Plan)+len(c.Commands) == 0 && c.Said == ""
}

// HasCompleted reports whether the agent's own plan has a step with these words as done.
func (c *Conversation) HasCompleted(words string) bool {
	return slices.ContainsFunc(c.Plan, func(step PlanStep) bool {
		return step.State == "completed" && text.Loose(step.Text) == text.Loose(words)
	})
}

// ShortID returns enough of its id to find it by.
func (c *Conversation) ShortID() string { return ShortID(c.ID) }

// ShortID keeps more than of a commit's id, since some clients' begin with the time.
func ShortID(id string) string {
	const length = 13
	return text.Prefix(cmp.Or(id, Unnamed), length)
}

// Unnamed stands for the id of a conversation whose client gave none.
const Unnamed = "unnamed"

// Home returns where its latest work is, or else where it was held.
func (c *Conversation) Home() Place {
	switch {
	case len(c.Edits) > 0:
		return c.Edits[len(c.Edits)-1].Place
	case len(c.Commits) > 0:
		return c.Commits[len(c.Commits)-1].Place
	}
	return c.Place
}
