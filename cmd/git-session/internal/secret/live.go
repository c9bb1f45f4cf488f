package secret

import (
	"io"
	"slices"
	"strings"
	"sync"
)

// Live passes a command's output on as it comes, with credentials masked. It
// holds back only an unfinished line or key that may turn out to be one. It is
// safe for concurrent use.
type Live struct {
	mu      sync.Mutex
	to      io.Writer
	scanner Scanner
	pending string // from the start of a line
	shown   int    // how much of pending was passed on
}

// NewLive returns a writer that passes on to w.
func NewLive(w io.Writer, s Scanner) *Live { return &Live{to: w, scanner: s} }

// Write never fails: a closed terminal must not fail the command.
func (l *Live) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.pending += string(p)
	end := strings.LastIndexByte(l.pending, '\n') + 1
	if key := strings.LastIndex(l.pending[:end], "-----BEGIN "); key >= 0 && !strings.Contains(l.pending[key:end], "-----END ") {
		end = strings.LastIndexByte(l.pending[:key], '\n') + 1
	}
	if len(l.pending)-end > window {
		end = len(l.pending)
	}
	l.pass(end)
	if !strings.Contains(l.pending, "\n") && !slices.ContainsFunc(rules, func(r rule) bool { return r.isMarkedIn(l.pending) }) {
		_, _ = io.WriteString(l.to, l.pending[l.shown:])
		l.shown = len(l.pending)
	}
	return len(p), nil
}

// Flush passes on what is held, and ends the line.
func (l *Live) Flush() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.pending != "" && !strings.HasSuffix(l.pending, "\n") {
		l.pending += "\n"
	}
	l.pass(len(l.pending))
}

func (l *Live) pass(end int) {
	if end == 0 {
		return
	}
	masked := l.scanner.Mask(l.pending[:end])
	same := 0
	for same < min(l.shown, len(masked)) && masked[same] == l.pending[same] {
		same++
	}
	_, _ = io.WriteString(l.to, masked[same:])
	l.pending = l.pending[end:]
	l.shown = 0
}
