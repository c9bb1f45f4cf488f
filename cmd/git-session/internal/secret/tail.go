package secret

import (
	"bytes"
	"strings"
	"sync"

	"git-session/cmd/git-session/internal/text"
)

const (
	// window is what a Tail remembers. It is far more than is shown, so that a
	// private key whose end is shown still has its first line to be known by.
	window = 64 << 10

	tailLines = 20
	tailBytes = 2000
)

// A Tail keeps the end of a command's output, in constant memory. It masks at
// the end, so it does not matter how the output was split into writes. It is
// safe for concurrent use.
type Tail struct {
	mu   sync.Mutex
	data []byte
	cut  bool
}

func (t *Tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.data = append(t.data, p...)
	if len(t.data) > 2*window {
		t.data = t.data[:copy(t.data, t.data[len(t.data)-window:])]
		t.cut = true
	}
	return len(p), nil
}

// Masked returns the last lines, clean and with credentials masked.
func (t *Tail) Masked(s Scanner) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	data := t.data
	if t.cut { // the first word may be the end of a credential
		data = data[bytes.IndexAny(data, " \n")+1:]
	}
	lines := strings.Split(strings.TrimSpace(s.Mask(text.Clean(string(data)))), "\n")
	shown := strings.Join(lines[max(0, len(lines)-tailLines):], "\n")
	if extra := len(shown) - tailBytes; extra > 0 {
		shown = "…" + strings.ToValidUTF8(shown[extra:], "")
	}
	return shown
}
