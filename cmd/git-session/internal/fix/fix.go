// Package fix holds what to do about something as a value. It is quoted for a shell only when
// it is printed. It is pure.
package fix

import (
	"slices"

	"git-session/cmd/git-session/internal/list"
	"git-session/cmd/git-session/internal/text"
)

// A Fix is some commands, with any words around them. The zero value is none.
type Fix struct {
	// Commands are run one after the other, for as long as they succeed.
	Commands [][]string
	// Before and After are prose.
	Before, After string
	// UserOnly marks one that commits, pushes, discards or approves, which is not for an agent to
	// do unasked.
	UserOnly bool
}

// Run returns the fix of one command.
func Run(args ...string) Fix { return Fix{Commands: [][]string{args}} }

// Git returns the fix of one git command.
func Git(args ...string) Fix { return Run(slices.Concat([]string{"git"}, args)...) }

// Session returns the fix of one command of ours.
func Session(args ...string) Fix { return Git(slices.Concat([]string{"session"}, args)...) }

// Advice returns a fix that is only words.
func Advice(words string) Fix { return Fix{Before: words} }

// Then returns f followed by the commands of next.
func (f Fix) Then(next Fix) Fix {
	f.Commands = slices.Concat(f.Commands, next.Commands)
	return f
}

// Between returns f with words around its commands.
func (f Fix) Between(before, after string) Fix {
	f.Before = before
	f.After = after
	return f
}

// ForUser returns f as one that an agent must leave to the user.
func (f Fix) ForUser() Fix {
	f.UserOnly = true
	return f
}

// IsZero reports whether there is nothing to do.
func (f Fix) IsZero() bool { return len(f.Commands) == 0 && f.Before == "" }

// Equal reports whether two fixes run the same commands.
func (f Fix) Equal(other Fix) bool {
	return f.Before == other.Before && slices.EqualFunc(f.Commands, other.Commands, slices.Equal)
}

// String gives one line that the user's shell takes as it is, but for the prose.
func (f Fix) String() string {
	shell := text.UserShell
	return text.OneLine(f.Before + shell.Chain(list.Map(f.Commands, shell.Line)...) + f.After)
}
