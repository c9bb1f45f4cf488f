package codex

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/client"
	"git-session/cmd/git-session/internal/configfile"
	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/record"
	"git-session/cmd/git-session/internal/text"
)

// homeVariable moves Codex's folder.
const homeVariable = "CODEX_HOME"

func setup(s client.Scope) client.Setup {
	hooks := client.HookFile{Client: name, Path: ".codex/hooks.json", IsGlobal: s.IsGlobal(), Bindings: bindings, Entry: entry, FirstEntry: firstEntry, SecondEntry: secondEntry}
	config := ".codex/config.toml"
	result := client.SharedSetup(s)
	result.Allows = "the MCP tools"
	result.Approval = "trust the project, then approve each hook in /hooks"
	if s.IsGlobal() {
		folder := s.Folder(homeVariable, ".codex")
		hooks.Path = filepath.Join(folder, "hooks.json")
		config = filepath.Join(folder, "config.toml")
		result.Approval = "approve each hook in /hooks"
	}
	result.Hooks = hooks.Change()
	result.Others = []configfile.Change{server(config, s.Variables)}
	return result
}

func entry(h client.Handler) string {
	return client.NestedEntry(h.POSIXLine(), h.Seconds(), client.Member("commandWindows", h.PowerShellLine()))
}

func secondEntry(h client.Handler) string {
	return client.NestedEntry(h.POSIXLine(), h.Seconds(), client.Member("commandWindows", h.Command))
}

func firstEntry(h client.Handler) string { return client.NestedEntry(h.POSIXLine(), h.Seconds()) }

// passedVariables are what pushes, signatures and the usual toolchains need. Codex gives a
// server almost none unless it is told to.
const passedVariables = `SSH_AUTH_SOCK GIT_SSH GIT_SSH_COMMAND GIT_ASKPASS GIT_CONFIG_GLOBAL GNUPGHOME DBUS_SESSION_BUS_ADDRESS
	XDG_CONFIG_HOME XDG_CACHE_HOME XDG_STATE_HOME XDG_RUNTIME_DIR HTTP_PROXY HTTPS_PROXY NO_PROXY http_proxy https_proxy no_proxy SSL_CERT_FILE
	GOPATH GOFLAGS GOPROXY GOTOOLCHAIN CARGO_HOME RUSTUP_HOME JAVA_HOME VIRTUAL_ENV PYTHONPATH NODE_OPTIONS DOCKER_HOST DATABASE_URL`

// server adds our table. Wanted are the variables that the checks read.
func server(file string, wanted []string) configfile.Change {
	const (
		begin = "# git-session:begin"
		end   = "# git-session:end"
		table = "[mcp_servers." + client.ServerName + "]"
		plain = table + "\ncommand = \"git\"\nargs = [\"session\", \"mcp\"]\n"
	)
	remove := configfile.Block(file, begin, end, "").Remove
	block := configfile.Change{Path: file}
	block.Remove = func(content string) (string, error) { return remove(withOthersTablesOutside(content, begin, end)) }
	block.Add = func(content string) (string, error) {
		variables := record.Distinct(strings.Fields(passedVariables), wanted)
		body := plain + fmt.Sprintf("tool_timeout_sec = %.0f\nenv_vars = [%s]\n", client.ToolTimeout.Seconds(), quoteAll(variables))
		for _, tool := range client.AllowedTools {
			body += "tools." + tool + `.approval_mode = "approve"` + "\n"
		}
		add := configfile.Block(file, begin, end, body).Add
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
		if isClosed && strings.HasPrefix(line, "[") && !strings.HasPrefix(line, "[mcp_servers."+client.ServerName) {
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
	lacking := slices.DeleteFunc(slices.Clone(variables), func(name string) bool { return strings.Contains(block, configfile.Quote(name)) })
	if len(lacking) == 0 || !strings.Contains(block, opening) {
		return content
	}
	return strings.Replace(content, block, strings.Replace(block, opening, opening+quoteAll(lacking)+", ", 1), 1)
}

func quoteAll(words []string) string { return strings.Join(list.Map(words, configfile.Quote), ", ") }
