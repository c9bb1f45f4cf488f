package git

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// An Error reports that git ran and failed.
type Error struct {
	Args     []string
	ExitCode int
	Stderr   string
}

func (e *Error) Error() string { return fmt.Sprintf("git %s: %s", e.Args[0], e.Reason()) }

// Reason returns the cause that git gave, on one line. That is the first thing that it said,
// other than a warning. If ssh failed, it is ssh's last word, which follows any banner.
func (e *Error) Reason() string {
	var said []string
	for line := range strings.Lines(e.Stderr) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "fatal: Could not read from remote") && len(said) > 0 {
			said = said[len(said)-1:]
			break
		}
		if !isRemark(line) {
			said = append(said, line)
		}
	}
	if len(said) == 0 {
		return fmt.Sprintf("exit status %d", e.ExitCode)
	}
	return strings.TrimPrefix(strings.TrimPrefix(said[0], "fatal: "), "error: ")
}

// isRemark reports whether a line of git's or ssh's is no cause of a failure.
func isRemark(line string) bool {
	line = strings.ToLower(strings.TrimPrefix(line, "remote:"))
	return strings.Trim(line, " =-*@") == "" || slices.ContainsFunc([]string{"warning:", "** ", "debug1: "}, func(start string) bool {
		return strings.HasPrefix(line, start)
	})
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
