package client

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"git-session/cmd/git-session/internal/configfile"
	"git-session/cmd/git-session/internal/list"
)

// A Binding is one of a client's own events, with the hook that answers it.
type Binding struct {
	Event string
	Hook  Hook
}

// EventName returns what a client calls the first event that a hook answers.
func EventName(bindings []Binding, hook Hook) string {
	return cmp.Or(list.Find(bindings, func(b Binding) bool { return b.Hook == hook }).Event, string(hook))
}

// CommonBindings are the events that Claude Code, Codex and VS Code name alike.
var CommonBindings = []Binding{
	{"SessionStart", Start},
	{"PostToolUse", Tool},
	{"PreCompact", Compact},
	{"Stop", Stop},
	{"SessionEnd", End},
	{"UserPromptSubmit", Prompt},
	{"SubagentStart", Subagent},
}

// HookPrefix is in every command line of ours for a client, and is how each release finds them.
func HookPrefix(client string) string { return "git session hook " + client + " " }

// A HookFile is where a client lists the commands that it runs.
type HookFile struct {
	Client   string
	Path     string
	IsGlobal bool
	// HasVersion says that the client wants "version": 1.
	HasVersion bool
	Bindings   []Binding
	// Entry returns the JSON for a handler. FirstEntry returns what the first release wrote, if
	// that was different.
	Entry, FirstEntry func(Handler) string
	// SecondEntry is the same for release 0f72148.
	SecondEntry func(Handler) string
}

// A Handler is one of our hooks, for a client to put in its own shape. Its command line has to succeed
// for a teammate who does not have the binary, and to show them nothing.
type Handler struct {
	Command string
	Timeout time.Duration
}

// POSIXLine returns the command line for a POSIX shell.
func (h Handler) POSIXLine() string { return h.Command + " 2>/dev/null || true" }

// PowerShellLine is the same for PowerShell.
func (h Handler) PowerShellLine() string { return h.Command + " 2>$null; exit 0" }

// NestedEntry returns a handler as Claude Code, Codex and Gemini CLI list it.
func NestedEntry(line string, timeout int64, more ...string) string {
	members := slices.Concat([]string{`"type":"command"`, Member("command", line)}, more, []string{fmt.Sprintf(`"timeout":%d`, timeout)})
	return `{"hooks":[` + Object(members...) + `]}`
}

// Seconds returns the time-out in the unit of most clients.
func (h Handler) Seconds() int64 { return int64(h.Timeout / time.Second) }

// Change adds the hooks that the file lacks, and brings those of the first release up to date.
func (h HookFile) Change() configfile.Change {
	return configfile.ChangeJSON(h.Path, h.add, func(f *configfile.JSON) { f.RemoveHooks(HookPrefix(h.Client)) })
}

func (h HookFile) add(f *configfile.JSON) error {
	if h.HasVersion {
		if _, err := f.Ensure([]string{"version"}, "1"); err != nil {
			return err
		}
	}
	for _, b := range h.Bindings {
		plain := Handler{Command: HookPrefix(h.Client) + string(b.Hook), Timeout: 15 * time.Second}
		if b.Hook == End || b.Hook == Interrupt {
			plain.Timeout = 3 * time.Second // the most that Codex allows
		}
		handler := plain
		if h.IsGlobal {
			handler.Command += " --global"
		}
		path := []string{"hooks", b.Event}
		if err := f.AppendOnce(path, h.Entry(handler), plain.Command); err != nil {
			return err
		}
		first := h.Entry
		if h.FirstEntry != nil {
			first = h.FirstEntry
		}
		f.ReplaceElement(path, first(plain), h.Entry(handler))
		if h.SecondEntry != nil {
			f.ReplaceElement(path, h.SecondEntry(handler), h.Entry(handler))
		}
	}
	return nil
}

// HasHook reports whether a file has one of our hooks for the client. With no hook named, any will do.
func (c *Client) HasHook(file string, hook Hook) bool {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > configfile.MaxSize {
		return false
	}
	content, _ := os.ReadFile(file) // the client cannot read it either
	return bytes.Contains(content, []byte(HookPrefix(c.Name)+string(hook)))
}

// IsSetUpIn is [Client.HasHook] for a work tree's files.
func (c *Client) IsSetUpIn(top string, hook Hook) bool {
	files := []string{c.Setup(Scope{}).Hooks.Path, c.Setup(Scope{IsPrivate: true}).Hooks.Path}
	return slices.ContainsFunc(slices.Compact(files), func(file string) bool { return c.HasHook(filepath.Join(top, file), hook) })
}

// IsSetUpGlobally is [Client.HasHook] for the user's files.
func (c *Client) IsSetUpGlobally(hook Hook) bool {
	home, err := os.UserHomeDir()
	return err == nil && c.HasHook(c.Setup(Scope{Home: home}).Hooks.Path, hook)
}
