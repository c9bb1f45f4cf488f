package agent

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

const (
	serverName = "git-session"
	// skillMarker ends a skill that we wrote, and so may replace or remove.
	skillMarker = "\n<!-- Written by git session init. Remove this line to keep your own changes. -->\n"
)

// A change is one thing that set-up puts in one file. Both functions take and
// return the file's content; empty content means no file.
type change struct {
	path        string
	add, remove func(content string) (string, error)
}

func jsonChange(path string, add func(*jsonFile) error, remove func(*jsonFile)) change {
	return change{path,
		func(content string) (string, error) {
			f, err := parseJSONFile(content)
			if err == nil {
				err = add(f)
			}
			if err != nil {
				return "", err
			}
			return f.String(), nil
		},
		func(content string) (string, error) {
			f, err := parseJSONFile(content)
			if err != nil || content == "" {
				return content, err
			}
			remove(f)
			if f.isBare() && f.String() != content {
				return "", nil
			}
			return f.String(), nil
		}}
}

func (c client) hookCommandPrefix() string { return "git session hook " + c.name + " " }

func (c client) hooksChange() change {
	return jsonChange(c.hookFile, func(f *jsonFile) error {
		if c.dialect != nested {
			if _, err := f.ensure([]string{"version"}, "1"); err != nil {
				return err
			}
		}
		for _, event := range Events {
			if err := f.appendOnce([]string{"hooks", c.eventName(event)}, c.handler(event), c.hookCommandPrefix()+string(event)); err != nil {
				return err
			}
		}
		return nil
	}, func(f *jsonFile) { f.removeHooks(c.hookCommandPrefix()) })
}

// handler returns a hook's entry. It succeeds in silence for a teammate who does
// not have the binary.
func (c client) handler(event Event) string {
	bare := c.hookCommandPrefix() + string(event)
	command := quote(bare + " 2>/dev/null || true")
	timeout := 15 * time.Second
	if event == End {
		timeout = 3 * time.Second // the most that Codex allows
	}
	switch c.dialect {
	case copilot:
		return fmt.Sprintf(`{"type":"command","bash":%s,"powershell":%s,"timeoutSec":%d}`, command, quote(bare+" 2>$null; exit 0"), timeout/c.timeoutUnit)
	case cursor:
		return fmt.Sprintf(`{"command":%s,"timeout":%d}`, command, timeout/c.timeoutUnit)
	}
	return fmt.Sprintf(`{"hooks":[{"type":"command","command":%s,"timeout":%d}]}`, command, timeout/c.timeoutUnit)
}

func (c client) mcpChange() change {
	if strings.HasSuffix(c.mcpFile, ".toml") {
		table := "[mcp_servers." + serverName + "]"
		block := blockChange(c.mcpFile, "# git-session:begin", "# git-session:end", table+"\ncommand = \"git\"\nargs = [\"session\", \"mcp\"]")
		add := block.add
		block.add = func(content string) (string, error) {
			if strings.Contains(strings.ReplaceAll(content, `"`, ""), table) { // a second table of that name would be an error
				return content, nil
			}
			if strings.Contains("\n"+strings.NewReplacer(" ", "", "\t", "").Replace(content), "\nmcp_servers=") {
				return "", errors.New("mcp_servers is an inline table, which cannot be added to; write it as [mcp_servers.NAME] tables")
			}
			return add(content)
		}
		return block
	}
	entry := `"command":"git","args":["session","mcp"]`
	if c.mcpType != "" {
		entry = `"type":` + quote(c.mcpType) + "," + entry
	}
	if c.dialect == copilot {
		entry += `,"tools":["*"]`
	}
	return jsonChange(c.mcpFile, func(f *jsonFile) error {
		_, err := f.ensure([]string{"mcpServers", serverName}, "{"+entry+"}")
		return err
	}, func(f *jsonFile) { f.removeMember("mcpServers", serverName) })
}

// blockChange keeps a marked block at the end of a text file.
func blockChange(path, begin, end, body string) change {
	split := func(content string) (before, after, newline string, found bool) {
		newline = "\n"
		if strings.Contains(content, "\r\n") {
			newline = "\r\n"
		}
		before, rest, hasBegin := strings.Cut(content, begin)
		_, after, hasEnd := strings.Cut(rest, end)
		if !hasBegin || !hasEnd {
			return content, "", newline, false
		}
		return before, strings.TrimPrefix(after, newline), newline, true
	}
	return change{path,
		func(content string) (string, error) {
			before, after, newline, found := split(content)
			if !found && before != "" {
				before += newline
			}
			if !found && before != "" && !strings.HasSuffix(content, "\n") {
				before += newline
			}
			return before + strings.ReplaceAll(begin+"\n"+strings.TrimSpace(body)+"\n"+end+"\n", "\n", newline) + after, nil
		},
		func(content string) (string, error) {
			before, after, newline, found := split(content)
			if found && strings.HasSuffix(before, newline+newline) {
				before = strings.TrimSuffix(before, newline)
			}
			return before + after, nil
		}}
}

// skillChange owns a whole file, unless someone else's is there.
func skillChange(path, body string) change {
	isOurs := func(content string) bool {
		return content == "" || strings.Contains(content, strings.TrimSpace(skillMarker))
	}
	return change{path,
		func(content string) (string, error) {
			if isOurs(content) {
				return body + skillMarker, nil
			}
			return content, nil
		},
		func(content string) (string, error) {
			if isOurs(content) {
				return "", nil
			}
			return content, nil
		}}
}
