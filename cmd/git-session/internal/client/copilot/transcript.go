package copilot

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/client"
	"git-session/cmd/git-session/internal/conversation"
)

// folders returns the one that has a folder for each conversation, of any repository.
func folders(home client.Scope, _ []string) []client.Folder {
	return []client.Folder{{Path: filepath.Join(home.Folder(homeVariable, ".copilot"), "session-state"), Inner: "events.jsonl"}}
}

// An event is a line of a transcript. What its data has depends on its type.
type event struct {
	Type      string    `json:"type"`
	AgentID   string    `json:"agentId"`
	Timestamp time.Time `json:"timestamp"`
	Data      struct {
		SessionID string `json:"sessionId"`
		place
		Context place `json:"context"`

		Content  string     `json:"content"`
		Source   string     `json:"source"`
		Requests []struct{} `json:"toolRequests"`
		Summary  string     `json:"summaryContent"`
		Error    string     `json:"errorType"`

		CallID    string          `json:"toolCallId"`
		Tool      string          `json:"toolName"`
		Arguments json.RawMessage `json:"arguments"`
		Success   bool            `json:"success"`
		Shell     struct {
			ExitCode *int `json:"exitCode"`
		} `json:"shellExecution"`
	} `json:"data"`
}

type place struct {
	Dir    string `json:"cwd"`
	Branch string `json:"branch"`
}

type reader struct {
	*client.Transcript
	calls client.Calls
}

func newReader(t *client.Transcript) client.Reader {
	return &reader{Transcript: t, calls: make(client.Calls)}
}

func (r *reader) IsPending() bool { return len(r.calls) > 0 }

func (r *reader) Read(line []byte) {
	e := client.Decode[event](line)
	d := e.Data
	r.At = cmp.Or(e.Timestamp, r.At)
	if e.AgentID != "" && !strings.HasPrefix(e.Type, "tool.") { // a subagent's edits count, and its words do not
		return
	}
	switch e.Type {
	case "session.start", "session.resume", "session.context_changed":
		r.ID = cmp.Or(r.ID, d.SessionID)
		r.IsKnown = true
		if at := cmp.Or(d.Context, d.place); at.Dir != "" {
			r.Dir = at.Dir
			r.FirstBranch = at.Branch
		}
	case "user.message":
		if cmp.Or(d.Source, "user") == "user" {
			clear(r.calls)
			r.Ask(client.Typed(d.Content))
		}
	case "assistant.message":
		if len(d.Requests) == 0 {
			r.Say(d.Content)
		}
	case "tool.execution_start":
		r.calls.Begin(d.CallID, client.NewToolCall(d.Tool, d.Arguments))
	case "tool.execution_complete":
		if call, found := r.calls.End(d.CallID); found {
			call.HasFailed = !d.Success
			if d.Shell.ExitCode != nil {
				call.Exited(*d.Shell.ExitCode)
			}
			r.Use(call)
		}
	case "session.compaction_complete":
		r.Add(conversation.Event{Kind: conversation.Summary, Text: d.Summary})
	case "session.error":
		r.EndTurn(client.Failure(d.Error))
	case "abort":
		r.EndTurn(conversation.Interrupted)
	case "session.shutdown":
		r.Flush()
		r.Add(conversation.Event{Kind: conversation.Exit})
	}
}

// timeOf reads a payload's time, which is in milliseconds or a text. It is zero if there is none.
func timeOf(timestamp json.RawMessage) time.Time {
	if millis := client.Decode[int64](timestamp); millis != 0 {
		return time.UnixMilli(millis)
	}
	return client.Decode[time.Time](timestamp)
}

// catchUp waits until a transcript has what happened up to a time, and reports whether it does.
// Copilot writes it a moment late.
func catchUp(transcript string, to time.Time) bool {
	const patience, step, slack = time.Second, 20 * time.Millisecond, 25 * time.Millisecond
	for waited := time.Duration(0); transcript != "" && waited < patience; waited += step {
		for line := range client.LastLines(transcript) {
			if e := client.Decode[event](line); e.Type != "" && !e.Timestamp.Add(slack).Before(to) {
				return true
			} else if e.Type != "" {
				break
			}
		}
		time.Sleep(step)
	}
	return false
}

// lastMessage returns what the agent has said last in this turn, which a stop does not tell.
func lastMessage(transcript string) string {
	for line := range client.LastLines(transcript) {
		switch e := client.Decode[event](line); {
		case e.AgentID != "":
		case e.Type == "user.message":
			return ""
		case e.Type == "assistant.message" && e.Data.Content != "":
			return strings.TrimSpace(e.Data.Content)
		}
	}
	return ""
}
