package claude

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"git-session/cmd/git-session/internal/client"
	"git-session/cmd/git-session/internal/conversation"
	"git-session/cmd/git-session/internal/list"
)

// folders returns those whose names begin like a work tree's. A subfolder or a worktree has its own.
func folders(home client.Scope, tops []string) (found []client.Folder) {
	projects := filepath.Join(home.Folder(homeVariable, ".claude"), "projects")
	entries, _ := os.ReadDir(projects) // it is not there until Claude has run
	for _, entry := range entries {
		folder := client.Folder{Path: filepath.Join(projects, entry.Name())}
		folder.Dir = list.Find(tops, func(top string) bool { return slug(top) == entry.Name() })
		isBelow := func(top string) bool { return strings.HasPrefix(entry.Name(), slug(top)) }
		if slices.ContainsFunc(tops, isBelow) || entry.Name() == os.Getenv("CLAUDE_CODE_PROJECT_DIR_NAME") {
			found = append(found, folder)
		}
	}
	return found
}

// slug spells a path as Claude does in a folder's name, as far as it does not hash it.
func slug(path string) string {
	const longest = 200
	units := utf16.Encode([]rune(path))
	name := make([]byte, min(len(units), longest))
	for i := range name {
		name[i] = '-'
		if c := rune(units[i]); c < utf8.RuneSelf && unicode.In(c, unicode.Letter, unicode.Digit) {
			name[i] = byte(c)
		}
	}
	return string(name)
}

// A line is a record of a transcript.
type line struct {
	Type      string    `json:"type"`
	Subtype   string    `json:"subtype"`
	Timestamp time.Time `json:"timestamp"`
	SessionID string    `json:"sessionId"`
	Dir       string    `json:"cwd"`
	Branch    string    `json:"gitBranch"`

	IsSidechain bool   `json:"isSidechain"`
	IsMeta      bool   `json:"isMeta"`
	IsSummary   bool   `json:"isCompactSummary"`
	IsError     bool   `json:"isApiErrorMessage"`
	Error       string `json:"error"`
	Origin      origin `json:"origin"`
	Message     struct {
		Content    content `json:"content"`
		StopReason string  `json:"stop_reason"`
	} `json:"message"`
	Result json.RawMessage `json:"toolUseResult"`

	// Words that were typed in mid-turn are an attachment, or in older files only pass through the queue.
	Attachment struct {
		Type   string          `json:"type"`
		Prompt json.RawMessage `json:"prompt"`
		Mode   string          `json:"commandMode"`
		Origin origin          `json:"origin"`
	} `json:"attachment"`
	Operation string          `json:"operation"`
	Queued    json.RawMessage `json:"content"`
}

type origin struct {
	Kind string `json:"kind"`
}

// mayBeHuman is true in older files too, which do not say.
func (o origin) mayBeHuman() bool { return o.Kind == "" || o.Kind == "human" }

type block struct {
	Type string `json:"type"`
	Text string `json:"text"`
	// These are of a tool call,
	ID    string          `json:"id"`
	Name  string          `json:"name"`
	Input json.RawMessage `json:"input"`
	// and these of its result.
	CallID  string          `json:"tool_use_id"`
	IsError bool            `json:"is_error"`
	Content json.RawMessage `json:"content"`
}

// content is a message.
type content []block

// decodeLine reads a line again if its message is one text. An UnmarshalJSON method would scan
// every message three more times, which made the first reading twice as slow.
func decodeLine(data []byte) line {
	type plain struct {
		Message struct {
			Content string `json:"content"`
		} `json:"message"`
	}
	l := client.Decode[line](data)
	if l.Message.Content == nil {
		if words := client.Decode[plain](data).Message.Content; words != "" {
			l.Message.Content = content{{Type: "text", Text: words}}
		}
	}
	return l
}

func (c content) texts() []string {
	return list.Map(list.Where(c, func(b block) bool { return b.Type == "text" }), func(b block) string { return b.Text })
}

type reader struct {
	*client.Transcript
	calls client.Calls
	// inputs are the arguments of the calls that change the plan.
	inputs map[string]block
	queue  []string
}

func newReader(t *client.Transcript) client.Reader {
	return &reader{Transcript: t, calls: make(client.Calls), inputs: make(map[string]block)}
}

func (r *reader) IsPending() bool { return len(r.calls)+len(r.inputs)+len(r.queue) > 0 }

func (r *reader) Read(data []byte) {
	l := decodeLine(data)
	isOfSession := l.Type != "" && l.SessionID != ""
	r.IsKnown = r.IsKnown || isOfSession || l.Type == "summary"
	if l.IsSidechain || l.Timestamp.IsZero() {
		return
	}
	r.At = l.Timestamp
	r.ID = cmp.Or(l.SessionID, r.ID)
	if l.Dir != "" {
		r.Dir = l.Dir
		r.Branch = strings.TrimSuffix(l.Branch, "HEAD")
	}
	switch l.Type {
	case "user":
		r.user(l)
	case "assistant":
		r.assistant(l)
	case "queue-operation":
		r.changeQueue(l)
	case "attachment":
		if a := l.Attachment; a.Type == "queued_command" && cmp.Or(a.Mode, "prompt") == "prompt" && a.Origin.mayBeHuman() {
			r.Ask(client.TypedIn(client.Texts(a.Prompt), typed))
		}
	case "system":
		if l.Subtype == "turn_duration" {
			r.Flush()
		}
	}
}

func (r *reader) user(l line) {
	for _, b := range l.Message.Content {
		if b.Type == "tool_result" {
			r.result(b, l.Result)
			return
		}
	}
	texts := l.Message.Content.texts()
	whole := strings.TrimSpace(strings.Join(texts, "\n"))
	plan, isPlan := strings.CutPrefix(whole, approvedPlan)
	switch {
	case l.IsSummary:
		r.Add(conversation.Event{Kind: conversation.Summary, Text: whole})
	case l.IsMeta || !l.Origin.mayBeHuman():
	case strings.HasPrefix(whole, interruption):
		r.EndTurn(conversation.Interrupted)
	case isPlan:
		r.Add(conversation.Event{Kind: conversation.Plan, Steps: stepsOf(plan), Activity: conversation.Working})
	default:
		clear(r.calls)
		clear(r.inputs)
		r.Ask(client.TypedIn(texts, typed))
	}
}

// result also finds the words that the user typed in refusing a call, or in answering its questions.
func (r *reader) result(b block, details json.RawMessage) {
	var failure string
	if b.IsError {
		failure = cmp.Or(strings.Join(client.Texts(b.Content), "\n"), "failed")
	}
	call, isKept := r.calls.End(b.CallID)
	asked, isAboutPlan := r.inputs[b.CallID]
	delete(r.inputs, b.CallID)
	if strings.HasPrefix(failure, "The user doesn't want") {
		_, words, _ := strings.Cut(failure, "the user said:")
		words, _, _ = strings.Cut(words, "\n\nNote: The user's next message")
		r.Ask(typed(words))
		return
	}
	if isAboutPlan {
		call = client.NewToolCall(asked.Name, asked.Input)
	}
	if isKept || isAboutPlan {
		addResult(&call, asked.Input, details, failure)
		r.Use(call)
	}
	if isAboutPlan && call.Name == "askuserquestion" {
		answers := client.Decode[struct{ Answers map[string]string }](details).Answers
		for _, question := range slices.Sorted(maps.Keys(answers)) {
			r.Add(conversation.Event{Kind: conversation.Reply, Text: question})
			r.Ask(strings.TrimSpace(answers[question]))
		}
	}
}

func (r *reader) assistant(l line) {
	said := strings.Join(l.Message.Content.texts(), "\n")
	if l.IsError {
		r.EndTurn(client.Failure(l.Error + strings.ReplaceAll(said, "limit reached", "usage limit")))
		return
	}
	if said != "No response requested." {
		r.Say(said)
	}
	for _, b := range l.Message.Content {
		if b.Type != "tool_use" {
			continue
		}
		r.GoOn()
		if slices.Contains([]string{"TaskCreate", "TaskUpdate", "ExitPlanMode", "AskUserQuestion"}, b.Name) {
			r.inputs[b.ID] = b
		} else {
			r.calls.Begin(b.ID, client.NewToolCall(b.Name, b.Input))
		}
	}
	switch l.Message.StopReason {
	case "tool_use":
		r.GoOn()
	case "end_turn":
		r.Flush()
	}
}

func (r *reader) changeQueue(l line) {
	words := client.TypedIn(client.Texts(l.Queued), typed)
	switch {
	case l.Operation == "enqueue":
		r.queue = append(r.queue, words)
	case l.Operation == "popAll": // the user took them back
		r.queue = nil
	case len(r.queue) > 0:
		i := max(0, slices.Index(r.queue, words))
		if l.Operation == "remove" { // the running turn took it in
			r.GoOn()
			r.Ask(r.queue[i])
		}
		r.queue = slices.Delete(r.queue, i, i+1)
	}
}

// typed keeps a slash command only if it has arguments, which may hold the goal.
func typed(prompt string) string {
	if !strings.HasPrefix(strings.TrimSpace(prompt), "<command-") {
		return wrappers.Typed(prompt)
	}
	element := func(tag string) string {
		_, rest, _ := strings.Cut(prompt, "<"+tag+">")
		inner, _, _ := strings.Cut(rest, "</"+tag+">")
		return strings.TrimSpace(inner)
	}
	if arguments := element("command-args"); arguments != "" {
		return element("command-name") + " " + arguments
	}
	return ""
}
