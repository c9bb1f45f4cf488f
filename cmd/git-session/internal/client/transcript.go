package client

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/conversation"
	"git-session/cmd/git-session/internal/list"
)

// A Folder holds a client's transcripts.
type Folder struct {
	Path string
	// Inner is the name of the transcript, where each has a folder of its own. Otherwise they end in .jsonl.
	Inner string
	// Dir is where its conversations were held, if the folder's name tells.
	Dir string
}

// A Reader turns the lines of one transcript into entries. The formats are not stable, so it
// passes over what it does not know.
type Reader interface {
	Read(line []byte)
	// IsPending reports whether a later line is needed to make sense of an earlier one.
	IsPending() bool
}

// A Header is what a transcript has said of itself so far.
type Header struct {
	ID  string `json:"id,omitempty"`
	Dir string `json:"dir,omitempty"`
	// Branch is the present one. FirstBranch is for a client that tells only where it began.
	Branch      string `json:"branch,omitempty"`
	FirstBranch string `json:"first_branch,omitempty"`
	// IsSubagent says that the user took no part in it.
	IsSubagent bool `json:"subagent,omitempty"`
	// IsKnown says that some line was in a format that the reader knows.
	IsKnown bool `json:"known,omitempty"`
}

// An Entry is an event that has yet to be given its place. Its files are as the client spelled them.
type Entry struct {
	conversation.Event
	Header Header
}

// A Transcript gathers what a reader finds.
type Transcript struct {
	Header
	// At is the time of the line that is being read.
	At      time.Time
	Entries []Entry

	// said is the agent's latest message, which closes the turn unless a tool call follows.
	said Entry
	// asked are the user's messages in this turn.
	asked []string
}

// Add takes an event of the present line.
func (t *Transcript) Add(e conversation.Event) {
	e.At = t.At
	t.Entries = append(t.Entries, Entry{Event: e, Header: t.Header})
}

// Ask takes what the user typed, which may be nothing. A client may tell of one message twice in a turn.
func (t *Transcript) Ask(typed string) {
	t.Flush()
	if typed != "" && !slices.Contains(t.asked, typed) {
		t.asked = append(list.Last(t.asked, 20), typed)
		t.Add(conversation.Event{Kind: conversation.Prompt, Text: typed, Activity: conversation.Working})
	}
}

// Say takes a message of the agent's.
func (t *Transcript) Say(message string) {
	if message = strings.TrimSpace(message); message != "" {
		reply := conversation.Event{At: t.At, Kind: conversation.Reply, Text: message, Activity: conversation.Waiting}
		t.said = Entry{Event: reply, Header: t.Header}
	}
}

// GoOn notes that the turn has not ended with what the agent said last.
func (t *Transcript) GoOn() { t.said = Entry{} }

// Use takes a tool call that has ended.
func (t *Transcript) Use(call ToolCall) {
	t.GoOn()
	events := call.Events()
	if call.ChangesFiles() {
		events = append(events, conversation.Event{Kind: conversation.Edit, Files: call.Paths()})
	}
	if call.Script.Commits() && !call.HasFailed {
		events = append(events, conversation.Event{Kind: conversation.Commit})
	}
	for _, e := range events {
		e.Activity = conversation.Working
		t.Add(e)
	}
}

// EndTurn takes the way in which a turn ended.
func (t *Transcript) EndTurn(outcome conversation.Activity) {
	if outcome != conversation.Waiting || !t.HasSaid() {
		t.GoOn()
		t.Add(conversation.Event{Kind: conversation.Status, Activity: outcome})
	}
	t.Flush()
	t.asked = nil
}

// HasSaid reports whether a message of the agent's is waiting to be taken as its last.
func (t *Transcript) HasSaid() bool { return t.said.Kind != "" }

// Flush takes it so.
func (t *Transcript) Flush() {
	if t.HasSaid() {
		t.Entries = append(t.Entries, t.said)
		t.asked = nil
	}
	t.GoOn()
}

// Calls are the tool calls that wait for their results, by id.
type Calls map[string]ToolCall

// Begin keeps a call if a log would.
func (c Calls) Begin(id string, call ToolCall) {
	if call.ChangesFiles() || len(call.Events()) > 0 || call.Script.Commits() {
		c[id] = call
	}
}

// End returns a call that was kept, and forgets it.
func (c Calls) End(id string) (call ToolCall, found bool) {
	call, found = c[id]
	delete(c, id)
	return call, found
}

// A Block is a piece of a message.
type Block struct {
	Text string `json:"text"`
}

// Texts returns those of a message, which is one text or a list of blocks.
func Texts(content json.RawMessage) []string {
	if bytes.HasPrefix(content, []byte(`"`)) {
		var whole string
		_ = json.Unmarshal(content, &whole) // one that is damaged says nothing
		return []string{whole}
	}
	return list.Map(Decode[[]Block](content), func(b Block) string { return b.Text })
}

// TypedIn joins what the user typed in each of some texts.
func TypedIn(texts []string, typed func(string) string) string {
	return strings.Join(list.Where(list.Map(texts, typed), func(s string) bool { return s != "" }), "\n")
}
