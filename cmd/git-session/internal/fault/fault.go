// Package fault describes a failure as the user sees it: what is wrong, what to
// type next, and the exit status.
package fault

import (
	"errors"
	"fmt"
)

// Exit statuses.
const (
	ExitRefused     = 1 // a gate said no
	ExitUsage       = 2 // bad usage or input
	ExitEnvironment = 3 // git, the disk or the network failed
)

// The codes that our own code acts on.
const (
	NotFound   = "not-found"
	NotStarted = "not-started"
	Secret     = "secret"
	Untrusted  = "untrusted"
)

// An Error is a failure with its remedy. Code is stable, for scripts.
type Error struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	Fix     string `json:"fix"`

	exit  int
	cause error
}

// Refused reports that a gate said no.
func Refused(code, format string, args ...any) *Error {
	return newError(ExitRefused, code, format, args...)
}

// Usage reports bad usage or input.
func Usage(code, format string, args ...any) *Error {
	return newError(ExitUsage, code, format, args...)
}

// Environment reports a failure of git, the disk or the network.
func Environment(code, format string, args ...any) *Error {
	return newError(ExitEnvironment, code, format, args...)
}

func newError(exit int, code, format string, args ...any) *Error {
	err := fmt.Errorf(format, args...)
	return &Error{Code: code, Message: err.Error(), exit: exit, cause: errors.Unwrap(err)}
}

// Hint sets what to type next, and returns e.
func (e *Error) Hint(format string, args ...any) *Error {
	e.Fix = fmt.Sprintf(format, args...)
	return e
}

func (e *Error) Error() string { return e.Message }

func (e *Error) Unwrap() error { return e.cause }

// Exit returns the exit status.
func (e *Error) Exit() int { return e.exit }

// From describes any error. What was wrapped around an [*Error] joins its
// message; an error that nobody explained is the environment's.
func From(err error) *Error {
	known, ok := errors.AsType[*Error](err)
	if !ok {
		return Environment("environment", "%w", err).Hint("git session doctor")
	}
	described := *known
	described.Message = err.Error()
	return &described
}

// Is reports whether err is an [*Error] with this code.
func Is(err error, code string) bool {
	known, ok := errors.AsType[*Error](err)
	return ok && known.Code == code
}
