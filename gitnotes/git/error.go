package git

import (
	"errors"
	"fmt"
	"strings"
)

// An Error reports that git ran and failed.
type Error struct {
	Args     []string
	ExitCode int
	Stderr   string
}

func (e *Error) Error() string { return fmt.Sprintf("git %s: %s", e.Args[0], e.Reason()) }

// Reason returns the first thing that git said, other than a warning, on one line.
func (e *Error) Reason() string {
	for line := range strings.Lines(e.Stderr) {
		line = strings.TrimSpace(line)
		if line != "" && !strings.HasPrefix(line, "warning: ") {
			return strings.TrimPrefix(strings.TrimPrefix(line, "fatal: "), "error: ")
		}
	}
	return fmt.Sprintf("exit status %d", e.ExitCode)
}

// WithRemoteWords adds to the reason for a refused push what the remote itself said in err.
func WithRemoteWords(reason string, err error) string {
	e, ok := errors.AsType[*Error](err)
	if !ok {
		return reason
	}
	var words []string
	for line := range strings.Lines(e.Stderr) {
		if said, ok := strings.CutPrefix(line, "remote:"); ok {
			words = append(words, strings.Fields(said)...)
		}
	}
	if len(words) == 0 {
		return reason
	}
	return reason + " (" + strings.Join(words, " ") + ")"
}

// Exited reports whether err says that git ended with the given status. Many
// commands answer "no" with status 1.
func Exited(err error, code int) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.ExitCode == code
}

// PushRefusal finds the first refused ref in the output of "git push
// --porcelain", and returns the reason given.
func PushRefusal(porcelain string) (reason string, refused bool) {
	for line := range strings.Lines(porcelain) {
		if fields := strings.Split(strings.TrimSpace(line), "\t"); len(fields) == 3 && fields[0] == "!" {
			if _, why, ok := strings.Cut(fields[2], " ("); ok {
				return strings.TrimSuffix(why, ")"), true
			}
			return fields[2], true
		}
	}
	return "", false
}

// Forbidden returns what git said if an HTTP server turned it away with status 403. Such a
// push names no refused ref. Git does not translate that part of its message.
func Forbidden(err error) (reason string, forbidden bool) {
	e, ok := errors.AsType[*Error](err)
	if !ok || !strings.Contains(e.Stderr, "error: 403") && !strings.Contains(e.Stderr, "HTTP 403") {
		return "", false
	}
	return WithRemoteWords("HTTP 403", err), true
}
