package agent

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/shell"
	"git-session/cmd/git-session/internal/task"
	"git-session/cmd/git-session/internal/text"
)

// ServerName is that of our MCP server, in every client's settings.
const ServerName = "git-session"

// toolTimeout lets a long check finish. Codex would stop it after a minute.
const toolTimeout = time.Hour

// plainServer is also the entry that the first release gave every client.
const plainServer = `"command":"git","args":["session","mcp"]`

// mcpChange adds the server. Checks are the approved ones, whose variables it has to get.
func (c client) mcpChange(checks []task.Check) change {
	if strings.HasSuffix(c.mcpFile, ".toml") {
		return codexServerChange(c.mcpFile, checks)
	}
	entry := plainServer
	switch c.name {
	case "cursor": // it may start a server in the home directory
		entry = `"command":"git","args":["-C","${workspaceFolder}","session","mcp"]`
	case "gemini":
		entry += fmt.Sprintf(`,"timeout":%d`, toolTimeout.Milliseconds())
	}
	return jsonChange(c.mcpFile, func(f *jsonFile) error {
		value, err := f.ensure([]string{"mcpServers", ServerName}, c.serverEntry(entry))
		if err == nil {
			f.replace(value, 2, c.serverEntry(plainServer), c.serverEntry(entry))
		}
		return err
	}, func(f *jsonFile) { f.removeMember("mcpServers", ServerName) })
}

func (c client) serverEntry(members string) string {
	if c.mcpType != "" {
		members = `"type":` + quote(c.mcpType) + "," + members
	}
	if c.dialect == copilot {
		members += `,"tools":["*"]`
	}
	return "{" + members + "}"
}

// passedVariables are what pushes, signatures and the usual toolchains need. Codex gives a
// server almost none unless it is told to.
const passedVariables = `SSH_AUTH_SOCK GIT_SSH GIT_SSH_COMMAND GIT_ASKPASS GIT_CONFIG_GLOBAL GNUPGHOME DBUS_SESSION_BUS_ADDRESS
	XDG_CONFIG_HOME XDG_CACHE_HOME XDG_STATE_HOME XDG_RUNTIME_DIR HTTP_PROXY HTTPS_PROXY NO_PROXY http_proxy https_proxy no_proxy SSL_CERT_FILE
	GOPATH GOFLAGS GOPROXY GOTOOLCHAIN CARGO_HOME RUSTUP_HOME JAVA_HOME VIRTUAL_ENV PYTHONPATH NODE_OPTIONS DOCKER_HOST DATABASE_URL`

func codexServerChange(file string, checks []task.Check) change {
	const (
		begin = "# git-session:begin"
		end   = "# git-session:end"
		table = "[mcp_servers." + ServerName + "]"
		plain = table + "\ncommand = \"git\"\nargs = [\"session\", \"mcp\"]\n"
	)
	variables := strings.Fields(passedVariables)
	for _, check := range checks {
		variables = append(variables, shell.Parse(check.Command).Variables()...)
	}
	variables = record.Distinct(variables)
	body := plain + fmt.Sprintf("tool_timeout_sec = %.0f\nenv_vars = [%s]\n", toolTimeout.Seconds(), quoteAll(variables))
	for _, tool := range AllowedTools {
		body += "tools." + tool + `.approval_mode = "approve"` + "\n"
	}
	block := blockChange(file, begin, end, body)
	add := block.add
	remove := block.remove
	block.remove = func(content string) (string, error) { return remove(withOthersTablesOutside(content, begin, end)) }
	block.add = func(content string) (string, error) {
		switch unixContent := strings.ReplaceAll(content, "\r\n", "\n"); {
		case strings.Contains(unixContent, begin+"\n"+plain+end):
			return add(content)
		case strings.Contains(strings.ReplaceAll(content, `"`, ""), table): // the user may have added to it
			return withVariables(content, begin, end, variables), nil
		case strings.Contains("\n"+strings.NewReplacer(" ", "", "\t", "").Replace(content), "\nmcp_servers="):
			return "", errors.New("mcp_servers is an inline table, which cannot be added to; write it as [mcp_servers.NAME] tables")
		}
		return add(content)
	}
	return block
}

// withOthersTablesOutside moves the end of our block up to the first table that is not ours.
// Codex adds its own above a comment that ends the file.
func withOthersTablesOutside(content, begin, end string) string {
	before, rest, _ := strings.Cut(content, begin)
	block, after, isClosed := strings.Cut(rest, end+text.Newline(content))
	var ours string
	for line := range strings.Lines(block) {
		if isClosed && strings.HasPrefix(line, "[") && !strings.HasPrefix(line, "[mcp_servers."+ServerName) {
			return before + begin + ours + end + text.Newline(content) + text.Newline(content) + block[len(ours):] + after
		}
		ours += line
	}
	return content
}

// withVariables adds those that it lacks to the env_vars of our block.
func withVariables(content, begin, end string, variables []string) string {
	const opening = "env_vars = ["
	_, rest, _ := strings.Cut(content, begin)
	block, _, _ := strings.Cut(rest, end)
	lacking := slices.DeleteFunc(slices.Clone(variables), func(name string) bool { return strings.Contains(block, quote(name)) })
	if len(lacking) == 0 || !strings.Contains(block, opening) {
		return content
	}
	return strings.Replace(content, block, strings.Replace(block, opening, opening+quoteAll(lacking)+", ", 1), 1)
}

func quoteAll(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quote(word)
	}
	return strings.Join(quoted, ", ")
}
