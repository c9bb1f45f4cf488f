package text

import (
	"os"
	"runtime"
	"strings"
)

// A Shell is the language of the commands that we suggest.
type Shell int

// The shells.
const (
	POSIX Shell = iota
	PowerShell
)

// UserShell is PowerShell on Windows, but for Git Bash, which sets SHELL.
func UserShell() Shell {
	if runtime.GOOS == "windows" && os.Getenv("SHELL") == "" {
		return PowerShell
	}
	return POSIX
}

// Line returns the words as one command.
func (s Shell) Line(words []string) string {
	if s == POSIX {
		return CommandLine(words)
	}
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if Quote(word) != word || strings.ContainsAny(word, "@,") {
			quoted[i] = "'" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’").Replace(word) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// Chain returns a line that runs commands for as long as they succeed. The PowerShell that comes
// with Windows has no &&.
func (s Shell) Chain(commands ...string) string {
	if s == POSIX || len(commands) < 2 {
		return strings.Join(commands, " && ")
	}
	return commands[0] + "; if ($?) { " + s.Chain(commands[1:]...) + " }"
}

// In returns a line that runs a command in a folder.
func (s Shell) In(folder, command string) string {
	return s.Chain(s.Line([]string{"cd", folder}), command)
}
