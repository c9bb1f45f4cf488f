package client

import (
	"cmp"
	"os"
	"path/filepath"
	"time"

	"git-session/cmd/git-session/internal/configfile"
	"git-session/cmd/git-session/internal/list"
)

// ServerName is that of our MCP server, in every client's settings.
const ServerName = "git-session"

// ToolTimeout lets a long check finish. Some clients would stop it after a minute.
const ToolTimeout = time.Hour

// AllowedTools are the MCP tools that an agent may use unasked. They record, read, or run
// the approved checks. None publishes, or runs a command that the agent names.
var AllowedTools = []string{"resume", "record", "pause", "search", "verify"}

// The files that most clients read, from the top of a work tree or from the user's home.
const (
	SharedSkills       = ".agents/skills"
	SharedInstructions = "AGENTS.md"
)

// A Scope says where a client is set up. The zero value is a work tree, for a whole team.
type Scope struct {
	// Home is the user's, for a set-up in every repository.
	Home string
	// IsPrivate asks for the files that are one user's own in a work tree, where a client has such.
	IsPrivate bool
	// Exists reports whether the work tree has a file. It may be nil.
	Exists func(path string) bool
	// Variables are those that the approved checks read.
	Variables []string
}

// IsGlobal reports whether the set-up is for every repository.
func (s Scope) IsGlobal() bool { return s.Home != "" }

// Folder returns a client's own in the user's home, unless a variable moves it.
func (s Scope) Folder(variable, name string) string {
	return cmp.Or(os.Getenv(variable), filepath.Join(s.Home, name))
}

// A Setup is what wires a client in one scope.
type Setup struct {
	// Hooks has no path for a client that gets none.
	Hooks configfile.Change
	// Others add the MCP server, and let the agent record unasked.
	Others   []configfile.Change
	SkillDir string
	// Instructions is empty in the user's home, where we leave those alone.
	Instructions string
	// Approval is what the user still has to do in the client.
	Approval string
	// Allows names the ways in which the agent may record unasked. It is empty if there is none.
	Allows string
	// AllowsOnlyGlobally says that a project's list of allowed tools would replace the user's own.
	AllowsOnlyGlobally bool
}

// SharedSetup returns a set-up with the skills and the instructions that most clients read.
func SharedSetup(s Scope) Setup {
	if s.IsGlobal() {
		return Setup{SkillDir: filepath.ToSlash(filepath.Join(s.Home, SharedSkills))}
	}
	return Setup{SkillDir: SharedSkills, Instructions: SharedInstructions}
}

// PlainServer holds the members that start our server. The first release gave every client these.
const PlainServer = `"command":"git","args":["session","mcp"]`

// Server adds an entry to a file's mcpServers. It replaces first, the first release's, unless the
// user has changed that.
func Server(path, first, entry string) configfile.Change {
	return configfile.ChangeJSON(path, func(f *configfile.JSON) error {
		value, err := f.Ensure([]string{"mcpServers", ServerName}, Object(entry))
		if err == nil {
			f.Replace(value, 2, Object(first), Object(entry))
		}
		return err
	}, func(f *configfile.JSON) { f.RemoveMember("mcpServers", ServerName) })
}

// Permissions adds entries to the list that a path of two names leads to.
func Permissions(file string, path, entries []string) configfile.Change {
	return configfile.ChangeJSON(file, func(f *configfile.JSON) error {
		for _, entry := range list.Map(entries, configfile.Quote) {
			if err := f.AppendOnce(path, entry, entry); err != nil {
				return err
			}
		}
		return nil
	}, func(f *configfile.JSON) { f.RemoveStrings(path, entries) })
}

// Other returns a client that we know only by name. It gets no hooks.
func Other(name string) *Client {
	return &Client{Name: name, Setup: func(s Scope) Setup {
		setup := SharedSetup(s)
		setup.Others = []configfile.Change{Server(".mcp.json", PlainServer, PlainServer)}
		setup.Approval = `it gets no hooks; if it does not read .mcp.json, add "git session mcp" to its MCP servers`
		return setup
	}}
}
