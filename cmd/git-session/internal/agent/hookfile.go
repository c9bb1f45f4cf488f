package agent

import (
	"fmt"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/report"
	"git-session/cmd/git-session/internal/workspace"
)

// hookCommandPrefix is in every line of ours, and is how each release finds them.
func (c client) hookCommandPrefix() string { return "git session hook " + c.name + " " }

func (c client) hookCommand(event Event) string {
	if c.isGlobal {
		return c.hookCommandPrefix() + string(event) + " --global"
	}
	return c.hookCommandPrefix() + string(event)
}

func (c client) hooksChange() change {
	return jsonChange(c.hookFile, func(f *jsonFile) error {
		if c.dialect != nested {
			if _, err := f.ensure([]string{"version"}, "1"); err != nil {
				return err
			}
		}
		for _, e := range c.events {
			path := []string{"hooks", e.name}
			if err := f.appendOnce(path, c.handler(e.Event), c.hookCommandPrefix()+string(e.Event)); err != nil {
				return err
			}
			f.replaceElement(path, c.entry(e.Event, posixLine(c.hookCommandPrefix()+string(e.Event)), ""), c.handler(e.Event))
		}
		return nil
	}, func(f *jsonFile) { f.removeHooks(c.hookCommandPrefix()) })
}

// posixLine is also the line that the first release gave every client.
func posixLine(command string) string { return command + " 2>/dev/null || true" }

// handler returns a hook's entry. It succeeds for a teammate who does not have the binary,
// and shows them nothing.
func (c client) handler(event Event) string {
	bare := c.hookCommand(event)
	switch c.name {
	case "codex":
		return c.entry(event, posixLine(bare), `,"commandWindows":`+quote(bare))
	case "cursor": // one line has to suit both sh and PowerShell
		return c.entry(event, bare+"; exit 0", "")
	case "gemini":
		// Here too, and Gemini shows what a hook prints. Git uses an alias only for a command that it lacks.
		return c.entry(event, "git -c alias.session=!true "+strings.TrimPrefix(bare, "git ")+"; exit 0 # "+bare, "")
	}
	return c.entry(event, posixLine(bare), "")
}

// entry puts a command line in the client's shape. More holds further members.
func (c client) entry(event Event, line, more string) string {
	timeout := 15 * time.Second
	if event == End {
		timeout = 3 * time.Second // the most that Codex allows
	}
	switch c.dialect {
	case copilot:
		powerShell := c.hookCommand(event) + " 2>$null; exit 0"
		return fmt.Sprintf(`{"type":"command","bash":%s,"powershell":%s,"timeoutSec":%d}`, quote(line), quote(powerShell), timeout/c.timeoutUnit)
	case cursor:
		return fmt.Sprintf(`{"command":%s,"timeout":%d}`, quote(line), timeout/c.timeoutUnit)
	}
	return fmt.Sprintf(`{"hooks":[{"type":"command","command":%s%s,"timeout":%d}]}`, quote(line), more, timeout/c.timeoutUnit)
}

// Outdated names the agents whose hooks an older release set up here.
func Outdated(w *workspace.Workspace) (lines []report.Line) {
	for _, c := range clients {
		data, _ := w.Files.ReadStart(c.hookFile, maxSettingsFile)
		content := string(data)
		if !strings.Contains(content, c.hookCommandPrefix()) {
			continue
		}
		upgraded, err := c.hooksChange().add(content)
		if err == nil && c.replacesUsersList() {
			upgraded, err = c.permissionsChange().add(upgraded)
		}
		if err == nil && upgraded != content {
			lines = append(lines, report.Skip("agent", "the set-up of %s is out of date", c.name).
				Hint("git session init --agent "+c.name))
		}
	}
	return lines
}
