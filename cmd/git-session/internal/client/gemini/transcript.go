package gemini

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/client"
	"git-session/cmd/git-session/internal/conversation"
)

// folders returns those that Gemini has given to a work tree, or to a folder in one.
func folders(s client.Scope, tops []string) (found []client.Folder) {
	base := filepath.Join(home(s), ".gemini")
	data, _ := os.ReadFile(filepath.Join(base, "projects.json")) // it is not there until Gemini has run
	for dir, project := range client.Decode[struct{ Projects map[string]string }](data).Projects {
		isIn := func(top string) bool { return strings.HasPrefix(strings.ToLower(dir), strings.ToLower(top)) }
		if slices.ContainsFunc(tops, isIn) && filepath.IsLocal(project) {
			found = append(found, client.Folder{Path: filepath.Join(base, "tmp", project, "chats"), Dir: dir})
		}
	}
	return found
}

// A line is the header of a transcript, a message, or a change to those.
type line struct {
	SessionID string `json:"sessionId"`
	Kind      string `json:"kind"`
	message
	Set struct {
		SessionID string    `json:"sessionId"`
		Messages  []message `json:"messages"`
	} `json:"$set"`
}

// A message is written again, whole, each time that it grows.
type message struct {
	Type      string          `json:"type"`
	Timestamp time.Time       `json:"timestamp"`
	Content   json.RawMessage `json:"content"`
	// Display is what the user typed, where Content also has the files that they named.
	Display json.RawMessage `json:"displayContent"`
	Calls   []struct {
		Name      string          `json:"name"`
		Args      json.RawMessage `json:"args"`
		Status    string          `json:"status"`
		Timestamp time.Time       `json:"timestamp"`
		Result    []struct {
			FunctionResponse struct {
				Response struct{ Output string }
			}
		} `json:"result"`
	} `json:"toolCalls"`
}

type reader struct{ *client.Transcript }

func newReader(t *client.Transcript) client.Reader { return reader{t} }

func (reader) IsPending() bool { return false }

func (r reader) Read(data []byte) {
	l := client.Decode[line](data)
	r.ID = cmp.Or(l.Set.SessionID, l.SessionID, r.ID)
	r.IsKnown = r.ID != ""
	r.IsSubagent = r.IsSubagent || l.Kind == "subagent"
	// A list of all the messages repeats them, after a resume. Only a compaction adds to it.
	for _, m := range append(l.Set.Messages, l.message) {
		isSingle := len(l.Set.Messages) == 0 && !m.Timestamp.IsZero()
		if isSingle || m.Timestamp.After(r.At) {
			r.At = m.Timestamp
			r.take(m)
		}
	}
}

func (r reader) take(m message) {
	texts := client.Texts(m.Content)
	whole := strings.Join(texts, "\n")
	switch m.Type {
	case "user":
		if m.Display != nil {
			texts = client.Texts(m.Display)
		}
		if strings.Contains(whole, "<state_snapshot>") {
			r.Add(conversation.Event{Kind: conversation.Summary, Text: whole})
		} else {
			r.Ask(client.TypedIn(texts, wrappers.Typed))
		}
	case "gemini":
		r.Say(whole)
		for _, c := range m.Calls {
			call := client.NewToolCall(c.Name, c.Args)
			var output string
			for _, result := range c.Result {
				output += result.FunctionResponse.Response.Output
			}
			addResult(&call, c.Args, output, c.Status != "success")
			r.At = cmp.Or(c.Timestamp, r.At)
			r.Use(call)
		}
	default:
		if outcome := (notice{Type: m.Type, Content: whole}).outcome(); outcome != "" {
			r.EndTurn(outcome)
		}
	}
}
