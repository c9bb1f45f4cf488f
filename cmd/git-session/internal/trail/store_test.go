package trail

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"git-session/cmd/git-session/internal/conversation"
	"git-session/cmd/git-session/internal/store"
)

func TestALogStaysWithinItsBound(t *testing.T) {
	dir, err := store.OpenFolder(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer dir.Close()
	s := Store{Dir: dir, Now: time.Now(), Lifetime: time.Hour}
	const sent = 400
	for n := range sent {
		prompt := conversation.Event{At: s.Now, Kind: conversation.Prompt, ID: "c", Text: fmt.Sprint(n, strings.Repeat(" 語", 2500))}
		if err := s.Append(t.Context(), prompt); err != nil {
			t.Fatal(err)
		}
		if info, err := dir.Stat(keyOf("c").log()); err != nil || info.Size() > MaxLog {
			t.Fatalf("after %d messages: %v, %v", n, info, err)
		}
	}
	messages := conversation.Fold(s.Events("c")).Messages
	counted := 0
	for _, m := range messages {
		counted += max(1, m.Lost)
		if len(m.Text) > maxMessage {
			t.Errorf("a message has %d bytes", len(m.Text))
		}
	}
	if counted != sent || !strings.HasPrefix(messages[0].Text, "0 ") || messages[1].Lost == 0 {
		t.Errorf("%d of %d messages are kept or counted, beginning with %.10q", counted, sent, messages[0].Text)
	}
}
