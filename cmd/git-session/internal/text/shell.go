package text

import (
	"strings"
)

// A Shell is the language of the commands that we suggest.
type Shell int

// The shells.
const (
	POSIX Shell = iota
	PowerShell
)

// UserShell is the one in which hints are written. The command line sets it once, at its start.
var UserShell = POSIX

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
